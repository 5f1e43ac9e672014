"""How a file was saved, apart from what it says: CSV, Parquet, a workbook, JSON in its many shapes, or a page."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from scrapers.game import Refusal
from scrapers.text.nested import MAX_COLUMNS, Json, parse_json
from scrapers.text.tables import IsHeader, Table, cell_text, decode, from_records, read_table, table_in

MAX_ROWS = 3_000_000  # a season has 600,000
MAX_CELLS = 200_000_000
MAX_PAGE_CHARACTERS = 20_000_000
MAX_PARTS = 30_000  # more than that are rows of some other table, not games
PARQUET_BATCH_ROWS = 10_000
NEXT_DATA = re.compile(r"<script[^>]{0,200}id=\"?__NEXT_DATA__\"?[^>]{0,200}>")
NOT_READ = {
    (b"%PDF", b"\x89PNG", b"\xff\xd8\xff"): "it is a picture or a PDF; use a saved web page, JSON, CSV or a workbook",
    (b"\xd0\xcf\x11\xe0",): "it is an old or locked Office file; save it as .xlsx without a password, and use that",
    (b"ARROW1", b"\x80\x04\x95", b"\x80\x05\x95", b"X\n\x00\x00", b"RDX", b"SQLite format"): (
        "it is a table in R's, pandas' or a database's own form; save it as Parquet or CSV, and use that"
    ),
}
WORKBOOK_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, SyntaxError, LookupError, TypeError, ValueError)


class Markup(NamedTuple):
    """A web page or XML."""

    text: str


class Sheet(NamedTuple):
    """A workbook's sheet. It has no table if no row looks like a header."""

    name: str
    table: Table | None


Document = Table | Json | Markup


def opened(data: bytes, is_header: IsHeader) -> Document | list[Sheet] | None:
    """What a file holds, or `None` if it is text without a table."""
    for signs, cause in NOT_READ.items():
        if data.startswith(signs):
            raise Refusal(cause)
    if data.startswith(b"PAR1"):
        return _parquet(data)
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, is_header)
    text = decode(data) if data else ""
    if not text or text.isspace():
        raise Refusal("it is empty")
    if len(text) > MAX_ROWS:
        _check_size(max(text.count("\n"), text.count("\r"), text.count("[") + text.count("{")))
    if re.match(r"\s*(\{\s*[\"}]|\[\s*[\[{\]])", text):
        return parse_json(text)
    if re.match(r"\s*<", text):
        if len(text) > MAX_PAGE_CHARACTERS:
            raise Refusal(f"it is larger than {MAX_PAGE_CHARACTERS // 1_000_000} MB, the limit for a web page")
        return Markup(text)
    return read_table(text, is_header)


def inside(document: Json | Markup, is_header: IsHeader) -> list[tuple[str, Document]]:
    """The documents that this one wraps, each with its name if it has one."""
    if isinstance(document, Markup):
        script = NEXT_DATA.search(document.text)
        return [("", parse_json(document.text[script.end() :].partition("</script>")[0]))] if script else []
    match document.value:
        case {"headers": [*header], "rowSet": [*rows]} | {"headers": [*header], "data": [*rows]}:
            return [(document.get("name").text, _from_lists(header, rows))]
        case {"columns": [*header], "data": [*rows]}:  # pandas' "split"
            return [("", _from_lists(header, rows))]
        case [dict(first), *_] if is_header(list(first)) and not _is_nested(first):
            return [(document.name, document.table())]
        case [list(header), *rows] if all(isinstance(name, str) for name in header) and is_header(header):
            return [("", _from_lists(header, rows))]
        case dict(columns) if is_header(list(columns)) and all(isinstance(c, dict | list) for c in columns.values()):
            cells = [list(column.values()) if isinstance(column, dict) else column for column in columns.values()]
            if len(set(map(len, cells))) == 1:  # pandas' "columns", its default
                return [("", from_records(list(columns), zip(*cells, strict=True)))]
        case dict(rows) if rows and all(label.isdecimal() and len(label) < 8 for label in rows):  # pandas' "index"
            return [("", Json(list(rows.values())))]
    parts = document.fields() if isinstance(document.value, dict) else list(document)
    wrapped = [part for part in parts if part and isinstance(part.value, dict | list)]
    return [("", part) for part in wrapped] if len(wrapped) <= MAX_PARTS else []


def _is_nested(record: dict[str, object]) -> bool:
    """Whether it holds rows of its own, as a game does, and so is no row."""
    return any(isinstance(value, list) and value and isinstance(value[0], dict) for value in record.values())


def _from_lists(header: list[object], rows: list[object]) -> Table:
    lists = [row for row in rows if isinstance(row, list)]
    if len(lists) < len(rows):
        raise Refusal("it is damaged: one of its rows is not a list")
    return from_records(list(map(str, header)), lists)


def _check_size(rows: int, cells: int = 0) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"it has more than {MAX_ROWS:,} rows, the limit for one file")
    if cells > MAX_CELLS:
        raise Refusal(f"it has more than {MAX_CELLS:,} cells, the limit for one file")


def _parquet(data: bytes) -> Table:
    import pyarrow as pa  # slow to import, and most files have no need of it
    from pyarrow import parquet

    def texts(column: pa.Array) -> list[str]:
        if pa.types.is_temporal(column.type) or pa.types.is_nested(column.type):
            return list(map(cell_text, column.to_pylist()))
        cells: list[str] = column.cast(pa.string()).fill_null("").to_pylist()
        return cells

    def rows() -> Iterator[list[str]]:
        try:
            for batch in file.iter_batches(PARQUET_BATCH_ROWS, use_threads=False):
                yield from map(list, zip(*map(texts, batch.columns), strict=True))
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise Refusal(f"the Parquet file is damaged ({error})") from error

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        header = file.schema_arrow.names
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Refusal(f"the Parquet file is cut off or damaged ({error})") from error
    _check_size(file.metadata.num_rows, file.metadata.num_rows * len(header))
    return Table(header, rows())


def _workbook(data: bytes, is_header: IsHeader) -> list[Sheet]:
    import openpyxl  # slow to import, and most files have no need of it

    sheets, count = [], 0
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and validations, which are not read
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # a cell that was only coloured must not pad every row
                rows = []
                for row in sheet.iter_rows(values_only=True):
                    _check_size(count := count + 1)
                    if any(cells := list(map(cell_text, row[:MAX_COLUMNS]))):
                        rows.append(cells)
                if rows:
                    sheets.append(Sheet(sheet.title, table_in(iter(rows), is_header)))
    except Refusal:
        raise
    except WORKBOOK_DAMAGE as error:
        raise Refusal(f"the workbook is cut off or damaged ({error})") from error
    return sheets
