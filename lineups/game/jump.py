"""The chance of each next five.

At many dead balls the coach doesn't consider a change, which is quick to draw. When he does, each player has a weight
for changing places: for leaving if he is on court, for coming on if not. A jump in which k players change has a chance
proportional to b_k times the weights of all who move. The normaliser is Σ_k b_k · e_k(on court) · e_k(bench), with e_k
the elementary symmetric polynomials of the weights. So it is exact and cheap to draw k, then who leaves, then who comes
on; and that last draw may also read who left.
"""

from math import exp
from random import random

import numpy as np

from lineups.game import rules
from lineups.game.compiling import compiled
from lineups.game.records import WIDTH, Side, count, has, single
from lineups.game.state_features import STATES, look_up, write_moment, write_pair, write_state
from lineups.minutes.layers import Array, Weights, dense
from lineups.possessions.plays import BREAK

# Log-weights stay within this, so that a rule outweighs any habit. They start from `USUAL`.
LARGEST, USUAL = 9.0, -2.0


def habit_layer(weights: Weights, habits: Array) -> Array:
    """[..., unit] from [..., feature]: the part of the hidden layers that is known before the tip."""
    return dense(weights, "habits_out", habits.__array_namespace__().clip(dense(weights, "habits", habits), 0, np.inf))


@compiled
def next_five(side: Side) -> int:
    """Draw how many change, then who leaves, then who comes on. At the tip five come on, and nobody leaves."""
    state, work, size = side.state, side.work, side.squad.size
    bench = rules.bench(side)
    look_up(side)
    write_moment(work.moment, side)
    odds = exp(_linear(side, side.chain.considers[0], work.moment))
    if side.game.cause != BREAK and random() * (1 + odds) > odds and not rules.calls_for_change(side, bench):
        return int(state.on_court)
    _weigh_changes(side, state.on_court | bench)
    polynomials(work.change_weights, state.on_court, size, work.leaving)
    polynomials(work.change_weights, bench, size, work.entering)
    for changes in range(6):
        work.chances[changes] = work.by_size[changes] * work.leaving[size, changes] * work.entering[size, changes]
    changes = draw(work.chances[:6])
    five = state.staying = state.on_court & ~draw_players(work.leaving, size, changes)
    if changes or not five:
        for player in range(size):
            if has(bench, player):
                write_pair(work.features, side, player)
                work.change_weights[player] *= exp(_linear(side, side.chain.pairs[0], work.features))
        polynomials(work.change_weights, bench, size, work.entering)
        five |= draw_players(work.entering, size, 5 - count(five))
    return five if rules.allows(side, five) else _among_allowed(side, bench)


@compiled
def _weigh_changes(side: Side, players: int) -> None:
    """Set `by_size`, which is b_k, and these players' `change_weights`."""
    chain, work = side.chain, side.work
    work.by_size[0] = 1
    for changes in range(5):
        work.by_size[changes + 1] = exp(_linear(side, chain.groups[changes], work.moment))
    for role in range(2):
        for unit in range(WIDTH):
            work.shared[role, unit] = _linear(side, chain.moment[role, unit], work.moment)
    for player in range(side.squad.size):
        if has(players, player):
            forced = rules.logit_offset(side, player) * (-1 if has(side.state.on_court, player) else 1)
            work.change_weights[player] = exp(_log_weight(side, player) + forced)


@compiled
def _log_weight(side: Side, player: int) -> float:
    chain, work, step = side.chain, side.work, side.game.step
    role = 0 if has(side.state.on_court, player) else 1
    write_state(work.features, side, player)
    # The direct path carries a feature beyond the range of real games, as an odd target needs.
    output = chain.output[role, 0] + _linear(side, chain.direct[role], work.features)
    # This loop stores nothing, which is what lets the compiler use vector instructions for it.
    for unit in range(WIDTH):
        total = side.squad.habit_layer[player, step, role, unit] + work.shared[role, unit] + chain.state[role, 0, unit]
        for feature in range(STATES):
            total += chain.state[role, 1 + feature, unit] * work.features[feature]
        output += max(total, single(0)) * chain.output[role, 1 + unit]
    return float(min(max(output + USUAL, -LARGEST), LARGEST))


@compiled
def _linear(side: Side, weights: np.ndarray, features: np.ndarray) -> np.float32:
    """Unused places have no weight. The length is read from a record, or the compiler would unroll the loop instead."""
    total = weights[0]
    for place in range(side.chain.features):
        total += weights[1 + place] * features[place]
    return single(total)


@compiled
def polynomials(weights: np.ndarray, among: int, size: int, table: np.ndarray) -> None:
    """Set [j, k] to e_k of the weights of those of the first j players who are `among` these."""
    for changes in range(6):
        table[0, changes] = changes == 0
    for player in range(size):
        weight = weights[player] if has(among, player) else 0.0
        table[player + 1, 0] = 1
        for changes in range(1, 6):
            table[player + 1, changes] = table[player, changes] + weight * table[player, changes - 1]


@compiled
def draw_players(table: np.ndarray, size: int, wanted: int) -> int:
    """A set of players, with a chance proportional to the product of their weights, from their `polynomials`.

    Row j of e_k is the weight of the sets that lie among the first j players, so it is the distribution function of a
    set's last player. Draw him, and then the rest from those before him.
    """
    chosen, player = 0, size
    for left in range(wanted, 0, -1):
        level = random() * table[player, left]
        player -= 1
        while table[player, left] > level:
            player -= 1
        chosen |= 1 << player
    return chosen


@compiled
def draw(chances: np.ndarray) -> int:
    """A place, with a chance in proportion to its entry."""
    total = 0.0
    for chance in chances:
        total += chance
    level, drawn = random() * total, 0
    for place in range(len(chances)):
        if chances[place] > 0:
            level, drawn = level - chances[place], place
            if level < 0:
                break
    return drawn


@compiled
def _among_allowed(side: Side, bench: int) -> int:
    """A draw from just the fives that keep the coach's groups. If none can take the court, the five stays."""
    on_court, total = side.state.on_court, 0.0
    drawn = on_court or side.squad.fives[0]
    for five in side.squad.fives[: side.squad.allowed]:
        if five & ~(on_court | bench) == 0:
            chance = side.work.by_size[count(five & bench)]
            for player in range(side.squad.size):
                chance *= side.work.change_weights[player] if has(five ^ on_court, player) else 1.0
            total += chance
            if random() * total < chance:
                drawn = five
    return int(drawn)
