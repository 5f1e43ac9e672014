"""RAPM: a ridge regression of points on who attacks and who defends, read as a Bayesian model."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_solve, cholesky
from scipy.linalg.lapack import dtrtri

from lineups.arrays import Floats
from lineups.ratings.evidence import SHARED, Sums

# The ridge penalties: a player's prior mean counts for as much as this many possessions, in offence and in defence.
PENALTIES = (4000.0, 3000.0)
# The same for the `SHARED` terms, with their prior means. A team that leads scores less than it would.
SHARED_PENALTIES = (1e-3, 5e4, 5e5, 500.0)
SHARED_MEANS = (100.0, 1.25, -0.2, 0.0)
# The NBA's spread of talent counts as this many players, against a league's own results, which may widen it.
NBA_SPREAD_WEIGHT = 4
MIN_NOISE = 1.0


class Posterior(NamedTuple):
    """The unknowns' means, and a matrix R such that the variance of c·unknowns is |R·c|²."""

    means: Floats
    root: Floats
    unseen_variance: float  # of the net rating of a player who has not played


def penalties(players: int, widening: Floats | float = 1.0) -> Floats:
    return np.concatenate([SHARED_PENALTIES, np.repeat(np.divide(PENALTIES, widening), players)])


def factor(gram: Floats, penalty: Floats) -> Floats:
    """The lower Cholesky factor of the penalised normal equations."""
    system = gram.copy().T  # LAPACK works in place on this order
    system[np.diag_indices_from(system)] += penalty
    return np.asarray(cholesky(system, lower=True, overwrite_a=True, check_finite=False))


def regress(sums: Sums, expected: Floats, luck: float, prior_error: float) -> Posterior:
    """Fit all players at once, each shrunk towards his row of `expected`.

    Where players differ more than the NBA's do, the penalties are eased by MacKay's rule until they fit.
    `prior_error` is the fraction by which all of `expected` may be too strong or too weak. It widens only the errors.
    """
    blend = np.array([1, -luck])
    outcome, noise = sums.outcomes @ blend, max(float(blend @ sums.scatter @ blend), MIN_NOISE)
    centre, own = np.concatenate([SHARED_MEANS, expected.T.ravel()]), slice(len(SHARED), None)
    widening = np.ones(2)  # of the variance of offence and of defence
    for _ in range(8):
        penalty = penalties(len(expected), widening)
        lower = factor(sums.gram, penalty)
        means = cho_solve((lower, True), outcome + penalty * centre, check_finite=False)
        root = dtrtri(lower, lower=1, overwrite_c=1)[0]
        determined = (1 - penalty * np.einsum("ij,ij->j", root, root))[own].reshape(2, -1).sum(axis=1)
        deviation = widening * (penalty * (means - centre) ** 2)[own].reshape(2, -1).sum(axis=1) / noise
        # Where the NBA's spread may not hold, take the posterior's mean, which is wider while the evidence is thin.
        fitting = (deviation + NBA_SPREAD_WEIGHT) / (determined + NBA_SPREAD_WEIGHT - 2 * bool(prior_error))
        if (fitting < 1.05 * widening).all():
            break
        widening = np.maximum(widening, fitting)
    prior_terms = np.pad(block_diag(*expected.T).T, ((len(SHARED), 0), (0, 0))) * penalty[:, None]
    doubts = prior_error * (root @ prior_terms).T @ root
    root *= np.sqrt(noise)  # in place, since a copy of it costs as much as the solution
    root = np.vstack([root, doubts]) if prior_error else root
    return Posterior(means, root, noise * float((widening / PENALTIES).sum()))
