"""Building, fitting, analysing and sampling chains."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.linalg import expm

from lineups import markov

RATES = [[-2, 1.5, 0.5], [1, -1, 0], [0, 4, -4]]
STEPS = [[0.5, 0.3, 0.2], [0.1, 0.9, 0], [0, 1, 0]]
BOTH = pytest.mark.parametrize(
    "chain", [markov.from_matrix(STEPS, "abc"), markov.from_matrix(RATES, "abc", continuous=True)], ids=["P", "Q"]
)


@pytest.mark.parametrize(
    ("matrix", "continuous", "message"),
    [
        ([[0.5, 0.4], [0, 1]], False, "'0' sums to 0.9"),
        ([[0.5, 0.5], [0, 1]], True, "Rows of rates sum to 0"),
        ([[-1, 1], [1, -1]], False, "as rates do"),
        ([[1, 0], [np.nan, 1]], False, "'1' has a missing"),
        ([[1.5, -0.5], [0, 1]], False, "negative entry"),
        ([[0.5, 0.5]], False, "square"),
    ],
)
def test_a_wrong_matrix_is_refused(matrix, continuous, message):
    with pytest.raises(ValueError, match=message):
        markov.from_matrix(matrix, continuous=continuous)


def test_rounded_rows_are_scaled_to_one():
    chain = markov.from_matrix([[0, 0.33334, 0.66667]] * 3)
    assert chain.matrix.toarray()[0] == pytest.approx([0, 1 / 3, 2 / 3], abs=1e-5)
    assert chain.exits.max() <= 1 + 1e-15


def test_fit_does_not_join_one_sequence_to_the_next():
    chain = markov.fit([list("aab"), list("cac"), []])
    assert chain.states == ("a", "b", "c")
    assert chain.matrix.toarray() == pytest.approx(np.array([[1 / 3, 1 / 3, 1 / 3], [0, 1, 0], [1, 0, 0]]))
    assert chain.names(markov.absorbing_states(chain)) == ["b"]


def test_fit_in_continuous_time_counts_the_last_visit_and_merges_repeats():
    visits, times, states = [list("aab"), list("ba")], [[1, 2, 4], [1, 5]], ["b", "a", "unseen"]
    chain = markov.fit(visits, times, states=states)
    assert chain.jumps.toarray() == pytest.approx(np.array([[0, 1 / 5, 0], [1 / 8, 0, 0], [0, 0, 0]]))
    assert markov.observed_shares(visits, times, states=states) == pytest.approx([5 / 13, 8 / 13, 0])


@pytest.mark.parametrize(
    ("visits", "times", "message"),
    [
        ([], None, "empty"),
        ([1, np.nan], None, "missing state"),
        (["a", None], None, "missing state"),
        ("ab", [1], "differ in length"),
        ("ab", [1, -1], "not negative"),
        ("ab", [0, 1], "No time is spent in 'a'"),
    ],
)
def test_wrong_sequences_are_refused(visits, times, message):
    with pytest.raises(ValueError, match=message):
        markov.fit(visits, times)


def test_a_reducible_chain_has_an_equilibrium_for_each_closed_class():
    chain = markov.from_matrix([[0.2, 0.2, 0.6, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0.5, 0.5]], "abcd")
    assert [chain.names(states) for states in markov.closed_classes(chain)] == [["b"], ["c", "d"]]
    assert markov.equilibria(chain).toarray() == pytest.approx(np.array([[0, 1, 0, 0], [0, 0, 1 / 3, 2 / 3]]))
    assert markov.equilibrium(chain, "a") == pytest.approx([0, 0.25, 0.25, 0.5])
    assert markov.equilibrium(chain, {"a": 0.5, "b": 0.5}) == pytest.approx([0, 0.625, 0.125, 0.25])
    with pytest.raises(ValueError, match="2 closed classes"):
        markov.equilibrium(chain)


@pytest.mark.parametrize("ratio", [0.5, 2])
def test_equilibrium_of_a_steep_ladder(ratio):
    jumps = sparse.diags_array([np.ones(199), np.full(199, ratio)], offsets=[-1, 1])
    chain = markov.from_matrix(jumps - sparse.diags_array(jumps.sum(axis=1)), continuous=True)
    shares = float(ratio) ** np.arange(200)
    assert np.abs(markov.equilibrium(chain) - shares / shares.sum()).sum() < 1e-12


def test_equilibrium_of_barely_linked_groups():
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.ones(40))
    flows = random.random((40, 40)) * (np.arange(40)[:, None] % 2 == np.arange(40) % 2) / 400
    flows[0, 1] = 1e-9
    rates = (flows + flows.T) / shares[:, None]
    chain = markov.from_matrix(rates - np.diag(rates.sum(axis=1)), continuous=True)
    assert np.abs(markov.equilibrium(chain) - shares).sum() < 1e-9


def test_time_in_states():
    start = np.array([0.2, 0, 0.8])
    integral = expm(np.block([[np.array(RATES), np.eye(3)], [np.zeros((3, 6))]]) * 2.5)[:3, 3:]
    assert markov.time_in_states(markov.from_matrix(RATES, continuous=True), start, 2.5) == pytest.approx(
        start @ integral, rel=1e-12
    )
    visits = sum(start @ np.linalg.matrix_power(STEPS, step) for step in range(4))
    assert markov.time_in_states(markov.from_matrix(STEPS), start, 4) == pytest.approx(visits)
    assert markov.time_in_states(markov.from_matrix([[0]], continuous=True), [1], 7) == pytest.approx([7])


@BOTH
def test_a_long_sample_fits_back_to_its_chain(chain):
    run = markov.sample(chain, 200_000, seed=0)
    times = run.times if chain.continuous else None
    assert markov.fit(run.states, times).matrix.toarray() == pytest.approx(chain.matrix.toarray(), rel=0.03)
    assert markov.long_term_error(chain, markov.observed_shares(run.states, times)) < 0.01


@BOTH
def test_stream_and_sample_agree_for_a_seed(chain):
    run = markov.sample(chain, 5000, start="c", seed=4)
    assert list(islice(markov.stream(chain, start="c", seed=4), 5000)) == list(
        zip(chain.names(run.states), run.times, strict=True)
    )
    assert run.states[0] == 2
    assert (run.states != markov.sample(chain, 5000, start="c", seed=5).states).any()
    assert markov.sample(chain, duration=9000, seed=4).times.sum() == pytest.approx(9000)


def test_an_absorbing_state_ends_a_continuous_run():
    chain = markov.from_matrix([[-1, 1], [0, 0]], "ab", continuous=True)
    assert [(state, time == np.inf) for state, time in markov.stream(chain, seed=0)] == [("a", False), ("b", True)]
    assert markov.sample(chain, duration=50, seed=0).times.sum() == pytest.approx(50)


def test_short_term_error_is_the_chance_of_a_wrong_draw():
    assert markov.short_term_error(markov.from_matrix(STEPS, "abc"), "aabb") == pytest.approx((0.5 + 0.7 + 0.1) / 3)
    assert markov.short_term_error(markov.from_matrix(RATES, "abc", continuous=True), "aba") == pytest.approx(0.25 / 2)


@pytest.mark.parametrize("third", [0.33, 0.333, 0.3333])
def test_figures_rounded_as_people_print_them(third):
    chain = markov.from_matrix([[third] * 3, [0.5, 0.5, 0], [0, 0.25, 0.75]])
    assert chain.matrix.toarray()[0] == pytest.approx([1 / 3] * 3)
    assert markov.equilibrium(markov.repair(chain, [third] * 3).chain) == pytest.approx([1 / 3] * 3)
    rates = markov.from_matrix([[-1, third, third, third], *np.zeros((3, 4))], continuous=True)
    assert rates.exits[0] == pytest.approx(3 * third)


@pytest.mark.parametrize("row", [[0.333, 0.333, 0.33], [0.5, 0.48, 0], [0.3, 0.3, 0.3]])
def test_more_than_rounding_is_refused(row):
    with pytest.raises(ValueError, match="'0' sums to"):
        markov.from_matrix([row, [0, 1, 0], [0, 0, 1]])


def test_labels_of_frames_and_series_are_kept():
    frame = pd.DataFrame(STEPS, list("abc"), list("abc"))
    for given in (frame, frame[list("cab")], frame.reset_index(drop=True)):
        chain = markov.from_matrix(given)
        assert chain.states == tuple("abc")
        assert chain.matrix.toarray() == pytest.approx(np.array(STEPS))
    assert markov.from_matrix(frame, "cba").matrix.toarray() == pytest.approx(np.array(STEPS)[::-1, ::-1])
    assert markov.from_matrix(frame, "xyz").matrix.toarray() == pytest.approx(np.array(STEPS))
    with pytest.raises(ValueError, match="but the columns are 'x'"):
        markov.from_matrix(frame.set_axis(list("xyz"), axis=1))

    allowed = pd.DataFrame(1, list("cba"), list("bca"))
    allowed.loc["a", "c"] = 0
    fixed = markov.repair(chain, pd.Series({"c": 0.2, "a": 0.5, "b": 0.3}), allowed=allowed).chain
    assert markov.equilibrium(fixed) == pytest.approx([0.5, 0.3, 0.2])
    assert fixed.jumps[0, 2] == 0


def test_the_likelihood_of_steps_and_of_timed_visits():
    steps, rates = markov.from_matrix(STEPS, "abc"), markov.from_matrix(RATES, "abc", continuous=True)
    assert markov.log_likelihood(steps, [list("aab"), list("cb")]) == pytest.approx(np.log(0.5 * 0.3 * 1))
    assert markov.log_likelihood(steps, list("bc")) == -np.inf
    assert markov.log_likelihood(steps, ["a"]) == 0
    density = 0.5 * np.exp(-2 * 3) * 4 * np.exp(-4 * 0.5) * np.exp(-1 * 2)
    assert markov.log_likelihood(rates, list("aacb"), [1, 2, 0.5, 2]) == pytest.approx(np.log(density))
    with pytest.raises(ValueError, match="needs the time"):
        markov.log_likelihood(rates, list("ab"))
