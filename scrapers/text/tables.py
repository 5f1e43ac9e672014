"""Tables as people save them: any separator or letter case, with titles, empty rows and repeated headers."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from scrapers.game import Refusal

SEPARATORS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 30
MAX_CHARACTERS_ABOVE_ROWS = 500_000
MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"})

FORMULA = r"^('*[=+\-@\t\r])"
TOTALS = frozenset({"total", "totals", "grand total"})

Row = tuple[str, ...]
IsHeader = Callable[[list[str]], bool]


class Layout(Protocol):
    """A named tuple of text whose fields are a table's columns. Those with a default may be absent."""

    @property
    def _fields(self) -> tuple[str, ...]: ...

    @property
    def _field_defaults(self) -> dict[str, Any]: ...


Record = TypeVar("Record", bound=Row)


class Table(NamedTuple):
    """A header and the rows under it, which can be read once."""

    header: list[str]
    rows: Iterator[list[str]]

    @property
    def keys(self) -> list[str]:
        return [key(name) for name in self.header]


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and a command that only exports has no need of it

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@lru_cache(maxsize=1 << 10)
def key(name: str) -> str:
    """A column's name without case, spaces or punctuation: `Game ID`, `game_id` and `gameId` are one."""
    return re.sub(r"[\W_]+", "", name.lower())


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that an export puts before text that a spreadsheet would run as a formula."""
    return cell[1:] if cell[:1] == "'" and re.match(FORMULA, cell) else cell


def read_table(text: str, is_header: IsHeader, totals: Container[str] = TOTALS) -> Table | None:
    """The table under the first row whose cells pass `is_header`, if any, less the rows that begin with `totals`."""
    found, opening = [], text[:MAX_CHARACTERS_ABOVE_ROWS]
    for separator in filter(opening.__contains__, SEPARATORS):
        with suppress(csv.Error):
            top = islice(_rows(opening, separator), MAX_ROWS_ABOVE_HEADER)
            for position, row in enumerate(top):
                if len(row) > 1 and is_header([cell.strip() for cell in row]):
                    found.append((position, -len(row), separator, row))
                    break
    if not found:
        return None
    position, _, separator, header = min(found)
    rows = islice(_rows(text, separator), position + 1, None)
    return Table([cell.strip() for cell in header], _filled(rows, header, totals))


def table_in(rows: Iterator[list[str]], is_header: IsHeader) -> Table | None:
    """As `read_table`, for rows whose cells are already apart."""
    for row in islice(rows, MAX_ROWS_ABOVE_HEADER):
        if is_header(header := [cell.strip() for cell in row]):
            return Table(header, _filled(rows, row, TOTALS))
    return None


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    # StringIO would hold four bytes for every character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _filled(rows: Iterable[list[str]], header: list[str], totals: Container[str]) -> Iterator[list[str]]:
    try:
        for row in rows:
            first = (row and row[0].strip()) or next(filter(None, map(str.strip, row)), None)
            if first and row != header and first.lower() not in totals:
                yield row
    except csv.Error as error:
        raise Refusal(f"a row can't be read, perhaps for a quotation mark left open ({error})") from error


def select(table: Table, columns: Sequence[str]) -> Iterator[Row]:
    """The named columns of each row, trimmed. A column that is absent, or a missing value, is empty."""
    return map(tuple, _picked(table, columns))


def records(table: Table, layout: type[Record]) -> Iterator[Record]:
    """As `select`, for the columns that a `Layout` names."""
    columns = [key(name) for name in cast(Layout, layout)._fields]
    return map(partial(tuple.__new__, layout), _picked(table, columns))


def required(layout: type[Row]) -> frozenset[str]:
    """The keys of the columns that a table must have to be read by a `Layout`."""
    fields = cast(Layout, layout)
    return frozenset(key(name) for name in fields._fields if name not in fields._field_defaults)


def _picked(table: Table, columns: Sequence[str]) -> Iterator[Iterator[str]]:
    keys, width = table.keys, len(table.header)
    pick = itemgetter(*(keys.index(name) if name in keys else -1 for name in columns))
    clean = _Cleaned().__getitem__
    for row in table.rows:
        if len(row) < width:
            row += [""] * (width - len(row))
        row.append("")  # for the absent columns
        yield map(clean, pick(row))


class _Cleaned(dict[str, str]):
    """Cleans each distinct cell once and shares the result, which keeps a season in one file small."""

    def __missing__(self, cell: str) -> str:
        text = (cell if cell.isascii() else unicodedata.normalize("NFKC", cell)).strip()
        self[cell] = value = "" if text in MISSING else text
        return value


def from_records(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Table:
    """JSON rows as a table, so that one reader serves a feed's JSON and its CSV."""
    return Table(list(header), (list(map(cell_text, row)) for row in rows))


def cell_text(cell: object) -> str:
    """A value from JSON, Parquet or a workbook, as it would stand in a CSV."""
    if isinstance(cell, timedelta):  # Excel's reading of a clock of 24:00 or more
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
