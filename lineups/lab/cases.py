"""Small chains to try things on, and what the Chain lab computes from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups import markov
from lineups.arrays import Floats
from lineups.lab import chain_files
from lineups.markov.chain import listed
from scrapers.files import File

MAX_STATES = 30
MAX_BYTES = 5_000_000
VISITS = 100_000


class Case(NamedTuple):
    """A chain, a first target for it, and the jumps that are forbidden to begin with."""

    chain: markov.Chain
    target: Floats
    about: str = ""
    forbidden: tuple[tuple[int, int], ...] = ()


def examples() -> dict[str, Case]:
    links = np.array([[0, 1, 1, 1, 0], [1, 0, 0, 0, 0], [1, 1, 0, 0, 1], [1, 0, 0, 0, 0], [1, 0, 1, 0, 0]])
    alarms = [[0.95, 0.02, 0.02, 0.01], [0.6, 0.3, 0.1, 0], [0.6, 0, 0.3, 0.1], [0.2, 0, 0, 0.8]]
    rates = np.array([[-0.15, 0.15, 0, 0], [0.2, -0.35, 0.15, 0], [0.05, 0.2, -0.26, 0.01], [0, 0, 0, 0]])
    return {
        "A unit that is never left": Case(
            markov.from_matrix(rates, ["Starters", "Mixed", "Bench", "Garbage time"], continuous=True),
            np.array([0.5, 0.3, 0.18, 0.02]),
            "Substitutions a minute. Garbage time only ever ended games, so the chain thinks that it never ends.",
        ),
        "Rare failures": Case(
            markov.from_matrix(alarms, ["Normal", "Warning", "Alarm", "Failure"]),
            np.array([0.8, 0.16673, 0.03326, 0.00001]),
            "A machine that should fail once in 100,000 steps, and only after an alarm.",
            forbidden=((0, 3), (1, 3), (2, 1), (3, 1), (3, 2)),
        ),
        "PageRank": Case(
            markov.from_matrix(
                0.85 * links / links.sum(axis=1, keepdims=True) + 0.03, ["Home", "News", "Blog", "About", "Shop"]
            ),
            np.array([0.38, 0.17, 0.15, 0.12, 0.18]),
            "A visitor follows links on a small site. Which link weights lift the shop from last to second?",
        ),
    }


def uploaded(file: File, form: str, column: str = "state") -> Case:
    """A file's case. `form` is "matrix", "visits" (one a row, in `column`) or "sequences" (one a row)."""
    if len(file.data) > MAX_BYTES:
        raise ValueError(
            f"The lab takes files of up to {MAX_BYTES // 10**6} MB. The command `lineups chain` takes more."
        )
    if form == "matrix":
        chain = chain_files.read_chain(file)
        size = len(chain.states)
        case = Case(chain, markov.equilibrium(chain) if markov.is_irreducible(chain) else np.full(size, 1 / size))
    else:
        runs = chain_files.read_sequences(file, column) if form == "visits" else chain_files.read_wide_sequences(file)
        case = Case(markov.fit(*runs), markov.observed_shares(*runs), "The target begins as the observed shares.")
    if len(case.chain.states) > MAX_STATES:
        raise ValueError(
            f"The lab shows up to {MAX_STATES} states, and this chain has {len(case.chain.states):,}. "
            "The command `lineups chain` takes more."
        )
    return case


def with_files(case: Case, target: File | None, allowed: File | None) -> Case:
    """The case with the target and the mask of these files in place of its own."""
    states = case.chain.states
    if target:
        case = case._replace(target=np.array(list(chain_files.read_target(target, states).values())), about="")
    if allowed:
        barred = np.argwhere(chain_files.read_mask(allowed, states) == 0).tolist()
        case = case._replace(forbidden=tuple((i, j) for i, j in barred if i != j or not case.chain.continuous))
    return case


def edited(chain: markov.Chain, entries: Floats) -> markov.Chain:
    """The chain with entries as typed. Rows are made to sum as they should, so that one cell can change at a time."""
    if chain.continuous:
        jumps = np.where(np.eye(len(entries), dtype=bool), 0, entries)
        return markov.from_matrix(jumps - np.diag(jumps.sum(axis=1)), chain.states, continuous=True)
    sums = np.nansum(entries, axis=1, keepdims=True)
    if (sums <= 0).any():
        raise ValueError(f"The row of {listed(chain.states, np.flatnonzero(sums <= 0))} needs a positive entry.")
    return markov.from_matrix(entries / sums, chain.states)


def mask(size: int, forbidden: Sequence[tuple[int, ...]]) -> Floats | None:
    allowed = np.ones((size, size))
    for jump in forbidden:
        allowed[jump] = 0
    return allowed if forbidden else None


def convergence(chain: markov.Chain, seed: int) -> pd.DataFrame:
    """Each state's share of one run so far, from the first state, indexed by the time or steps gone by."""
    run = markov.sample(chain, duration=VISITS / (chain.exits.max() or 1) if chain.continuous else VISITS, seed=seed)
    ends = np.cumsum(run.times)
    moments = np.geomspace(ends[-1] / VISITS * 10, ends[-1], 200)
    shares = [
        np.interp(moments, np.append(0, ends), np.append(0, np.cumsum(run.times * (run.states == state)))) / moments
        for state in range(len(chain.states))
    ]
    return pd.DataFrame(np.transpose(shares), moments, list(chain.states))
