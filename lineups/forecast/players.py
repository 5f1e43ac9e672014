"""Each player's share of the time: the networks' mean, then the user's pins and caps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from lineups.forecast.networks import PlayerOutputs, Weights, logit, player_network, sigmoid
from lineups.forecast.player_features import player_inputs
from lineups.forecast.situation import Situation
from lineups.markov.chain import Floats

ROUNDING = 1e-9
NEARLY_NONE = 0.03  # of a game
KINDS = 5  # of interval
RECENT = 5  # games


def player_shares(
    networks: Sequence[Weights], now: Situation, least: Floats, most: Floats, width: float
) -> PlayerOutputs:
    """Shares between `least` and `most` that add up to five with the newcomers'. Such shares must exist."""
    free = _mean_outputs(networks, now)
    if not now.complete and (now.out & ~now.moved).any():
        free = _nobody_loses(_mean_outputs(networks, replace(now, out=now.out & now.moved)), free, ~now.out)
    shares = np.clip(free.shares, least, most)
    # What a pin or a cap frees, or takes, concerns those who would gain if he did not play at all.
    for player in np.flatnonzero(shares != free.shares):
        absent = np.arange(len(shares)) == player
        without = _mean_outputs(
            networks, replace(now, out=now.out | absent, playing=now.playing & ~absent, starters=now.starters & ~absent)
        )
        gains = np.maximum(without.shares - free.shares, 0) * (least < most)
        shares = shares + (free.shares - np.clip(free.shares, least, most))[player] * gains / (gains.sum() + ROUNDING)
    newcomers = np.clip(free.newcomers, 0, 5 - least.sum())
    shares = _add_up(shares, least, most, 5 - newcomers[0])

    moved = _odds(shares) - _odds(free.shares)
    rotation = sigmoid(_odds(free.rotation) + moved[:, None]) * (shares > 0)[:, None]
    rotation[:, 0] = np.where(now.starters, 1, rotation[:, 0] * (now.starters.sum() < 5))
    low, high = widened(_moved_to(free, shares), width)
    return PlayerOutputs(
        shares,
        newcomers,
        low=np.clip(low, least, shares),
        high=np.clip(np.where(_never_rests(now), 1, high), shares, most),
        presence=np.where(least > 0, 1, free.presence),
        rotation=rotation,
    )


def interval_kind(complete: bool, horizon: int) -> int:
    """Intervals are calibrated apart for a game whose players are known, and for four ranges of horizons."""
    return 0 if complete else 1 + int(np.searchsorted([1, 7, 25], horizon))


def widened(players: PlayerOutputs, width: float) -> tuple[Floats, Floats]:
    """The intervals, scaled about the forecast. One that would only just miss zero takes it in."""
    low, high = (players.shares + width * (end - players.shares) for end in (players.low, players.high))
    return low * (low > NEARLY_NONE), high


def _never_rests(now: Situation) -> np.ndarray:
    """Who played all of most recent games. The networks learnt from a league where nobody does, and rule it out."""
    whole = now.shares[-RECENT:] >= 1 - ROUNDING
    return np.asarray(2 * whole.sum(axis=0) > len(whole))


def _mean_outputs(networks: Sequence[Weights], now: Situation) -> PlayerOutputs:
    inputs = player_inputs(now)
    outputs = [player_network(weights, inputs) for weights in networks]
    return PlayerOutputs(*(np.mean(values, axis=0) for values in zip(*outputs, strict=True)))


def _nobody_loses(before: PlayerOutputs, after: PlayerOutputs, able: np.ndarray) -> PlayerOutputs:
    """Hand the time of those named out to those who gain by it.

    In past seasons one absence hinted at others, but naming a player must not take time from his team-mates.
    """
    kept = np.append(before.shares * able, before.newcomers)
    gains = np.maximum(np.append(after.shares, after.newcomers) - kept, 0)
    shares, newcomers = np.split(kept + max(5 - kept.sum(), 0) * gains / (gains.sum() + ROUNDING), [-1])
    return _moved_to(after, shares)._replace(newcomers=newcomers)


def _moved_to(players: PlayerOutputs, shares: Floats) -> PlayerOutputs:
    change = shares - players.shares
    return players._replace(shares=shares, low=players.low + change, high=players.high + change)


def _add_up(shares: Floats, least: Floats, most: Floats, total: float) -> Floats:
    """Shift everyone's log-odds alike, within his bounds, until the shares make the total."""
    if most.sum() <= total + ROUNDING:
        return most
    if least.sum() >= total - ROUNDING:
        return least
    odds = _odds(shares)

    def shifted(shift: float) -> Floats:
        return np.asarray(np.clip(sigmoid(odds + shift), least, most))

    return shifted(brentq(lambda shift: shifted(shift).sum() - total, -50, 50))


def _odds(shares: Floats) -> Floats:
    return np.asarray(logit(np.clip(shares, 1e-6, 1 - 1e-6)))
