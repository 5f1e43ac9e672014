"""A team's substitutions as Markov chains: the naive one that its games give, and the paper's fixed one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lineups import markov
from lineups.markov.chain import Floats, Indices
from lineups.season import Season, find_team, team_games, team_stints, unit_names
from lineups.season.units import fives_of, members


@dataclass(frozen=True, eq=False)
class TeamChains:
    """A team's chains, with rates per second. States are `lineup`s, and arrays are in their order."""

    games: pd.DataFrame  # the rows of `team_games` that it was fitted on
    stints: pd.DataFrame  # those of these games that took time
    naive: markov.Chain
    shares: Floats  # of the time in these games
    starts: Floats  # the share of these games that each unit began

    @cached_property
    def repair(self) -> markov.Repair:
        """The fix: the least change that makes `shares` the one equilibrium."""
        return drive(self.naive, self.shares)

    @property
    def fixed(self) -> markov.Chain:
        return self.repair.chain

    @property
    def game_seconds(self) -> float:
        """The length of a game without overtime."""
        return float(self.games["regulation_seconds"].iloc[-1])


def team_chains(
    season: Season, team: str, *, train_games: int | None = None, regulation_only: bool = False, playoffs: bool = False
) -> TeamChains:
    """The chains of a team's first `train_games` games, by default all."""
    (games,) = games_by_team(season, team, regulation_only=regulation_only, playoffs=playoffs).values()
    return fit_chains(season, first_games(games, train_games))


def games_by_team(
    season: Season, team: str | None = None, *, regulation_only: bool = False, playoffs: bool = False
) -> dict[str, pd.DataFrame]:
    """The rows of `team_games` for one team, or for each that has any."""
    games = team_games(season, playoffs=playoffs, regulation_only=regulation_only)
    if team is not None:
        games = games[games["team"] == find_team(season, team)]
    if games.empty:
        cause = "that ended without overtime" if regulation_only else "in the regular season"
        raise ValueError(f"{team or 'this season'} has no game {cause}")
    return {str(name): rows for name, rows in games.groupby("team")}


def first_games(games: pd.DataFrame, count: int | None) -> pd.DataFrame:
    if count is not None and count < 1:
        raise ValueError("a chain needs at least one training game")
    return games.iloc[:count]


def fit_chains(season: Season, games: pd.DataFrame) -> TeamChains:
    """The chains of any of one team's rows of `team_games`. Each game is its own trajectory."""
    stints = team_stints(season, games)
    stints = stints[stints["end"] > stints["start"]]
    codes, units = pd.factorize(stints["lineup"], sort=True)
    seconds = (stints["end"] - stints["start"]).to_numpy()
    openings = np.flatnonzero(stints["start"] == 0)
    fitted = markov.fit(np.split(codes, openings[1:]), np.split(seconds, openings[1:]))
    return TeamChains(
        games,
        stints,
        naive=markov.Chain(tuple(units.tolist()), fitted.jumps, continuous=True),
        shares=np.bincount(codes, seconds) / seconds.sum(),
        starts=np.bincount(codes[openings], minlength=len(units)) / len(openings),
    )


def drive(chain: markov.Chain, target: Floats) -> markov.Repair:
    """The nearest irreducible chain with this equilibrium. Its new jumps swap as few players as possible."""
    fives, _ = fives_of(chain.states)
    return markov.repair(chain, target, cost=lambda sources, destinations: _swapped(fives, sources, destinations))


def absorbing_units(season: Season, chains: TeamChains) -> pd.DataFrame:
    """The units that the naive chain never leaves, as they only ever closed games: a row for each such game.

    `naive_share` is the share of all time that the naive chain gives the unit in the long run.
    """
    naive = chains.naive
    rows = chains.stints[chains.stints["lineup"].isin(naive.names(markov.absorbing_states(naive)))]
    rows = rows.assign(seconds=rows["end"] - rows["start"])
    rows = rows.groupby(["lineup", "game_id"], as_index=False, sort=False)[["seconds"]].sum().merge(chains.games)
    long_run = pd.Series(markov.equilibrium(naive, chains.starts), index=naive.states)
    rows = rows.assign(
        players=rows["lineup"].map(unit_names(season, rows["lineup"])), naive_share=rows["lineup"].map(long_run)
    )
    return rows[["lineup", "players", "game_id", "number", "date", "opponent", "seconds", "naive_share"]]


def changed_rates(season: Season, repair: markov.Repair, game_seconds: float) -> pd.DataFrame:
    """Every rate that a repair changed, largest first.

    `before` and `after` count substitutions a game: the old and the new rate, times the unit's time in a game in
    the new equilibrium. `rate_before` and `rate_after` are per second. `words` says it all in one line.
    """
    chain, changes = repair.chain, repair.changes
    sources, destinations = chain.names(changes.sources), chain.names(changes.destinations)
    names = unit_names(season, sources + destinations)
    seconds = markov.equilibrium(chain)[changes.sources] * game_seconds
    before, after = changes.before * seconds, changes.after * seconds
    swaps = [substitution(season, *jump) for jump in zip(sources, destinations, strict=True)]
    rows = pd.DataFrame(
        {
            "words": [f"{swap}: {_counts(*pair)} a game" for swap, *pair in zip(swaps, before, after, strict=True)],
            "substitution": swaps,
            "before": before,
            "after": after,
            "swapped": _swapped(fives_of(chain.states)[0], changes.sources, changes.destinations),
            "from_lineup": sources,
            "to_lineup": destinations,
            "from_players": [names[unit] for unit in sources],
            "to_players": [names[unit] for unit in destinations],
            "rate_before": changes.before,
            "rate_after": changes.after,
        }
    )
    return rows.iloc[np.argsort(-np.abs(after - before), kind="stable")].reset_index(drop=True)


def substitution(season: Season, source: str, destination: str) -> str:
    """A jump in words: "Andre Iguodala for Harrison Barnes"."""
    old, new = set(members(source)), set(members(destination))
    return " for ".join(", ".join(sorted(season.names[key] for key in keys)) for keys in (new - old, old - new))


def repair_table(
    season: Season, *, train_games: int | None = None, regulation_only: bool = False, playoffs: bool = False
) -> pd.DataFrame:
    """The paper's Table III: for each team the rates that could change (Dim), those that did (NNZ), and CV."""
    rows = []
    for team, games in games_by_team(season, regulation_only=regulation_only, playoffs=playoffs).items():
        chains = fit_chains(season, first_games(games, train_games))
        units = len(chains.shares)
        rows.append(
            {
                "team": team,
                "units": units,
                "absorbing": len(markov.absorbing_states(chains.naive)),
                "dimension": units * (units - 1),
                "changed": len(chains.repair.changes.sources),
                "violation": chains.repair.violation,
            }
        )
    return pd.DataFrame(rows)


def _swapped(fives: Indices, sources: Indices, destinations: Indices) -> Indices:
    return np.asarray(5 - (fives[sources, :, None] == fives[destinations, None, :]).sum(axis=(1, 2)))


def _counts(before: float, after: float) -> str:
    """Both with the fewest decimals that tell them apart."""
    decimals = next((n for n in range(1, 4) if abs(after - before) >= 10.0**-n), 4)
    return f"{before:.{decimals}f} → {after:.{decimals}f}"
