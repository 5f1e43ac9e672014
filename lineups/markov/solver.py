"""The one call to HiGHS."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lineups.markov.chain import Floats, Indices

# Programs are posed in flows that sum to SCALE, which makes HiGHS's absolute tolerance of 1e-7 a relative 1e-13.
SCALE = 1e6
# A scaled flow below this is rounding error.
NOISE = 1e-8


class SolverError(ValueError):
    """The solver failed, or its answer did not pass the check."""


def minimise(
    costs: Floats, rows: sparse.sparray, low: ArrayLike, high: ArrayLike, least: ArrayLike = 0, most: ArrayLike = np.inf
) -> Floats | None:
    """The x of least cost with low ≤ rows·x ≤ high and least ≤ x ≤ most, or None where there is none."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    # Without integer variables `milp` is HiGHS's simplex. Unlike `linprog` it takes rows bounded on both sides.
    result = milp(
        costs,
        constraints=LinearConstraint(rows, low, high),  # type: ignore[arg-type]
        bounds=Bounds(least, most),
        options={"presolve": False},
    )
    if result.status == 2:
        return None
    if result.status != 0:
        raise SolverError(f"The solver failed: {result.message}")
    return np.asarray(result.x)


def incidence(states: Indices, size: int, signs: ArrayLike = 1.0) -> sparse.csc_array:
    """The matrix that sums variables by state: variable k counts for `states[k]`."""
    data = np.full(len(states), signs, dtype=float)
    return sparse.csc_array((data, states, np.arange(len(states) + 1)), shape=(size, len(states)))
