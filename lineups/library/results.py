"""A disk cache of costly tables, as Parquet. Any entry may be lost, so a folder that fails costs only time."""

import hashlib
import os
import shutil
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow
from platformdirs import user_cache_path

import lineups
import scrapers
from lineups.library.folders import APP_FOLDER, DATA_FOLDER, home

MAX_BYTES = 200 * 2**20
_FAILURES = (OSError, ValueError, LookupError, TypeError, pyarrow.ArrowException)


def read(key: str) -> pd.DataFrame | None:
    """The table that this version of the models wrote under a key, if it is still there and whole."""
    with suppress(*_FAILURES):
        for path in _folder().glob(f"{_name(key)}-*.parquet"):
            data = path.read_bytes()
            if path.stem.endswith(_checksum(data)):
                with suppress(OSError):
                    path.touch()  # the least recently used go first
                return pd.read_parquet(pyarrow.BufferReader(data))
    return None


def write(key: str, table: pd.DataFrame) -> None:
    with suppress(*_FAILURES):
        data = table.to_parquet(compression="zstd")
        _folder().mkdir(parents=True, exist_ok=True)
        partial = _folder() / f"{uuid.uuid4().hex}.partial"
        partial.write_bytes(data)
        partial.replace(_folder() / f"{_name(key)}-{_checksum(data)}.parquet")
        _trim()


def clear() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


@cache
def model_version() -> str:
    """A digest of the code and the fitted parameters, so that no result outlives what computed it."""
    packages = [Path(lineups.__file__).parent, Path(scrapers.__file__).parent, APP_FOLDER / "pages"]
    files = [path for folder in packages for path in sorted(folder.rglob("*.py"))] + sorted(DATA_FOLDER.glob("*.json"))
    return _digest(files)


def compiled_folder() -> Path:
    """Where the compiled game loop is kept. Numba notices a change only in one file, so its name covers the others."""
    package = Path(lineups.__file__).parent
    sources = [path for name in ("game", "possessions") for path in sorted((package / name).glob("*.py"))]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("lineups", appauthor=False)) / _digest(sources)


def _digest(files: list[Path]) -> str:
    return _checksum(b"".join(path.read_bytes() for path in files))


def _folder() -> Path:
    return home() / ".results"


def _name(key: str) -> str:
    return _checksum(f"{model_version()} {key}".encode())


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _trim() -> None:
    files = {path: path.stat() for path in _folder().iterdir()}
    total = 0
    for path in sorted(files, key=lambda path: files[path].st_mtime_ns, reverse=True):
        total += files[path].st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
