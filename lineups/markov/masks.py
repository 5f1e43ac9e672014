"""What a mask of allowed jumps makes possible, and which states are at fault when it makes nothing possible."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from lineups.markov.analysis import closed_classes
from lineups.markov.chain import Chain, Floats, Matrix, by_labels, listed, off_diagonal, square
from lineups.markov.solver import NOISE, SCALE, SolverError, incidence, minimise


def as_mask(allowed: Matrix, states: Sequence[str]) -> sparse.csr_array:
    """A checked mask of ones, whose jumps lead from every state to every other."""
    mask = square(by_labels(allowed, states)[0], "mask").tocsr()
    if mask.shape[0] != len(states):
        raise ValueError(f"The mask has {mask.shape[0]} rows for {len(states)} states.")
    if not np.isin(mask.data, (0, 1)).all():
        raise ValueError("A mask holds only 0 and 1.")
    mask.eliminate_zeros()
    require_connected(mask, states, "no allowed jump")
    return mask


def require_connected(mask: sparse.csr_array, states: Sequence[str], no_jump: str) -> None:
    """Name the smallest group of states that can't be left, or can't be reached, if there is one."""
    jumps = off_diagonal(mask)
    group, problem = min(
        (
            (group, problem)
            for graph, problem in ((jumps, "out of"), (sparse.csr_array(jumps.T), "into"))
            for group in closed_classes(Chain(tuple(states), graph, continuous=True))
        ),
        key=lambda found: len(found[0]),
    )
    if len(group) < len(states):
        raise ValueError(f"No chain visits every state: {no_jump} leads {problem} {listed(states, group)}.")


def highest_floor(mask: sparse.csr_array, target: Floats, states: Sequence[str], enough: float) -> float:
    """The largest δ, up to `enough`, that every exit can reach in a discrete chain with this mask and equilibrium."""
    size, jumps, weights = len(target), off_diagonal(mask).tocoo(), SCALE * target
    exits, entries = incidence(jumps.row, size), incidence(jumps.col, size)
    floor = sparse.csc_array(np.append(np.zeros(2 * size), -target)[:, None])
    rows = sparse.hstack([sparse.vstack([exits - entries, exits, exits]), floor])
    low = np.concatenate([np.zeros(size), np.where(mask.diagonal(), 0, weights), np.zeros(size)])
    high = np.concatenate([np.zeros(size), weights, np.full(size, np.inf)])
    # Most masks allow enough, and to confirm that is far quicker than to find the largest.
    lower = np.append(np.zeros(jumps.nnz), SCALE * enough)
    if minimise(np.zeros(len(lower)), rows, low, high, lower) is not None:
        return enough
    x = minimise(np.append(np.zeros(jumps.nnz), -1.0), rows, low, high)
    if x is None:
        raise ValueError(_bottleneck(mask, target, states))
    return float(x[-1] / SCALE)


def usable_jumps(mask: sparse.csr_array, chain: Chain) -> sparse.csr_array:
    """The allowed jumps that some chain with the equilibrium of `chain` uses.

    States that may not stay can fill each other's shares, which leaves no room for other jumps into them.
    """
    if chain.continuous:
        return mask
    size, allowed = len(chain.states), mask.tocoo()
    _, group = connected_components(_reroutes(mask, chain.matrix), connection="strong")
    usable = group[allowed.row] == group[size + allowed.col]
    return sparse.csr_array((allowed.data[usable], (allowed.row[usable], allowed.col[usable])), shape=mask.shape)


def _reroutes(mask: sparse.csr_array, used: sparse.csr_array) -> sparse.csr_array:
    """The residual graph on sources, then destinations: flow can grow where allowed, and shrink where there is some."""
    return sparse.csr_array(sparse.block_array([[None, mask], [used.T > 0, None]]))


def _bottleneck(mask: sparse.csr_array, target: Floats, states: Sequence[str]) -> str:
    """By Hall's theorem, some states hold more than all the states that they may step to. A maximum flow finds them."""
    size, allowed, weights = len(target), mask.tocoo(), SCALE * target
    exits = incidence(allowed.row, size)
    flows = minimise(-np.ones(mask.nnz), sparse.vstack([exits, incidence(allowed.col, size)]), 0, np.tile(weights, 2))
    if flows is None:
        raise SolverError("The solver found no chain on the mask, and no cause.")
    used = sparse.csr_array((flows > NOISE, (allowed.row, allowed.col)), shape=mask.shape)
    stuck = int((weights - exits @ flows).argmax())
    reached = np.sort(breadth_first_order(_reroutes(mask, used), stuck, return_predecessors=False))
    senders, receivers = reached[reached < size], reached[reached >= size] - size
    return (
        f"No chain has this target: the share of {listed(states, senders)} is {target[senders].sum():.6g}, but the "
        f"next step must go to {listed(states, receivers)}, with only {target[receivers].sum():.6g}. "
        "Allow more jumps, or let a state stay."
    )
