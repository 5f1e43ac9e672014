"""The fives that agree with most of a period's evidence, when its events contradict each other.

This is a shortest path (Viterbi) over every five of the roster. Each way in which a feed can be wrong has a cost,
counted in events that name the wrong player.
"""

from collections import Counter
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scrapers.court.evidence import Change, Doubt, Sighting, Swap, named_in
from scrapers.game import Event, Kind, Refusal

WRONG_SIGHTING = 1.0
REPEATED_SWAP = 0.5
REVERSED_SWAP = 1.75
UNRECORDED_SWAP = 2.25
HALF_WRONG_SWAP = 2.5
FALSE_SWAP = 2.75
# Coaches substitute when the ball is dead.
EXTRA_COST_AT = {Kind.STOPPAGE: 0.01, Kind.FOUL: 0.02, Kind.SUBSTITUTION: 0.03, Kind.TURNOVER: 0.03}
EXTRA_COST_IN_PLAY = 0.2
PRIOR_WEIGHT = 0.01
MAX_PLAYERS = 17

MISSING_SUBSTITUTION = "a substitution is missing from the feed"
WRONG_SUBSTITUTION = "a substitution contradicts the other events"
WRONG_PLAYER = "an event names a player who is off court"
UNCLEAR_NAME = "a substitution's name fits two players"

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class Fives(NamedTuple):
    """Every five of n players, a row each."""

    holds: NDArray[np.bool_]  # whether each player is in it
    before: Integers  # the rows of the fives that one swap turns into it
    swap: Integers  # each such swap, as n times the player who left, plus the player who entered


class Chance(NamedTuple):
    """A moment at which an unrecorded substitution could have been made."""

    at: int
    cost: float


Step = Sighting | Swap | Chance


@cache
def _fives(size: int) -> Fives:
    members = np.array(list(combinations(range(size), 5)))
    holds = (members[:, :, None] == np.arange(size)).any(axis=1)
    others = np.nonzero(~holds)[1].reshape(len(members), size - 5)
    masks = (1 << members).sum(axis=1)
    row_of = np.zeros(1 << size, dtype=np.intp)
    row_of[masks] = np.arange(len(masks))
    entered, left = members[:, :, None], others[:, None, :]
    before = row_of[masks[:, None, None] - (1 << entered) + (1 << left)]
    return Fives(holds, before.reshape(len(masks), -1), (left * size + entered).reshape(len(masks), -1))


def best_fives(
    events: list[Event], found: list[Sighting | Swap], length: float, prior: dict[str, float]
) -> tuple[list[Change], list[Doubt]]:
    """`prior` ranks the roster by how likely each is to have started the period, and only breaks ties."""
    named = named_in(found)
    if len(named) > MAX_PLAYERS:
        raise Refusal(f"period {events[0].period} contradicts itself and names {len(named)} players of one team")
    players = sorted(named) + sorted(set(prior) - named, key=lambda player: (-prior[player], player))[:5]
    players = players[:MAX_PLAYERS]
    steps = _steps(events, found)
    path = _cheapest_path(steps, players, np.array([prior[player] for player in players]))
    changes = [Change(0, path[0])]
    changes += [Change(step.at, new) for step, old, new in zip(steps, path, path[1:], strict=False) if new != old]
    return changes, _doubts(steps, path, events, length)


def _steps(events: list[Event], found: list[Sighting | Swap]) -> list[Step]:
    steps: list[Step] = [clue for clue in found if isinstance(clue, Sighting)]
    swaps = [clue for clue in found if isinstance(clue, Swap)]
    for _, together in groupby(swaps, key=lambda swap: events[swap.at].clock):
        steps += _net(list(together))
    for _, moment in groupby(enumerate(events), key=lambda pair: pair[1].clock):
        cost, at = min((EXTRA_COST_AT.get(event.kind, EXTRA_COST_IN_PLAY), at) for at, event in moment)
        steps.append(Chance(at, UNRECORDED_SWAP + cost))
    return sorted(steps, key=lambda step: step.at)


def _net(swaps: list[Swap]) -> list[Swap]:
    """What the substitutions at one clock time come to, whatever their order and however often they repeat."""
    balance: Counter[str] = Counter()
    for swap in swaps:
        balance[swap.leaving] -= 1
        if len(swap.entering) == 1:
            balance[swap.entering[0]] += 1
    leaving = [player for player, count in balance.items() if player and count < 0]
    entering: list[tuple[str, ...]] = [(player,) for player, count in balance.items() if count > 0]
    entering += [swap.entering for swap in swaps if len(swap.entering) > 1]
    count = max(len(leaving), len(entering))
    leaving += [""] * (count - len(leaving))
    entering += [()] * (count - len(entering))
    return [Swap(swap.at, off, on) for swap, off, on in zip(swaps, leaving, entering, strict=False)]


def _cheapest_path(steps: list[Step], players: list[str], prior: Floats) -> list[frozenset[str]]:
    """The five before the first step, and after each."""
    if len(players) == 5:
        return [frozenset(players)] * (len(steps) + 1)
    fives, names = _fives(len(players)), np.array(players)
    rows = np.arange(len(fives.holds))
    cost = -PRIOR_WEIGHT * (fives.holds @ prior)
    came_from = []
    for step in steps:
        if isinstance(step, Sighting):
            cost = cost + WRONG_SIGHTING * ~fives.holds[:, players.index(step.player)]
            came_from.append(rows)
            continue
        if isinstance(step, Chance):
            stay, move = cost, cost[fives.before] + step.cost
        else:
            leaves, enters = names == step.leaving, np.isin(names, step.entering)
            done = ~fives.holds[:, leaves].any(axis=1) & fives.holds[:, enters].any(axis=1)
            stay = cost + np.where(done, REPEATED_SWAP, FALSE_SWAP)
            sides_right = leaves[:, None].astype(int) + enters[None, :]
            price = np.array([FALSE_SWAP + UNRECORDED_SWAP, HALF_WRONG_SWAP, 0.0])[sides_right]
            price[np.ix_(enters, leaves)] = REVERSED_SWAP
            move = cost[fives.before] + (price - PRIOR_WEIGHT * prior[None, :] * ~enters).ravel()[fives.swap]
        best = move.argmin(axis=1)
        came_from.append(np.where(move[rows, best] < stay, fives.before[rows, best], rows))
        cost = np.minimum(stay, move[rows, best])
    path = [int(cost.argmin())]
    for origin in reversed(came_from):
        path.append(int(origin[path[-1]]))
    return [frozenset(names[fives.holds[row]].tolist()) for row in reversed(path)]


def _doubts(steps: list[Step], path: list[frozenset[str]], events: list[Event], length: float) -> list[Doubt]:
    """Where the path departs from the feed, from the last sign of the players concerned to the next."""

    def around(position: int, players: set[str], reason: str) -> Doubt:
        at = steps[position].at
        signs = [
            (index, events[step.at].clock)
            for index, step in enumerate(steps)
            if not isinstance(step, Chance) and players & named_in([step])
        ]
        since = min((clock for index, clock in signs if index < position), default=length)
        return Doubt(since, max((clock for index, clock in signs if index > position), default=0.0), reason, at)

    doubts = []
    for position, (step, old, new) in enumerate(zip(steps, path, path[1:], strict=False)):
        clock = events[step.at].clock
        if isinstance(step, Sighting):
            if step.player not in new:
                doubts.append(Doubt(clock, clock, WRONG_PLAYER))
        elif isinstance(step, Chance):
            if old != new:
                doubts.append(around(position, set(old ^ new), MISSING_SUBSTITUTION))
        elif old - new != {step.leaving} or not new - old <= set(step.entering):
            doubts.append(around(position, set(old ^ new) | named_in([step]), WRONG_SUBSTITUTION))
        elif len(set(step.entering) - old) > 1:
            later = (other.player for other in steps[position + 1 :] if not isinstance(other, Chance))
            if (new - old).isdisjoint(later):
                doubts.append(Doubt(clock, 0.0, UNCLEAR_NAME))
    return doubts
