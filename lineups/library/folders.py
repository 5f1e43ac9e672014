"""Where seasons live, and what they may be called."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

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


def own_file(name: str) -> Path:
    """Where the user's season of this name is stored. Raises `ValueError` for a name that can't be a file's."""
    if not NAME.fullmatch(name):
        raise ValueError(f"{name!r} can't name a season: use up to 60 letters and digits, with - _ . or spaces between")
    return home() / f"{name}{SUFFIX}"
