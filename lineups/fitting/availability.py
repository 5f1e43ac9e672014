"""Fit the availability network."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from lineups.fitting.descent import cross_entropy, descend, first_weights, with_noise
from lineups.fitting.examples import outcome
from lineups.minutes.availability import FEATURES, Attendance
from lineups.minutes.context import ForecastContext, League
from lineups.minutes.layers import Array, Weights, availability_network

WIDTH = 64
STEPS, RATE, DECAY, NOISE = 8000, 5e-3, 0.1, 0.2


class AvailabilityData(NamedTuple):
    features: Array
    available: Array
    importance: Array


def availability_rows(context: ForecastContext, truth: League) -> AvailabilityData:
    """A row for each player whose chance the network would have to give."""
    record, history = Attendance(context), truth.history(context.team)
    asked = ~context.out & ~(context.playing & (context.horizon == 1))
    features = FEATURES.stack(record, asked.shape, np.float32).T
    # A mistake about a starter misplaces more time than one about the end of the bench.
    return AvailabilityData(
        features[asked], outcome(context, history, history.listed)[asked], 0.3 + record.usual[asked]
    )


def fit_availability(data: AvailabilityData, random: np.random.Generator, effort: float) -> Weights:
    layers = {"input": (data.features.shape[1], WIDTH), "hidden": (WIDTH, WIDTH // 2), "output": (WIDTH // 2, 1)}
    weights, rows = first_weights(layers, {"": data.features}, random), np.arange(len(data.available))
    return descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=1024, rate=RATE, decay=DECAY)


def _loss(weights: Weights, batch: AvailabilityData, key: Array) -> Array:
    chances = availability_network(weights, with_noise(batch.features, NOISE * weights["spread"], key))
    return jnp.mean(cross_entropy(chances, batch.available) * batch.importance)
