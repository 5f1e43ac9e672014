"""Which players and units of two teams will face each other, and for how long."""

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.arrays import Floats
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.rows import named

ROUNDS = 30
LEAST_SECONDS = 0.05


def facing(own: TeamForecast, rival: TeamForecast, by: str = "player") -> pd.DataFrame:
    """The `seconds` that each pair is expected to spend on court against each other, longest first.

    own, rival: the two sides that `forecast_game` gives. The rival's columns begin with `opponent_`.
    by: "player" or "lineup".
    """
    if not (own.context.players and rival.context.players):
        raise ValueError("the players of both teams must be known, to say who will face whom")
    key = "player_id" if by == "player" else "lineup"
    (ids, ours), (rival_ids, theirs) = (_stints_by_id(side, by) for side in (own, rival))
    seconds = (ours.T @ _overlaps(own, rival) @ theirs).tocoo()
    wanted = [
        dict(zip(columns[key], columns["predicted_seconds"], strict=True))
        for columns in (own.columns(by), rival.columns(by))
    ]
    totals = [
        np.array([side.get(one, 0) for one in names]) for side, names in zip(wanted, (ids, rival_ids), strict=True)
    ]
    # Units' times are corrected by their own past, and players' are not.
    values = seconds.data if by == "player" else _agreeing(seconds, totals[0], totals[1])
    order = np.argsort(-values, kind="stable")[: np.count_nonzero(values >= LEAST_SECONDS)]
    halves = [
        named(
            side.names,
            [pd.DataFrame({key: np.array(names, dtype=object)[places[order]], "team": side.team})],
            ["team"],
        )
        for side, names, places in ((own, ids, seconds.row), (rival, rival_ids, seconds.col))
    ]
    table = halves[0].join(halves[1].add_prefix("opponent_")).rename(columns={"opponent_team": "opponent"})
    return table.assign(seconds=values[order])


def _stints_by_id(side: TeamForecast, by: str) -> tuple[list[str], sparse.csr_array]:
    """The ids, and [stint, id] which each stint has."""
    if by == "player":
        return side.outcomes.squad.players, sparse.csr_array(side.outcomes.games.on_court.astype(float))
    names, codes = side.outcomes.units
    return names, sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)), (len(codes), len(names)))


def _overlaps(own: TeamForecast, rival: TeamForecast) -> sparse.csr_array:
    """[stint, rival's stint] their mean seconds together."""
    first, second = own.outcomes.games, rival.outcomes.games
    # The games laid end to end, so that one search serves them all.
    span = first.end.max(initial=0) + 1
    starts = [games.game * span + games.start for games in (first, second)]
    edges = np.union1d(*starts)
    rows, columns = (np.searchsorted(times, edges, side="right") - 1 for times in starts)
    seconds = np.minimum(first.end[rows], second.end[columns]) - edges % span
    values = seconds * own.outcomes.weights[first.game[rows]]
    return sparse.csr_array((values, (rows, columns)), (len(first.game), len(second.game)))


def _agreeing(seconds: sparse.coo_array, row_times: Floats, column_times: Floats) -> Floats:
    """The entries, scaled by rows and columns in turn until they are in proportion to each side's own forecast."""
    values, total = seconds.data.copy(), seconds.data.sum()
    for _ in range(ROUNDS):
        for places, times in ((seconds.col, column_times), (seconds.row, row_times)):
            sums = np.bincount(places, values, len(times))
            values *= (times * total / times.sum() / np.maximum(sums, 1e-12))[places]
    return np.asarray(values)
