"""Fit the jump by maximum likelihood."""

import jax
import jax.numpy as jnp
import numpy as np

from lineups.fitting.descent import descend, first_weights
from lineups.fitting.real_games import GameData
from lineups.game import jump
from lineups.minutes.layers import Array, Weights

WIDTH, NARROW = 48, 24
STEPS, RATE, DECAY = 12_000, 6e-3, 0.02
KINDS = ("habits", "tonight", "groups", "pairs")


def fit_jump(data: GameData, rows: Array, random: np.random.Generator, effort: float) -> Weights:
    sample = GameData(*(values[rows[:: len(rows) // 300 + 1]] for values in data))
    real = (sample.may_enter | sample.on_court) & (sample.counted > 0)[:, None]
    scales = {kind: np.moveaxis(getattr(sample, kind), 1, -1) for kind in KINDS}
    scales = {kind: values[sample.counted > 0 if kind == "groups" else real] for kind, values in scales.items()}
    sizes = {kind: values.shape[-1] for kind, values in scales.items()}
    layers = {
        "habits": (sizes["habits"], WIDTH),
        "habits_out": (WIDTH, WIDTH),
        "tonight": (sizes["tonight"], WIDTH),
        "hidden": (WIDTH, NARROW),
        "output": (NARROW, 2),
        "groups": (sizes["groups"], 5),
        "pairs": (sizes["pairs"], 1),
    }
    weights = first_weights(layers, {f"{kind}_": values.astype(np.float32) for kind, values in scales.items()}, random)
    weights = descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=16, rate=RATE, decay=DECAY)
    return {name: np.asarray(values) for name, values in _for_raw_inputs(weights).items()}


def _for_raw_inputs(weights: Weights) -> Weights:
    """The layers with the inputs' scales folded in, which spares every simulated step from standardising them."""
    layers = {name: values for name, values in weights.items() if not name.endswith(("mean", "spread"))}
    for kind in KINDS:
        matrix = layers[kind][1:] / weights[f"{kind}_spread"][:, None]
        layers[kind] = jnp.vstack([layers[kind][0] - weights[f"{kind}_mean"] @ matrix, matrix])
    return layers


def _loss(weights: Weights, batch: GameData, _: Array) -> Array:
    return cross_entropy(_for_raw_inputs(weights), batch)


def cross_entropy(weights: Weights, batch: GameData) -> Array:
    """The mean over steps of the negative log of the chance of the jump that was made."""

    def as_cases(values: Array) -> Array:
        """The games' steps side by side."""
        values = jnp.moveaxis(values, 0, -2)
        return values.reshape(*values.shape[:-2], -1)

    habits, tonight, groups, pairs, may_enter, on_court, moved, counted = map(as_cases, batch)
    habits, tonight, groups, pairs = (values.astype(jnp.float32) for values in (habits, tonight, groups, pairs))
    logs = jump.change_weights(weights, jump.habit_layer(weights, habits), tonight, on_court)
    paired = logs + jump.pair_weights(weights, pairs)

    def log_polynomials(log_weights: Array, among: Array) -> Array:
        # Scaling by the largest keeps products of five within single precision.
        top = jax.lax.stop_gradient(jnp.where(among, log_weights, -jump.LARGEST).max(axis=0))
        polynomials = jump.symmetric_polynomials(jnp.exp(jnp.where(among, log_weights - top, -jnp.inf)))
        return jnp.log(jnp.stack([values[-1] for values in polynomials]) + 1e-30) + jnp.arange(6)[:, None] * top

    size = jax.nn.one_hot((moved & ~on_court).sum(axis=0), 6).T
    leaving, entering = log_polynomials(logs, on_court), log_polynomials(logs, may_enter)
    by_size = jnp.pad(jump.group_weights(weights, groups), [(1, 0), (0, 0)]) + leaving + entering
    who_leaves = (size * (by_size - leaving)).sum(axis=0) + (logs * (moved & on_court)).sum(axis=0)
    who_leaves -= jax.nn.logsumexp(by_size, axis=0)
    who_enters = (paired * (moved & ~on_court)).sum(axis=0) - (size * log_polynomials(paired, may_enter)).sum(axis=0)
    # At the tip five come on, and nobody leaves.
    return -((who_leaves * on_court.any(axis=0) + who_enters) * counted).sum() / counted.sum()
