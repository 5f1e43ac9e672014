"""Simulated games for export. They count alike, so they are drawn by weight from several times as many."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lineups.arrays import Indices
from lineups.forecast.one_game.matchup import Matchup, played_ahead
from lineups.forecast.one_game.side import TeamForecast, has_box
from lineups.forecast.rows import OTHER_PLAYERS
from lineups.game.box import COUNTS, Scoring, box_scores
from lineups.game.outcomes import NEWCOMER, Outcomes

MAX_GAMES = 100_000
# Up to `DRAWN` are taken from each `POOL`, so that hardly any game is taken twice.
POOL, DRAWN = 1000, 250


def sampled(sides: Sequence[TeamForecast], games: int, seed: int, by: str, scoring: Scoring) -> pd.DataFrame:
    """The sides' rows in games that are numbered from 1: one for each "stint", or each player's "box" score."""
    if not 1 <= games <= MAX_GAMES:
        raise ValueError(f"from 1 to {MAX_GAMES:,} games can be simulated at once, not {games:,}")
    if by not in ("stint", "box"):
        raise ValueError(f"simulated games are by stint or by box, not by {by!r}")
    random, parts = np.random.default_rng(seed), []
    seeds = random.integers(2**32, size=-(-games // DRAWN)).tolist()
    pools = (replace(sides[0].matchup, simulations=POOL, seed=own) for own in seeds)
    for number, pool in enumerate(played_ahead(pools, lambda pool: pool)):
        chosen = _drawn(pool, min(games - number * DRAWN, DRAWN), random)
        parts += [
            rows.assign(game_id=rows["game_id"] + number * DRAWN) for rows in _rows(sides, pool, chosen, by, scoring)
        ]
    return pd.concat(parts).sort_values("game_id", kind="stable", ignore_index=True)


def _drawn(pool: Matchup, count: int, random: np.random.Generator) -> Indices:
    """Evenly through the games in order of who is missing, so that a doubtful star plays in just his share of them."""
    able = np.hstack([games.able for games in pool.played.sides])
    seconds = np.hstack([games.seconds for games in pool.played.sides])
    at_stake = able.std(axis=0) * seconds.sum(axis=0) / np.maximum(able.sum(axis=0), 1)
    order = np.lexsort(able.T[np.argsort(at_stake)])
    places = np.searchsorted(pool.weights[order].cumsum(), (np.arange(count) + random.random()) / count)
    return random.permutation(order[places.clip(max=len(order) - 1)])


def _rows(
    sides: Sequence[TeamForecast], pool: Matchup, chosen: Indices, by: str, scoring: Scoring
) -> Iterator[pd.DataFrame]:
    for side in sides:
        outcomes = TeamForecast(pool, side.place).outcomes
        outcomes = replace(outcomes, games=outcomes.games.part(chosen))
        rows = outcomes.stints() if by == "stint" else _boxes(side, outcomes, scoring)
        rows.insert(1, "team", side.team)
        yield rows


def _boxes(side: TeamForecast, outcomes: Outcomes, scoring: Scoring) -> pd.DataFrame:
    game, player = outcomes.seconds.nonzero()
    ids = outcomes.ids[player]
    names = pd.Series(ids).map({NEWCOMER: OTHER_PLAYERS} | side.names)
    rows = pd.DataFrame(
        {"game_id": game + 1, "player_id": ids, "player": names, "seconds": outcomes.seconds[game, player]}
    )
    box = pd.DataFrame(box_scores(outcomes.games.counts[game, player], outcomes.seconds[game, player], scoring))[COUNTS]
    box = box if has_box(side.context) else box * np.nan
    return rows.join(box.astype({name: "Int64" for name in COUNTS if name != "fantasy"}))
