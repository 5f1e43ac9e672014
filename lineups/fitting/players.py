"""Fit the player network."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from lineups.fitting.descent import cross_entropy, descend, first_weights, padded, with_noise
from lineups.fitting.examples import REGULAR, outcome
from lineups.minutes.availability import p_available
from lineups.minutes.context import ForecastContext, League
from lineups.minutes.layers import HEADS, ROUNDS, Array, PlayerFeatures, Weights, player_network
from lineups.minutes.player_features import FEATURES, player_features
from lineups.team.history import MARKS

ROSTER = 22  # examples are padded or cut to this many players
WIDTH, MESSAGE = 48, 16
STEPS, RATE, DECAY, NOISE = 6000, 5e-3, 0.3, 0.2
# The share of outcomes that each end of an interval is fitted to leave outside.
TAIL = 0.1
# The weights of the errors in the games that a player is fit for, and in the time of players not yet seen.
WHEN_FIT, NEWCOMERS = 0.5, 4.0
# A regular's first game after a trade is one case in a thousand, and would be lost among the end of the bench.
ARRIVAL = 8.0
# Users ask most about a star who arrives or returns. He weighs this much more for each unit of `scoring`.
STAR = 150.0


class PlayerData(NamedTuple):
    inputs: PlayerFeatures
    importance: Array
    shares: Array
    p_available: Array
    p_plays: Array
    rotation: Array


def fit_players(data: PlayerData, rows: Array, random: np.random.Generator, effort: float) -> Weights:
    sample = random.choice(rows, 10_000)
    features = data.inputs.features[sample][data.inputs.role[sample] > 0]
    layers = {"input": (features.shape[1], WIDTH), "output": (WIDTH, HEADS + len(MARKS))}
    for step in range(ROUNDS):
        layers |= {f"say{step}": (WIDTH, MESSAGE), f"hear{step}": (WIDTH + 3 * MESSAGE, WIDTH)}
    weights = first_weights(layers, {"": features}, random)
    return descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=64, rate=RATE, decay=DECAY)


def player_row(context: ForecastContext, truth: League, availability: list[Weights]) -> PlayerData:
    """`truth` knows who could play in every game, whatever the context knows."""
    inputs, history = player_features(context, p_available(availability, context)), truth.history(context.team)
    # Those who matter least, if any must go, are those who neither may play nor lately did.
    chosen = np.argsort(-(inputs.p_available + inputs.links[-1, 0] * 5), kind="stable")[:ROSTER]
    arriving = ~context.past.shares.any(axis=0) & (inputs.role >= REGULAR) & context.playing & (context.played > 5)
    is_back = context.playing & ~context.past.shares[-3:].any(axis=0) & (context.played > 0)
    scoring = inputs.features[:, FEATURES.names.index("scoring")].clip(0)

    def by_player(values: Array) -> Array:
        return padded(values[chosen], ROSTER, *values.shape[1:])

    happened = (history.shares, history.listed, history.shares > 0, history.on_court)
    return PlayerData(
        PlayerFeatures(
            by_player(inputs.features),
            padded(inputs.links[:, chosen][:, :, chosen], len(inputs.links), ROSTER, ROSTER),
            by_player(inputs.role),
            by_player(inputs.rotation),
            by_player(inputs.p_available),
            inputs.is_open.astype(np.float32),
        ),
        by_player(np.where(arriving, ARRIVAL, 1.0) * (1 + STAR * scoring * is_back) * (inputs.p_available > 0)),
        *(by_player(outcome(context, history, values)) for values in happened),
    )


def _loss(weights: Weights, batch: PlayerData, key: Array) -> Array:
    inputs = batch.inputs
    noisy = with_noise(inputs.features, NOISE * weights["spread"], key)
    outputs = player_network(weights, inputs._replace(features=noisy))
    # The time that is scored, and the time in the games that he could play in.
    when_fit = outputs.shares / jnp.maximum(inputs.p_available, 1e-4) * batch.p_available - batch.shares
    squared_error = (outputs.shares - batch.shares) ** 2 + WHEN_FIT * when_fit**2
    quantiles = (
        _pinball(batch.shares - outputs.low, TAIL)
        + _pinball(batch.shares - outputs.median, 0.5)
        + _pinball(batch.shares - outputs.high, 1 - TAIL)
    )
    chances = (
        cross_entropy(outputs.p_plays, batch.p_plays)
        + 2 * cross_entropy(outputs.rotation[..., 0], batch.rotation[..., 0])
        + 4 * cross_entropy(outputs.rotation, batch.rotation).mean(-1)
    )
    by_player = (4 / (1 + WHEN_FIT) * squared_error + quantiles + 0.1 * chances) * batch.importance
    unseen = outputs.newcomers[..., 0] - (5 - batch.shares.sum(axis=-1))
    return (by_player.sum(axis=-1) + NEWCOMERS * unseen**2).mean()


def _pinball(excess: Array, level: float) -> Array:
    return jnp.maximum(level * excess, (level - 1) * excess)
