"""Fit the player network."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from lineups.forecast.history import INSTANTS
from lineups.forecast.networks import ROUNDS, Array, Weights, player_network
from lineups.forecast.player_features import PlayerInputs, player_inputs
from lineups.forecast.refit.descent import descend, first_weights
from lineups.forecast.refit.examples import Example

ROSTER = 20  # examples are padded or cut to this many players
WIDTH, MESSAGE = 48, 16
STEPS, RATE, DECAY, NOISE = 2500, 5e-3, 0.3, 0.2
# The share of outcomes that each end of an interval is fitted to leave outside.
TAIL = 0.1


class PlayerData(NamedTuple):
    inputs: PlayerInputs
    shares: Array
    presence: Array
    rotation: Array


def player_data(examples: Sequence[Example]) -> PlayerData:
    data: PlayerData = jax.tree.map(lambda *rows: np.array(rows), *map(_row, examples))
    return data


def fit_players(data: PlayerData, rows: Array, random: np.random.Generator, effort: float) -> Weights:
    features = data.inputs.features[rows][data.inputs.role[rows] > 0]
    layers = {"input": (features.shape[1], WIDTH), "output": (WIDTH, 5 + INSTANTS)}
    for step in range(ROUNDS):
        layers |= {f"say{step}": (WIDTH, MESSAGE), f"hear{step}": (WIDTH + 3 * MESSAGE, WIDTH)}
    weights = first_weights(layers, features, random)
    return descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=64, rate=RATE, decay=DECAY)


def _row(example: Example) -> PlayerData:
    now, history = example.situation(), example.history
    inputs = player_inputs(now)
    # Those who matter least, if any must go, are those who have been away longest.
    kept = np.argsort(-(now.playing + now.shares[-12:].sum(axis=0) / 12), kind="stable")[:ROSTER]

    def padded(values: Array, axes: tuple[int, ...] = (0,)) -> Array:
        for axis in axes:
            values = np.take(values, kept, axis)
        whole = np.zeros([ROSTER if axis in axes else size for axis, size in enumerate(values.shape)], np.float32)
        whole[tuple(map(slice, values.shape))] = values
        return whole

    features, links, role, rotation, able, open_roster = inputs
    return PlayerData(
        PlayerInputs(
            padded(features),
            padded(links, (1, 2)),
            padded(role),
            padded(rotation),
            padded(able),
            open_roster.astype(np.float32),
        ),
        *(
            padded(example.outcome(values, now.players))
            for values in (history.shares, history.shares > 0, history.on_court)
        ),
    )


def _loss(weights: Weights, batch: PlayerData, key: Array) -> Array:
    inputs = batch.inputs
    # Noise keeps the network from recognising a team, whose long horizons all have much the same answer.
    noise = NOISE * weights["spread"] * jax.random.uniform(key, inputs.features.shape, minval=-1.7, maxval=1.7)
    outputs = player_network(weights, inputs._replace(features=inputs.features + noise))
    miss = outputs.shares - batch.shares
    # Knowing who can play, the typical outcome is the useful one. Otherwise it is the mean, absences included.
    error = jnp.where(inputs.open_roster > 0, 3 * miss**2, jnp.sqrt(miss**2 + 1e-4))
    interval = _pinball(batch.shares - outputs.low, TAIL) + _pinball(batch.shares - outputs.high, 1 - TAIL)
    chances = _surprise(outputs.presence, batch.presence) + 4 * _surprise(outputs.rotation, batch.rotation).mean(-1)
    chances += _surprise(outputs.rotation[..., 0], batch.rotation[..., 0])
    return ((error + interval + 0.1 * chances) * inputs.able).sum(axis=-1).mean()


def _pinball(excess: Array, level: float) -> Array:
    return jnp.maximum(level * excess, (level - 1) * excess)


def _surprise(chances: Array, outcomes: Array) -> Array:
    return -outcomes * jnp.log(chances + 1e-5) - (1 - outcomes) * jnp.log(1 + 1e-5 - chances)
