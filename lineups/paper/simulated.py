"""Tables I and II: random chains, whose training series ends in a state that is never left."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from lineups import markov
from lineups.paper import printed

# Wraps the steps of a long computation, to show how far it is.
Progress = Callable[[list[Any]], Iterable[Any]]


def table_one(seed: int = 0, draws: int = 20, longest: int = 1_000_000, progress: Progress = iter) -> pd.DataFrame:
    """Long-term test errors. The print has one draw in each cell, so ours has the mean and spread of several."""
    rows = []
    for kind, size, draw in progress([(*case, draw) for case in printed.LONG_TERM for draw in range(draws)]):
        random = np.random.default_rng([seed, 1, kind == "continuous", size, draw])
        truth = _random_chain(size - 1, kind, random)
        naive, fixed = _train(truth, 10_000, random)
        test = markov.sample(truth, longest, seed=random)
        for length, in_print in zip(printed.TEST_LENGTHS, printed.LONG_TERM[kind, size], strict=True):
            if length <= longest:
                time = np.bincount(test.states[:length], test.times[:length], size)
                shares = time / time.sum()
                errors = markov.long_term_error(naive, shares), markov.long_term_error(fixed, shares)
                rows.append((kind, size, length, in_print, *errors))
    cell = ["time", "states", "test_length"]
    cells = pd.DataFrame(rows, columns=[*cell, "printed", "naive", "fixed"]).groupby(cell, sort=False)
    return cells.agg(
        naive=("naive", "mean"), fixed=("fixed", "mean"), fixed_sd=("fixed", "std"), fixed_printed=("printed", "first")
    ).reset_index()


def table_two(seed: int = 0, simulations: int = 1000, progress: Progress = iter) -> pd.DataFrame:
    """The difference between the fixed and the naive chain's mean short-term test error."""
    differences: dict[tuple[str, int], list[float]] = {case: [] for case in printed.SHORT_TERM}
    for kind, size, run in progress([(*case, run) for case in differences for run in range(simulations)]):
        random = np.random.default_rng([seed, 2, kind == "continuous", size, run])
        truth = _random_chain(size - 1, kind, random)
        naive, fixed = _train(truth, 1000, random)
        test = markov.sample(truth, 3000, seed=random).states
        # A short training series misses a few states. Neither chain can predict steps to or from those.
        known = np.isin(test, np.array(naive.states, dtype=int))
        runs = np.split(test[known], np.cumsum(known)[~known].tolist())
        differences[kind, size].append(markov.short_term_error(fixed, runs) - markov.short_term_error(naive, runs))
    rows = [
        (*case, count, abs(np.mean(differences[case][:count])), in_print)
        for case, row in printed.SHORT_TERM.items()
        for count, in_print in zip(printed.SIMULATIONS, row, strict=True)
        if count <= simulations
    ]
    return pd.DataFrame(rows, columns=["time", "states", "simulations", "difference", "difference_printed"])


def _random_chain(size: int, kind: str, random: np.random.Generator) -> markov.Chain:
    """The paper doesn't say how it draws chains. Its authors' scripts take uniform counts over uniform times."""
    counts = random.integers(1, 501, (size, size))
    if kind == "discrete":
        return markov.from_matrix(counts / counts.sum(axis=1, keepdims=True))
    rates = counts / random.integers(50, 501, (size, 1))
    return markov.from_matrix(rates - np.diag(rates.sum(axis=1)), continuous=True)


def _train(truth: markov.Chain, length: int, random: np.random.Generator) -> tuple[markov.Chain, markov.Chain]:
    """The naive and the fixed chain of a series whose last visit is to one more state."""
    states, held = markov.sample(truth, length + 1, seed=random)
    states[-1] = len(truth.states)
    times = held if truth.continuous else None
    naive = markov.fit(states, times)
    return naive, markov.repair(naive, markov.observed_shares(states, times), paper=True).chain
