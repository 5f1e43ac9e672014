"""The chance of each next five.

Each player has a weight for changing places: for leaving if he is on court, for coming on if not. A jump in which k
players change has a chance proportional to b_k times the weights of all who move. The normaliser is
Σ_k b_k · e_k(on court) · e_k(bench), with e_k the elementary symmetric polynomials of the weights. So it is exact and
cheap to draw k, then who leaves, then who comes on; and that last draw may also read who left.

Arrays are [player, case]. The layers are written against the array API, to run with NumPy and be fitted with JAX.
"""

from functools import cache

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.minutes.layers import Array, Weights

# Log-weights stay within this, so that a weight of exp(FORCED) outweighs any habit.
LARGEST = 9.0
FORCED = 25.0


def habit_layer(weights: Weights, habits: Array) -> Array:
    """[unit, ...] from [input, ...]: the part of the first hidden layer that is known before the tip, with its bias."""
    outputs = _layer(weights, "habits_out", _relu(_layer(weights, "habits", habits)))
    return outputs + weights["tonight"][0].reshape(-1, *[1] * (habits.ndim - 1))


def change_weights(weights: Weights, habit_part: Array, tonight: Array, on_court: Array) -> Array:
    """The log of each player's weight for changing places."""
    xp = tonight.__array_namespace__()
    hidden = _linear(weights["tonight"][1:], tonight)
    hidden += habit_part
    leave, enter = _layer(weights, "output", _relu(_layer(weights, "hidden", _relu(hidden))))
    return xp.maximum(xp.minimum(xp.where(on_court, leave, enter) - 2, LARGEST), -LARGEST)


def group_weights(weights: Weights, groups: Array) -> Array:
    """[k − 1, case] the log of b_k, for k from 1 to 5. b_0 is 1."""
    return _layer(weights, "groups", groups)


def pair_weights(weights: Weights, pairs: Array) -> Array:
    """What is added to the log-weight of each who might come on."""
    return _layer(weights, "pairs", pairs)[0]


def symmetric_polynomials(weights: Array, most: int = 5) -> list[Array]:
    """For k from 0 to `most`, [j, case]: e_k of the first j players' weights. The last row is that of all of them."""
    xp = weights.__array_namespace__()
    sums = _running_sums(len(weights))
    polynomials = [xp.ones((len(weights) + 1, weights.shape[1]), dtype=weights.dtype)]
    for _ in range(most):
        polynomials.append(sums @ (weights * polynomials[-1][:-1]))
    return polynomials


def draw_players(polynomials: list[Floats], counts: Indices, uniforms: Floats) -> np.ndarray:
    """[player, case] a set of `counts` players, with a chance proportional to the product of their weights.

    Row j of e_k is the weight of the sets that lie among the first j players, so it is the distribution function of a
    set's last player. Draw him, and then the rest from those before him.
    """
    size, cases = len(polynomials[0]) - 1, polynomials[0].shape[1]
    chosen, bound = np.zeros((size, cases), dtype=bool), np.full(cases, size)
    for count in range(int(counts.max(initial=0)), 0, -1):
        (drawing,) = (counts >= count).nonzero()
        levels = polynomials[count][:, drawing]
        target = uniforms[count - 1, drawing] * levels[bound[drawing], np.arange(len(drawing))]
        # Rounding can make a level rise a little at a player without weight, whom a draw of 1 would then pick.
        bound[drawing] = last = (levels[1:] < target * (1 - 1e-9)).sum(axis=0)
        chosen[last, drawing] = True
    return chosen


def _layer(weights: Weights, name: str, values: Array) -> Array:
    """A linear map of the first axis. The bias is the layer's first row."""
    outputs = _linear(weights[name][1:], values)
    outputs += weights[name][0].reshape(-1, *[1] * (values.ndim - 1))
    return outputs


def _linear(matrix: Array, values: Array) -> Array:
    return (matrix.T @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])


def _relu(values: Array) -> Array:
    # NumPy clips an array several times as fast as it takes the maximum with a number.
    return values.__array_namespace__().clip(values, 0, np.inf)


@cache
def _running_sums(size: int) -> Floats:
    """Multiplying by this is a cumulative sum from zero, and quicker for small arrays."""
    return np.tri(size + 1, size, -1)
