"""Matrices, masks, targets and sequences as CSV. Every refusal names the file, and the row or value at fault."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups import markov
from lineups.arrays import Floats
from lineups.markov.chain import listed, state_names
from scrapers.files import File
from scrapers.text import sheets
from scrapers.text.tables import Table, decode, key

MAX_BYTES = 50_000_000
# A matrix file has a cell for every pair of states. The library itself is sparse.
MAX_STATES = 2000
REMARKS = ("note", "remark", "comment")
NUMBER = re.compile(r"[-+−]?[\d.,\s]+(e[-+]?\d+)?\s*%?", re.IGNORECASE)
SEQUENCE_NAMES = re.compile(r"id|(sequence|patient|subject|person|user|customer|session|case|run|trial|game)(id)?")


class Sequences(NamedTuple):
    """The arguments of `markov.fit`."""

    states: list[list[str]]
    times: list[list[float]] | None


def load(path: Path) -> File:
    with path.open("rb") as file:
        return File(str(path), file.read(MAX_BYTES + 1))


def read_chain(file: File, continuous: bool | None = None) -> markov.Chain:
    """A matrix file's chain. Unless told, it is continuous if no entry on the diagonal is positive and one negative."""
    with _text(file) as text:
        states, matrix = _square(text)
        if continuous is None:
            continuous = bool(matrix.diagonal().min() < 0 and matrix.diagonal().max() <= 0)
        return markov.from_matrix(matrix, states, continuous=continuous)


def read_mask(file: File, states: Sequence[str]) -> Floats:
    """A mask file's entries, in the order of `states`."""
    with _text(file) as text:
        names, mask = _square(text)
        if not np.isin(mask, (0, 1)).all():
            raise ValueError("A mask holds only 0 and 1.")
        order = _order(names, states, "row")
        return mask[np.ix_(order, order)]


def read_target(file: File, states: Sequence[str] | None = None) -> dict[str, float]:
    """Each state's share, in the order of `states` if they are given."""
    with _text(file) as text:
        table = sheets.find_table(text, lambda cells: {"state", "share"} <= set(map(key, cells)))
        if table is None:
            raise ValueError("A target needs a header with the columns state and share.")
        names, cells = sheets.columns(table, "state", "share")
        shares = sheets.numbers(cells, lambda row: f"The share of {names[row]!r}").tolist()
        states = state_names(names, len(names)) if states is None else states
        return {state: shares[row] for state, row in zip(states, _order(names, states, "share"), strict=True)}


def read_sequences(file: File, column: str = "state", by: str = "sequence") -> Sequences:
    """One visit a row, in order. The column `by`, if there, tells sequences apart, and `duration` gives times."""
    with _text(file) as text:
        table = sheets.find_table(text, lambda cells: key(column) in map(key, cells)) or sheets.one_column(text, column)
        if by != "sequence" and key(by) not in table.keys:
            raise ValueError(f"There is no column {by!r}. The columns are {listed(table.header)}.")
        if key(by) not in table.keys:
            table, by = _with_sequence_column(table, column)
        present = [name for name in (column, by, "duration") if key(name) in table.keys]
        cells = dict(zip(present, sheets.columns(table, *present), strict=True))
        rows = defaultdict(list)
        for row, sequence in enumerate(cells.get(by, [""] * len(cells[column]))):
            rows[sequence].append(row)
        states = [[cells[column][row] for row in run] for run in rows.values()]
        if "duration" not in cells:
            return Sequences(states, None)
        times = sheets.numbers(cells["duration"], lambda row: f"The duration of visit {row + 1}")
        return Sequences(states, [times[run].tolist() for run in rows.values()])


def state_columns(file: File) -> list[str]:
    """The columns of a file of visits that might hold its states. If one is headed so, it is that one."""
    with _text(file) as text:
        if sheets.find_table(text, lambda cells: "state" in map(key, cells)):
            return ["state"]
        found = sheets.headed_rows(text, lambda header, row: len(header) >= len(row))
        return [name for name in dict.fromkeys(found[0]) if name] if found else ["state"]


def _with_sequence_column(table: Table, column: str) -> tuple[Table, str]:
    """The first column that is headed like an id of people or runs, and whose values repeat."""
    rows = list(table.rows)
    found = (
        name
        for place, name in enumerate(table.keys)
        if SEQUENCE_NAMES.fullmatch(name)
        and name != key(column)
        and len({row[place] if place < len(row) else None for row in rows}) < len(rows)
    )
    return Table(table.header, iter(rows)), next(found, "sequence")


def read_wide_sequences(file: File) -> Sequences:
    """One sequence a row, under a header: its name, then its states in order."""
    with _text(file) as text:
        found = sheets.headed_rows(text, lambda header, row: len(header) >= len(row) > 2 and all(header[1:]))
        if found is None:
            raise ValueError("It needs a header, then one row for each sequence: its name, and two states or more.")
        header, rows = _without_remarks(*found)
        if set(header[1:]) & {state for row in rows for state in row[1:]}:
            raise ValueError("Its first row holds states. Add a header such as id,step1,step2 above it.")
        for row in rows:
            if not all(row[1:]) or not 1 < len(row) <= len(header):
                raise ValueError(f"The sequence {row[0]!r} is empty, has a gap, or is longer than the header.")
        return Sequences([row[1:] for row in rows], None)


def _without_remarks(header: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Leave out a column headed as notes, or an unnumbered one that shares no value with the numbered steps."""
    steps = {column for column, name in enumerate(header) if column and re.search(r"\d", name)}
    states = {cell for row in rows for column, cell in enumerate(row) if column in steps} - {""}
    remarks = {
        column
        for column, name in enumerate(header[1:], 1)
        if key(name).removesuffix("s") in REMARKS
        or (len(steps) > 1 and column not in steps and states.isdisjoint(row[column] for row in rows if row[column:]))
    }
    return _without_columns(remarks, header, rows)


def _beside_matrix(header: list[str], rows: list[list[str]], states: set[str]) -> set[int]:
    """The columns that name no state, and hold words or are headed as notes or sums."""
    found = set()
    for column in range(1, max(map(len, [header, *rows]))):
        name = header[column] if column < len(header) else ""
        if name.casefold() not in states:
            cells = [row[column] for row in rows if column < len(row) and row[column]]
            words = any(not NUMBER.fullmatch(cell) for cell in cells)
            if words or key(name).removesuffix("s") in (*REMARKS, "total", "sum", "rowsum") or not (name or cells):
                found.add(column)
    return found


def _without_columns(unwanted: set[int], header: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    if unwanted:
        header, *rows = (
            sheets.trimmed([cell for at, cell in enumerate(row) if at not in unwanted]) for row in [header, *rows]
        )
    return header, rows


def matrix_table(chain: markov.Chain) -> pd.DataFrame:
    """The chain as a matrix file has it, diagonal included."""
    if len(chain.states) > MAX_STATES:
        raise ValueError(
            f"A matrix file holds at most {MAX_STATES:,} states, and this chain has {len(chain.states):,}."
        )
    table = pd.DataFrame(chain.matrix.toarray(), columns=list(chain.states))
    table.insert(0, "state", list(chain.states), allow_duplicates=True)
    return table


def analysis_table(chain: markov.Chain, targets: Sequence[str] = ()) -> pd.DataFrame:
    """From each state, how long it takes to reach `targets`, and the chance of ending in each closed class.

    A class is named after its first state. Where there is only one, the long-run shares take the chances' place.
    """
    columns = {}
    classes = markov.closed_classes(chain)
    if len(classes) == 1:
        columns["long_run_share"] = markov.equilibrium(chain)
    else:
        for states, chances in zip(classes, markov.absorption_probabilities(chain).T, strict=True):
            columns[f"chance_to_end_with_{chain.states[states[0]]}"] = chances
    if targets:
        columns["time_to_reach" if chain.continuous else "steps_to_reach"] = markov.hitting_times(chain, targets)
    return pd.DataFrame({"state": chain.states, **columns})


def changes_table(repair: markov.Repair) -> pd.DataFrame:
    """The entries that a repair changed, largest first."""
    sources, destinations, before, after = repair.changes
    names = repair.chain.names
    return pd.DataFrame({"from": names(sources), "to": names(destinations), "before": before, "after": after})


@contextmanager
def _text(file: File) -> Iterator[str]:
    try:
        if len(file.data) > MAX_BYTES:
            raise ValueError(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
        if file.data.startswith(b"PK\x03\x04"):
            raise ValueError("It is a workbook or an archive. Save it as CSV.")
        if not file.data.strip():
            raise ValueError("It is empty.")
        yield decode(file.data)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{file.name}: {error}") from error


def _square(text: str) -> tuple[list[str], Floats]:
    def fits(header: list[str], row: list[str]) -> bool:
        """Whether `header` is the matrix's: it names the first row's state, or heads a row of numbers."""
        numbers = len(row) == len(header) and all(re.fullmatch(r"[-+]?\d*[.,]?\d+", cell) for cell in row[1:])
        named = len(row) > 1 and row[0].casefold() in map(str.casefold, header[1 - len(row) :] + header[1:])
        return named or (numbers and not header[0][:1].isdigit())

    found = sheets.headed_rows(text, fits)
    if found is None:
        raise ValueError("A matrix needs the states' names as its header and as its first column.")
    header, rows = found
    states = [row[0] for row in rows]
    known = set(map(str.casefold, states))
    if header[0].casefold() in known - set(map(str.casefold, header[1:])):
        header = ["", *header]  # R leaves out the corner cell
    header, rows = _without_columns(_beside_matrix(header, rows, known), header, rows)
    columns = header[1:]
    if max(len(states), len(columns)) > MAX_STATES:
        raise ValueError(f"It has more than the limit of {MAX_STATES:,} states.")
    _order(states, columns, "row")
    for row in rows:
        if len(row) != len(columns) + 1:
            raise ValueError(f"The row of {row[0]!r} has {len(row) - 1} entries for {len(columns)} states.")
    cells = [cell for row in rows for cell in row[1:]]
    size = len(states)
    values = sheets.numbers(cells, lambda cell: f"The entry from {states[cell // size]!r} to {columns[cell % size]!r}")
    return states, values.reshape(size, size)[:, _order(columns, states, "column")]


def _order(names: Sequence[str], states: Sequence[str], item: str) -> list[int]:
    """Where each state is among `names`. Letter case counts only where it tells two states apart."""
    fold = str.casefold if len(set(map(str.casefold, states))) == len(set(states)) else str
    position = {name: index for index, name in enumerate(state_names(map(fold, names), len(names)))}
    wanted = set(state_names(map(fold, states), len(states)))
    if unknown := [name for name in names if fold(name) not in wanted]:
        raise ValueError(f"It has a {item} for {listed(unknown)}, but the states are {listed(states)}.")
    if missing := [state for state in states if fold(state) not in position]:
        raise ValueError(f"It has no {item} for {listed(missing)}.")
    return [position[fold(state)] for state in states]
