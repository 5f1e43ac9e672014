"""The order of a season's games, which all its tables follow."""

import numpy as np
import pandas as pd

from lineups.season.schema import GAME_TABLES
from scrapers.game import is_league_id

# The third digit of a league id, in the order of play: the play-in (5) comes before the playoffs (4).
KINDS_IN_ORDER = "123654"
# When few games move, joining slices of a table is far quicker than picking its rows.
MAX_SLICES = 30


def in_order(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The tables with their games by date. An undated game follows the game before it by id."""
    games = tables["games"].reset_index(drop=True)
    ids = games["game_id"].tolist()
    games = games.take(sorted(range(len(ids)), key=lambda row: _by_id(ids[row])))
    dates = games["date"].ffill().fillna("").sort_values(kind="stable")
    order = pd.Index(games["game_id"].loc[dates.index])
    return tables | {name: _following(tables[name], order) for name in GAME_TABLES}


def _by_id(game_id: str) -> tuple[int, str]:
    """Game 2 comes before game 10, and a league's year before its next."""
    if is_league_id(game_id) and game_id[2] in KINDS_IN_ORDER:
        return len(game_id), f"{game_id[:2]}{game_id[3:5]}{KINDS_IN_ORDER.index(game_id[2])}{game_id[5:]}"
    return len(game_id), game_id


def _following(table: pd.DataFrame, order: pd.Index) -> pd.DataFrame:
    codes, ids = pd.factorize(table["game_id"])
    places = order.get_indexer(ids)[codes]
    rows = np.argsort(places, kind="stable")
    runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
    if not len(rows) or len(runs) > MAX_SLICES:
        return table.take(rows).reset_index(drop=True)
    return pd.concat([table.iloc[run[0] : run[-1] + 1] for run in runs], ignore_index=True)
