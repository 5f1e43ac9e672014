"""Tables as files that a spreadsheet opens safely."""

import io
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from lineups.season import Season, unit_names, with_sides
from scrapers.text.tables import FORMULA

ROWS_AT_ONCE = 50_000  # as text, a table takes several times its size
STINT_COLUMNS = [
    *("game_id", "date", "team", "period", "start", "end", "lineup", "players", "points_for", "points_against"),
    *("game_type", "opponent", "venue", "possessions_for", "possessions_against", "inferred", "reason"),
    *("league", "regulation_periods"),
]


def stint_table(season: Season) -> pd.DataFrame:
    """Every game's stints, as `lineups stints` writes them and `lineups import` reads them."""
    rows = with_sides(season.stints.merge(season.games, on="game_id"))
    return rows.assign(players=rows["lineup"].map(unit_names(season, rows["lineup"].unique())))[STINT_COLUMNS]


def write(path: Path, content: bytes | pd.DataFrame) -> None:
    """Write a file, or a table as CSV. If that fails, a file that was there before stays as it was."""
    parts = _csv_parts(content) if isinstance(content, pd.DataFrame) else [content]
    if path.exists() and not path.is_file():  # such as /dev/stdout, which can't be swapped
        _write_parts(path, parts)
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise ValueError(f"there is no folder {path.parent} to write {path.name} in")
    with tempfile.TemporaryDirectory(prefix=".lineups-", dir=target.parent) as folder:
        partial = Path(folder, target.name)
        _write_parts(partial, parts)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)


def _write_parts(path: Path, parts: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(parts)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV with the byte-order mark that Excel needs for accents, and an apostrophe before would-be formulas."""
    return b"".join(_csv_parts(table))


def _csv_parts(table: pd.DataFrame) -> Iterator[bytes]:
    for first in range(0, max(len(table), 1), ROWS_AT_ONCE):
        safe = table.iloc[first : first + ROWS_AT_ONCE].apply(_guarded)
        safe.columns = table.columns.astype(str).str.replace(FORMULA, r"'\1", regex=True)
        yield safe.to_csv(index=False, header=not first, lineterminator="\n").encode("utf-8" if first else "utf-8-sig")


def _guarded(column: pd.Series) -> pd.Series:
    # `replace` suits a column of any type, but on one of text it takes three times as long as writing the file.
    replace = column.str.replace if column.dtype == "str" else column.replace
    return replace(FORMULA, r"'\1", regex=True)


def workbook_bytes(sheets: Mapping[str, pd.DataFrame], shares: Collection[str] = ()) -> bytes:
    """An Excel workbook with a sheet for each table. Text is stored as text, never as a formula or a link.

    sheets: the tables, by the titles of their sheets.
    shares: the names of the columns that run from 0 to 1, which are shown as percentages.
    """
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        heading = writer.book.add_format({"bold": True})
        decimals, percent = (writer.book.add_format({"num_format": form}) for form in ("#,##0.00", "0.0%"))
        for name, table in sheets.items():
            # XlsxWriter takes "{=...}" for an array formula whatever its options say.
            table.replace(r"^\{=", " {=", regex=True).to_excel(
                writer, sheet_name=name, index=False, freeze_panes=(1, 1)
            )
            writer.sheets[name].set_row(0, None, heading)
            for place in np.flatnonzero(table.dtypes == "float64").tolist():
                form = percent if table.columns[place] in shares else decimals
                writer.sheets[name].set_column(place, place, None, form)
            writer.sheets[name].autofit()
    return buffer.getvalue()
