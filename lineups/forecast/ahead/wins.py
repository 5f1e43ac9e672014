"""A forecast's error about a team lasts from game to game, so its wins vary more than so many coins' would."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from lineups.arrays import Floats

# The standard deviation of that error, over that of one game's result. It is about three points in the NBA.
LASTING_ERROR = 0.24
_ERRORS, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


def given_error(chances: ArrayLike) -> tuple[Floats, Floats]:
    """The weight of each size of the error, and [error, game] the chances under it. Their means are `chances`."""
    scores = (ndtri(np.asarray(chances, float)) + LASTING_ERROR * _ERRORS[:, None]) / np.sqrt(1 - LASTING_ERROR**2)
    return _WEIGHTS / _WEIGHTS.sum(), ndtr(scores)


def wins_distribution(chances: ArrayLike) -> Floats:
    """The chance of each number of wins, from none to all, in games with these chances."""
    weights, by_error = given_error(chances)
    wins = np.zeros((len(weights), by_error.shape[1] + 1))
    wins[:, 0] = 1
    for game in by_error.T[..., None]:
        wins = wins * (1 - game) + np.roll(wins, 1, axis=1) * game
    return weights @ wins
