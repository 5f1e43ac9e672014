"""One season as one file: a zip of a format version and Parquet tables."""

import io
import json
import os
import zipfile
import zlib
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.parquet

from lineups.season import COLUMNS, Season, validated

FORMAT_VERSION = 3
# Each must be there: a damaged zip directory can hide a table without any error.
TABLES = {
    1: ("games", "players", "stints", "plays"),
    2: ("games", "players", "stints", "plays", "events", "team_names", "schedule", "merges"),
    3: tuple(COLUMNS),
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, TypeError, ValueError, RuntimeError)


class UnreadableSeason(ValueError):
    """A stored season that is damaged, or that a newer version wrote."""


def read_season(path: Path) -> Season:
    try:
        with zipfile.ZipFile(path) as archive:
            version = json.loads(archive.read("format.json"))["version"]
            if version <= FORMAT_VERSION:
                tables = {name: _table(archive.read(f"{name}.parquet")) for name in TABLES[version]}
                return validated(MIGRATIONS[version](tables) if version in MIGRATIONS else tables)
    except _DAMAGE as error:
        raise UnreadableSeason(
            f"the season {path.stem} is damaged ({error}). It was left as it is: restore it, or use another name"
        ) from error
    raise UnreadableSeason(f"the season {path.stem} was saved by a newer version of Lineups. Upgrade to open it")


def _table(data: bytes) -> pd.DataFrame:
    """A column at a time, since reading them together takes far more memory."""
    file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
    columns = {name: file.read([name], use_threads=False).combine_chunks()[name] for name in file.schema_arrow.names}
    table: pd.DataFrame = pyarrow.table(columns, metadata=file.schema_arrow.metadata).to_pandas()
    return table


def _from_version_1(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Version 1 kept no events, schedule or merges."""
    return tables | {"games": tables["games"].assign(foul_limit=None)}


def _from_version_2(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Version 2 kept no rosters, no places of shots, and no types of scheduled games."""
    unknown = pd.Series(index=tables["events"].index, dtype="Int16")
    events = tables["events"].assign(distance=unknown, x=unknown, y=unknown)
    return tables | {"events": events, "schedule": tables["schedule"].assign(game_type=None)}


MIGRATIONS = {1: _from_version_1, 2: _from_version_2}


def write_season(season: Season, path: Path) -> None:
    write_file(path, season_bytes(season))


def season_bytes(season: Season) -> bytes:
    """The content of a season's file."""
    members = {f"{name}.parquet": getattr(season, name).to_parquet(index=False, compression="zstd") for name in COLUMNS}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in {"format.json": json.dumps({"version": FORMAT_VERSION}), **members}.items():
            archive.writestr(zipfile.ZipInfo(name), data)  # undated, so equal seasons are equal files
    return file.getvalue()


def write_file(path: Path, data: bytes, partial: Path | None = None) -> None:
    """Write to `partial` and then swap, so that a reader or a crash finds the old file or the new, whole."""
    partial = partial or partial_file(path)
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def partial_file(path: Path) -> Path:
    """Where a file is written before it takes its place. A killed process leaves it behind."""
    return path.with_name(f".{path.name}.partial")


def read_games(path: Path) -> pd.DataFrame:
    """The table of games alone, which is far quicker than the whole season."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _table(archive.read("games.parquet"))
    except _DAMAGE:
        return read_season(path).games  # to say what is wrong
