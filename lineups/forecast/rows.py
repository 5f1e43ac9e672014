"""Shares of a game as the rows of a table, in seconds and with names."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lineups.forecast.model import Prediction
from lineups.season import Season

OTHER_UNITS, OTHER_PLAYERS = "Units not yet seen", "Players not yet seen"

# Further columns of seconds by id. `None` stands for games not yet played.
Known = Mapping[str, Mapping[str, float] | None]


def share_rows(shares: Mapping[str, float], by: str, total: float, known: Known) -> pd.DataFrame:
    """A row for each id with a share or a known time, the largest share first."""
    keys = sorted(set(shares).union(*filter(None, known.values())), key=lambda key: (-shares.get(key, 0.0), key))
    columns = {"predicted_seconds": np.array([shares.get(key, 0.0) for key in keys]) * total}
    for name, seconds in known.items():
        columns[name] = np.array([np.nan if seconds is None else seconds.get(key, 0.0) for key in keys])
    return pd.DataFrame({"lineup" if by == "lineup" else "player_id": keys, **columns})


def prediction_rows(prediction: Prediction, by: str, total: float, known: Known) -> pd.DataFrame:
    """`share_rows` of the forecast model, with intervals for players."""
    if by == "lineup":
        return share_rows(prediction.units, by, total, known)
    players = prediction.players
    rows = share_rows({key: share for key, (share, _, _) in players.items()}, by, total, known)
    _, low, high = np.array([players.get(key, (0.0, 0.0, 0.0)) for key in rows["player_id"].tolist()]).T * total
    return rows.assign(low_seconds=low, high_seconds=high)


def named(season: Season, parts: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    """One table, with the `first` columns, then the id, then the names."""
    rows = pd.concat(parts, ignore_index=True)
    key, label, others = (
        ("lineup", "players", OTHER_UNITS) if "lineup" in rows else ("player_id", "player", OTHER_PLAYERS)
    )
    # Someone who could play but never did has no name in the season.
    names = {
        ids: " | ".join(season.names.get(one, one) for one in ids.split("|")) for ids in rows[key].unique().tolist()
    }
    rows[label] = rows[key].map(names | {"": others})
    front = [*first, key, label]
    return rows[[*front, *rows.columns.drop(front)]]
