"""The rows and numbers of a spreadsheet whose headings are the user's own."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from lineups.export import FORMULA
from lineups.markov.chain import Floats
from scrapers.text.tables import MAX_ROWS_ABOVE_HEADER, TOTALS, Table, key, read_table


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """A state may be named "Total". A row of sums is the last, and the only one to use that word."""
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
    cells = [cell[1:] if cell[:1] == "'" and re.match(FORMULA, cell) else cell for cell in map(str.strip, row)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def numbers(cells: list[str], place: Callable[[int], str]) -> Floats:
    """Numbers with decimal points or decimal commas, or percentages. The cells together say what a comma means."""
    if any(cell.startswith("0.") for cell in cells):  # then no point parts thousands
        with suppress(ValueError):
            plain_values = np.array(cells, dtype=float)
            if np.isfinite(plain_values).all():
                return plain_values
    distinct = dict.fromkeys(cells)
    with_comma = [cell for cell in distinct if "," in cell]
    thousands = all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", cell) for cell in with_comma)
    if with_comma and thousands and not any("." in cell for cell in distinct):
        raise ValueError(f"{place(cells.index(with_comma[0]))}, {with_comma[0]}, is unclear. Write it without a comma.")
    dotted = [cell for cell in distinct if "." in cell and "," not in cell]
    grouped = bool(dotted) and all(re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+", cell) for cell in dotted)
    decimal_commas = bool(with_comma) and not thousands
    # No program writes 1.200 beside 10 for a decimal.
    padded = [cell for cell in dotted if cell.endswith("0")]
    if grouped and padded and not with_comma and any(re.fullmatch(r"-?[1-9]\d*", cell) for cell in distinct):
        raise ValueError(f"{place(cells.index(padded[0]))}, {padded[0]}, is unclear. Write thousands without a point.")
    values = {}
    for cell in distinct:
        plain = re.sub(r"(?<=\d)\s(?=\d{3})|\.(?=\d{3}[\d.]*,)", "", cell)
        plain = plain.replace(".", "") if grouped and decimal_commas else plain
        plain = plain.replace(",", "" if thousands else ".").replace("−", "-")
        try:
            values[cell] = float(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)
        except ValueError:
            values[cell] = np.nan
        if not np.isfinite(values[cell]):
            raise ValueError(f"{place(cells.index(cell))} is {cell[:40]!r}, which is not a number.")
    return np.array([values[cell] for cell in cells])
