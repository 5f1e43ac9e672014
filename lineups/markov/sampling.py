"""Seeded trajectories of a chain."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from lineups.markov.chain import Chain, Floats, Indices, Shares, distribution

Seed = int | np.random.Generator | None
_BLOCK = 4096


class Trajectory(NamedTuple):
    """Each visit's position in `chain.states`, and how long it lasted: always 1 in discrete time."""

    states: Indices
    times: Floats


def sample(
    chain: Chain,
    steps: int | None = None,
    *,
    duration: float | None = None,
    start: Shares | str | None = None,
    seed: Seed = None,
) -> Trajectory:
    """One run: each visit's position in `.states`, and its length in `.times`.

    In continuous time an absorbing state ends it: that visit lasts for the rest of `duration`, or for ever.

    chain: a chain in discrete or continuous time.
    steps: the number of visits.
    duration: in place of `steps`, when to cut the run off: in steps, or in the rates' unit of time.
    start: shares that sum to 1, or one state's name. By default, the first state.
    seed: the same seed gives the same result.
    """
    length = duration if steps is None else steps
    if length is None or (steps is not None and duration is not None) or not 0 < length < np.inf:
        raise ValueError("Give either a positive number of steps or a positive duration.")
    blocks, covered = [], 0.0
    for block in _blocks(chain, start, seed):
        blocks.append(block)
        covered += block.times.sum() if steps is None else len(block.states)
        if covered >= length:
            break
    states, times = np.concatenate([b.states for b in blocks]), np.concatenate([b.times for b in blocks])
    if steps is None:
        begins = np.append(0.0, np.cumsum(times[:-1]))
        steps, times = int(np.searchsorted(begins, length)), np.minimum(times, length - begins)
    return Trajectory(states[:steps], times[:steps])


def stream(chain: Chain, *, start: Shares | str | None = None, seed: Seed = None) -> Iterator[tuple[str, float]]:
    """The same visits as `sample`, without end, each as the state's name and how long it lasted.

    chain: a chain in discrete or continuous time.
    start: shares that sum to 1, or one state's name. By default, the first state.
    seed: the same seed gives the same result.
    """
    for block in _blocks(chain, start, seed):
        yield from zip(chain.names(block.states.tolist()), block.times.tolist(), strict=True)


def _blocks(chain: Chain, start: Shares | str | None, seed: Seed) -> Iterator[Trajectory]:
    random = np.random.default_rng(seed)
    first = distribution(chain.states, chain.states[0] if start is None else start, "start")
    moves = chain.jumps if chain.continuous else chain.matrix

    @cache
    def choices(state: int) -> tuple[list[float], list[int]]:
        row = slice(moves.indptr[state], moves.indptr[state + 1])
        weights = moves.data[row]
        if not len(weights):
            return [], [state]
        return (np.cumsum(weights[:-1]) / weights.sum()).tolist(), moves.indices[row].tolist()

    state = int(random.choice(len(first), p=first))
    while True:
        visited = []
        for draw in random.random(_BLOCK).tolist():
            visited.append(state)
            bounds, destinations = choices(state)
            state = destinations[bisect_right(bounds, draw)]
        states = np.array(visited, dtype=np.intp)
        if not chain.continuous:
            yield Trajectory(states, np.ones(_BLOCK))
            continue
        with np.errstate(divide="ignore"):
            times = random.standard_exponential(_BLOCK) / chain.exits[states]
        if np.isinf(times[-1]):
            end = int(np.isinf(times).argmax()) + 1
            yield Trajectory(states[:end], times[:end])
            return
        yield Trajectory(states, times)
