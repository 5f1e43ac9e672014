"""Fit the jump by maximum likelihood. This is `game.jump` for whole batches, in JAX."""

import jax
import jax.numpy as jnp
import numpy as np

from lineups.fitting.descent import descend, first_weights
from lineups.fitting.real_games import GameData
from lineups.game import jump
from lineups.game.records import WIDTH
from lineups.game.state_features import MOMENT_FEATURES
from lineups.minutes.layers import Array, Weights, dense
from lineups.possessions.plays import BREAK

AT_BREAK = MOMENT_FEATURES.names.index(f"stopped_by(cause={BREAK})")
HABIT_WIDTH = 64
STEPS, RATE, DECAY = 20_000, 6e-3, 0.02
# What it costs, beside the log of a chance, to consider a change. The loop is quicker the less often that is done.
COST_OF_CONSIDERING = 0.04
# The features that each first layer reads.
READS = dict.fromkeys(("moment", "considers", "groups"), "moment") | dict.fromkeys(("state", "direct"), "state")
READS |= {"habits": "habits", "pairs": "pairs"}


def fit_jump(data: GameData, rows: Array, random: np.random.Generator, effort: float) -> Weights:
    sample = GameData(*(values[rows[:: len(rows) // 300 + 1]] for values in data))
    is_real = sample.counted > 0
    can_move = (sample.may_enter | sample.on_court) & is_real[..., None]
    scales = {
        "habits": np.take_along_axis(sample.habits, sample.steps[..., None, None], axis=1)[can_move],
        "moment": sample.moment[is_real],
        "state": sample.state[can_move],
        "pairs": sample.pairs[can_move],
    }
    widths = {
        "habits": HABIT_WIDTH,
        "moment": 2 * WIDTH,
        "considers": 1,
        "groups": 5,
        "state": 2 * WIDTH,
        "direct": 2,
        "pairs": 1,
    }
    layers = {name: (scales[READS[name]].shape[-1], width) for name, width in widths.items()}
    layers |= {"habits_out": (HABIT_WIDTH, 2 * WIDTH), "output": (WIDTH, 2)}
    weights = first_weights(layers, {f"{kind}_": values.astype(np.float32) for kind, values in scales.items()}, random)
    weights = {**weights, "direct": 0 * weights["direct"], "considers": 0 * weights["considers"]}
    weights = descend(_loss, weights, data, rows, random, steps=round(STEPS * effort), batch=16, rate=RATE, decay=DECAY)
    return {name: np.asarray(values) for name, values in _for_raw_inputs(weights).items()}


def _for_raw_inputs(weights: Weights) -> Weights:
    """The layers with the inputs' scales folded in, which spares the loop from standardising them."""
    layers = {name: values for name, values in weights.items() if not name.endswith(("mean", "spread"))}
    for name, kind in READS.items():
        matrix = layers[name][1:] / weights[f"{kind}_spread"][:, None]
        layers[name] = jnp.vstack([layers[name][0] - weights[f"{kind}_mean"] @ matrix, matrix])
    return layers


def _loss(weights: Weights, batch: GameData, _: Array) -> Array:
    layers = _for_raw_inputs(weights)
    considered = (considers(layers, batch) * batch.counted).sum() / batch.counted.sum()
    return cross_entropy(layers, batch) + COST_OF_CONSIDERING * considered


def considers(weights: Weights, batch: GameData) -> Array:
    """[game, dead ball] the chance that the coach considers a change. At a break he always does."""
    logits = dense(weights, "considers", jnp.asarray(batch.moment, jnp.float32))[..., 0]
    return jnp.where(batch.moment[..., AT_BREAK] > 0, 1, jax.nn.sigmoid(logits))


def cross_entropy(weights: Weights, batch: GameData) -> Array:
    """The mean over dead balls of the negative log of the chance of the jump that was made."""
    return -(log_chances(weights, batch) * batch.counted).sum() / batch.counted.sum()


def log_chances(weights: Weights, batch: GameData) -> Array:
    """[game, dead ball] of the jump that was made."""
    habits, moment, state, pairs = (jnp.asarray(values, jnp.float32) for values in (batch.habits, *batch[2:5]))
    before_the_tip = jump.habit_layer(weights, habits)[jnp.arange(len(habits))[:, None], batch.steps]
    hidden = jax.nn.relu(
        before_the_tip + dense(weights, "moment", moment)[..., None, :] + dense(weights, "state", state)
    )
    by_role = hidden.reshape(*hidden.shape[:-1], 2, WIDTH) * weights["output"][1:].T
    outputs = weights["output"][0] + by_role.sum(axis=-1) + dense(weights, "direct", state)
    logs = (jnp.where(batch.on_court, outputs[..., 0], outputs[..., 1]) + jump.USUAL).clip(-jump.LARGEST, jump.LARGEST)
    paired = logs + dense(weights, "pairs", pairs)[..., 0]
    leaves, enters = batch.moved & batch.on_court, batch.moved & ~batch.on_court
    size = jax.nn.one_hot(enters.sum(axis=-1), 6)
    leaving, entering = _log_polynomials(logs, batch.on_court), _log_polynomials(logs, batch.may_enter)
    by_size = jnp.pad(dense(weights, "groups", moment), [(0, 0), (0, 0), (1, 0)]) + leaving + entering
    who_leaves = (
        (size * (by_size - leaving)).sum(axis=-1) + (logs * leaves).sum(axis=-1) - jax.nn.logsumexp(by_size, -1)
    )
    who_enters = (paired * enters).sum(axis=-1) - (size * _log_polynomials(paired, batch.may_enter)).sum(axis=-1)
    # At the tip five come on, and nobody leaves.
    if_considered, considered = who_leaves * batch.on_court.any(axis=-1) + who_enters, considers(weights, batch)
    stays = jnp.log(1 - considered + considered * jnp.exp(if_considered) + 1e-9)
    return jnp.where(batch.moved.any(axis=-1), jnp.log(considered + 1e-9) + if_considered, stays)


def _log_polynomials(logs: Array, among: Array) -> Array:
    """[..., k] the log of e_k of these players' weights."""
    # Scaling by the largest keeps products of five within single precision.
    top = jax.lax.stop_gradient(jnp.where(among, logs, -jump.LARGEST).max(axis=-1, keepdims=True))
    weights, earlier = jnp.exp(jnp.where(among, logs - top, -jnp.inf)), np.tri(logs.shape[-1], k=-1).T
    sums, before = [jnp.ones(logs.shape[:-1])], jnp.ones(logs.shape)
    for _ in range(5):
        sums.append((weights * before).sum(axis=-1))
        before = (weights * before) @ earlier
    return jnp.log(jnp.stack(sums, axis=-1) + 1e-30) + jnp.arange(6) * top
