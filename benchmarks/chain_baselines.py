"""The methods as their authors state them: slow and obvious, to test and time `lineups.markov` against."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from lineups.markov import Chain


class Literal(NamedTuple):
    """Minimise costs·x with upper·x ≤ limits, equal·x = values and low ≤ x ≤ high, where x is ε, then t."""

    costs: np.ndarray
    upper: sparse.csr_array
    limits: np.ndarray
    equal: sparse.csr_array
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray


def literal_program(chain: Chain, target: np.ndarray, allowed=None, floor: float | None = None) -> Literal:
    """The paper's (6) or (9), with ε_ij and t_ij for every pair of states.

    `floor` asks for exits of at least that in place of the paper's bound, as `repair` does by default.
    """
    size = len(target)
    rows, columns = np.nonzero(~np.eye(size, dtype=bool))
    count = len(rows)
    old = chain.jumps.toarray()
    exits = old.sum(axis=1)
    out_of = sparse.csr_array((np.ones(count), (rows, np.arange(count))), shape=(size, count))
    into = sparse.csr_array((np.ones(count), (columns, np.arange(count))), shape=(size, count))
    one = sparse.eye_array(count)

    if floor is not None:
        least = np.full(size, floor)
    elif chain.continuous:
        least = np.full(size, min([*exits[exits > 0], *(1 - target)]))
    else:
        least = 1 - target
    low = -old[rows, columns]
    high = np.full(count, np.inf) if chain.continuous else 1 + low
    if allowed is not None:
        high = np.where(allowed[rows, columns], high, low)
        if not chain.continuous:
            least = np.where(np.diag(allowed), least, 1.0)
    blocks, limits = [[one, -one], [-one, -one], [-out_of, None]], [np.zeros(2 * count), exits - least]
    if not chain.continuous:
        blocks.append([out_of, None])
        limits.append(1 - exits)
    balance = (into - out_of) @ sparse.diags_array(target[rows])
    return Literal(
        costs=np.repeat([0.0, 1.0], count),
        upper=sparse.block_array(blocks, format="csr"),
        limits=np.concatenate(limits),
        equal=sparse.hstack([balance, sparse.csr_array((size, count))], format="csr"),
        values=target * exits - target @ old,
        low=np.concatenate([low, np.zeros(count)]),
        high=np.concatenate([high, np.full(count, np.inf)]),
    )


def on_highs(program: Literal, method: str = "highs", **options) -> np.ndarray | None:
    """The optimal ε, or None where HiGHS finds none."""
    bounds = np.column_stack([program.low, program.high])
    result = linprog(*program[:5], bounds=bounds, method=method, options=options)
    return np.split(result.x, 2)[0] if result.status == 0 else None


def on_cvxopt(program: Literal) -> np.ndarray | None:
    """The optimal ε, or None where CVXOPT, the paper's solver, finds none."""
    from cvxopt import matrix, solvers, spmatrix

    def convert(rows):
        entries = sparse.coo_array(rows)
        return spmatrix(entries.data, entries.row.tolist(), entries.col.tolist(), entries.shape)

    one = sparse.eye_array(len(program.costs), format="csr")
    capped = np.flatnonzero(np.isfinite(program.high))
    upper = sparse.vstack([program.upper, -one, one[capped]])
    limits = np.concatenate([program.limits, -program.low, program.high[capped]])
    # CVXOPT needs independent equations, and the last balance follows from the others.
    result = solvers.lp(
        matrix(program.costs),
        convert(upper),
        matrix(limits),
        convert(program.equal[:-1]),
        matrix(program.values[:-1]),
        options={"show_progress": False},
    )
    return np.split(np.ravel(result["x"]), 2)[0] if result["status"] == "optimal" else None


def perturbed(chain: Chain, epsilon: np.ndarray) -> Chain:
    """The chain plus ε, less any negative rounding error."""
    jumps = chain.jumps.toarray()
    jumps[~np.eye(len(jumps), dtype=bool)] += epsilon
    return Chain(chain.states, sparse.csr_array(np.maximum(jumps, 0)), chain.continuous)


def gradient_descent(target: np.ndarray, allowed: np.ndarray, rate: float, steps: int, seed: int) -> np.ndarray:
    """The article's inversion: descend |s(P − I)| + Σ max(−P, 0) + |P·1 − 1| + |P ∘ (1 − C)| from a random matrix."""

    def direction(residual):
        return residual / (np.linalg.norm(residual) or 1.0)

    matrix = np.random.default_rng(seed).dirichlet(np.ones(len(target)), len(target))
    for _ in range(steps):
        gradient = np.outer(target, direction(target @ matrix - target)) - (matrix < 0)
        gradient += direction(matrix.sum(axis=1) - 1)[:, None] + direction(matrix * (1 - allowed))
        matrix -= rate * gradient
    return matrix
