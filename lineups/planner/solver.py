"""A mixed-integer program whose rows only add and subtract, written a row at a time and solved by HiGHS."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from lineups.arrays import Floats, Indices

# The search ends this near the best answer, or after some nodes. A limit of time would not repeat.
GAP = 0.02


class Program:
    """Variables are arrays of column numbers. They are never negative, and the whole ones are 0 or 1."""

    def __init__(self) -> None:
        self.costs: list[float] = []
        self.whole: list[bool] = []
        self.rows: list[tuple[Indices, Floats, float, float]] = []

    def variables(self, costs: ArrayLike, whole: bool = False) -> Indices:
        costs, first = np.asarray(costs, dtype=float), len(self.costs)
        self.costs += costs.ravel().tolist()
        self.whole += [whole] * costs.size
        return first + np.arange(costs.size).reshape(costs.shape)

    def require(self, added: ArrayLike, taken: ArrayLike = (), least: float = -np.inf, most: float = np.inf) -> None:
        """Bound the sum of the `added` variables less that of the `taken`. One named twice counts twice."""
        added, taken = np.asarray(added, np.intp).ravel(), np.asarray(taken, np.intp).ravel()
        self.rows.append((np.append(added, taken), np.repeat([1.0, -1.0], [len(added), len(taken)]), least, most))

    def prefer(
        self, price: float, added: ArrayLike, taken: ArrayLike = (), least: float = -np.inf, most: float = np.inf
    ) -> None:
        """As `require`, but the bounds may be missed at a price for each unit."""
        if least > -np.inf:
            added = np.append(added, self.variables(price))
        if most < np.inf:
            taken = np.append(taken, self.variables(price))
        self.require(added, taken, least, most)

    def solve(self, *, relaxed: bool = False, nodes: int = 100_000) -> Floats | None:
        """The cheapest values, if any meet the rows. `relaxed` lets the whole variables be fractions."""
        columns, signs, least, most = zip(*self.rows, strict=True)
        rows = np.repeat(np.arange(len(columns)), [len(row) for row in columns])
        entries = (np.concatenate(signs), (rows, np.concatenate(columns)))
        found = milp(
            self.costs,
            constraints=LinearConstraint(sparse.csr_array(entries, shape=(len(columns), len(self.costs))), least, most),
            integrality=None if relaxed else np.array(self.whole, dtype=int),
            bounds=Bounds(0, np.where(self.whole, 1, np.inf)),
            options={"mip_rel_gap": GAP, "node_limit": nodes},
        )
        return None if found.x is None else np.asarray(found.x)
