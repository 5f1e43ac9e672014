"""Hitting times and absorption, against closed forms."""

import numpy as np
import pytest

from lineups import markov

STAKES = np.arange(11)


def gamblers_ruin(win):
    matrix = win * np.eye(11, k=1) + (1 - win) * np.eye(11, k=-1)
    matrix[[0, 10]] = np.eye(11)[[0, 10]]
    return markov.from_matrix(matrix)


def test_a_fair_game():
    chain = gamblers_ruin(0.5)
    assert markov.absorption_probabilities(chain) == pytest.approx(np.transpose([1 - STAKES / 10, STAKES / 10]))
    assert markov.hitting_times(chain, ["0", "10"]) == pytest.approx(STAKES * (10 - STAKES))


def test_an_unfair_game():
    chain, odds = gamblers_ruin(0.4), 0.6 / 0.4
    wins = (1 - odds**STAKES) / (1 - odds**10)
    assert markov.absorption_probabilities(chain)[:, 1] == pytest.approx(wins)
    assert markov.hitting_times(chain, ["0", "10"]) == pytest.approx((STAKES - 10 * wins) / 0.2)


def test_the_wait_is_endless_where_the_chain_may_never_arrive():
    assert markov.hitting_times(gamblers_ruin(0.5), "10").tolist() == [np.inf] * 10 + [0]


def test_stages_in_continuous_time_add_up_whatever_follows_the_target():
    rates = [[-2, 2, 0, 0], [0, -4, 4, 0], [0, 0, -1, 1], [0, 0, 0, 0]]
    chain = markov.from_matrix(rates, "abcd", continuous=True)
    assert markov.hitting_times(chain, "c") == pytest.approx([1 / 2 + 1 / 4, 1 / 4, 0, np.inf])


def test_a_return_takes_the_inverse_of_the_long_run_share():
    chain = markov.invert([0.5, 0.3, 0.2], seed=1)
    assert 1 + (chain.matrix @ markov.hitting_times(chain, "2"))[2] == pytest.approx(1 / 0.2)


def test_a_closed_class_of_several_states_absorbs_as_one():
    rates = [[-4, 1, 2, 1], [0, -1, 1, 0], [0, 1, -1, 0], [0, 0, 0, 0]]
    chances = markov.absorption_probabilities(markov.from_matrix(rates, continuous=True))
    assert chances == pytest.approx(np.array([[0.75, 0.25], [1, 0], [1, 0], [0, 1]]))


def test_an_unknown_target_is_named():
    with pytest.raises(ValueError, match="no state 'x'"):
        markov.hitting_times(gamblers_ruin(0.5), "x")
