"""The jump's fast formulas, against a list of every five."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from lineups.game import jump
from lineups.game.drive import tilt

WEIGHTS = np.array([0.3, 2.0, 0.0, 1.1, 5.0, 0.7, 0.05])


def test_the_polynomials_are_sums_over_every_set():
    polynomials = jump.symmetric_polynomials(WEIGHTS[:, None])
    expected = [sum(np.prod(chosen) for chosen in combinations(WEIGHTS, size)) for size in range(6)]
    assert [values[-1, 0] for values in polynomials] == pytest.approx(expected)


@pytest.mark.parametrize("size", range(6))
def test_a_set_is_drawn_in_proportion_to_its_weights(size):
    draws = 40_000
    polynomials = jump.symmetric_polynomials(np.tile(WEIGHTS[:, None], draws))
    drawn = jump.draw_players(polynomials, np.full(draws, size), np.random.default_rng(size).random((5, draws)))
    counts = Counter(tuple(np.flatnonzero(column)) for column in drawn.T)
    sets = list(combinations(range(len(WEIGHTS)), size))
    chances = np.array([WEIGHTS[list(chosen)].prod() for chosen in sets])
    assert set(counts) <= {chosen for chosen, chance in zip(sets, chances, strict=True) if chance}
    assert [counts[chosen] / draws for chosen in sets] == pytest.approx(chances / chances.sum(), abs=0.01)


def test_tilting_a_normal_sample_moves_its_mean_and_keeps_its_spread():
    values = np.random.default_rng(0).standard_normal(20_000)
    weights = tilt(values[:, None] - 0.3, np.array([1e-10]))
    assert weights @ values == pytest.approx(0.3)
    assert weights @ (values - 0.3) ** 2 == pytest.approx(1, abs=0.05)


def test_the_highest_draw_never_picks_a_player_without_weight():
    random = np.random.default_rng(1)
    weights = random.lognormal(0, 3, (16, 201)) * (random.permuted(np.tile(np.arange(16), (201, 1)), axis=1).T < 5)
    polynomials = jump.symmetric_polynomials(weights)
    # Sums of the same terms in another order may differ in their last bit.
    polynomials = [np.where(np.arange(17)[:, None] < 16, np.nextafter(rows, 0), rows) for rows in polynomials]
    chosen = jump.draw_players(polynomials, np.full(201, 2), np.ones((5, 201)))
    assert (chosen & (weights > 0)).sum(axis=0).tolist() == [2] * 201
