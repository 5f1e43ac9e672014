"""Who replaces whom, and when."""

from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from lineups.rotations.selection import Selection
from lineups.season import labels
from lineups.season.units import members, on_court


def substitutions(selection: Selection) -> pd.DataFrame:
    """A row for each player `entering` for one `leaving`, between periods too. `time` is in seconds from the tip.

    Where several enter together, the stints don't say who replaced whom. A player seldom plays beside the one he
    stands in for, so those who share the court least, for their minutes, are paired.
    """
    stints = selection.stints[selection.stints["end"] > selection.stints["start"]]
    spells = selection.spells[selection.spells["seconds"] > 0]
    kept = set(zip(spells["game_id"].tolist(), spells["start"].tolist(), strict=True))
    place, closeness = _closeness(stints)

    @cache
    def pairs(before: str, after: str) -> list[tuple[str, str]]:
        old, new = set(members(before)), set(members(after))
        entering, leaving = sorted(new - old), sorted(old - new)
        _, matches = linear_sum_assignment(
            closeness[[place[key] for key in entering]][:, [place[key] for key in leaving]]
        )
        return [(player, leaving[match]) for player, match in zip(entering, matches, strict=True)]

    rows = [
        (game_id, period, time, *pair)
        for (*_, before), (game_id, period, time, after) in pairwise(
            stints[["game_id", "period", "start", "lineup"]].to_numpy()
        )
        if time and (game_id, time) in kept
        for pair in pairs(before, after)
    ]
    table = pd.DataFrame(rows, columns=["game_id", "period", "time", "entering", "leaving"])
    return table.astype({"game_id": "str", "period": int, "time": float})


def _closeness(stints: pd.DataFrame) -> tuple[dict[str, int], np.ndarray]:
    """Each player's position, and for each two their time together over the product of their own times."""
    players = on_court(stints)
    together = (players.to_numpy().T * (stints["end"] - stints["start"]).to_numpy()) @ players.to_numpy()
    return {key: place for place, key in enumerate(players.columns)}, together / np.outer(*[together.diagonal()] * 2)


def replacements(selection: Selection, leaving: str | None = None) -> pd.DataFrame:
    """`substitutions` summed by pair of players, or only those who replace one player, most frequent first.

    `usual_time` is the clock at the start of the minute in which it happened most. `by_minute` has the count for
    each minute of the game.
    """
    swaps = substitutions(selection)
    swaps = swaps[swaps["leaving"] == leaving] if leaving else swaps
    swaps = swaps.assign(minute=(swaps["time"] // 60).astype(int))
    game = selection.games.iloc[-1]
    length = max([int(game["regulation_seconds"]) // 60, *(swaps["minute"] + 1)])
    counts = swaps.groupby(["entering", "leaving", "minute"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=range(length), fill_value=0)
    names = labels.short_names(selection.season, selection.team)
    clocks = [labels.minute_name(game, minute) for minute in range(length)]
    table = pd.DataFrame(
        {
            "substitution": [f"{names[entering]} for {names[leaving]}" for entering, leaving in counts.index],
            "times": counts.sum(axis=1),
            "times_a_game": counts.sum(axis=1) / len(selection.games),
            "usual_time": [clocks[minute] for minute in counts.to_numpy().argmax(axis=1)],
            "by_minute": counts.to_numpy().tolist(),
        }
    )
    return table.sort_values("times", ascending=False, kind="stable").reset_index()
