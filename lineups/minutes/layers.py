"""The layers of the three networks: who is fit, each player's minutes given that, and each unit's.

They are written against the array API, so the same lines forecast with NumPy and are fitted with JAX.
Features may have leading batch axes. Times are shares of a game.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = Any
Weights = Mapping[str, Array]
ROUNDS = 2
FURTHEST = 6  # standard units
HEADS = 7  # the outputs for a player, beside his rotation


class PlayerFeatures(NamedTuple):
    features: Array  # [player, feature]
    links: Array  # [kind, player, player]: how much each team-mate's state bears on him
    role: Array  # his usual share of a game when he can play
    rotation: Array  # [player, mark]: how often he is on court then
    p_available: Array
    is_open: Array  # [1]: 0 if it is known that nobody else can play


class PlayerOutputs(NamedTuple):
    shares: Array
    newcomers: Array  # [1] the share of players not yet seen, which brings the total to five
    low: Array
    median: Array
    high: Array
    p_available: Array  # the share of the games in which he can play
    p_plays: Array  # the share of the games in which he plays
    rotation: Array  # [player, mark] the chance that he is on court


def availability_network(weights: Weights, features: Array) -> Array:
    """The share of the games in which each player can play."""
    return sigmoid(_two_layers(weights, features))


def player_network(weights: Weights, inputs: PlayerFeatures) -> PlayerOutputs:
    xp = inputs.features.__array_namespace__()
    state = swish(dense(weights, "input", standard(weights, inputs.features)))
    for step in range(ROUNDS):
        # Each player hears from those he substitutes for, from those who play his position, and from the whole team.
        said = dense(weights, f"say{step}", state)
        heard = [inputs.links[..., kind, :, :] @ said for kind in range(inputs.links.shape[-3])]
        state = state + swish(dense(weights, f"hear{step}", xp.concat([state, *heard], axis=-1)))
    outputs = dense(weights, "output", state)
    claim, trust, below, skew, above, p_used, vacancy = (outputs[..., column] for column in range(HEADS))
    vacancy = xp.sum(vacancy * inputs.links[..., -1, 0, :], axis=-1, keepdims=True)
    newcomers = 3 * sigmoid(vacancy - 4) * inputs.is_open
    p_available, may_play = inputs.p_available, inputs.p_available > 0
    # Where the network trusts a routine, it need only leave the role as it is.
    claim = claim * sigmoid(2 - trust) + logit(0.01 + 0.988 * inputs.role)
    shares = fit_to_total(claim, p_available, 5 - newcomers)
    rotation = outputs[..., HEADS:] + 0.7 * logit(0.03 + 0.94 * inputs.rotation)
    starts = fit_to_total(rotation[..., 0], p_available, 5 - newcomers / 2)
    return PlayerOutputs(
        shares,
        newcomers,
        low=shares * (1 - 1.2 * sigmoid(below - 1)),
        median=sigmoid(logit(0.001 + 0.998 * shares) + skew) * may_play,
        high=shares + 1.2 * (1 - shares) * sigmoid(above - 1.4) * may_play,
        p_available=p_available,
        p_plays=p_available * sigmoid(p_used + 2),
        rotation=xp.concat([starts[..., None], sigmoid(rotation[..., 1:]) * p_available[..., None]], axis=-1),
    )


def unit_network(weights: Weights, features: Array, first_guess: Array) -> Array:
    """The log of each unit's share, before it is reconciled with the players'."""
    return first_guess + _two_layers(weights, features)


def reconcile(guesses: Array, members: Array, unnamed: Array, shares: Array, steps: int) -> tuple[Array, Array]:
    """Scale each player's units, and his `unnamed` time, until together they make his share.

    The result is the nearest such one in relative entropy, by Newton's method. Returns the units' shares, and the
    log of each player's factor.
    """
    xp = guesses.__array_namespace__()
    diagonal, log_factors = xp.eye(shares.shape[-1], dtype=shares.dtype), xp.zeros_like(shares)
    for _ in range(steps):
        hessian = members.mT @ (members * guesses[..., None] * xp.exp(members @ log_factors[..., None]))
        hessian = hessian + diagonal * (unnamed * xp.exp(log_factors) + 1e-7)[..., None]
        so_far = xp.sum(hessian * diagonal, axis=-1)
        miss = so_far * xp.log((shares + 1e-7) / so_far)
        # Damping keeps a step from far away safe, and vanishes with the miss.
        damping = so_far * xp.max(xp.abs(shares - so_far), axis=-1, keepdims=True)
        step = xp.linalg.solve(hessian + diagonal * damping[..., None], miss[..., None])[..., 0]
        log_factors = log_factors + xp.clip(step, -3, 1.5)
    return guesses * xp.exp(members @ log_factors[..., None])[..., 0], log_factors


def sigmoid(values: Array) -> Array:
    return 0.5 + 0.5 * values.__array_namespace__().tanh(0.5 * values)


def logit(chances: Array) -> Array:
    return chances.__array_namespace__().log(chances / (1 - chances))


def _two_layers(weights: Weights, features: Array) -> Array:
    hidden = swish(dense(weights, "input", standard(weights, features)))
    return dense(weights, "output", swish(dense(weights, "hidden", hidden)))[..., 0]


def fit_to_total(claims: Array, p_available: Array, total: Array) -> Array:
    """Each one's share when fit, times his chance of that. All log-odds are shifted alike until these add up."""
    xp = claims.__array_namespace__()
    for _ in range(6):
        when_fit = sigmoid(claims)
        gradient = xp.sum(when_fit * (1 - when_fit) * p_available, axis=-1, keepdims=True) + 0.02
        miss = total - xp.sum(when_fit * p_available, axis=-1, keepdims=True)
        claims = claims + xp.clip(miss / gradient, -1.5, 1.5)
    return sigmoid(claims) * p_available


def side_by_side(networks: Sequence[Weights]) -> Weights:
    """Several networks as one, whose outputs begin with an axis for them."""
    return {name: np.array([np.atleast_2d(weights[name]) for weights in networks]) for name in networks[0]}


def standard(weights: Weights, features: Array) -> Array:
    """Features in standard units, held near the range that the network was fitted on."""
    return features.__array_namespace__().clip((features - weights["mean"]) / weights["spread"], -FURTHEST, FURTHEST)


def dense(weights: Weights, layer: str, values: Array) -> Array:
    return values @ weights[layer][..., 1:, :] + weights[layer][..., :1, :]


def swish(values: Array) -> Array:
    return values * sigmoid(values)
