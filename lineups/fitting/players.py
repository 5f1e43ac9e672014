"""Fit the player network."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from lineups.fitting.descent import descend, first_weights, padded
from lineups.fitting.examples import outcome
from lineups.minutes.context import ForecastContext, League
from lineups.minutes.layers import HEADS, ROUNDS, Array, Weights, player_network
from lineups.minutes.player_features import PlayerFeatures, player_features
from lineups.team.history import MARKS
from lineups.team.roster import REGULAR

ROSTER = 20  # examples are padded or cut to this many players
WIDTH, MESSAGE = 48, 16
STEPS, RATE, DECAY, NOISE = 3000, 5e-3, 0.3, 0.2
# The share of outcomes that each end of an interval is fitted to leave outside.
TAIL = 0.1
# A regular's first game after a trade is one case in a thousand, and would be lost among the end of the bench.
ARRIVAL = 8.0


class PlayerData(NamedTuple):
    inputs: PlayerFeatures
    importance: Array
    shares: Array
    p_available: Array
    p_plays: Array
    rotation: Array


def fit_players(data: PlayerData, rows: Array, random: np.random.Generator, effort: float) -> Weights:
    features = data.inputs.features[rows][data.inputs.role[rows] > 0]
    layers = {"input": (features.shape[1], WIDTH), "output": (WIDTH, HEADS + len(MARKS))}
    for step in range(ROUNDS):
        layers |= {f"say{step}": (WIDTH, MESSAGE), f"hear{step}": (WIDTH + 3 * MESSAGE, WIDTH)}
    weights = first_weights(layers, {"": features}, random)
    return descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=64, rate=RATE, decay=DECAY)


def player_row(context: ForecastContext, listed: League) -> PlayerData:
    """`listed` knows who could play in every game, whatever the context knows."""
    inputs, history, past = player_features(context), listed.history(context.team), context.past
    # Those who matter least, if any must go, are those who have been away longest.
    kept = np.argsort(-(context.playing + past.shares[-12:].sum(axis=0) / 12), kind="stable")[:ROSTER]
    arriving = ~past.shares.any(axis=0) & (inputs.role >= REGULAR) & context.moved

    def by_player(values: Array) -> Array:
        return padded(values[kept], ROSTER, *values.shape[1:])

    happened = (history.shares, history.listed, history.shares > 0, history.on_court)
    return PlayerData(
        PlayerFeatures(
            by_player(inputs.features),
            padded(inputs.links[:, kept][:, :, kept], len(inputs.links), ROSTER, ROSTER),
            by_player(inputs.role),
            by_player(inputs.rotation),
            by_player(inputs.able),
            inputs.open_roster.astype(np.float32),
        ),
        by_player(np.where(arriving, ARRIVAL, 1.0) * inputs.able),
        *(by_player(outcome(context, history, values)) for values in happened),
    )


def _loss(weights: Weights, batch: PlayerData, key: Array) -> Array:
    inputs = batch.inputs
    # Noise keeps the network from recognising a team, whose long horizons all have much the same answer.
    noise = NOISE * weights["spread"] * jax.random.uniform(key, inputs.features.shape, minval=-1.7, maxval=1.7)
    outputs = player_network(weights, inputs._replace(features=inputs.features + noise))
    squared_error = (outputs.shares - batch.shares) ** 2
    quantiles = (
        _pinball(batch.shares - outputs.low, TAIL)
        + _pinball(batch.shares - outputs.median, 0.5)
        + _pinball(batch.shares - outputs.high, 1 - TAIL)
    )
    chances = (
        _cross_entropy(outputs.p_available, batch.p_available)
        + _cross_entropy(outputs.p_plays, batch.p_plays)
        + _cross_entropy(outputs.rotation[..., 0], batch.rotation[..., 0])
        + 4 * _cross_entropy(outputs.rotation, batch.rotation).mean(-1)
    )
    return ((4 * squared_error + quantiles + 0.1 * chances) * batch.importance).sum(axis=-1).mean()


def _pinball(excess: Array, level: float) -> Array:
    return jnp.maximum(level * excess, (level - 1) * excess)


def _cross_entropy(chances: Array, outcomes: Array) -> Array:
    return -outcomes * jnp.log(chances + 1e-5) - (1 - outcomes) * jnp.log(1 + 1e-5 - chances)
