"""The one set of weights on a game's simulations.

The paper changes a chain as little as possible to reach a target. Here the simulated games are weighted as evenly as
can be, so that they meet the requests, the chance of winning and, before the tip, the networks' forecast.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lineups.arrays import Floats
from lineups.game.outcomes import Games, Scores
from lineups.game.squad import Squad
from lineups.game.start import Start
from lineups.possessions.winning import Outlook
from lineups.season.situations import is_decided
from scrapers.game import Rules

# How loosely the weights hold a mean to its aim, as a variance. Minutes count as shares, and margins in tens.
FOR_MINUTES, FOR_REQUESTS, FOR_STARTS, FOR_FITNESS, FOR_RESULT = 0.006, 1e-8, 0.02, 1e-3, 1e-4
HEAVIEST = 10  # no game counts for more than this many


class Aims(NamedTuple):
    """Figures of each simulated game, with what their means should be. All but `values` are by figure."""

    values: Floats  # [game, figure]
    means: Floats
    slack: Floats
    lower: Floats  # a request, which outranks `means`
    upper: Floats


def game_weights(
    start: Start, scores: Scores, sides: Sequence[Games], expected: Outlook, usual_decided: float
) -> Floats:
    """[game] they add up to 1. `usual_decided` is the share of a usual game that is garbage time."""
    aims = []
    if not start.is_close:
        results = np.column_stack([scores.final > 0, scores.final / 10])
        aims.append(_aims(results, np.append(expected.win_chance, expected.margin / 10), FOR_RESULT))
    for team, games in zip(start.teams, sides, strict=True):
        if not (team.squad and team.first):
            continue
        squad, shares = team.squad, games.seconds / team.squad.regulation
        aims.append(_aims(games.able, games.able.mean(axis=0), FOR_FITNESS))
        means = shares.mean(axis=0)
        if not start.time:
            means = _networks_shares(
                squad, shares, decided_share(scores.times, scores.leads, squad.rules), usual_decided
            )
            starts = squad.rotation[:, 0] * squad.p_available
            aims.append(_aims(games.opening, np.minimum(starts * 5 / starts.sum(), 1), FOR_STARTS))
        lower, upper = ((bound - team.first.played[:, 0]).clip(min=0) / squad.regulation for bound in squad.limits)
        # A cap is kept in every game, so only a pin bounds the mean from above.
        aims.append(
            _aims(shares, means, FOR_MINUTES)._replace(lower=lower, upper=np.where(lower == upper, upper, np.inf))
        )
    return _meeting(Aims(*(np.concatenate(parts, axis=-1) for parts in zip(*aims, strict=True))))


def decided_share(times: Floats, leads: Floats, rules: Rules) -> Floats:
    """[game] the share of regulation for which the lead is one of garbage time, from [time, game] leads."""
    regulation = rules.end(rules.periods)
    seconds = np.diff(times, prepend=0) * (times > rules.end(rules.periods - 1))
    return np.asarray(seconds @ is_decided(regulation - times[:, None], leads) / regulation)


def _aims(values: np.ndarray, means: Floats, slack: float) -> Aims:
    return Aims(values, means, *(np.full(len(means), each) for each in (slack, -np.inf, np.inf)))


def _networks_shares(squad: Squad, shares: Floats, decided: Floats, usual_decided: float) -> Floats:
    """The networks forecast a usual game. The chain says what more garbage time, or less, does to each player."""
    expected = squad.shares * squad.p_available
    expected *= shares.sum(axis=1).mean() / expected.sum()
    # It never varies in a close game, of which the networks are told.
    slopes = (decided - decided.mean()) @ shares / (len(decided) * decided.var() + 1e-9)
    return np.asarray(expected + slopes * (decided.mean() - usual_decided))


def _meeting(aims: Aims) -> Floats:
    """A request holds a mean to its bound only if the mean would otherwise pass it."""
    values, means, slack, lower, upper = (field[..., np.ptp(aims.values, axis=0) > 0] for field in aims)
    held = (means < lower) | (lower == upper)
    for _ in range(3):
        weights = tilt(values - np.where(held, lower, means), np.where(held, FOR_REQUESTS, slack))
        broken = ~held & (weights @ values < lower)
        if not broken.any():
            break
        held |= broken
    return weights


def tilt(misses: Floats, slack: Floats) -> Floats:
    """The weights nearest to even under which the columns' means are near zero. None passes `HEAVIEST` games' share.

    They are a logistic function of misses · λ, as in a survey's calibration, and λ minimises a convex function with
    slack · λ² / 2 added. Newton's method finds it. A target that only a few games could meet is met in part.
    """
    design, most = np.column_stack([np.ones(len(misses)), misses]), HEAVIEST / len(misses)
    slack, totals = np.append(1e-12, slack), np.append(1, np.zeros(len(slack)))
    factors, weights = np.zeros(len(slack)), np.full(len(misses), 1 / len(misses))
    for _ in range(16):
        hessian = (design.T * weights * (1 - weights / most)) @ design + np.diag(slack)
        step = np.linalg.solve(hessian, totals - weights @ design - slack * factors)
        reach = np.abs(design @ step).max()
        factors += step / max(reach / 3, 1)
        weights = most * expit(design @ factors - np.log(HEAVIEST - 1))
        if reach < 1e-3:
            break
    return np.asarray(weights / weights.sum())
