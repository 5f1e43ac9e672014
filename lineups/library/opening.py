"""Opening the library's seasons, with the game dates that ship with Lineups. `make dates` rebuilds those."""

import gc
import re
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd

from lineups.library.folders import DATA_FOLDER, is_bundled, season_files
from lineups.library.storage import UnreadableSeason, read_games, read_season
from lineups.season import Season
from lineups.season.order import in_order

# A season of the NBA's has 33 MB of tables, and what is computed from it about as much again.
MAX_SHARED_BYTES = 200 * 2**20
FileVersion = tuple[str, int, int]
_shared: dict[FileVersion, Season] = {}
_lock = threading.Lock()
DATES_FILE = DATA_FOLDER / "game-dates.csv"


def load(name: str) -> Season:
    """A bundled or imported season, read from its file.

    name: one that `lineups seasons` lists, such as "nba-2024-25".
    """
    return _with_shipped_dates(read_season(_path(name)))


def shared(name: str) -> Season:
    """As `load`, but one copy serves every caller until the file changes, and so do the results cached on it."""
    with _lock:
        key = _version(_path(name))
        if key not in _shared:
            season = load(name)
            if sum(map(_bytes, [season, *_shared.values()])) > MAX_SHARED_BYTES and len(_shared) > 1:
                _shared.clear()
                gc.collect()  # cached results refer back to their seasons
            _shared[key] = season
        return _shared[key]


def default_season() -> str:
    """The newest NBA season that has games, of those that are named as the bundled and the fetched ones are."""
    for name, path in sorted(season_files().items(), reverse=True):
        with suppress(UnreadableSeason):
            if re.fullmatch(r"nba-\d{4}-\d\d", name) and ((DATA_FOLDER / path.name).exists() or len(read_games(path))):
                return name
    raise ValueError("the bundled seasons are missing; install Lineups again")


def shared_file(season: Season) -> FileVersion | None:
    """The file that `shared` gave this season from. A visitor's upload has none."""
    return next((file for file, held in list(_shared.items()) if held is season), None)


def version() -> tuple[FileVersion, ...]:
    """A value that changes when any season of the library does, for the keys of results that read them all."""
    return tuple(map(_version, season_files().values()))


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


def _path(name: str) -> Path:
    files = season_files()
    if name not in files:
        raise ValueError(f"there is no season {name!r}; there are {', '.join(files)}")
    return files[name]


def _version(path: Path) -> FileVersion:
    status = path.stat()
    return str(path), status.st_mtime_ns, status.st_size


def _bytes(season: Season) -> int:
    return sum(int(table.memory_usage().sum()) for table in season.tables.values())


@cache
def shipped_dates() -> dict[str, str]:
    """ISO dates by the game's id."""
    table = pd.read_csv(DATES_FILE, dtype="str")
    return dict(zip(table["game_id"].tolist(), table["date"].tolist(), strict=True))


def _with_shipped_dates(season: Season) -> Season:
    """A season that was stored without dates that are known by now gets them, and their order."""
    games = season.games
    undated = games.loc[games["date"].isna() & (games["league"] != "other"), "game_id"]
    if undated.empty or (dates := undated.map(shipped_dates()).dropna()).empty:
        return season
    return Season(**in_order(season.tables | {"games": games.assign(date=games["date"].fillna(dates))}))
