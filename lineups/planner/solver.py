"""A linear program written a row at a time, whose rows may be missed at a price, and its exact solution by HiGHS."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from lineups.arrays import Floats, Indices
from lineups.markov.solver import is_feasible

# The search ends this near the best answer, or after so many nodes, which unlike the limit of time would repeat.
GAP, MOST_NODES, MOST_SECONDS = 1e-3, 20_000, 30


class Rows(NamedTuple):
    matrix: sparse.csr_array
    least: Floats
    most: Floats
    price: Floats  # for each unit by which a row is missed; infinite if it must hold


class Program:
    """Variables are arrays of column numbers. They are never negative."""

    def __init__(self) -> None:
        self.costs: list[float] = []
        self.limits: list[float] = []
        self.whole: list[bool] = []
        self._rows: list[tuple[Sequence[int], Sequence[float], float, float, float]] = []

    def variables(self, costs: ArrayLike, whole: bool = False, most: ArrayLike = np.inf) -> Indices:
        costs, first = np.asarray(costs, dtype=float), len(self.costs)
        self.costs += costs.ravel().tolist()
        self.limits += np.broadcast_to(most, costs.shape).ravel().tolist()
        self.whole += [whole] * costs.size
        return first + np.arange(costs.size).reshape(costs.shape)

    def require(
        self, added: ArrayLike, weights: ArrayLike | None = None, least: float = -np.inf, most: float = np.inf
    ) -> None:
        """Bound the sum of these variables, each times its weight if there are any."""
        self.prefer(np.inf, added, weights, least, most)

    def prefer(
        self,
        price: float,
        added: ArrayLike,
        weights: ArrayLike | None = None,
        least: float = -np.inf,
        most: float = np.inf,
    ) -> None:
        """As `require`, but the bounds may be missed at a price for each unit."""
        columns = np.ravel(added).tolist()
        factors = [1] * len(columns) if weights is None else np.ravel(weights).tolist()
        self._rows.append((columns, factors, least, most, price))

    def avoid(self, price: float, ones: list[int], zeros: list[int]) -> None:
        """Put a price on one pattern of variables that are 0 or 1."""
        self._rows.append(([*ones, *zeros], [1] * len(ones) + [-1] * len(zeros), -np.inf, len(ones) - 1, price))

    def rows(self) -> Rows:
        columns, weights, *others = zip(*self._rows, strict=True)
        starts = np.cumsum([0, *map(len, columns)])
        entries = np.fromiter(chain(*weights), float), np.fromiter(chain(*columns), np.intp), starts
        return Rows(sparse.csr_array(entries, shape=(len(columns), len(self.costs))), *np.array(others, float))

    def solve(self) -> Floats | None:
        """The cheapest values, or None if it is proved that none meet the rows."""
        matrix, least, most, price = self.rows()
        priced = sparse.eye_array(len(price), format="csc")[:, np.flatnonzero(np.isfinite(price))]
        misses = 2 * priced.shape[1]
        found = milp(
            [*self.costs, *np.tile(price[np.isfinite(price)], 2)],
            constraints=LinearConstraint(sparse.hstack([matrix, priced, -priced], format="csc"), least, most),
            integrality=np.array(self.whole + [False] * misses, dtype=int),
            bounds=Bounds(0, self.limits + [np.inf] * misses),
            options={"mip_rel_gap": GAP, "node_limit": MOST_NODES, "time_limit": MOST_SECONDS},
        )
        if found.x is None and not is_feasible(found):  # at a limit, the best answer so far serves
            return None
        return np.asarray(found.x)[: len(self.costs)]
