"""`python -m benchmarks.chains`: `lineups.markov` beside the literal programs and gradient descent.

Times are CPU seconds. A literal program's time leaves out building it. Ours includes building and checking.
"""

import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from statistics import median

import numpy as np
import pandas as pd

from benchmarks import chain_baselines as baselines
from lineups import library, markov
from lineups.forecast.chains import naive_chain, repaired, time_shares
from lineups.team import Filter, each_team

SEASON, GAMES, STATES, TEAMS = "nba-2015-16", 40, 250, 5
PATIENCE = 60  # CPU seconds for one literal solution
SOLVERS = {
    "HiGHS simplex": partial(baselines.on_highs, method="highs-ds"),
    "HiGHS interior point": partial(baselines.on_highs, method="highs-ipm"),
    "CVXOPT": baselines.on_cvxopt,
}


def timed(work: Callable, repeats: int = 1) -> tuple:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return result, median(times)


def apart(work: Callable, *arguments):
    """The result from a fresh process, or None if that runs out of patience."""
    limit = (resource.RLIMIT_CPU, (PATIENCE, PATIENCE))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), resource.setrlimit, limit) as pool:
        try:
            return pool.submit(work, *arguments).result()
        except BrokenExecutor:
            return None


def literal(solver: str, chain: markov.Chain, target: np.ndarray) -> tuple | None:
    epsilon, seconds = timed(partial(SOLVERS[solver], baselines.literal_program(chain, target)))
    return None if epsilon is None else (baselines.perturbed(chain, epsilon), seconds)


def compare(name: str, chain: markov.Chain, target: np.ndarray, solvers: list[str]) -> list[dict]:
    methods = {"ours, paper=True": partial(markov.repair, chain, target, paper=True)}
    if chain.continuous:
        methods["ours, as the dashboard"] = partial(repaired, chain, target)
    results = {method: timed(lambda work=work: work().chain, repeats=9) for method, work in methods.items()}
    results |= {solver: apart(literal, solver, chain, target) for solver in solvers}
    rows = []
    for method, result in results.items():
        row = {"program": "(9)" if chain.continuous else "(6)", "chain": name, "states": len(target), "method": method}
        if result:
            fixed, row["seconds"] = result
            row["total_change"] = abs(fixed.jumps - chain.jumps).sum()
            row["equilibrium_error"] = markov.long_term_error(fixed, target, start=target)
        rows.append(row)
    return rows


def teams() -> pd.DataFrame:
    """The teams nearest to 250 units, and one team's first few games, which are small enough for CVXOPT."""
    season = library.load(SEASON)
    league = each_team(season, keep=Filter(regulation_only=True))
    nearest = sorted((own.first(GAMES) for own in league), key=lambda own: abs(len(time_shares(own)) - STATES))
    cases = {own.team: own for own in nearest[:TEAMS]} | {"3 games": nearest[0].first(3)}
    rows = []
    for name, own in cases.items():
        solvers = [solver for solver in SOLVERS if solver != "CVXOPT" or name in (nearest[0].team, "3 games")]
        units = [game["lineup"].tolist() for _, game in own.stints.groupby("game_id")]
        rows += compare(name, naive_chain(own), time_shares(own), solvers)
        rows += compare(name, markov.fit(units), markov.observed_shares(units), solvers)
    return pd.DataFrame(rows)


def large(size: int) -> tuple[float, float, float]:
    """Seconds, peak megabytes and equilibrium error for a chain like a league's: a few common states, many rare."""
    random = np.random.default_rng(0)
    popularity = 1 / np.arange(1, size + 1)
    visits = np.append(np.arange(size), random.choice(size, 2 * size, p=popularity / popularity.sum()))
    visits = random.permutation(visits).reshape(-1, 20)
    times = 1 + random.exponential(150, visits.shape)
    chain, target = markov.fit(visits, times), markov.observed_shares(visits, times)
    repair, seconds = timed(partial(markov.repair, chain, target))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return seconds, megabytes, markov.long_term_error(repair.chain, target)


def masked(size: int) -> tuple[float, float, float]:
    """Seconds without a mask, and seconds and peak megabytes with 99% of jumps allowed, for five jumps a state."""
    random = np.random.default_rng(0)
    weights = np.zeros((size, size))
    weights[np.repeat(np.arange(size), 5), random.integers(size, size=5 * size)] = random.exponential(size=5 * size)
    chain, target = markov.from_matrix(weights / weights.sum(axis=1, keepdims=True)), random.lognormal(size=size)
    repair = partial(markov.repair, chain, target / target.sum())
    free = timed(repair, repeats=3)[1]
    seconds = timed(partial(repair, allowed=random.random((size, size)) < 0.99))[1]
    return free, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def inversion() -> pd.DataFrame:
    """The article's target and mask. Gradient descent's matrix is made a valid chain before it is scored."""
    target = np.array([0.8, 0.16673, 0.03326, 0.00001])
    allowed = np.array([[1, 1, 1, 1], [1, 1, 1, 0], [1, 0, 1, 1], [1, 0, 0, 1]])

    def descend(rate: float, steps: int, seed: int) -> markov.Chain:
        matrix = np.maximum(baselines.gradient_descent(target, allowed, rate, steps, seed), 0) * allowed
        return markov.from_matrix(matrix / matrix.sum(axis=1, keepdims=True))

    methods = {"ours": partial(markov.invert, target, allowed)}
    for rate, steps in ((1e-2, 1000), (1e-3, 10_000), (1e-4, 100_000)):
        methods[f"gradient descent, {steps:,} steps of {rate:g}"] = partial(descend, rate, steps)
    rows = []
    for method, work in methods.items():
        for seed in range(5):
            chain, seconds = timed(partial(work, seed=seed))
            shares = markov.equilibrium(chain, target)
            rows.append((method, seconds, np.abs(shares - target).sum(), abs(shares[-1] / target[-1] - 1)))
    columns = ["method", "seconds", "equilibrium_error", "relative_error_of_the_rare_share"]
    return pd.DataFrame(rows, columns=columns).groupby("method", sort=False).median().reset_index()


def main() -> None:
    def show(table: pd.DataFrame) -> None:
        print(table.to_string(index=False, na_rep="unfinished", float_format="{:.4g}".format), end="\n\n")

    # A child process inherits its parent's peak memory, so these go first.
    seconds, megabytes, error = apart(large, 10_000)
    free, with_mask, mask_megabytes = apart(masked, 1000)
    print(f"1,000 states: {free:.2f} s, and under a nearly full mask {with_mask:.1f} s and {mask_megabytes:.0f} MB.\n")
    table = teams()
    show(table)
    real = table[table["chain"] != "3 games"]
    fastest = real[real["method"].isin(SOLVERS)].groupby(["program", "chain"])["seconds"].min()
    for (program, method), rows in real[~real["method"].isin(SOLVERS)].groupby(["program", "method"]):
        ratios = fastest[program] / rows.set_index("chain")["seconds"]
        print(
            f"{program} {method}: {rows['seconds'].sum():.3f} s for {TEAMS} teams, against "
            f"{fastest[program].sum():.1f} s by each team's fastest literal solver: "
            f"{fastest[program].sum() / rows['seconds'].sum():.0f} times faster ({ratios.min():.0f} at least)"
        )
    print(
        f"10,000 states: {seconds:.2f} s and {megabytes:.0f} MB, with an equilibrium error of {error:.0e}. "
        f"That is {seconds / fastest.min():.2f} of the quickest literal time for one team.\n"
    )
    show(inversion())


if __name__ == "__main__":
    main()
