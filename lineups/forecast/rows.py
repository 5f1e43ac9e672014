"""A model's answer as the rows of a table, with names."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.season.units import members

OTHER_UNITS, OTHER_PLAYERS = "Units not yet seen", "Players not yet seen"
TEAM_COLUMNS = ("team_points", "opponent_points")  # the same in each of a team's rows
# `lineup` or `player_id` first, then `predicted_seconds` and whatever else a model knows.
Columns = dict[str, Any]
# Further columns of seconds by id. `None` stands for games not yet played.
Known = Mapping[str, Mapping[str, float] | None]


def player_columns(
    players: Sequence[str], columns: Mapping[str, Floats], others: Sequence[str] = (), sums: Sequence[str] = ()
) -> Columns:
    """The columns, and zeros for the `others` that they lack. Players not yet seen have only their time and `sums`."""
    missing = [key for key in others if key not in players]
    table: Columns = {"player_id": [*players, *missing]}
    unnamed = np.array(table["player_id"]) == ""
    for name, values in columns.items():
        values = _padded(name, values, len(unnamed))
        table[name] = values if name in ("predicted_seconds", *sums) else np.where(unnamed, np.nan, values)
    return table


def table_of(columns: Columns, by: str, known: Known | None = None, games: float = 1) -> pd.DataFrame:
    """A row for each id with a prediction or a known time, the largest first. Times become those of `games` games."""
    return pd.DataFrame(in_order(columns, by, known, games))


def in_order(columns: Columns, by: str, known: Known | None = None, games: float = 1) -> Columns:
    """The columns of `table_of`."""
    if by == "minute":
        return columns
    (key, ids), *values = columns.items()
    known = known or {}
    ids = [*ids, *set().union(*filter(None, known.values())).difference(ids)]
    table = {}
    for name, column in values:
        table[name] = _padded(name, column, len(ids))
        if name.endswith("_seconds"):
            table[name] = table[name] * games
    for name, seconds in known.items():
        table[name] = np.array([np.nan if seconds is None else seconds.get(one, 0.0) for one in ids])
    order = np.lexsort((np.array(ids), -table["predicted_seconds"]))
    front = ["predicted_seconds", *known]
    return {key: [ids[row] for row in order], **{name: table[name][order] for name in [*front, *table]}}


def stacked(parts: Sequence[Columns]) -> pd.DataFrame:
    """One table from many, far more quickly than from as many frames. A single value stands for a whole column."""
    sizes = [len(next(iter(part.values()))) for part in parts]
    table = {}
    for name in dict.fromkeys(name for part in parts for name in part):
        values = [part.get(name, np.full(size, np.nan)) for part, size in zip(parts, sizes, strict=True)]
        is_single = not isinstance(values[0], list | np.ndarray)
        table[name] = pd.Series(values).repeat(sizes).array if is_single else np.concatenate(values)
    return pd.DataFrame(table)


def named(known: Mapping[str, str], parts: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    """One table, with the `first` columns, then the id, then the names that are `known` by id."""
    rows = pd.concat(parts, ignore_index=True)
    key, label, others = (
        ("lineup", "players", OTHER_UNITS) if "lineup" in rows else ("player_id", "player", OTHER_PLAYERS)
    )
    # Someone who could play but never did may have no name.
    names = {ids: " | ".join(known.get(one, one) for one in members(ids)) for ids in rows[key].unique().tolist()}
    rows[label] = rows[key].map(names | {"": others})
    front = [*first, key, label]
    return rows[[*front, *rows.columns.drop(front)]]


def _padded(name: str, values: Floats, length: int) -> Floats:
    """Whoever a model leaves out has no time, no chance and no line. A column that is blank stays so."""
    if name in TEAM_COLUMNS:
        return np.full(length, values[0])
    if values.dtype == object:
        return np.append(values, [""] * (length - len(values)))
    is_blank = name in ("line", "line_minutes") or name.endswith("_if_playing")
    is_blank |= len(values) > 1 and bool(np.isnan(values).all())
    return np.concatenate([values, np.full(length - len(values), np.nan if is_blank else 0.0)])
