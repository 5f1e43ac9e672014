"""Fit the unit network, through the step that reconciles units with players."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from lineups.fitting.descent import descend, first_weights, padded
from lineups.fitting.examples import unit_outcome
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import Array, PlayerOutputs, Weights, reconcile, unit_network
from lineups.minutes.unit_features import Candidates
from lineups.season.units import unit_of

# Each example keeps this many of its candidates, the likely ones for certain, and this many of its players.
UNITS, ROSTER = 128, 16
WIDTH = 48
STEPS, RATE, DECAY = 3000, 5e-3, 0.1
POISSON = 0.01


class UnitData(NamedTuple):
    features: Array
    first_guess: Array
    counts: Array  # how many candidates each kept one stands for
    members: Array
    unnamed: Array
    player_shares: Array
    shares: Array
    importance: Array


def unit_row(context: ForecastContext, players: PlayerOutputs, random: np.random.Generator) -> UnitData:
    units, outcome = Candidates(context, players), unit_outcome(context)
    # Priority sampling: an unbiased sample of a fixed size.
    sizes = units.guesses["implied"] + np.mean(list(units.guesses.values()), axis=0) + 1e-4
    priorities = sizes / random.random(len(sizes))
    order = np.argsort(-priorities)
    kept, threshold = order[:UNITS], priorities[order[UNITS:]].max(initial=0)
    roster = np.argsort(-players.shares)[:ROSTER]
    names = [unit_of(context.players[place] for place in five) for five in units.fives[kept].tolist()]
    return UnitData(
        features=padded(units.features[kept], UNITS, units.features.shape[1]).astype(np.float16),
        first_guess=padded(units.first_guess[kept], UNITS),
        counts=padded(np.maximum(threshold / sizes[kept], 1), UNITS),
        members=padded(units.members[kept][:, roster], UNITS, ROSTER).astype(bool),
        unnamed=padded(units.unnamed[roster], ROSTER),
        player_shares=padded(players.shares[roster], ROSTER),
        shares=padded(np.array([outcome.get(name, 0) for name in names]), UNITS),
        # Errors in shares shrink as the horizon grows, but matter as much.
        importance=np.float32(context.horizon**0.25),
    )


def fit_units(data: UnitData, random: np.random.Generator, effort: float) -> Weights:
    rows = np.arange(len(data.shares))
    sample = random.choice(rows, 2000)
    features = data.features[sample][data.counts[sample] > 0].astype(np.float32)
    layers = {"input": (features.shape[1], WIDTH), "hidden": (WIDTH, WIDTH // 2), "output": (WIDTH // 2, 1)}
    weights = first_weights(layers, {"": features}, random)
    return descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=32, rate=RATE, decay=DECAY)


def _shares(weights: Weights, batch: UnitData) -> Array:
    logs = unit_network(weights, batch.features.astype(jnp.float32), batch.first_guess)
    guesses = jnp.exp(jnp.minimum(logs, 1)) * batch.counts
    members = batch.members.astype(jnp.float32)
    # Solve without a gradient. One more step from the solution then has the solution's gradient.
    _, log_factors = reconcile(jax.lax.stop_gradient(guesses), members, batch.unnamed, batch.player_shares, 4)
    guesses *= jnp.exp(members @ log_factors[..., None])[..., 0]
    guesses, _ = reconcile(guesses, members, batch.unnamed * jnp.exp(log_factors), batch.player_shares, 1)
    return guesses / jnp.maximum(batch.counts, 1)


def _loss(weights: Weights, batch: UnitData, _: Array) -> Array:
    shares = _shares(weights, batch)
    # Squared error is what is scored. A little Poisson loss keeps the many small units honest too.
    errors = (shares - batch.shares) ** 2 + POISSON * (shares - batch.shares * jnp.log(shares + 1e-6))
    return 10 * ((errors * batch.counts).sum(axis=-1) * batch.importance).mean()
