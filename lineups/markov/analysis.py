"""Where a chain ends up, how long it takes to get there, and where it spends its time on the way."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import splu

from lineups.markov.chain import Chain, Floats, Indices, Shares, distribution, listed


def closed_classes(chain: Chain) -> list[Indices]:
    """The groups of states that reach each other and are never left, each as positions in `chain.states`.

    chain: a chain in discrete or continuous time.
    """
    count, group = connected_components(chain.jumps, connection="strong")
    jumps = chain.jumps.tocoo()
    left = group[jumps.row][group[jumps.row] != group[jumps.col]]
    members = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
    return sorted((members[closed] for closed in np.setdiff1d(np.arange(count), left)), key=lambda states: states[0])


def traps(chain: Chain) -> list[Indices]:
    """The closed classes in which a run gets stuck: all of them, unless all of several states reach each other."""
    return [] if len(chain.states) > 1 and is_irreducible(chain) else closed_classes(chain)


def absorbing_states(chain: Chain) -> Indices:
    """The positions of the states that are never left.

    chain: a chain in discrete or continuous time.
    """
    return np.flatnonzero(chain.exits == 0)


def is_irreducible(chain: Chain) -> bool:
    """Whether every state can reach every other.

    chain: a chain in discrete or continuous time.
    """
    return connected_components(chain.jumps, connection="strong")[0] == 1


def equilibria(chain: Chain) -> sparse.csr_array:
    """One equilibrium a row, for each of `closed_classes`. Every other equilibrium is a mixture of these.

    chain: a chain in discrete or continuous time.
    """
    classes = closed_classes(chain)
    shares = np.concatenate([_class_equilibrium(chain, states) for states in classes])
    bounds = np.cumsum([0, *map(len, classes)])
    return sparse.csr_array((shares, np.concatenate(classes), bounds), shape=(len(classes), len(chain.states)))


def equilibrium(chain: Chain, start: Shares | str | None = None) -> Floats:
    """The long-run share of time in each state.

    chain: a chain in discrete or continuous time.
    start: shares that sum to 1, or one state's name. It is needed only with several closed classes.
    """
    first = None if start is None else distribution(chain.states, start, "start")
    classes = closed_classes(chain)
    if len(classes) == 1:
        chances = [1.0]
    elif first is None:
        examples = listed(chain.states, [states[0] for states in classes])
        raise ValueError(f"The chain has {len(classes)} closed classes, those of {examples}: say where it starts.")
    else:
        arrivals = _arrivals(chain, first, np.concatenate(classes))
        chances = [arrivals[states].sum() for states in classes]
    shares = np.zeros(len(chain.states))
    for states, chance in zip(classes, chances, strict=True):
        shares[states] = chance * _class_equilibrium(chain, states)
    return shares / float(shares.sum())


def time_in_states(chain: Chain, start: Shares | str, horizon: float) -> Floats:
    """The expected time in each state up to `horizon`: the integral of start·exp(Qt), or the sum of start·P^k.

    The work is one sparse product a step, or in continuous time about `horizon` times the fastest exit rate of them.

    chain: a chain in discrete or continuous time.
    start: shares that sum to 1, by position or by name, or one state's name.
    horizon: in steps, or in the rates' unit of time.
    """
    from scipy.special import pdtrc

    shares = distribution(chain.states, start, "start")
    if not 0 <= horizon < np.inf:
        raise ValueError(f"The horizon must be finite and not negative, not {horizon}.")
    if chain.continuous:
        # Uniformisation: step at the ticks of one Poisson clock. All terms are positive, so nothing cancels.
        clock = chain.exits.max() or 1 / max(horizon, 1.0)
        ticks = clock * horizon
        weights = pdtrc(np.arange(int(ticks + 9 * np.sqrt(ticks) + 20)), ticks) / clock
    else:
        clock, weights = 1.0, np.minimum(horizon - np.arange(np.ceil(horizon)), 1.0)
    step = sparse.csr_array(chain.jumps.T / clock + sparse.diags_array(np.maximum(1 - chain.exits / clock, 0)))
    time = np.zeros(len(shares))
    for weight in weights:
        time += weight * shares
        shares = step @ shares
    return time


def _transient_system(chain: Chain, transient: Indices) -> sparse.csc_array:
    """−Q, or I − P, among states that are sure to be left. Its inverse is the fundamental matrix."""
    return sparse.csc_array(sparse.diags_array(chain.exits[transient]) - chain.jumps[transient][:, transient])


def _arrivals(chain: Chain, start: Floats, closed: Indices) -> Floats:
    """For each state of a closed class, the chance that it is the first such state to be reached."""
    transient = np.setdiff1d(np.arange(len(start)), closed)
    if not len(transient):
        return start
    time = splu(sparse.csc_array(_transient_system(chain, transient).T)).solve(start[transient])
    return np.asarray(start + chain.jumps[transient].T @ time)


def _class_equilibrium(chain: Chain, states: Indices) -> Floats:
    """Solve πQ = 0 on one closed class, with Σπ = 1 in place of the last, redundant, equation."""
    if len(states) == 1:
        return np.ones(1)
    jumps = chain.jumps[states][:, states].astype(np.longdouble)
    exits = jumps.sum(axis=1)
    balance = sparse.csr_array((jumps.T - sparse.diags_array(exits)) / exits.max())
    # A small last row is never taken as an early pivot, which would fill the factors.
    small = 1e-6 * exits.min() / exits.max()
    system = sparse.vstack([balance[:-1], sparse.csr_array(np.full((1, len(states)), small))], format="csc")
    factors = splu(system.astype(float), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0.1)
    wanted = np.append(np.zeros(len(states) - 1), small)
    shares = np.zeros(len(states), dtype=np.longdouble)
    # Residuals in extended precision win back the digits that weakly linked groups of states cost.
    for _ in range(4):
        shares += factors.solve((wanted - system @ shares).astype(float))
    return np.asarray(np.maximum(shares, 0), dtype=float)


def hitting_times(chain: Chain, targets: str | Iterable[str]) -> Floats:
    """From each state, the expected steps or time until the chain is first in one of `targets`.

    It is 0 in a target, and infinite where the chain may never get there. Elsewhere it solves −Q·t = 1.

    chain: a chain in discrete or continuous time.
    targets: the name of a state, or of several.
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
    transient = np.flatnonzero(~arrived & np.isfinite(times))
    if len(transient):
        times[transient] = splu(_transient_system(chain, transient)).solve(np.ones(len(transient)))
    return times


def absorption_probabilities(chain: Chain) -> Floats:
    """The chance of ending in each of `closed_classes` (a column each), from each state (a row each).

    chain: a chain in discrete or continuous time.
    """
    classes = closed_classes(chain)
    chances = np.zeros((len(chain.states), len(classes)))
    for column, states in enumerate(classes):
        chances[states, column] = 1
    transient = np.flatnonzero(~chances.any(axis=1))
    if len(transient):
        chances[transient] = splu(_transient_system(chain, transient)).solve(chain.jumps[transient] @ chances)
    return np.clip(chances, 0, 1)


def _leading_to(jumps: sparse.csr_array, ends: Indices) -> Indices:
    """The states with a path to one of `ends`, these included."""
    if not len(ends):
        return ends
    return np.flatnonzero(np.isfinite(dijkstra(jumps.T, indices=ends, unweighted=True, min_only=True)))
