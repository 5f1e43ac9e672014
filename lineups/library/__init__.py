"""The seasons on this machine: those that ship with Lineups, and the user's own."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from filelock import FileLock
from platformdirs import user_data_path

from lineups.library.storage import UnreadableSeason, read_season, write_season
from lineups.season import Season

SUFFIX = ".season"
NAME = re.compile(r"[^\W_](?:[\w .-]{0,58}[^\W_])?")
_PACKAGE = Path(__file__).parents[1]
# A wheel carries app.py, pages/ and data/ inside the package. A clone has them beside it.
APP_FOLDER = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
DATA_FOLDER = APP_FOLDER / "data"


def home() -> Path:
    return Path(os.environ.get("LINEUPS_HOME") or user_data_path("lineups", appauthor=False))


def season_files() -> dict[str, Path]:
    """Every season's file by name. The user's copy of a bundled season stands in for it."""
    files = (path for folder in (DATA_FOLDER, home()) for path in sorted(folder.glob(f"*{SUFFIX}")))
    return dict(sorted({path.stem: path for path in files if NAME.fullmatch(path.stem)}.items()))


def is_bundled(name: str) -> bool:
    """Whether this name opens a season as it ships, with nothing imported into it."""
    return name in season_files() and season_files()[name].parent == DATA_FOLDER


def default_season() -> str:
    """The newest bundled NBA season."""
    return max(path.stem for path in DATA_FOLDER.glob(f"nba-*{SUFFIX}"))


def load(name: str) -> Season:
    files = season_files()
    if name not in files:
        raise ValueError(f"there is no season {name!r}; there are {', '.join(files)}")
    return read_season(files[name])


def own_file(name: str) -> Path:
    """Where the user's season of this name is stored. Raises `ValueError` for a name that can't be a file's."""
    if not NAME.fullmatch(name):
        raise ValueError(f"{name!r} can't name a season: use up to 60 letters and digits, with - _ . or spaces between")
    return home() / f"{name}{SUFFIX}"


def update(name: str, change: Callable[[Season | None], Season | None]) -> None:
    """Store what `change` makes of the season, which is `None` if it is new. Writers take turns."""
    path = own_file(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / ".lock"):
        # Some file systems ignore letter case, and there the new name would overwrite the other.
        if twin := next((other for other in season_files() if other != name and other.lower() == name.lower()), None):
            raise ValueError(f"there is already a season {twin!r}; use that spelling or another name")
        if season := change(load(name) if name in season_files() else None):
            write_season(season, path)


def remove(name: str) -> None:
    """Delete one of the user's seasons. If it added to a bundled season, that one shows again."""
    path = own_file(name)
    if not path.exists():
        raise ValueError(f"{name!r} is not one of your seasons, and bundled ones can't be removed")
    with FileLock(path.parent / ".lock"):
        path.unlink()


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
