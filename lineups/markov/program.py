"""Programs (6) and (9) of Bhat, Huang and Rodriguez, with a variable for each observed jump, not each pair of states.

Raising a rate out of a state costs the same wherever it leads, and only an observed rate can be cut. So the
variables are flows w_i·q_ij: one cut for each observed jump, and one pooled addition for each state, whose
destinations are chosen afterwards. Under a mask the destination matters, so each allowed jump has its own addition.
In flows every coefficient is ±1, which keeps tiny shares exact.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lineups.markov.chain import Chain, Floats, Indices, off_diagonal
from lineups.markov.pairing import Cost, pair
from lineups.markov.solver import NOISE, SCALE, incidence, minimise


@dataclass(frozen=True)
class Program:
    """Find the chain nearest to `chain` with equilibrium `target` and exits from `least_exits` to `most_exit`."""

    chain: Chain
    target: Floats
    least_exits: Floats
    most_exit: float
    mask: sparse.csr_array | None
    cost: Cost | None


def solve(program: Program, links: sparse.csr_array | None = None) -> Chain | None:
    """An optimum, or None where there is none. `links` are flows that it must carry at least."""
    chain, size = program.chain, len(program.target)
    weights = program.target * SCALE / (program.target @ np.maximum(chain.exits, program.least_exits))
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
    least, most = np.zeros(len(sources)), np.concatenate([flows, np.full(raised.nnz + len(pooled), np.inf)])
    if program.mask is not None and observed.nnz:
        least[: observed.nnz] = np.where(program.mask[observed.row, observed.col], 0, flows)
    if links.nnz:
        least[observed.nnz : direct] = links[raised.row, raised.col]

    # What a state sends out beyond what it receives must arrive from the pool: `gap + balance·x`, never negative.
    outflow = weights * chain.exits
    gap = outflow - np.bincount(observed.col, flows, size)
    exits = incidence(sources, size, signs)
    balance = exits - incidence(np.append(destinations, pooled), size, signs * (np.arange(len(signs)) < direct))
    rows = sparse.vstack([balance, exits], format="csc")
    low = np.concatenate([-gap, weights * program.least_exits - outflow])
    high = np.concatenate([np.full(size, np.inf), weights * program.most_exit - outflow])
    if program.mask is not None:
        # There is no pool. One balance follows from the others: left free, the busiest takes up the rounding error.
        high[:size] = -gap
        busiest = np.maximum(outflow, weights * program.least_exits).argmax()
        low[busiest], high[busiest] = -np.inf, np.inf

    bounded: set[int] = set()
    while True:
        x = minimise(weights.max() / weights[sources], rows, low, high, least, most)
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
    gone = (flows - cuts < NOISE) & ((cuts > 0) | (least[: observed.nnz] > 0))
    kept = np.where(gone, 0, observed.data - cuts / weights[observed.row])
    senders, receivers, paired = pair(added, arriving, program.cost)
    new = np.concatenate([x[observed.nnz : direct], np.where(paired < NOISE, 0, paired)])
    row, column = np.concatenate([sources[:direct], senders]), np.concatenate([destinations, receivers])
    rates = np.concatenate([kept, new / weights[row[observed.nnz :]]])
    jumps = off_diagonal(sparse.coo_array((rates, (row, column)), shape=(size, size)))
    return Chain(chain.states, jumps, chain.continuous)


def distance(chain: Chain, other: Chain) -> float:
    """The objective: the sum of absolute differences off the diagonal."""
    return float(np.abs((chain.jumps - other.jumps).data).sum())
