"""What a team's chain does when it is left to run, and the part of it that a picture can show."""

import numpy as np
import pandas as pd

from lineups import markov
from lineups.arrays import Floats
from lineups.forecast.chains import naive_chain, starting_shares, time_shares
from lineups.team import TeamGames


def simulate(own: TeamGames, chain: markov.Chain, games: int, seed: int) -> pd.DataFrame:
    """One unbroken run of a chain from the team's starters, with a row for each game's length of it.

    `changes` counts the changes of unit in that game, and `lineup` is on court at its end. `match` is the share of
    the time so far that agrees with the training games' shares: 1 less half their L1 distance.
    """
    length, units = own.game_minutes * 60, naive_chain(own).states
    start = dict(zip(units, starting_shares(own), strict=True))
    run = markov.sample(chain, duration=games * length, start=start, seed=seed)
    ends = np.cumsum(run.times)
    marks = np.arange(1, games + 1) * length
    current = np.searchsorted(ends, marks).clip(max=len(ends) - 1)
    real = pd.Series(time_shares(own), units).reindex(chain.states, fill_value=0.0).to_numpy()
    match = []
    for mark in marks:
        seconds = np.bincount(run.states, (mark - ends + run.times).clip(0, run.times), len(chain.states))
        match.append(np.minimum(seconds / mark, real).sum())
    return pd.DataFrame(
        {
            "game": np.arange(1, games + 1),
            "changes": np.diff(current, prepend=0),
            "match": match,
            "lineup": chain.names(run.states[current]),
        }
    )


def stuck_from(run: pd.DataFrame, chain: markov.Chain) -> int | None:
    """The game in which a `simulate` run entered a closed class, if it did."""
    trapped = [unit for states in markov.traps(chain) for unit in chain.names(states)]
    games = run.loc[run["lineup"].isin(trapped), "game"]
    return int(games.iloc[0]) if len(games) else None


def main_units(chain: markov.Chain, shares: Floats, game_seconds: float, count: int) -> pd.DataFrame:
    """The units with the largest shares: their `state` in the chain, minutes a game and minutes at a stretch."""
    states = np.argsort(-shares, kind="stable")[:count]
    states = states[shares[states] > 0]
    exits = pd.Series(chain.exits[states])
    return pd.DataFrame(
        {
            "state": states,
            "lineup": chain.names(states),
            "minutes": shares[states] * game_seconds / 60,
            "stay_minutes": 1 / exits.where(exits > 0) / 60,
        }
    )
