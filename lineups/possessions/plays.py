"""A possession is a run of plays. Each lasts some seconds and has one ending, as real ones did in its situation.

The functions here take single numbers, so that the game loop can compile them.
"""

from typing import Any, NamedTuple

import numpy as np

from lineups.arrays import Floats

# How a play ends. The first four are the offence's own doing, and are called attempts.
TWO, THREE, TRIP, TURNOVER, SIDE_FOUL, STOPPAGE, BUZZER = range(7)
ATTEMPTS, ENDINGS = 4, 7
# Why the ball is dead, so that the teams may substitute.
LIVE, FREE_THROWS, WHISTLE, OUT_OF_BOUNDS, TIMEOUT, BREAK = range(6)

LENGTHS = 10  # equally likely ones, for each situation and ending
LONGEST = 40  # seconds at the usual pace
# A situation is a twelfth of a period, or a span of its last seconds. At the end of a game the lead counts too.
PARTS, PERIOD_END, GAME_END = 12, 45, 240
CLOCK_EDGES = (3, 6, 10, 16, 24, 32, PERIOD_END, 60, 90, 120, 180, GAME_END)
LEAD_EDGES = (-11, -7, -4, -3, -2, -1, 0, 1, 2, 3, 6, 10)
SPAN_OF_SECOND = np.searchsorted(CLOCK_EDGES, np.arange(GAME_END + 1))
WIDE_LEAD = -LEAD_EDGES[0]
BAND_OF_LEAD = np.searchsorted(LEAD_EDGES, np.arange(-WIDE_LEAD, WIDE_LEAD + 1))
BANDS = len(LEAD_EDGES) + 1
FIRST_OF_GAME_END = PARTS + CLOCK_EDGES.index(PERIOD_END) + 1
SITUATIONS = FIRST_OF_GAME_END + len(CLOCK_EDGES) * BANDS


class Plays(NamedTuple):
    """Real plays, by situation."""

    endings: Floats  # [situation, ending] its chance
    lengths: Floats  # [situation, ending, LENGTHS] as `play_seconds` takes them
    makes: Floats  # [situation, TWO or THREE] what the chance of a make is multiplied by
    usual: Floats  # [ending] how many there are for each attempt, over whole games
    usual_seconds: Floats  # [ending]
    singles: float  # the share of free throws that come alone, as after a basket
    charges: float  # the share of the turnovers without a steal that are fouls
    pull: float  # the points that a possession loses for each point by which its team leads


class Attack(NamedTuple):
    """The shares of a five's attempts that are twos, threes and trips to the line, and their chances."""

    twos: float
    threes: float
    trips: float
    two_made: float
    three_made: float
    free_throw_made: float
    and_one: float  # after a made two
    rebound: float  # of its own miss


class PerAttempt(NamedTuple):
    """The points that an attempt brings, and its chance of ending the possession, apart by what baskets add."""

    from_baskets: float
    from_trips: float
    ends_without_baskets: float
    ends_from_baskets: float


def situation(left: float, length: float, tempo: float, is_last: bool, lead: int) -> int:
    """The row of `Plays` with this much `left` of a period. A `tempo` of 1.2 is of plays a fifth longer than usual."""
    usual_left = int(np.ceil(left / tempo))
    if is_last and usual_left <= GAME_END:
        band = BAND_OF_LEAD[min(max(lead, -WIDE_LEAD), WIDE_LEAD) + WIDE_LEAD]
        return int(FIRST_OF_GAME_END + SPAN_OF_SECOND[usual_left] * BANDS + band)
    if usual_left <= PERIOD_END:
        return int(PARTS + SPAN_OF_SECOND[usual_left])
    return int(PARTS * (1 - left / length))


def play_seconds(length: Any, left: float, tempo: float) -> Any:
    """Lengths are shares of the longest play that there is time for. Clocks show whole seconds."""
    return np.maximum(np.rint(length * min(left, LONGEST * tempo)), 1.0)


def per_attempt(attack: Attack) -> PerAttempt:
    twos, threes = attack.twos * attack.two_made, attack.threes * attack.three_made
    misses_and_baskets = attack.twos + attack.threes + attack.trips * (1 - attack.free_throw_made)
    return PerAttempt(
        twos * (2 + attack.and_one * attack.free_throw_made) + 3 * threes,
        2 * attack.trips * attack.free_throw_made,
        1 - attack.rebound * misses_and_baskets,
        attack.rebound * (twos + threes),
    )


def points_a_possession(attack: Attack) -> float:
    each = per_attempt(attack)
    return (each.from_baskets + each.from_trips) / (each.ends_without_baskets + each.ends_from_baskets)


def make_scale(each: PerAttempt, points: Any) -> Any:
    """What the chances of a make must be multiplied by, for a possession to be worth these points."""
    return (points * each.ends_without_baskets - each.from_trips) / (
        each.from_baskets - points * each.ends_from_baskets
    )
