"""The dates of the leagues' games, which their play-by-play lacks. `make dates` rebuilds the list."""

from functools import cache

import pandas as pd

from lineups.library.folders import DATA_FOLDER
from lineups.season import Season
from lineups.season.order import in_order

DATES_FILE = DATA_FOLDER / "game-dates.csv"


@cache
def shipped_dates() -> dict[str, str]:
    """ISO dates by the game's id."""
    table = pd.read_csv(DATES_FILE, dtype="str")
    return dict(zip(table["game_id"].tolist(), table["date"].tolist(), strict=True))


def with_shipped_dates(season: Season) -> Season:
    """A season that was stored without dates that are known by now gets them, and their order."""
    games = season.games
    undated = games.loc[games["date"].isna() & (games["league"] != "other"), "game_id"]
    if undated.empty or (dates := undated.map(shipped_dates()).dropna()).empty:
        return season
    return Season(**in_order(season.tables | {"games": games.assign(date=games["date"].fillna(dates))}))
