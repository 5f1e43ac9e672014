"""A model's answer as the rows of a table, with names."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.season.units import members

OTHER_UNITS, OTHER_PLAYERS = "Units not yet seen", "Players not yet seen"
# `lineup` or `player_id` first, then `predicted_seconds` and whatever else a model knows.
Columns = dict[str, Any]
# Further columns of seconds by id. `None` stands for games not yet played.
Known = Mapping[str, Mapping[str, float] | None]


def player_columns(players: Sequence[str], columns: Mapping[str, Floats], others: Sequence[str] = ()) -> Columns:
    """The columns, and zeros for the `others` that they lack. Players not yet seen have only a mean."""
    missing = [key for key in others if key not in players]
    table: Columns = {"player_id": [*players, *missing]}
    unnamed = np.array(table["player_id"]) == ""
    for name, values in columns.items():
        values = _padded(name, values, len(unnamed))
        table[name] = values if name == "predicted_seconds" else np.where(unnamed, np.nan, values)
    return table


def table_of(columns: Columns, by: str, known: Known | None = None, games: float = 1) -> pd.DataFrame:
    """A row for each id with a prediction or a known time, the largest first. Times become those of `games` games."""
    if by == "minute":
        return pd.DataFrame(columns)
    (key, ids), *values = columns.items()
    known = known or {}
    ids = [*ids, *set().union(*filter(None, known.values())).difference(ids)]
    table = {}
    for name, column in values:
        table[name] = _padded(name, column, len(ids)) * (games if name.endswith("_seconds") else 1)
    for name, seconds in known.items():
        table[name] = np.array([np.nan if seconds is None else seconds.get(one, 0.0) for one in ids])
    order = np.lexsort((np.array(ids), -table["predicted_seconds"]))
    front = ["predicted_seconds", *known]
    return pd.DataFrame({key: [ids[row] for row in order], **{name: table[name][order] for name in [*front, *table]}})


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
    """Whoever a model leaves out has no time, no chance and no line."""
    return np.append(values, np.full(length - len(values), np.nan if name == "line_minutes" else 0.0))
