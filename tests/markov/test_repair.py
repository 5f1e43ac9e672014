"""Seeded random chains, against the literal programs and an equilibrium solver that shares no code with ours."""

from types import SimpleNamespace

import numpy as np
import pytest
import scipy.optimize

from benchmarks.chain_baselines import literal_program, on_highs
from lineups import markov
from lineups.markov import solver

KINDS = pytest.mark.parametrize("continuous", [False, True], ids=["discrete", "continuous"])
MASKS = pytest.mark.parametrize("masked", [False, True], ids=["free", "masked"])
EXACT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
ARTICLE = np.array([0.8, 0.16673, 0.03326, 0.00001])
ALARMS = np.array([[1, 1, 1, 1], [1, 1, 1, 0], [1, 0, 1, 1], [1, 0, 0, 1]])
RING = np.eye(4) + np.roll(np.eye(4), 1, axis=1)


def eliminated(chain):
    """The equilibrium by Grassmann, Taksar and Heyman's elimination, which never subtracts."""
    rates = chain.jumps.toarray()
    for last in range(len(rates) - 1, 0, -1):
        rates[:last, last] /= rates[last, :last].sum()
        rates[:last, :last] += np.outer(rates[:last, last], rates[last, :last])
    shares = np.ones(len(rates))
    for state in range(1, len(rates)):
        shares[state] = shares[:state] @ rates[:state, state]
    return shares / shares.sum()


def random_case(seed, continuous, masked, spread=1.0):
    """Sparse, dense or split into groups; with absorbing states, or with rows that have no room left."""
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 13))
    weights = random.exponential(size=(size, size)) * (random.random((size, size)) < random.choice([0.15, 0.4, 1]))
    if seed % 3 == 0:
        group = random.integers(3, size=size)
        weights *= group[:, None] == group
    if seed % 2 == 0:
        np.fill_diagonal(weights, 0)
    if continuous:
        matrix = (weights - np.diag(weights.sum(axis=1))) * 10.0 ** random.integers(-3, 2)
    else:
        weights += np.diag(weights.sum(axis=1) == 0)
        matrix = weights / weights.sum(axis=1, keepdims=True)
    chain = markov.from_matrix(matrix, continuous=continuous)
    target = random.lognormal(sigma=spread, size=size)
    target /= target.sum()
    if seed % 6 == 0:
        # Near an equilibrium that the groups already have, the optimum keeps them apart.
        target = 0.95 * markov.equilibrium(chain, target) + 0.05 * target
    allowed = None
    if masked:
        allowed = (random.random((size, size)) < random.choice([0.2, 0.8])) | np.roll(np.eye(size, dtype=bool), 1, 1)
        np.fill_diagonal(allowed, random.random(size) < random.choice([0.8, 1]))
    return chain, target, allowed


def optimum(chain, target, allowed, floor=None):
    epsilon = on_highs(literal_program(chain, target, allowed, floor), **EXACT)
    return None if epsilon is None else np.abs(epsilon).sum()


def assert_valid(chain, target, allowed=None):
    matrix = chain.matrix.toarray()
    jumps = ~np.eye(len(matrix), dtype=bool)
    assert matrix.sum(axis=1) == pytest.approx(0 if chain.continuous else 1, abs=1e-9)
    assert (matrix[jumps | (not chain.continuous)] >= 0).all()
    assert np.linalg.matrix_power((matrix > 0) | ~jumps, len(matrix)).all()
    assert np.abs(eliminated(chain) - target).sum() < 1e-9
    assert eliminated(chain) == pytest.approx(target, rel=1e-6, abs=0)
    if allowed is not None:
        assert not matrix[(allowed == 0) & (jumps | (not chain.continuous))].any()


@KINDS
@MASKS
def test_paper_option_has_the_literal_optimum(continuous, masked):
    solved = 0
    for seed in range(90):
        chain, target, allowed = random_case(seed, continuous, masked, spread=0.5)
        literal = optimum(chain, target, allowed)
        if literal is None:
            with pytest.raises(ValueError, match=r"No chain|cap"):
                markov.repair(chain, target, allowed=allowed, paper=True)
            continue
        result = markov.repair(chain, target, allowed=allowed, paper=True)
        assert result.total == pytest.approx(literal, rel=1e-6, abs=1e-10), seed
        assert result.violation < 1e-10
        solved += 1
    assert solved >= 30


@KINDS
@MASKS
def test_default_is_irreducible_and_near_its_optimum(continuous, masked):
    joined = 0
    for seed in range(120):
        chain, target, allowed = random_case(seed, continuous, masked)
        if optimum(chain, target, allowed, floor=0) is None:
            with pytest.raises(ValueError, match="No chain has this target"):
                markov.repair(chain, target, allowed=allowed)
            continue
        result = markov.repair(chain, target, allowed=allowed)
        assert_valid(result.chain, target, allowed)
        assert result.chain.exits.min() >= result.floor * (1 - 1e-9) > 0
        least = optimum(chain, target, allowed, result.floor)
        assert least * (1 - 1e-6) - 1e-10 <= result.total <= 1.1 * least + 1e-10 or least < 1e-10, seed
        joined += result.total > least * 1.001
    assert joined > 0


@KINDS
@MASKS
def test_shares_that_span_a_million_are_exact(continuous, masked):
    for seed in range(60):
        chain, target, allowed = random_case(seed, continuous, masked, spread=4)
        target = (target + 1e-6) / (target + 1e-6).sum()
        if masked:
            np.fill_diagonal(allowed, True)
        assert_valid(markov.repair(chain, target, allowed=allowed).chain, target, allowed)


@KINDS
def test_column_generation_finds_the_literal_optimum_or_that_there_is_none(continuous, monkeypatch):
    for name, value in (("MAX_SOLVED_AT_ONCE", 0), ("MIN_SHARE_LEFT_OUT", 0), ("NEW_VARIABLES_A_ROW", 1)):
        monkeypatch.setattr(solver, name, value)
    outcomes = set()
    for seed in range(30):
        chain, target, allowed = random_case(seed, continuous, masked=True, spread=0.5)
        literal = optimum(chain, target, allowed)
        outcomes.add(literal is None)
        if literal is None:
            with pytest.raises(ValueError, match=r"No chain|cap"):
                markov.repair(chain, target, allowed=allowed, paper=True)
        else:
            total = markov.repair(chain, target, allowed=allowed, paper=True).total
            assert total == pytest.approx(literal, rel=1e-6, abs=1e-10), seed
    assert outcomes == ({False} if continuous else {False, True})


def test_the_solver_sees_little_of_a_nearly_full_mask(monkeypatch):
    sizes, linprog = [], scipy.optimize.linprog

    def counted(costs, **program):
        sizes.append(len(costs))
        return linprog(costs, **program)

    monkeypatch.setattr(scipy.optimize, "linprog", counted)
    monkeypatch.setattr(scipy.optimize, "milp", None)
    random = np.random.default_rng(0)
    allowed, target = random.random((400, 400)) < 0.99, random.dirichlet(np.full(400, 2))
    ring = markov.from_matrix(np.roll(np.eye(400), 1, axis=1))
    assert_valid(markov.repair(ring, target, allowed=allowed).chain, target, allowed)
    assert max(sizes) < allowed.sum() / 5


@KINDS
def test_cost_chooses_among_equal_repairs(continuous):
    def gap(sources, destinations):
        return np.abs(sources - destinations)

    saved = 0
    for seed in range(40):
        chain, target, _ = random_case(seed, continuous, masked=False)
        plain, near = (markov.repair(chain, target, paper=True, cost=cost) for cost in (None, gap))
        costs = [
            (target[c.sources] * np.maximum(c.after - c.before, 0)) @ gap(c.sources, c.destinations)
            for c in (plain.changes, near.changes)
        ]
        assert near.total == pytest.approx(plain.total)
        assert costs[1] <= costs[0] + 1e-12
        saved += costs[1] < 0.9 * costs[0]
        assert_valid(markov.repair(chain, target, cost=gap).chain, target)
    assert saved > 10


@KINDS
def test_changes_are_the_whole_difference(continuous):
    chain, target, _ = random_case(7, continuous, masked=False)
    result = markov.repair(chain, target)
    sources, destinations, before, after = result.changes
    rebuilt = chain.jumps.toarray()
    assert (rebuilt[sources, destinations] == before).all()
    rebuilt[sources, destinations] = after
    assert (rebuilt == result.chain.jumps.toarray()).all()
    assert np.abs(after - before).sum() == pytest.approx(result.total)
    assert (np.diff(np.abs(after - before)) <= 0).all()


@KINDS
def test_a_chain_that_is_right_is_left_alone(continuous):
    chain = markov.invert(ARTICLE, ALARMS, continuous=continuous, seed=1)
    result = markov.repair(chain, markov.equilibrium(chain))
    assert (result.total, len(result.changes.sources)) == (0, 0)


@pytest.mark.parametrize("allowed", [None, 1 - np.eye(4)], ids=["free", "no staying"])
def test_groups_with_full_rows_are_joined(allowed):
    two_swaps = markov.from_matrix(np.eye(4)[[1, 0, 3, 2]])
    target = np.array([0.3, 0.3, 0.2, 0.2])
    result = markov.repair(two_swaps, target, allowed=allowed)
    assert_valid(result.chain, target, allowed)
    assert result.total < 0.01


@KINDS
def test_states_with_no_jumps_at_all(continuous):
    chain = markov.from_matrix(np.zeros((4, 4)) if continuous else np.eye(4), continuous=continuous)
    assert_valid(markov.repair(chain, ARTICLE).chain, ARTICLE)


@KINDS
def test_a_single_state(continuous):
    assert markov.repair(markov.from_matrix([[not continuous]], continuous=continuous), [1]).total == 0
    assert markov.invert({"only": 1}, continuous=continuous).states == ("only",)


@KINDS
@pytest.mark.parametrize("allowed", [None, ALARMS, RING], ids=["free", "alarms", "ring"])
def test_invert_is_exact_and_differs_by_seed(continuous, allowed):
    chains = [markov.invert(ARTICLE, allowed, continuous=continuous, seed=seed) for seed in (None, *range(8))]
    for chain in chains:
        assert_valid(chain, ARTICLE, allowed)
    assert len({f"{chain.exits[0]:.5e}" for chain in chains}) == len(chains)
    again = markov.invert(ARTICLE, allowed, continuous=continuous, seed=0)
    assert (again.jumps != chains[1].jumps).nnz == 0


@KINDS
def test_invert_on_random_masks(continuous):
    for seed in range(40):
        chain, target, allowed = random_case(seed, continuous, masked=True, spread=2)
        if optimum(chain, target, allowed, floor=0) is None:
            with pytest.raises(ValueError, match="No chain has this target"):
                markov.invert(target, allowed, seed=seed)
        else:
            assert_valid(markov.invert(target, allowed, continuous=continuous, seed=seed), target, allowed)


def test_an_inverted_chain_uses_every_jump_and_streams_its_target():
    chain = markov.invert(ARTICLE, ALARMS, seed=3)
    assert ((chain.matrix.toarray() > 0) == ALARMS).all()
    counts = np.bincount(markov.sample(chain, 1_000_000, seed=0).states)
    assert counts[:3] / 1e6 == pytest.approx(ARTICLE[:3], rel=0.03)
    assert 1 <= counts[3] <= 30


@pytest.mark.parametrize(
    ("allowed", "target", "message"),
    [
        ([[1, 1, 1], [1, 1, 1], [0, 0, 1]], [0.5, 0.3, 0.2], "out of 'c'"),
        ([[1, 1, 0], [1, 1, 0], [1, 1, 1]], [0.5, 0.3, 0.2], "into 'c'"),
        ([[0, 1, 0], [1, 1, 1], [1, 1, 1]], [0.5, 0.3, 0.2], "'a' is 0.5, but the next step must go to 'b'"),
        ([[0, 1, 0], [1, 0, 1], [0, 1, 1]], [0.4, 0.4, 0.2], "may not stay, no jump leads out of 'c'"),
        ([[1, 2, 1]] * 3, [0.5, 0.3, 0.2], "only 0 and 1"),
        ([[1, 1]] * 2, [0.5, 0.3, 0.2], "2 rows for 3 states"),
        (None, [0.5, 0.5, 0], "no share to 'c'"),
        (None, [0.5, 0.5], "2 shares for 3 states"),
        (None, [0.5, np.nan, 0.5], "missing or negative share for 'b'"),
        (None, [0.5, 0.3, 0.1], "sum to 0.9"),
        (None, {"a": 0.5, "z": 0.5}, "names 'z'"),
    ],
)
def test_what_is_impossible_is_named(allowed, target, message):
    with pytest.raises(ValueError, match=message):
        markov.invert(target, allowed, states="abc")
    with pytest.raises(ValueError, match=message):
        markov.repair(markov.from_matrix(np.eye(3), "abc"), target, allowed=allowed)


@pytest.mark.parametrize(
    ("status", "words", "message"),
    [
        (4, "out of order", "solver failed"),
        (2, "(HiGHS Status 2: Model error)", "solver failed"),
        (1, "Time limit reached.", "solver failed"),
        (2, "The problem is infeasible.", "found no chain"),
        (0, "", "failed the check"),
    ],
)
def test_a_failing_or_lying_solver_is_caught(monkeypatch, status, words, message):
    def broken(costs, **_):
        return SimpleNamespace(status=status, message=words, x=np.zeros(len(costs)))

    monkeypatch.setattr(scipy.optimize, "milp", broken)
    with pytest.raises(markov.SolverError, match=message):
        markov.repair(markov.from_matrix([[0.5, 0.5], [0.5, 0.5]]), [0.9, 0.1])


def test_more_jumps_than_fit_in_memory_are_refused_before_any_solving(monkeypatch):
    monkeypatch.delattr(scipy.optimize, "milp")
    full, target = np.ones((2000, 2000)), np.full(2000, 1 / 2000)
    with pytest.raises(ValueError, match="3,998,000 jumps, and the limit is 1,500,000"):
        markov.repair(markov.from_matrix(full / 2000), target)
    with pytest.raises(ValueError, match="2,000 jumps and its mask allows 3,998,000"):
        markov.repair(markov.from_matrix(np.roll(np.eye(2000), 1, 1)), target, allowed=full - np.eye(2000))
    with pytest.raises(ValueError, match="the limit is"):
        markov.invert(target)
