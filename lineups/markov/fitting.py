"""Maximum-likelihood chains from sequences of states, and how well a chain predicts such sequences."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lineups.markov.analysis import equilibrium
from lineups.markov.chain import Chain, Floats, Indices, Shares, distribution, listed, off_diagonal, state_names

# One sequence, or several. A state is known by `str(state)`.
Sequences = Iterable[Any]


class _Visits(NamedTuple):
    states: tuple[str, ...]
    time: Floats  # in each state
    sources: Indices  # of each step within a sequence
    destinations: Indices


def fit(sequences: Sequences, times: Sequences | None = None, *, states: Sequence[str] | None = None) -> Chain:
    """The maximum-likelihood chain. The end of one sequence does not lead to the start of the next.

    Without `times`, p_ij = steps from i to j / steps from i. With them the chain is continuous, and
    q_ij = jumps from i to j / time in i. A state that is never left is absorbing.

    sequences: one sequence of states, or several.
    times: how long each visit lasted, in any one unit, shaped as `sequences`.
    states: their order, by default sorted. It may add states that were never seen.
    """
    visits = _visits(sequences, times, states)
    size = len(visits.states)
    counts = sparse.csr_array((np.ones(len(visits.sources)), (visits.sources, visits.destinations)), shape=(size, size))
    exposure = counts.sum(axis=1) if times is None else visits.time
    jumps = off_diagonal(counts)
    rows = jumps.tocoo().row
    if (instant := exposure[rows] == 0).any():
        raise ValueError(f"No time is spent in {listed(visits.states, np.unique(rows[instant]))}, so no rate fits.")
    jumps.data /= exposure[rows]
    return Chain(visits.states, jumps, continuous=times is not None)


def observed_shares(
    sequences: Sequences, times: Sequences | None = None, *, states: Sequence[str] | None = None
) -> Floats:
    """Each state's share of the visits, or of `times`, in the order that `fit` gives the states.

    sequences: one sequence of states, or several.
    times: how long each visit lasted, in any one unit, shaped as `sequences`.
    states: their order, by default sorted. It may add states that were never seen.
    """
    time = _visits(sequences, times, states).time
    return time / float(time.sum())


def long_term_error(chain: Chain, shares: Shares, start: Shares | str | None = None) -> float:
    """The L1 distance, from 0 to 2, between the chain's equilibrium and observed shares.

    chain: a chain in discrete or continuous time.
    shares: the observed shares, by position or by name.
    start: as for `equilibrium`.
    """
    return float(np.abs(equilibrium(chain, start) - distribution(chain.states, shares, "observation")).sum())


def short_term_error(chain: Chain, sequences: Sequences) -> float:
    """How often a next state drawn from the chain is not the one observed.

    This is the expectation over the draws, so it needs no seed. In continuous time the next state is that of the
    next jump.

    chain: a chain in discrete or continuous time.
    sequences: one sequence of states, or several.
    """
    _, _, sources, destinations = _visits(sequences, None, chain.states)
    if chain.continuous:
        moved = sources != destinations
        sources, destinations = sources[moved], destinations[moved]
    if not len(sources):
        raise ValueError("The sequences have no step to predict.")
    hits = chain.matrix[sources, destinations]
    if chain.continuous:
        hits = hits / np.where(chain.exits > 0, chain.exits, 1.0)[sources]
    return float(1 - hits.mean())


def log_likelihood(chain: Chain, sequences: Sequences, times: Sequences | None = None) -> float:
    """The natural logarithm of the chance of these sequences, given their first states. An impossible step gives −∞.

    In discrete time it is Σ log p_ij. In continuous time it needs `times`, and is Σ log q_ij − Σ q_i·(time in i).

    chain: a chain in discrete or continuous time.
    sequences: one sequence of states, or several.
    times: how long each visit lasted, in any one unit, shaped as `sequences`.
    """
    if chain.continuous != (times is not None):
        raise ValueError(
            "A chain in continuous time needs the time of each visit, and one in discrete time takes none."
        )
    _, time, sources, destinations = _visits(sequences, times, chain.states)
    waiting = 0.0
    if chain.continuous:
        moved = sources != destinations
        sources, destinations, waiting = sources[moved], destinations[moved], float(chain.exits @ time)
    steps = chain.matrix[sources, destinations] if len(sources) else np.ones(0)
    with np.errstate(divide="ignore"):
        return float(np.log(steps).sum() - waiting)


def _visits(sequences: Sequences, times: Sequences | None, states: Sequence[str] | None) -> _Visits:
    runs = _several(sequences)
    if not runs:
        raise ValueError("The sequences are empty.")
    labels = np.concatenate(runs)
    if (labels != labels).any() or (labels.dtype == object and None in labels):  # only NaN differs from itself
        raise ValueError("A sequence has a missing state.")
    seen, codes = np.unique(labels.astype(str) if labels.dtype == object else labels, return_inverse=True)
    names = state_names(seen, len(seen))
    if states is not None:
        position = {name: index for index, name in enumerate(state_names(states, len(states)))}
        if unknown := [name for name in names if name not in position]:
            raise ValueError(f"The sequences visit {listed(unknown)}, but the states are {listed(states)}.")
        codes, names = np.array([position[name] for name in names])[codes], tuple(position)

    lengths = [len(run) for run in runs]
    held = np.ones(len(codes))
    if times is not None:
        spells = _several(times)
        if [len(spell) for spell in spells] != lengths:
            raise ValueError("Each visit needs one time: the times and the sequences differ in length.")
        held = np.concatenate(spells).astype(float)
        if not (np.isfinite(held).all() and held.min() >= 0 and held.max() > 0):
            raise ValueError("Times must be finite and not negative, and not all zero.")
    steps = np.delete(np.arange(len(codes)), np.cumsum(lengths) - 1)
    time = np.bincount(codes, held, len(names)).astype(float)
    return _Visits(names, time, codes[steps], codes[steps + 1])


def _several(sequences: Sequences) -> list[np.ndarray]:
    items = sequences if isinstance(sequences, np.ndarray) else list(sequences)
    runs = [items] if len(items) and np.ndim(items[0]) == 0 else items
    return [np.asarray(run) for run in runs if len(run)]
