"""Each player's share of the time: the networks' mean, then the user's chances, pins, caps and floors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import PlayerOutputs, Weights, logit, player_network, sigmoid
from lineups.minutes.parameters import shipped
from lineups.minutes.player_features import player_features

ROUNDING = 1e-9
NEARLY_NONE = 0.03  # of a game
# Intervals are calibrated apart for horizons up to each of these, and for longer ones.
HORIZONS = (7, 25)
RECENT = 5  # games
STEADY = 0.02  # a mean change of share from game to game, about a minute; professional teams have far more


def player_shares(networks: Sequence[Weights], context: ForecastContext) -> PlayerOutputs:
    """Shares that meet the requests, and add up to five with the newcomers'. Some player must be known."""
    if_all_play = _within_bounds(networks, context, context.out)
    mixed = {name: getattr(if_all_play, name) for name in ("shares", "newcomers", "p_available", "p_plays", "rotation")}
    for key, chance in sorted(context.requests.chances.items()):
        if 0 < chance < 1 and np.count_nonzero(~context.out) > 5:
            without = _within_bounds(networks, context, context.out | context.among(frozenset({key})))
            for name in mixed:
                mixed[name] = mixed[name] + (1 - chance) * (getattr(without, name) - getattr(if_all_play, name))
    # The effects of several doubts are added up as if each were the only one, which can overshoot.
    return if_all_play._replace(
        **{name: np.clip(values, 0, None if name == "newcomers" else 1) for name, values in mixed.items()}
    )


def bounds(context: ForecastContext, out: np.ndarray) -> tuple[Floats, Floats]:
    """The least and the most of a game that each may play. Raises `ValueError` if that can't fill a game."""
    game, requests = context.game_seconds / 60, context.requests
    lower, upper = np.transpose([requests.limits(key) for key in context.players]) / game
    upper = upper.clip(max=1)
    upper[out] = 0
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
    lower, upper = bounds(context, context.out)
    low, high = widened(players, widths[horizon_kind(context.horizon)])
    whole = context.past.shares[-RECENT:] >= 1 - ROUNDING
    # The networks learnt from a league where nobody plays every second, and rule it out.
    never_rests = 2 * whole.sum(axis=0) > len(whole)
    return np.clip(low, lower, players.shares), np.clip(np.where(never_rests, 1, high), players.shares, upper)


def horizon_kind(horizon: int) -> int:
    return int(np.searchsorted(HORIZONS, horizon))


def widened(players: PlayerOutputs, width: float) -> tuple[Floats, Floats]:
    """The intervals, scaled about the forecast. One that would only just miss zero takes it in."""
    low, high = (players.shares + width * (end - players.shares) for end in (players.low, players.high))
    return np.where(low > NEARLY_NONE, low, 0), high


def _within_bounds(networks: Sequence[Weights], context: ForecastContext, out: np.ndarray) -> PlayerOutputs:
    lower, upper = bounds(context, out)
    free = _mean_outputs(networks, context, out)
    if not context.complete and (out & ~context.moved).any():
        free = _nobody_loses(_mean_outputs(networks, context, out & context.moved), free, ~out)
    shares = np.clip(free.shares, lower, upper)
    freed = free.shares - shares
    # What a pin or a cap frees, or takes, concerns those who would gain if he did not play at all.
    for player in np.flatnonzero(freed):
        without = _mean_outputs(networks, context, out | (np.arange(len(shares)) == player))
        gains = np.maximum(without.shares - free.shares, 0) * (lower < upper)
        shares = shares + freed[player] * gains / (gains.sum() + ROUNDING)
    newcomers = np.clip(free.newcomers, 0, 5 - lower.sum())
    shares = _add_up(shares, lower, upper, 5 - newcomers[0])

    starters = context.among(context.requests.starters) & ~out
    rotation = sigmoid(_odds(free.rotation) + (_odds(shares) - _odds(free.shares))[:, None]) * (shares > 0)[:, None]
    rotation[:, 0] = np.where(starters, 1, rotation[:, 0] if starters.sum() < 5 else 0)
    return _moved_to(free, shares)._replace(
        newcomers=newcomers,
        p_available=np.where(context.playing & ~out, 1, free.p_available),
        p_plays=np.where((lower > 0) | starters, 1, free.p_plays),
        rotation=rotation,
    )


def _mean_outputs(networks: Sequence[Weights], context: ForecastContext, out: np.ndarray) -> PlayerOutputs:
    """What the networks say if just these players are out."""
    if (out != context.out).any():
        absent = frozenset(key for key, is_out in zip(context.players, out, strict=True) if is_out)
        others = frozenset(context.players) - absent - context.requests.named_out
        requests = replace(context.requests.about(others), out=absent)
        context = replace(context, requests=requests, also_known=frozenset(context.players))
    inputs = player_features(context)
    outputs = [player_network(weights, inputs) for weights in networks]
    return _as_steady(context, PlayerOutputs(*(np.mean(values, axis=0) for values in zip(*outputs, strict=True))))


def _as_steady(context: ForecastContext, players: PlayerOutputs) -> PlayerOutputs:
    """The networks never saw a team that plays the same minutes every game. For one that does, trust its own games."""
    shares = context.past.shares[-2 * RECENT :]
    if len(shares) < RECENT or context.out.any() or not shares.any(axis=0).all():
        return players
    usual = shares.mean(axis=0)
    trust = max(1 - float(np.abs(shares - usual).mean()) / STEADY, 0) * len(shares) / (len(shares) + RECENT)
    mixed = _moved_to(players, (1 - trust) * players.shares + trust * usual)
    return mixed._replace(newcomers=(1 - trust) * players.newcomers)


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
    return players._replace(
        shares=shares, low=players.low + change, median=players.median + change, high=players.high + change
    )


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


@memoize()
def player_estimates(context: ForecastContext) -> PlayerOutputs:
    """Kept for as long as the context lives, since a game's two teams each ask about the other."""
    return player_shares(shipped().players, context)


def expected_shares(context: ForecastContext) -> dict[str, float]:
    """Each known player's share of a game, by id. What they leave of five goes to players not yet seen."""
    if not context.players:
        return {}
    return dict(zip(context.players, player_estimates(context).shares.tolist(), strict=True))
