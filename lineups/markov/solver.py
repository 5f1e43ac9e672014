"""Linear programs, solved by HiGHS."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from lineups.markov.chain import Floats, Indices, Sparse

# Programs are posed in flows that sum to SCALE, which makes HiGHS's absolute tolerance of 1e-7 a relative 1e-13.
SCALE = 1e6
# A scaled flow below this is rounding error.
NOISE = 1e-8
# Column generation pays where it can leave out more than this many variables, and this share of them all.
MAX_SOLVED_AT_ONCE, MIN_SHARE_LEFT_OUT = 100_000, 2 / 3
NEW_VARIABLES_A_ROW = 5
MOST_SECONDS = 300
OPTIONS: Any = {"presolve": False, "time_limit": MOST_SECONDS}


class SolverError(ValueError):
    """The solver failed, or its answer did not pass the check."""


def minimise(
    costs: Floats, rows: Sparse, low: ArrayLike, high: ArrayLike, lower: ArrayLike = 0, upper: ArrayLike = np.inf
) -> Floats | None:
    """The x of least cost with low ≤ rows·x ≤ high and lower ≤ x ≤ upper, or None where there is none."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    bounds = _ranges(lower, upper, len(costs))
    optional = (bounds == (0, np.inf)).all(axis=1)
    if optional.sum() > MAX_SOLVED_AT_ONCE and optional.mean() > MIN_SHARE_LEFT_OUT:
        sums = _ranges(low, high, rows.shape[0])
        return _by_column_generation(costs, sparse.csc_array(rows), sums, bounds, ~optional)
    # Without integer variables `milp` is HiGHS's simplex. Unlike `linprog` it takes rows bounded on both sides.
    result = milp(
        costs,
        constraints=LinearConstraint(rows, low, high),  # type: ignore[arg-type]
        bounds=Bounds(lower, upper),
        options=OPTIONS,
    )
    return np.asarray(result.x) if is_feasible(result) else None


def _by_column_generation(
    costs: Floats, rows: sparse.csc_array, sums: Floats, bounds: Floats, chosen: NDArray[np.bool_]
) -> Floats | None:
    """Solve for the `chosen` variables with the others at 0, and add some that would help, until none would.

    An optimum uses about as many variables as there are rows, and a nearly full mask offers hundreds of times more.
    """
    random, size = np.random.default_rng(0), rows.shape[0]
    helpful = np.flatnonzero(~chosen)
    while True:
        # The most helpful variables all share a few states, so a random sample needs fewer rounds.
        chosen[random.permutation(helpful)[: NEW_VARIABLES_A_ROW * size]] = True
        columns = rows[:, np.flatnonzero(chosen)]
        result = _with_duals(costs[chosen], columns, sums, bounds[chosen])
        feasible = is_feasible(result)
        if feasible:
            reduced_costs = costs - rows.T @ result.eqlin.marginals
        else:
            reduced_costs = -(rows.T @ _duals_of_shortfall(columns, sums, bounds[chosen]))
        helpful = np.flatnonzero(~chosen & (reduced_costs < -1e-7))
        if not len(helpful):
            break
    if not feasible:
        return None
    x = np.zeros(len(costs))
    x[chosen] = result.x[: chosen.sum()]
    return x


def _duals_of_shortfall(rows: sparse.csc_array, sums: Floats, bounds: Floats) -> Floats:
    """The duals of the program that minimises how far the rows lie outside their ranges."""
    size, identity = rows.shape[0], sparse.eye_array(rows.shape[0])
    costs = np.append(np.zeros(len(bounds)), np.ones(2 * size))
    with_misses = sparse.hstack([rows, identity, -identity], format="csc")
    # With nearly every cost 0, the simplex method can stall.
    result = _with_duals(costs, with_misses, sums, np.vstack([bounds, _ranges(0, np.inf, 2 * size)]), "highs-ipm")
    if not is_feasible(result):
        raise SolverError(f"The solver failed: {result.message}")
    return np.asarray(result.eqlin.marginals)


def _with_duals(costs: Floats, rows: sparse.csc_array, sums: Floats, bounds: Floats, method: str = "highs") -> Any:
    """`milp` gives no duals and `linprog` takes no ranges, so each row's sum becomes a variable with that range."""
    from scipy.optimize import linprog

    zeros = np.zeros(rows.shape[0])
    return linprog(  # type: ignore[call-overload]
        np.append(costs, zeros),
        A_eq=sparse.hstack([rows, -sparse.eye_array(len(zeros))]),
        b_eq=zeros,
        bounds=np.vstack([bounds, sums]),
        method=method,
        options=OPTIONS,
    )


def is_feasible(result: Any) -> bool:
    """Whether SciPy's result is a solution, or else a proof that there is none. Anything else is a `SolverError`."""
    # SciPy gives a faulty model the status of an infeasible one, so only the message tells them apart.
    if result.status and not result.message.startswith("The problem is infeasible"):
        raise SolverError(f"The solver failed: {result.message}")
    return not result.status


def _ranges(low: ArrayLike, high: ArrayLike, size: int) -> Floats:
    return np.column_stack([np.full(size, low, dtype=float), np.full(size, high, dtype=float)])


def incidence(states: Indices, size: int, signs: ArrayLike = 1.0) -> sparse.csc_array:
    """The matrix that sums variables by state: variable k counts for `states[k]`."""
    data = np.full(len(states), signs, dtype=float)
    return sparse.csc_array((data, states, np.arange(len(states) + 1)), shape=(size, len(states)))
