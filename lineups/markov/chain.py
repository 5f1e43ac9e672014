"""A Markov chain with named states, and distributions over those states."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Sparse = sparse.csr_array | sparse.csc_array | sparse.coo_array
Matrix = ArrayLike | sparse.sparray | sparse.spmatrix
Shares = ArrayLike | Mapping[str, float]

# How far a row or a distribution may always be from its proper sum, and the most that is put down to rounding.
SUM_TOLERANCE = 1e-4
MAX_ROUNDING = 0.03


@dataclass(frozen=True, eq=False)
class Chain:
    """A chain in discrete or continuous time. Build one with `from_matrix`, `fit` or `invert`.

    `jumps` holds the positive probabilities or rates off the diagonal. The diagonal follows from them.
    """

    states: tuple[str, ...]
    jumps: sparse.csr_array
    continuous: bool

    @cached_property
    def exits(self) -> Floats:
        """Each state's rate, or probability, of leaving."""
        return np.asarray(self.jumps.sum(axis=1), dtype=float)

    @property
    def matrix(self) -> sparse.csr_array:
        """The transition matrix P or the rate matrix Q, with its diagonal."""
        # What rounding leaves of 1 - 1 is not a chance to stay.
        stay = np.where(self.exits > 1 - 1e-12, 0.0, 1 - self.exits)
        return sparse.csr_array(self.jumps + sparse.diags_array(-self.exits if self.continuous else stay))

    def names(self, indices: Iterable[int]) -> list[str]:
        """The names of the states at these positions."""
        return [self.states[index] for index in indices]


def from_matrix(matrix: Matrix, states: Sequence[str] | None = None, *, continuous: bool = False) -> Chain:
    """The chain of a transition matrix or a rate matrix.

    matrix: dense or sparse, with rows that sum to 1, or to 0 in continuous time. A data frame is read by its labels.
    states: their names. By default, a data frame's labels, or else "0", "1" and so on.
    continuous: whether the entries are rates per unit of time, not probabilities per step.
    """
    matrix, states = by_labels(matrix, states)
    entries = square(matrix, "matrix")
    names = state_names(states, entries.shape[0])
    for wrong, problem in (
        (~np.isfinite(entries.data), "a missing or infinite entry"),
        ((entries.data < -1e-12) & (entries.row == entries.col) & (not continuous), "a negative diagonal, as rates do"),
        ((entries.data < 0) & (entries.row != entries.col), "a negative entry"),
    ):
        if wrong.any():
            raise ValueError(f"The row of {listed(names, np.unique(entries.row[wrong]))} has {problem}.")
    chain = Chain(names, off_diagonal(entries), continuous)
    sums = chain.exits + entries.diagonal()
    rounding = _rounding(entries.data, len(names))
    if continuous:
        wrong = np.abs(sums) > np.maximum(SUM_TOLERANCE * chain.exits, rounding)
    else:
        wrong = np.abs(sums - 1) > max(SUM_TOLERANCE, rounding)
    if wrong.any():
        row = int(wrong.argmax())
        rule = "Rows of rates sum to 0" if continuous else "Rows of probabilities sum to 1"
        raise ValueError(f"The row of {names[row]!r} sums to {sums[row]:.6g}. {rule}, diagonal included.")
    if continuous:
        return chain
    rounded = np.where(np.abs(sums - 1) > 1e-12, sums, 1.0)
    return Chain(names, off_diagonal(sparse.diags_array(1 / rounded) @ chain.jumps), continuous)


def _rounding(values: Floats, terms: int) -> float:
    """How far rounding may have moved a sum of `terms` such values, going by the decimals that they have.

    They are taken to have two at least. Values under 0.1 may have more than the rest, as significant figures do.
    """
    large = values[np.abs(values) >= 0.1]
    telling = large if len(large) else values
    for decimals in range(2, 7):
        if np.allclose(telling, telling.round(decimals), rtol=0, atol=1e-12):
            return min(terms * 0.499 / 10.0**decimals, MAX_ROUNDING)
    return 0.0


def by_labels(matrix: Any, states: Sequence[str] | None) -> tuple[Matrix, Sequence[str] | None]:
    """A data frame's entries with rows and columns in one order, and their names. Other matrices pass as they are.

    The order is that of `states` if the frame has just those labels. Other `states` rename its rows.
    """
    if not hasattr(matrix, "columns") or matrix.shape[0] != matrix.shape[1]:
        return matrix, states
    size = len(matrix.columns)
    numbered, columns = state_names(None, size), state_names(matrix.columns, size)
    rows = state_names(getattr(matrix, "index", columns), size)
    if set(rows) != set(columns):
        if numbered not in (rows, columns) and states is None:
            raise ValueError(f"The rows are {listed(rows)}, but the columns are {listed(columns)}.")
        rows = columns = columns if rows == numbered else rows
    order = list(map(str, states)) if states is not None and sorted(map(str, states)) == sorted(rows) else rows
    places = [[labels.index(name) for name in order] for labels in (rows, columns)]
    return np.asarray(matrix, dtype=float)[np.ix_(*places)], rows if states is None else states


def square(matrix: Matrix, what: str) -> sparse.coo_array:
    """A square matrix's entries, each once."""
    entries = sparse.coo_array(matrix, dtype=float)  # type: ignore[arg-type, type-var]
    if entries.ndim != 2 or entries.shape[0] != entries.shape[1] or not entries.shape[0]:
        raise ValueError(f"The {what} must be square and not empty, but its shape is {entries.shape}.")
    return entries.tocsr().tocoo()


def off_diagonal(matrix: Sparse) -> sparse.csr_array:
    """The positive entries off the diagonal."""
    entries = sparse.coo_array(matrix)
    keep = (entries.row != entries.col) & (entries.data > 0)
    return sparse.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=entries.shape)


def state_names(states: Iterable[object] | None, size: int) -> tuple[str, ...]:
    """Distinct names for `size` states: by default "0", "1" and so on."""
    names = tuple(map(str, range(size) if states is None else states))
    if len(names) != size:
        raise ValueError(f"There are {len(names)} names for {size} states.")
    if len(set(names)) != size:
        raise ValueError(f"The state {Counter(names).most_common(1)[0][0]!r} is named more than once.")
    return names


def distribution(states: Sequence[str], shares: Shares | str, what: str) -> Floats:
    """Shares in the order of `states`, from such a list, from a mapping by name, or from the name of one state."""
    if isinstance(shares, str):
        shares = {shares: 1.0}
    if hasattr(shares, "to_dict") and set(map(str, shares.to_dict())) <= set(states):  # a labelled series
        shares = shares.to_dict()
    if isinstance(shares, Mapping):
        by_name = {str(name): share for name, share in shares.items()}
        if unknown := sorted(by_name.keys() - set(states)):
            raise ValueError(f"The {what} names {listed(unknown)}, but the states are {listed(states)}.")
        shares = [by_name.get(state, 0.0) for state in states]
    values = np.asarray(shares, dtype=float)
    if values.shape != (len(states),):
        raise ValueError(f"The {what} has {values.size} shares for {len(states)} states.")
    if (wrong := ~np.isfinite(values) | (values < 0)).any():
        raise ValueError(f"The {what} has a missing or negative share for {listed(states, np.flatnonzero(wrong))}.")
    if abs(values.sum() - 1) > max(SUM_TOLERANCE, _rounding(values, len(values))):
        raise ValueError(f"The shares of the {what} sum to {values.sum():.6g}, not 1.")
    return np.asarray(values / values.sum())


def listed(states: Sequence[str], indices: Iterable[int] | None = None) -> str:
    """The first few of these states, for a message."""
    names = states if indices is None else [states[index] for index in indices]
    return ", ".join(map(repr, names[:8])) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
