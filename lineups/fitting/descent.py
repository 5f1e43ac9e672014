"""Gradient descent, the same for every network."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import optax

from lineups.minutes.layers import FURTHEST, Array, Weights

Loss = Callable[[Weights, Any, Array], Array]


def first_weights(
    layers: dict[str, tuple[int, int]], features: dict[str, Array], random: np.random.Generator
) -> Weights:
    """Random layers of these sizes, each with its bias as its first row, and the scales of each sample of inputs."""
    weights = {name: random.normal(0, size**-0.5, (size + 1, width)) for name, (size, width) in layers.items()}
    weights["output"] *= 0.1
    for prefix, sample in features.items():
        weights[f"{prefix}mean"] = mean = sample.mean(axis=0, dtype=float)
        # An input that is seldom far from its mean, such as an arrival's, must not be cut off when it is.
        reach = np.quantile(np.abs(sample - mean), 0.9999, axis=0)
        weights[f"{prefix}spread"] = np.maximum(sample.std(axis=0, dtype=float) + 0.02, reach / FURTHEST)
    return {name: values.astype(np.float32) for name, values in weights.items()}


def padded(values: Array, *shape: int) -> Array:
    """The values in the corner of an array of zeros, so that examples of different sizes make one batch."""
    whole = np.zeros(shape, np.float32)
    whole[tuple(map(slice, values.shape))] = values
    return whole


def descend(
    loss: Loss,
    weights: Weights,
    data: Any,
    rows: Array,
    random: np.random.Generator,
    *,
    steps: int,
    batch: int,
    rate: float,
    decay: float,
) -> Weights:
    """Minimise `loss(weights, batch, key)` over batches of these rows of the arrays in `data`."""
    scales = {name: values for name, values in weights.items() if name.endswith(("mean", "spread"))}
    free = {name: values for name, values in weights.items() if name not in scales}
    schedule = optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps)
    # One batch whose reconciliation overflows must not spoil the weights.
    optimiser = optax.chain(
        optax.zero_nans(), optax.clip(100), optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=decay)
    )

    @jax.jit
    def step(free: Any, state: Any, chosen: Any, seed: Array) -> Any:
        gradient = jax.grad(lambda free: loss(free | scales, chosen, jax.random.key(seed)))(free)
        changes, state = optimiser.update(gradient, state, free)
        return optax.apply_updates(free, changes), state

    state = optimiser.init(free)
    for chosen in random.choice(rows, (steps, batch)):
        free, state = step(
            free, state, jax.tree.map(lambda values, at=chosen: values[at], data), random.integers(2**31)
        )
    return {name: np.asarray(values) for name, values in (free | scales).items()}


def with_noise(features: Array, spread: Array, key: Array) -> Array:
    """Noise keeps a network from recognising a team, whose long horizons all have much the same answer."""
    return features + spread * jax.random.uniform(key, features.shape, minval=-1.7, maxval=1.7)


def cross_entropy(chances: Array, outcomes: Array) -> Array:
    return -outcomes * jax.numpy.log(chances + 1e-5) - (1 - outcomes) * jax.numpy.log(1 + 1e-5 - chances)
