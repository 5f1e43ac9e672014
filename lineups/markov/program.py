"""Programs (6) and (9) of Bhat, Huang and Rodriguez, with a variable for each observed jump, not each pair of states.

Raising a rate out of a state costs the same wherever it leads, and only an observed rate can be cut. So the
variables are flows w_i·q_ij: one cut for each observed jump, and one pooled addition for each state, whose
destinations are chosen afterwards. Under a mask the destination matters, so each allowed jump has its own addition.
In flows every coefficient is ±1, which keeps tiny shares exact.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lineups.markov.chain import Chain, Floats, Indices, off_diagonal
from lineups.markov.solver import NOISE, SCALE, SolverError, incidence, minimise

# The cost of each jump, given the positions of the sources and of the destinations as two arrays of one length.
Cost = Callable[[Indices, Indices], ArrayLike]
Jumps = tuple[Indices, Indices, Floats]


@dataclass(frozen=True)
class Program:
    """Find the chain nearest to `chain` with equilibrium `target` and exits from `lower_exits` to `upper_exit`."""

    chain: Chain
    target: Floats
    lower_exits: Floats
    upper_exit: float
    mask: sparse.csr_array | None
    cost: Cost | None


def solve(program: Program, links: sparse.csr_array | None = None) -> Chain | None:
    """An optimum, or None where there is none. `links` are flows that it must carry at least."""
    chain, size = program.chain, len(program.target)
    weights = program.target * SCALE / (program.target @ np.maximum(chain.exits, program.lower_exits))
    observed = chain.jumps.tocoo()
    flows = weights[observed.row] * observed.data
    links = sparse.csr_array((size, size)) if links is None else links * (weights[0] / program.target[0])
    raised = (links if program.mask is None else off_diagonal(program.mask)).tocoo()
    pooled = np.arange(size if program.mask is None else 0)

    # The variables in order: cuts, additions to given jumps, pooled additions.
    sources: Indices = np.concatenate([observed.row, raised.row, pooled])
    destinations = np.concatenate([observed.col, raised.col])
    signs = np.concatenate([-np.ones(observed.nnz), np.ones(raised.nnz + len(pooled))])
    direct = len(destinations)
    lower, upper = np.zeros(len(sources)), np.concatenate([flows, np.full(raised.nnz + len(pooled), np.inf)])
    if program.mask is not None and observed.nnz:
        lower[: observed.nnz] = np.where(program.mask[observed.row, observed.col], 0, flows)
    if links.nnz:
        lower[observed.nnz : direct] = links[raised.row, raised.col]

    # What a state sends out beyond what it receives must arrive from the pool: `gap + balance·x`, never negative.
    outflow = weights * chain.exits
    gap = outflow - np.bincount(observed.col, flows, size)
    exits = incidence(sources, size, signs)
    balance = exits - incidence(np.append(destinations, pooled), size, signs * (np.arange(len(signs)) < direct))
    rows = sparse.vstack([balance, exits], format="csc")
    low = np.concatenate([-gap, weights * program.lower_exits - outflow])
    high = np.concatenate([np.full(size, np.inf), weights * program.upper_exit - outflow])
    if program.mask is not None:
        # There is no pool. One balance follows from the others: left free, the busiest takes up the rounding error.
        high[:size] = -gap
        busiest = np.maximum(outflow, weights * program.lower_exits).argmax()
        low[busiest], high[busiest] = -np.inf, np.inf

    bounded: set[int] = set()
    while True:
        x = minimise(weights.max() / weights[sources], rows, low, high, lower, upper)
        if x is None:
            return None
        x[x < NOISE] = 0
        added, arriving = x[direct:], (gap + balance @ x)[pooled]
        arriving[arriving < NOISE] = 0
        # The pool can be paired unless one state would have to send to itself. That is rare, so wait until it happens.
        looping = set(np.flatnonzero(added + arriving > added.sum() + NOISE).tolist()) - bounded
        if not looping:
            break
        state = looping.pop()
        bounded.add(state)
        others = np.concatenate([np.zeros(direct), pooled != state])
        rows = sparse.vstack([rows, sparse.csr_array([others]) - balance[[state]]], format="csc")
        low, high = np.append(low, gap[state]), np.append(high, np.inf)

    cuts = x[: observed.nnz]
    gone = (flows - cuts < NOISE) & ((cuts > 0) | (lower[: observed.nnz] > 0))
    remaining = np.where(gone, 0, observed.data - cuts / weights[observed.row])
    senders, receivers, paired = _pair(added, arriving, program.cost)
    new = np.concatenate([x[observed.nnz : direct], np.where(paired < NOISE, 0, paired)])
    row, column = np.concatenate([sources[:direct], senders]), np.concatenate([destinations, receivers])
    rates = np.concatenate([remaining, new / weights[row[observed.nnz :]]])
    jumps = off_diagonal(sparse.coo_array((rates, (row, column)), shape=(size, size)))
    return Chain(chain.states, jumps, chain.continuous)


def distance(chain: Chain, other: Chain) -> float:
    """The objective: the sum of absolute differences off the diagonal."""
    return float(np.abs((chain.jumps - other.jumps).data).sum())


def _pair(leaving: Floats, arriving: Floats, cost: Cost | None) -> Jumps:
    """The pooled flows as jumps, with no state paired to itself. No state's two flows may sum to over the total."""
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
