"""One season as one file: a zip of a format version and Parquet tables."""

import io
import json
import os
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.parquet

from lineups.season import COLUMNS, Season, validated

FORMAT_VERSION = 2


class UnreadableSeason(ValueError):
    """A stored season that is damaged, or that a newer version wrote."""


def read_season(path: Path) -> Season:
    try:
        with zipfile.ZipFile(path) as archive:
            version = json.loads(archive.read("format.json"))["version"]
            if version <= FORMAT_VERSION:
                names = [name for name in COLUMNS if f"{name}.parquet" in archive.namelist()]
                tables = {name: _table(archive.read(f"{name}.parquet")) for name in names}
                return validated(_from_version_1(tables) if version == 1 else tables)
    except (zipfile.BadZipFile, OSError, EOFError, LookupError, TypeError, ValueError, RuntimeError) as error:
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


def write_season(season: Season, path: Path) -> None:
    """Write beside the file and then swap, so that a reader or a crash finds the old season or the new, whole."""
    members = {f"{name}.parquet": getattr(season, name).to_parquet(index=False, compression="zstd") for name in COLUMNS}
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in {"format.json": json.dumps({"version": FORMAT_VERSION}), **members}.items():
                archive.writestr(zipfile.ZipInfo(name), data)  # undated, so equal seasons are equal files
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def read_games(path: Path) -> pd.DataFrame:
    """The table of games alone, which is far quicker than the whole season."""
    try:
        with zipfile.ZipFile(path) as archive:
            return pd.read_parquet(io.BytesIO(archive.read("games.parquet")))
    except (zipfile.BadZipFile, OSError, EOFError, LookupError, ValueError):
        return read_season(path).games  # to say what is wrong
