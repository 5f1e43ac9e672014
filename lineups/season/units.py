"""What a unit is: its players' ids, sorted as text and joined by a bar. Nothing else takes one apart."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SEPARATOR = "|"


def unit_of(players: Iterable[str]) -> str:
    return SEPARATOR.join(sorted(players))


def members(unit: str) -> list[str]:
    """The ids in a unit or a smaller group. The empty unit, which stands for those not named, has none."""
    return unit.split(SEPARATOR) if unit else []


def players_in(units: Iterable[str]) -> list[str]:
    """Everyone in these units, in order of id."""
    return sorted(set(members(SEPARATOR.join(units))))


def fives_of(units: Sequence[str], players: Sequence[str] | None = None) -> tuple[NDArray[np.intp], list[str]]:
    """Each unit as five positions in a list of players, and that list: by default, everyone in these units."""
    position = {key: index for index, key in enumerate(players or players_in(units))}
    places = [position[key] for key in members(SEPARATOR.join(units))]
    return np.array(places, dtype=np.intp).reshape(-1, 5), list(position)


def each_player(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row five times over, with the `player_id` of each of its `lineup`."""
    players = members(SEPARATOR.join(rows["lineup"].tolist()))
    repeated = rows.reset_index(drop=True)
    return repeated.loc[repeated.index.repeat(5)].assign(player_id=players).reset_index(drop=True)


def on_court(rows: pd.DataFrame) -> pd.DataFrame:
    """For each row, whether each player (a column, by id) is in its `lineup`."""
    codes, lineups = pd.factorize(rows["lineup"])
    fives, players = fives_of(lineups.tolist())
    member = np.zeros((len(lineups), len(players)), dtype=bool)
    np.put_along_axis(member, fives, True, axis=1)
    return pd.DataFrame(member[codes], rows.index, pd.Index(players, name="player_id"))


def fits(present: pd.DataFrame, on: Sequence[str], off: Sequence[str]) -> pd.Series:
    """For each row of `on_court`, whether all of `on` are on court and all of `off` are off it."""
    all_on = present.reindex(columns=list(on), fill_value=False).all(axis=1)
    return all_on & ~present.reindex(columns=list(off), fill_value=False).any(axis=1)
