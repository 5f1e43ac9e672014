"""Table IV: the Holson and preproglucacon data of R's markovchain package."""

import time
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from lineups import markov
from lineups.arrays import Floats
from lineups.paper import printed
from lineups.paper.simulated import Progress

TRAINING_SIZE = 500
Runs = Sequence[Sequence[str]]


def table_four(
    patients: Runs, bases: Sequence[str], hmm_starts: int = 0, seed: int = 0, progress: Progress = iter
) -> pd.DataFrame:
    """Long-term errors with the first 500 patients, and the first 500 bases, for training.

    `hmm_starts` is the number of random starts for each size of hidden Markov model. Above 0 it needs hmmlearn.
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
