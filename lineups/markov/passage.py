"""How long a chain takes to reach some states, and which closed class it ends in."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import splu

from lineups.markov.analysis import closed_classes, passing_system
from lineups.markov.chain import Chain, Floats, Indices, listed


def hitting_times(chain: Chain, targets: str | Iterable[str]) -> Floats:
    """From each state, the expected steps or time until the chain is first in one of `targets`.

    It is 0 in a target, and infinite where the chain may never get there. Elsewhere it solves −Q·t = 1.
    """
    names = [targets] if isinstance(targets, str) else list(map(str, targets))
    if not names:
        raise ValueError("Name at least one state to reach.")
    if unknown := sorted(set(names) - set(chain.states)):
        raise ValueError(f"There is no state {listed(unknown)}. The states are {listed(chain.states)}.")
    arrived = np.isin(chain.states, names)
    stopped = sparse.csr_array(sparse.diags_array(np.where(arrived, 0.0, 1.0)) @ chain.jumps)
    stopped.eliminate_zeros()
    lost = np.setdiff1d(np.arange(len(arrived)), _leading_to(stopped, np.flatnonzero(arrived)))
    times = np.zeros(len(arrived))
    times[_leading_to(stopped, lost)] = np.inf
    passing = np.flatnonzero(~arrived & np.isfinite(times))
    if len(passing):
        times[passing] = splu(passing_system(chain, passing)).solve(np.ones(len(passing)))
    return times


def absorption_probabilities(chain: Chain) -> Floats:
    """The chance of ending in each of `closed_classes` (a column each), from each state (a row each)."""
    classes = closed_classes(chain)
    chances = np.zeros((len(chain.states), len(classes)))
    for column, states in enumerate(classes):
        chances[states, column] = 1
    passing = np.flatnonzero(~chances.any(axis=1))
    if len(passing):
        chances[passing] = splu(passing_system(chain, passing)).solve(chain.jumps[passing] @ chances)
    return np.clip(chances, 0, 1)


def _leading_to(jumps: sparse.csr_array, ends: Indices) -> Indices:
    """The states with a path to one of `ends`, these included."""
    if not len(ends):
        return ends
    return np.flatnonzero(np.isfinite(dijkstra(jumps.T, indices=ends, unweighted=True, min_only=True)))
