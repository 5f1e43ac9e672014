"""The paper's experiments: on random chains (Tables I and II), NBA teams (III and the figures) and patients (IV)."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lineups import markov
from lineups.arrays import Floats
from lineups.forecast import forecast, scores
from lineups.forecast.chains import repair_table
from lineups.paper import printed
from lineups.season import Season

# Wraps the steps of a long computation, to show how far it is.
Progress = Callable[[list[Any]], Iterable[Any]]
# Each figure's training games. Figure 1 trains on all games, and predicts those same games.
FIGURES = {1: None, 2: 40, 3: 60}
MODELS = ("naive", "fixed")
TRAINING_SIZE = 500  # Table IV's patients, and its bases
Runs = Sequence[Sequence[str]]


def table_one(seed: int = 0, draws: int = 20, longest: int = 1_000_000, progress: Progress = iter) -> pd.DataFrame:
    """Table I: long-term test errors on random chains, whose training series ends in a state that is never left.

    seed: the same seed gives the same result.
    draws: the random chains in each cell, of which ours is the mean and spread. The paper has one.
    longest: the longest test run, in steps.
    progress: wraps the list of steps, as `tqdm` does.
    """
    rows = []
    for kind, size, draw in progress([(*case, draw) for case in printed.LONG_TERM for draw in range(draws)]):
        random = np.random.default_rng([seed, 1, kind == "continuous", size, draw])
        truth = _random_chain(size - 1, kind, random)
        naive, fixed = _train(truth, 10_000, random)
        test = markov.sample(truth, longest, seed=random)
        for length, in_print in zip(printed.TEST_LENGTHS, printed.LONG_TERM[kind, size], strict=True):
            if length <= longest:
                held = np.bincount(test.states[:length], test.times[:length], size)
                shares = held / held.sum()
                errors = markov.long_term_error(naive, shares), markov.long_term_error(fixed, shares)
                rows.append((kind, size, length, in_print, *errors))
    cell = ["time", "states", "test_length"]
    cells = pd.DataFrame(rows, columns=[*cell, "printed", "naive", "fixed"]).groupby(cell, sort=False)
    return cells.agg(
        naive=("naive", "mean"), fixed=("fixed", "mean"), fixed_sd=("fixed", "std"), fixed_printed=("printed", "first")
    ).reset_index()


def table_two(seed: int = 0, simulations: int = 1000, progress: Progress = iter) -> pd.DataFrame:
    """Table II: the difference between the fixed and the naive chain's mean short-term test error.

    seed: the same seed gives the same result.
    simulations: the random chains of each kind and size. The paper's first column takes 50.
    progress: wraps the list of steps, as `tqdm` does.
    """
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


def table_three(season: Season, progress: Progress = iter) -> pd.DataFrame:
    """Table III: each team's rates that could change (Dim), those that did (NNZ), and the violation (CV).

    season: the paper's is nba-2015-16. Games that went to overtime are left out.
    progress: wraps the list of steps, as `tqdm` does.
    """
    measures = ["dimension", "changed", "violation"]
    ours = pd.concat(
        repair_table(season, train_games=games, regulation_only=True).assign(train_games=games)
        for games in progress([40, 60])
    )
    in_print = pd.DataFrame(
        [(team, games, *row) for team, rows in printed.SPARSITY.items() for games, row in rows.items()],
        columns=["team", "train_games", *(f"{measure}_printed" for measure in measures)],
    )
    columns = ["team", "train_games", *(measure + end for measure in measures for end in ("", "_printed"))]
    return ours.merge(in_print, how="left")[columns]


def figure_points(season: Season, progress: Progress = iter) -> pd.DataFrame:
    """Predicted and actual seconds of each unit, for each `figure` and `model`.

    season: the paper's is nba-2015-16. Games that went to overtime are left out.
    progress: wraps the list of steps, as `tqdm` does.
    """
    return pd.concat(
        forecast(season, model=model, train_games=games, regulation_only=True, on_training=games is None).assign(
            figure=figure, model=model
        )
        for figure, games, model in progress([(*figure, model) for figure in FIGURES.items() for model in MODELS])
    ).reset_index(drop=True)


def figure_errors(points: pd.DataFrame) -> pd.DataFrame:
    """The RMSE in seconds behind each panel of `figure_points`, beside that of predicting zero for every unit.

    points: the table of `figure_points`.
    """
    rows = []
    for figure, games in FIGURES.items():
        for model in MODELS:
            score = scores(points[(points["figure"] == figure) & (points["model"] == model)])
            in_print = printed.RMSE[games, model] if games else None
            rows.append((figure, games or "all", model, score["units"], score["rmse"], in_print, score["rmse_zero"]))
    return pd.DataFrame(rows, columns=["figure", "train_games", "model", "units", "rmse", "rmse_printed", "rmse_zero"])


def table_four(
    patients: Runs, bases: Sequence[str], hmm_starts: int = 0, seed: int = 0, progress: Progress = iter
) -> pd.DataFrame:
    """Table IV: long-term errors, with the first 500 patients, and the first 500 bases, for training.

    patients: the Holson data of R's markovchain package: each patient's states in order.
    bases: that package's preproglucacon gene.
    hmm_starts: the random starts for each size of hidden Markov model. Above 0 it needs hmmlearn.
    seed: the same seed gives the same result.
    progress: wraps the list of steps, as `tqdm` does.
    """
    if min(len(patients), len(bases)) <= TRAINING_SIZE:
        raise ValueError(
            f"Table IV needs over {TRAINING_SIZE} patients and bases, and these are {len(patients)} and {len(bases)}."
        )
    splits = {
        "Holson": (patients[:TRAINING_SIZE], patients[TRAINING_SIZE:]),
        "preproglucacon": ([bases[:TRAINING_SIZE]], [bases[TRAINING_SIZE:]]),
    }
    rows = []
    for data, (train, test) in splits.items():
        began = time.process_time()
        naive = markov.fit(train)
        trained, tested = (markov.observed_shares(part, states=naive.states) for part in (train, test))
        models = {"naive": (markov.equilibrium(naive), time.process_time() - began)}
        fixed = markov.repair(naive, trained, paper=True).chain
        models["fixed"] = markov.equilibrium(fixed), time.process_time() - began
        if hmm_starts:
            began = time.process_time()
            settings = list(product((2, 3, 4, 5), range(seed, seed + hmm_starts)))
            candidates = [_hmm_shares(train, naive.states, *setting) for setting in progress(settings)]
            # As in the paper, the test error itself picks the model, which flatters it.
            best = min(candidates, key=lambda shares: float(np.abs(shares - tested).sum()))
            models["HMM"] = best, time.process_time() - began
        for model, (shares, seconds) in models.items():
            ours = seconds, np.abs(shares - trained).sum(), np.abs(shares - tested).sum()
            pairs = zip(ours, printed.BIOMEDICAL[data, model], strict=True)
            rows.append((data, model, *(value for pair in pairs for value in pair)))
    measures = [name + end for name in ("seconds", "training_error", "test_error") for end in ("", "_printed")]
    return pd.DataFrame(rows, columns=["data", "model", *measures])


def _hmm_shares(train: Runs, states: Sequence[str], hidden: int, seed: int) -> Floats:
    """The long-run share of each observed state under a fitted hidden Markov model."""
    from hmmlearn.hmm import CategoricalHMM

    codes = np.array([[states.index(state)] for run in train for state in run])
    model = CategoricalHMM(hidden, n_iter=100, random_state=seed, implementation="scaling")
    model.fit(codes, [len(run) for run in train])
    return np.asarray(markov.equilibrium(markov.from_matrix(model.transmat_), model.startprob_) @ model.emissionprob_)
