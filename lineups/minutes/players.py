"""Each player's share of the time: who is fit, the minutes given that, then the user's pins, caps and floors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.minutes.availability import attendance_table, p_available
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import PlayerOutputs, Weights, logit, player_network, side_by_side, sigmoid
from lineups.minutes.parameters import Networks, shipped
from lineups.minutes.player_features import player_features

ROUNDING = 1e-9
NEARLY_NONE = 0.03  # of a game
# Intervals are calibrated apart for horizons up to each of these, and for longer ones.
HORIZONS = (7, 25)


@memoize()
def availability(context: ForecastContext) -> Floats:
    """Each player's chance of being able to play, by the shipped network."""
    return p_available(shipped().availability, context)


@memoize()
def player_estimates(context: ForecastContext) -> PlayerOutputs:
    """What the shipped networks answer. Some player must be known."""
    return player_shares(shipped(), context, availability(context))


def expected_shares(context: ForecastContext) -> dict[str, float]:
    """Each known player's share of a game, by id. What they leave of five goes to players not yet seen."""
    if not context.players:
        return {}
    return dict(zip(context.players, player_estimates(context).shares.tolist(), strict=True))


@memoize()
def fitness_table(context: ForecastContext) -> pd.DataFrame:
    """The `attendance_table`, with the shipped network's chances."""
    if not context.players:
        empty = {"on_team": False, "usual_seconds": 0.0, "games_missed": 0, "p_available": 0.0, "in_doubt": False}
        return pd.DataFrame({"player": "", **empty}, pd.Index([], name="player_id", dtype="str"))
    return attendance_table(context, availability(context))


def player_shares(networks: Networks, context: ForecastContext, available: Floats | None = None) -> PlayerOutputs:
    """Shares that meet the requests, and add up to five with the newcomers'. Some player must be known."""
    if available is None:
        available = p_available(networks.availability, context)
    lower, upper = bounds(context)
    # A cap holds for the games that he plays.
    given = np.array([context.requests.chances.get(key, 1) for key in context.players])
    upper = upper * given if (upper * given).sum() >= 5 else upper
    free = _mean_outputs(networks.players, context, available)
    shares = np.clip(free.shares, lower, upper)
    freed = free.shares - shares
    # What a pin or a cap frees, or takes, concerns those who would gain if he did not play at all.
    for player in np.flatnonzero(np.abs(freed) > ROUNDING):
        without = _mean_outputs(networks.players, context, available * (np.arange(len(shares)) != player))
        gains = np.maximum(without.shares - free.shares, 0) * (lower < upper)
        shares = shares + freed[player] * gains / (gains.sum() + ROUNDING)
    newcomers = np.clip(free.newcomers, 0, 5 - lower.sum())
    shares = _add_up(shares, lower, upper, 5 - newcomers[0])
    change, starters = shares - free.shares, context.among(context.requests.starters) & ~context.out
    rotation = sigmoid(_odds(free.rotation) + (_odds(shares) - _odds(free.shares))[:, None]) * (shares > 0)[:, None]
    rotation[:, 0] = np.where(starters, available, rotation[:, 0] if starters.sum() < 5 else 0)
    return PlayerOutputs(
        shares,
        newcomers,
        low=free.low + change,
        median=free.median + change,
        high=free.high + change,
        p_available=available,
        p_plays=np.where((lower > 0) | starters, available, free.p_plays),
        rotation=rotation,
    )


def bounds(context: ForecastContext) -> tuple[Floats, Floats]:
    """The lower and the upper bound on each one's share. Raises `ValueError` if that can't fill a game."""
    game, requests = context.game_seconds / 60, context.requests
    lower, upper = np.transpose([requests.limits(key) for key in context.players]) / game
    upper = upper.clip(max=1)
    upper[context.out] = 0
    if lower.max() > 1:
        raise ValueError(f"nobody can play {lower.max() * game:g} minutes of a {game:g}-minute game")
    if (able := np.count_nonzero(upper)) < 5:
        raise ValueError(f"{context.team} needs five players, but only {able} would be left to play")
    if lower.sum() > 5 + ROUNDING or upper.sum() < 5 - ROUNDING:
        total = (lower if lower.sum() > 5 else upper).sum() * game
        raise ValueError(f"{context.team} has {5 * game:g} minutes a game to share out, but these come to {total:g}")
    return lower, upper


def intervals(context: ForecastContext, players: PlayerOutputs, widths: Sequence[float]) -> tuple[Floats, Floats]:
    """80% intervals for each player's share of several games. Those of one game come from the game chain."""
    lower, upper = bounds(context)
    low, high = widened(players, widths[horizon_kind(context.horizon)])
    return np.clip(low, lower, players.shares), np.clip(high, players.shares, upper)


def horizon_kind(horizon: int) -> int:
    return int(np.searchsorted(HORIZONS, horizon))


def widened(players: PlayerOutputs, width: float) -> tuple[Floats, Floats]:
    """The intervals, scaled about the forecast. One that would only just miss none, or the whole game, takes it in."""
    low, high = (players.shares + width * (end - players.shares) for end in (players.low, players.high))
    return np.where(low > NEARLY_NONE, low, 0), np.where(high < 1 - NEARLY_NONE, high, 1)


def _mean_outputs(networks: Sequence[Weights], context: ForecastContext, available: Floats) -> PlayerOutputs:
    features = player_features(context, available)
    outputs = player_network(side_by_side(networks), features)
    return PlayerOutputs(*(values.mean(axis=0) for values in outputs))._replace(p_available=available)


def _add_up(shares: Floats, lower: Floats, upper: Floats, total: float) -> Floats:
    """Shift everyone's log-odds alike, within his bounds, until the shares make the total."""
    if upper.sum() <= total + ROUNDING:
        return upper
    if lower.sum() >= total - ROUNDING:
        return lower
    odds = _odds(shares)

    def shifted(shift: float) -> Floats:
        return np.asarray(np.clip(sigmoid(odds + shift), lower, upper))

    return shifted(brentq(lambda shift: shifted(shift).sum() - total, -50, 50))


def _odds(shares: Floats) -> Floats:
    return np.asarray(logit(np.clip(shares, 1e-6, 1 - 1e-6)))
