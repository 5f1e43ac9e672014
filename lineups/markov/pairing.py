"""Turn the flow added out of each state and into each state into jumps, with no state paired to itself."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lineups.markov.chain import Floats, Indices
from lineups.markov.solver import SolverError, incidence, minimise

# The cost of each jump, given the positions of the sources and of the destinations as two arrays of one length.
Cost = Callable[[Indices, Indices], ArrayLike]
Jumps = tuple[Indices, Indices, Floats]


def pair(leaving: Floats, arriving: Floats, cost: Cost | None) -> Jumps:
    """Sources, destinations and flows. No state may have more leaving and arriving together than the total."""
    if not (leaving.any() and arriving.any()):
        return np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0)
    return _around_a_circle(leaving, arriving) if cost is None else _cheapest(leaving, arriving, cost)


def _around_a_circle(leaving: Floats, arriving: Floats) -> Jumps:
    """Lay both out as arcs of one circle, and turn the arrivals until each state's two arcs are clear of each other."""
    out_ends, in_ends = np.cumsum(leaving, dtype=np.longdouble), np.cumsum(arriving, dtype=np.longdouble)
    total = out_ends[-1]
    turn = (out_ends - in_ends + arriving).max()
    cuts = np.unique(np.concatenate([[0], out_ends, (in_ends + turn) % total]))
    middles = (cuts[:-1] + cuts[1:]) / 2
    sources = np.searchsorted(out_ends, middles)
    destinations = np.minimum(np.searchsorted(in_ends, (middles - turn) % total), len(arriving) - 1)
    return sources, destinations, np.diff(cuts).astype(float)


def _cheapest(leaving: Floats, arriving: Floats, cost: Cost) -> Jumps:
    """The transport problem. It has a variable for each state that sends and each that receives."""
    senders, receivers = np.flatnonzero(leaving), np.flatnonzero(arriving)
    rows, columns = np.nonzero(senders[:, None] != receivers)
    sources, destinations = senders[rows], receivers[columns]
    costs = np.asarray(cost(sources, destinations), dtype=float)
    if costs.shape != sources.shape or not np.isfinite(costs).all():
        raise ValueError("The cost must give one finite number for each jump.")
    sums = sparse.vstack([incidence(rows, len(senders)), incidence(columns, len(receivers))])
    low = np.concatenate([leaving[senders], arriving[receivers]])
    # One sum follows from the others. Left free, the largest takes up the rounding error.
    high = low.copy()
    low[high.argmax()], high[high.argmax()] = 0, np.inf
    flows = minimise(costs, sums, low, high)
    if flows is None:
        raise SolverError("The solver could not pair the new jumps.")
    return sources, destinations, flows
