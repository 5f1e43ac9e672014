"""The rows and numbers of a spreadsheet whose headings are the user's own."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from scrapers.game import Refusal
from scrapers.text.tables import MAX_ROWS_ABOVE_HEADER, TOTALS, Table, key, read_table, unguarded
from scrapers.text.values import number_reader


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table less its row of sums: a last row that begins with "Total", unless a row above has that name too."""
    if not (table := read_table(text, is_header, totals=())):
        return None

    def rows() -> Iterator[list[str]]:
        above, used = table.header, set[str]()
        for row in table.rows:
            used.update(TOTALS.intersection(cell.strip().lower() for cell in above))
            if above is not table.header:
                yield above
            above = row
        if above is not table.header and next(filter(None, trimmed(above)), "").lower() not in TOTALS - used:
            yield above

    return Table(table.header, rows())


def headed_rows(text: str, fits: Callable[[list[str], list[str]], bool]) -> tuple[list[str], list[list[str]]] | None:
    """A table whose header has no fixed names: the first whose header fits the row under it."""
    tried: list[list[str]] = []
    while table := find_table(text, lambda cells: any(cells[1:]) and cells not in tried):
        header, rows = trimmed(table.header), map(trimmed, table.rows)
        first = next(rows, [])
        if fits(header, first):
            return header, [first, *rows]
        tried.append(table.header)
        if len(tried) > MAX_ROWS_ABOVE_HEADER:
            break
    return None


def one_column(text: str, column: str) -> Table:
    rows = (row for row in csv.reader(io.StringIO(text, newline="")) if any(map(str.strip, row)))
    for row in rows:
        if list(map(key, row)) == [key(column)]:
            return Table(row, rows)
    raise ValueError(f"Sequences need a header with the column {column!r}, and then one visit a row.")


def columns(table: Table, *names: str) -> list[list[str]]:
    rows = list(map(trimmed, table.rows))
    if not rows:
        raise ValueError("It has a header but no rows.")
    found = []
    for name in names:
        position = table.keys.index(key(name))
        for number, row in enumerate(rows, 1):
            if len(row) > len(table.header):
                raise ValueError(f"Row {number} under the header has too many cells. Is a comma left unquoted?")
            if len(row) <= position or not row[position]:
                raise ValueError(f"Row {number} under the header has no {name}.")
        found.append([row[position] for row in rows])
    return found


def trimmed(row: list[str]) -> list[str]:
    """The cells without spaces, empty cells at the end, or the apostrophe that keeps a name from being a formula."""
    cells = [unguarded(cell.strip()) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def numbers(cells: list[str], place: Callable[[int], str]) -> NDArray[np.float64]:
    """Numbers with decimal points or decimal commas, or percentages. The cells together say what a comma means."""
    if any(cell.startswith("0.") for cell in cells):  # then no point parts thousands
        with suppress(ValueError):
            plain_values = np.array(cells, dtype=float)
            if np.isfinite(plain_values).all():
                return plain_values
    read, values = number_reader(cells), {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = read(cell)
        except Refusal as refusal:
            raise ValueError(f"{place(cells.index(cell))}: {refusal}.") from refusal
    return np.array([values[cell] for cell in cells])
