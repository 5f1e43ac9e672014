"""From a team's games to a baseline, and from the baseline to a plan that is checked over one real game."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lineups import markov
from lineups.markov.chain import Floats
from lineups.planner import program
from lineups.planner.history import History, usual_minutes
from lineups.planner.requests import Requests, available
from lineups.planner.rotation import Rotation, observed, on_court, played
from lineups.planner.units import carried_over, neighbours, squad, starters

# A plan is refused if it misses a request by more minutes than this.
TOLERANCE = 0.2
# A plan's price for making a substitution less often, beside 1 for more often.
# Putting many substitutions off a little is harder to follow than adding a few.
CUT_COST = 3.0
ROUNDS = 6
# In each round, new units are sought one substitution away from this many of the busiest.
MAIN_UNITS = 4
# And new jumps are sought to and from this many.
HUBS = 25
# The step by which slopes are estimated.
NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Baseline:
    """The rotation with no requests: the team's habits, with everyone on the roster at his usual minutes."""

    history: History
    roster: list[str]
    rotation: Rotation


@dataclass(frozen=True, eq=False)
class Plan:
    baseline: Baseline
    requests: Requests
    rotation: Rotation


def baseline(history: History, roster: Collection[str] | None = None) -> Baseline:
    """`roster` is by default those who played in the chosen games and have not moved to another team."""
    chosen = history.roster if roster is None else roster
    players = available(history, [player for player in history.players.index if player in chosen], Requests())
    minutes = usual_minutes(history, players)
    playing = sorted(minutes, key=minutes.__getitem__, reverse=True)
    return Baseline(history, players, _meet(history, observed(history), playing, Requests(minutes), cut_cost=1.0))


def plan(base: Baseline, requests: Requests) -> Plan:
    """The least change to the baseline that meets the requests. If none does, `ValueError` names the conflict."""
    history, before = base.history, base.rotation
    players = available(history, base.roster, requests)
    targets = dict.fromkeys(requests.without, 0.0) | dict(requests.minutes)
    together = any(on_court(before.chain.states, pair).all(axis=1).any() for pair in requests.apart)
    barred = [player for player, minutes in targets.items() if not minutes]
    if not together and not before.minutes(barred).any() and _miss(before, targets) < 0.05:
        return Plan(base, requests, before)
    rotation = _meet(history, before, players, requests, cut_cost=CUT_COST)
    if _miss(rotation, targets) > TOLERANCE:
        misses = [
            f"{history.names[player]} {reached:.1f} minutes of the {asked:g} asked"
            for (player, asked), reached in zip(targets.items(), rotation.minutes(list(targets)), strict=True)
            if abs(reached - asked) > TOLERANCE
        ]
        raise ValueError(f"No plan was found that meets all requests together. The nearest gives {', '.join(misses)}.")
    return Plan(base, requests, rotation)


def _meet(history: History, old: Rotation, players: Sequence[str], requests: Requests, *, cut_cost: float) -> Rotation:
    """Solve the program and play the result. While it misses, add units and shift the aims by the miss."""
    game = history.game_seconds / 60
    team = squad(history, players, requests.minutes, requests.apart)
    targets = {player: minutes for player, minutes in requests.minutes.items() if player in team.players}
    reference = carried_over(old, team)
    start = starters(history, reference, team, targets)
    aims = {player: minutes / game for player, minutes in targets.items()}
    units, hubs, latest, found = dict.fromkeys(reference.chain.states), [start], reference, []
    for _ in range(ROUNDS):
        busiest = latest.chain.names(np.argsort(-latest.seconds))
        units |= dict.fromkeys(neighbours([start, *busiest[:MAIN_UNITS]], team))
        hubs += busiest[:HUBS]
        solution = program.solve(reference, team, list(units), hubs, aims, old, cut_cost)
        if solution is None:
            break
        latest, expected = solution
        found.append(_tuned(latest, targets))
        if _miss(found[-1], targets) < TOLERANCE / 4:
            break
        excess = dict(zip(team.players, expected - latest.minutes(team.players) / game, strict=True))
        aims = {player: minutes / game + excess[player] for player, minutes in targets.items()}
    if not found:
        raise ValueError("No plan was found: single substitutions don't link the units that these requests allow.")
    return min(found, key=lambda rotation: _miss(rotation, targets))


def _tuned(rotation: Rotation, targets: Mapping[str, float]) -> Rotation:
    """Close the last gap smoothly: send each named player in a little sooner and out a little later, or the reverse."""
    from scipy.optimize import least_squares

    if not targets:
        return rotation
    states, game_seconds = rotation.chain.states, rotation.seconds.sum()
    members = on_court(states, list(targets))

    def leaning(trials: Floats) -> markov.Chain:
        """The chain under each row of pulls, side by side, so that one pass plays them all."""
        favour = np.exp(trials @ members.T).ravel()
        copies = sparse.block_diag([rotation.chain.jumps] * len(trials))
        rates = sparse.csr_array(sparse.diags_array(1 / favour) @ copies @ sparse.diags_array(favour))
        return markov.Chain(states * len(trials), rates, continuous=True)

    def trial_misses(trials: Floats) -> Floats:
        start = np.tile(rotation.start / len(trials), len(trials))
        seconds = markov.time_in_states(leaning(trials), start, game_seconds).reshape(len(trials), -1) * len(trials)
        return np.hstack([seconds @ members / 60 - list(targets.values()), 0.1 * trials])

    def misses(pulls: Floats) -> Floats:
        return trial_misses(pulls[None]).ravel()

    def slopes(pulls: Floats) -> Floats:
        around = trial_misses(pulls + NUDGE * np.eye(len(pulls) + 1, len(pulls)))
        return np.asarray((around[:-1] - around[-1]).T / NUDGE)

    best = least_squares(misses, np.zeros(len(targets)), slopes, (-0.5, 0.5), "dogbox", xtol=1e-3, ftol=1e-3)
    return played(leaning(best.x[None]), rotation.start, game_seconds)


def _miss(rotation: Rotation, targets: Mapping[str, float]) -> float:
    return float(np.abs(rotation.minutes(list(targets)) - list(targets.values())).max(initial=0))
