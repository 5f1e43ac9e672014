"""The planning program. With w each unit's share of a game and f the jumps a game, it is linear:

    minimise   Σ |f_ij − w_i·q_ij| + λ·Σ |w_i − ŵ_i| + μ·Σ |change in "p for q" a game| + strain on minutes
    balance    start_j + Σ_i f_ij = Σ_k f_jk + ending_j      a game begins with the starters and ends anywhere
    pace       each unit is left at about half to twice its own rate, so none absorbs
    jumps      those seen before, and new ones that swap one player

q and ŵ are the reference's. The chance of ending in a unit keeps the reference's ratio to w, which is only nearly so.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from lineups import markov
from lineups.markov.chain import Floats
from lineups.markov.solver import incidence, minimise
from lineups.planner.rotation import Rotation, on_court, played, substitutions
from lineups.planner.units import Squad

SHARE_COST = 10.0  # λ
HABIT_COST = 2.0  # μ, on the sums by pair of players that a coach is shown, so that bystanders keep their habits
UNPLAYED_COST = 5.0  # more, for time given to a unit that the reference doesn't have
UNUSUAL_SWAP_COST = 1.0  # more, for a new jump between two players who never swap
MISS_COST = 2000.0  # requests may be missed at this price, so that a failed plan can say by how much
# Those without a request share what is gained or lost. Each step, as a share of the game, costs more than the last.
GAIN_STEPS = ((1 / 12, 0.0), (1 / 12, 25.0), (1 / 6, 60.0), (1.0, 100.0))
LOSS_STEPS = ((1 / 12, 10.0), (1 / 12, 40.0), (1.0, 80.0))
HEAVY_LOAD, HEAVY_LOAD_COST = 0.8, 300.0  # playing more than this share of a game, and more than before
CALL_UP_COST = 30.0  # more, for a player who had no minutes
NEGLIGIBLE_SHARE = 1e-5


def solve(
    reference: Rotation,
    squad: Squad,
    units: Sequence[str],
    hubs: Sequence[str],
    wanted: Mapping[str, float],
    old: Rotation,
    cut_cost: float,
) -> tuple[Rotation, Floats] | None:
    """The rotation on `units`, which begin with the reference's, and each player's share as the program sees it.

    New jumps lead to or from `hubs`, the first of which starts the game.
    `wanted` are players' shares of the game, and `old` is what the changes will be reported against.
    None means that the units don't make a rotation.
    """
    game, size, known = reference.seconds.sum(), len(units), len(reference.seconds)
    members, before = on_court(units, squad.players), old.minutes(squad.players) * 60 / game
    shares = np.pad(reference.seconds / game, (0, size - known))

    # The jumps that may carry flow, and how each counts towards the pairs of players.
    old_rates = np.pad(reference.chain.jumps.toarray() * game, (0, size - known))
    swapped, hub = 5 - members @ members.T, np.isin(units, hubs)
    sources, destinations = np.nonzero((swapped == 1) & (hub[:, None] | hub) | (old_rates > 0))
    usual_rates = old_rates[sources, destinations]
    seen = np.flatnonzero(usual_rates)
    cover = np.array([squad.cover.get(player, np.zeros(len(before))) for player in squad.players])
    pairs = _pairs(members[destinations] - members[sources])
    familiarity = cover.T.ravel() @ pairs
    counts = (
        substitutions(old).unstack().reindex(index=squad.players, columns=squad.players).fillna(0).to_numpy().ravel()
    )
    bystander = ~np.isin(squad.players, list(wanted))
    pair_costs = HABIT_COST * np.outer(bystander, bystander).ravel()

    # A unit with no pace of its own takes the team's.
    exits = old_rates.sum(axis=1)
    team_pace = max(shares @ exits, 1.0)
    pace = np.where(exits > 0, exits, team_pace)
    slowest, fastest = np.maximum(pace / 2, team_pace / 8) * (size > 1), np.maximum(2 * pace, team_pace)
    ending = np.pad(reference.ending / shares[:known], (0, size - known), constant_values=1)
    aims, step_players, step_signs, step_sizes, step_costs = _strain(squad.players, wanted, before)

    # The variables in order, each as its costs and upper bounds: w, its rise and fall, cuts, additions, strain,
    # and the rise and fall of each pair's count.
    variables = [
        (np.zeros(size), 1.0),
        (SHARE_COST + UNPLAYED_COST * (shares == 0), 1.0),
        (np.full(size, SHARE_COST), 1.0),
        (np.full(len(seen), cut_cost), np.inf),
        (1 + UNUSUAL_SWAP_COST * np.maximum(1 - 10 * familiarity, 0) * (usual_rates == 0), np.inf),
        (step_costs, step_sizes),
        (pair_costs, np.inf),
        (pair_costs, np.inf),
    ]
    ends = np.cumsum([len(costs) for costs, _ in variables])
    # Each name below is a matrix that turns the solution x into that quantity.
    every = sparse.eye_array(ends[-1], format="csr")
    w, rise, fall, cut, add, strain, more, fewer = (
        every[low:high] for low, high in zip([0, *ends], ends, strict=False)
    )
    habit = sparse.csr_array(incidence(sources, size, usual_rates).T @ w)
    flows = habit - incidence(seen, len(sources)) @ cut + add
    out, into = incidence(sources, size) @ flows, incidence(destinations, size) @ flows
    first = np.array([unit == hubs[0] for unit in units], dtype=float)
    loads = sparse.csr_array(members.T) @ w
    constraints = [
        (w - rise + fall, shares, shares),
        (habit[seen] - cut, 0, np.inf),
        (out - into + sparse.diags_array(ending) @ w, first, first),
        (out - sparse.diags_array(slowest) @ w, 0, np.inf),
        (out - sparse.diags_array(fastest) @ w, -np.inf, 0),
        (sparse.csr_array(np.ones((1, size))) @ w, 1, 1),
        (pairs @ flows - more + fewer, counts, counts),
        (loads - incidence(step_players, len(aims), step_signs) @ strain, aims, aims),
    ]
    x = minimise(
        np.concatenate([costs for costs, _ in variables]),
        sparse.vstack([rows for rows, _, _ in constraints]),
        np.concatenate([np.full(rows.shape[0], low) for rows, low, _ in constraints]),
        np.concatenate([np.full(rows.shape[0], high) for rows, _, high in constraints]),
        most=np.concatenate([np.full(len(costs), most) for costs, most in variables]),
    )
    if x is None:
        return None
    planned = sparse.csr_array((flows @ x, (sources, destinations)), shape=(size, size))
    return _rotation(units, first, w @ x * game, planned), np.asarray(loads @ x)


def _pairs(change: Floats) -> sparse.csr_array:
    """How much each jump counts for each (entering, leaving) pair, given its row of +1 and −1 by player."""
    jumps, entering, leaving = np.nonzero((change > 0)[:, :, None] & (change < 0)[:, None, :])
    size, swapped = change.shape[1], (change > 0).sum(axis=1)
    return sparse.csr_array((1 / swapped[jumps], (entering * size + leaving, jumps)), shape=(size**2, len(change)))


def _strain(players: Sequence[str], wanted: Mapping[str, float], before: Floats) -> tuple[np.ndarray, ...]:
    """Each player's aim, and the steps by which he may leave it, as their players, signs, sizes and costs."""
    steps = []
    for index, player in enumerate(players):
        if player in wanted:
            steps += [(index, sign, np.inf, MISS_COST) for sign in (1, -1)]
            continue
        room = max(HEAVY_LOAD - before[index], 0)
        for size, cost in GAIN_STEPS:
            steps.append((index, 1, min(size, room), cost + CALL_UP_COST * (before[index] == 0)))
            room -= min(size, room)
        steps += [(index, 1, np.inf, HEAVY_LOAD_COST), *((index, -1, size, cost) for size, cost in LOSS_STEPS)]
    aims = np.array([wanted.get(player, share) for player, share in zip(players, before, strict=True)])
    return aims, *map(np.array, zip(*steps, strict=True))


def _rotation(units: Sequence[str], start: Floats, seconds: Floats, flows: sparse.csr_array) -> Rotation:
    """The solution as a chain, without unused units and those that would lead only to them or come only from them."""
    flows = sparse.csr_array(flows * (flows > 1e-9))
    flows.eliminate_zeros()
    kept = seconds > NEGLIGIBLE_SHARE * seconds.sum()
    while (dead_ends := kept & (flows @ kept == 0) & (start == 0)).any():
        kept &= ~dead_ends
    reached = breadth_first_order(flows[kept][:, kept], int(start[kept].argmax()), return_predecessors=False)
    used = np.flatnonzero(kept)[np.sort(reached)]
    rates = sparse.csr_array(sparse.diags_array(1 / seconds[used]) @ flows[used][:, used])
    return played(
        markov.Chain(tuple(units[index] for index in used), rates, continuous=True), start[used], seconds.sum()
    )
