"""Fit the unit network, through the step that reconciles units with players."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from lineups.forecast.networks import Array, PlayerOutputs, Weights, reconcile, unit_network
from lineups.forecast.refit.descent import descend, first_weights
from lineups.forecast.refit.examples import Example
from lineups.forecast.situation import Situation
from lineups.forecast.unit_features import candidates

# Each example keeps this many of its candidates, the likely ones for certain, and this many of its players.
UNITS, ROSTER = 128, 16
WIDTH = 48
STEPS, RATE, DECAY = 3000, 5e-3, 0.1
POISSON = 0.01


class UnitData(NamedTuple):
    features: Array
    counts: Array  # how many candidates each kept one stands for
    members: Array
    unnamed: Array
    player_shares: Array
    shares: Array
    importance: Array


def unit_row(example: Example, now: Situation, players: PlayerOutputs, random: np.random.Generator) -> UnitData:
    units = candidates(now, players)
    outcome = example.unit_outcome()
    # Priority sampling: an unbiased sample of a fixed size.
    sizes = np.exp(units.features[:, 0]) + units.rough + 1e-4
    priorities = sizes / random.random(len(sizes))
    order = np.argsort(-priorities)
    kept, threshold = order[:UNITS], priorities[order[UNITS:]].max(initial=0)
    roster = np.argsort(-players.shares)[:ROSTER]

    def padded(values: Array, *shape: int) -> Array:
        whole = np.zeros(shape, np.float32)
        whole[tuple(map(slice, values.shape))] = values
        return whole

    return UnitData(
        padded(units.features[kept], UNITS, units.features.shape[1]).astype(np.float16),
        padded(np.maximum(threshold / sizes[kept], 1), UNITS),
        padded(units.members[kept][:, roster], UNITS, ROSTER).astype(bool),
        padded(units.unnamed[roster], ROSTER),
        padded(players.shares[roster], ROSTER),
        padded(
            np.array([outcome.get("|".join(now.players[n] for n in five), 0) for five in units.fives[kept].tolist()]),
            UNITS,
        ),
        # Errors in shares shrink as the horizon grows, but matter as much.
        np.float32(example.horizon**0.25),
    )


def fit_units(data: UnitData, random: np.random.Generator, effort: float) -> Weights:
    rows = np.arange(len(data.shares))
    sample = random.choice(rows, 2000)
    features = data.features[sample][data.counts[sample] > 0].astype(np.float32)
    layers = {"input": (features.shape[1], WIDTH), "hidden": (WIDTH, WIDTH // 2), "output": (WIDTH // 2, 1)}
    weights = first_weights(layers, features, random)
    return descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=32, rate=RATE, decay=DECAY)


def _shares(weights: Weights, batch: UnitData) -> Array:
    guesses = jnp.exp(jnp.minimum(unit_network(weights, batch.features.astype(jnp.float32)), 1)) * batch.counts
    members = batch.members.astype(jnp.float32)
    # Solve without slopes. One more step from the solution then has the solution's slopes.
    _, pulls = reconcile(jax.lax.stop_gradient(guesses), members, batch.unnamed, batch.player_shares, 4)
    guesses *= jnp.exp(members @ pulls[..., None])[..., 0]
    guesses, _ = reconcile(guesses, members, batch.unnamed * jnp.exp(pulls), batch.player_shares, 1)
    return guesses / jnp.maximum(batch.counts, 1)


def _loss(weights: Weights, batch: UnitData, _: Array) -> Array:
    shares = _shares(weights, batch)
    # Squared error is what is scored. A little Poisson loss keeps the many small units honest too.
    errors = (shares - batch.shares) ** 2 + POISSON * (shares - batch.shares * jnp.log(shares + 1e-6))
    return 10 * ((errors * batch.counts).sum(axis=-1) * batch.importance).mean()
