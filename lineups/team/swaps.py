"""Who came on for whom."""

from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from lineups.season.units import members, on_court


def swaps(stints: pd.DataFrame) -> pd.DataFrame:
    """`game_id`, `period`, `time`, `entering` and `leaving`, from one team's stints of real or simulated games.

    Where several enter together, the stints don't say who replaced whom. A player seldom plays beside the one he
    stands in for, so those who share the court least, for their minutes, are paired.
    """
    stints = stints[stints["end"] > stints["start"]]
    place, closeness = _closeness(stints)

    @cache
    def pairs(before: str, after: str) -> list[tuple[str, str]]:
        old, new = set(members(before)), set(members(after))
        entering, leaving = sorted(new - old), sorted(old - new)
        rows, columns = [place[key] for key in entering], [place[key] for key in leaving]
        _, matches = linear_sum_assignment(closeness[rows][:, columns])
        return [(player, leaving[match]) for player, match in zip(entering, matches, strict=True)]

    rows = []
    for earlier, later in pairwise(stints[["game_id", "period", "start", "lineup"]].to_numpy()):
        game_id, period, time, lineup = later
        if game_id == earlier[0]:
            rows += [(game_id, period, time, *pair) for pair in pairs(earlier[-1], lineup)]
    table = pd.DataFrame(rows, columns=["game_id", "period", "time", "entering", "leaving"])
    return table.astype({"game_id": "str", "period": int, "time": float})


def _closeness(stints: pd.DataFrame) -> tuple[dict[str, int], np.ndarray]:
    """Each player's position, and for each two their time together over the product of their own times."""
    players = on_court(stints)
    together = (players.to_numpy().T * (stints["end"] - stints["start"]).to_numpy()) @ players.to_numpy()
    own = together.diagonal()
    return {key: place for place, key in enumerate(players.columns)}, together / np.outer(own, own)
