"""Opening the library's seasons."""

import pandas as pd

from lineups.library.dates import with_shipped_dates
from lineups.library.folders import is_bundled, season_files
from lineups.library.storage import UnreadableSeason, read_season
from lineups.season import Season


def load(name: str) -> Season:
    files = season_files()
    if name not in files:
        raise ValueError(f"there is no season {name!r}; there are {', '.join(files)}")
    return with_shipped_dates(read_season(files[name]))


def catalogue() -> pd.DataFrame:
    """A row for each season. One that can't be opened has the reason in `problem`."""
    rows = []
    for name in season_files():
        row: dict[str, object] = {"season": name, "origin": "bundled" if is_bundled(name) else "imported"}
        try:
            season = load(name)
        except UnreadableSeason as error:
            row["problem"] = str(error)
        else:
            dates = season.games["date"]
            row |= {"games": len(dates), "teams": len(season.teams), "first": dates.min(), "last": dates.max()}
        rows.append(row)
    columns = ["season", "origin", "games", "teams", "first", "last", "problem"]
    return pd.DataFrame(rows, columns=columns).astype({"games": "Int64", "teams": "Int64"})
