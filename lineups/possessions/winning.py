"""The chance of winning, and the margin to expect, from any moment of a game.

Both are exact for the chain of plays between two average fives, one of which has an edge. They are worked out
backwards from the buzzer for the team with the ball, by the seconds left at the usual pace, the lead and the edge.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates
from scipy.special import ndtr, ndtri

from lineups.arrays import Floats
from lineups.possessions import plays
from lineups.possessions.parameters import Possessions, shipped
from lineups.possessions.plays import (
    ATTEMPTS,
    BUZZER,
    ENDINGS,
    GAME_END,
    THREE,
    TRIP,
    TURNOVER,
    TWO,
    WIDE_LEAD,
    Attack,
    Plays,
)
from lineups.possessions.style import style_of

LEADS = np.arange(-64, 65)
# An edge is how many more points a team's possession is worth than its opponent's, at a level score.
EDGES = np.linspace(-1, 1, 11)
LONGEST_GAME, OVERTIME = 3600, 300
# The values that are worked out: the chance of winning less that of losing, and the final margin.
CHANCE, MARGIN = range(2)
# A result is a play's ending, with a two or a three that goes in, or else a miss.
MISS = ENDINGS
SURE = 1e-9


class Outlook(NamedTuple):
    win_chance: Floats
    margin: Floats  # the final one


class Tables(NamedTuple):
    """The last two are [seconds, lead, edge] for the team with the ball."""

    seconds: Floats
    normal_scores: Floats  # of the chance, on which scale it is nearly linear
    margins: Floats


def win_chance(margin: float, game_minutes: float = 48) -> float:
    """The probability of winning before the tip, from 0 to 1, at the NBA's usual pace.

    margin: the expected margin, in points.
    game_minutes: the length of regulation, in minutes.
    """
    seconds = game_minutes * 60
    return float(outlook(seconds, 0, 0.5, edge_for(margin, seconds)).win_chance)


def outlook(
    left: ArrayLike, lead: ArrayLike, ball: ArrayLike, edge: ArrayLike, tables: Tables | None = None
) -> Outlook:
    """For a team with this lead and this edge, and this chance of having the ball, with these seconds left."""
    tables = tables or _shipped_tables()
    left, lead, ball, edge = np.broadcast_arrays(left, lead, ball, edge)
    near = lead.clip(LEADS[0], LEADS[-1])
    places = [
        [np.interp(values * sign, axis, np.arange(len(axis))).ravel() for sign in signs]
        for values, axis, signs in ((left, tables.seconds, (1, 1)), (near, LEADS, (1, -1)), (edge, EDGES, (1, -1)))
    ]
    # Each table is read twice, since either team may have the ball.
    ours, theirs = ndtr(map_coordinates(tables.normal_scores, places, order=1)).reshape(2, *left.shape)
    ahead, behind = map_coordinates(tables.margins, places, order=1).reshape(2, *left.shape)
    is_over = (left == 0) & (lead != 0)
    chance = np.where(is_over, lead > 0, ball * ours + (1 - ball) * (1 - theirs))
    return Outlook(chance, lead - near + ball * ahead - (1 - ball) * behind)


def edge_for(margin: ArrayLike, seconds: float, tables: Tables | None = None) -> Floats:
    """The edge under which a game of this length is expected to end with this margin."""
    return np.asarray(np.interp(np.asarray(margin), outlook(seconds, 0, 0.5, EDGES, tables).margin, EDGES))


@cache
def _shipped_tables() -> Tables:
    return tables_of(shipped())


def tables_of(fitted: Possessions) -> Tables:
    real, attack = fitted.plays, style_of(fitted.usual_game, fitted).attack
    worth = plays.points_a_possession(attack) + EDGES / 2 - real.pull * LEADS[:, None]
    makes = plays.make_scale(plays.per_attempt(attack), worth)[..., None] * [attack.two_made, attack.three_made]
    at_the_buzzer: np.ndarray = np.zeros((len(LEADS), len(EDGES), 2), np.float32)
    at_the_buzzer[..., CHANCE], at_the_buzzer[..., MARGIN] = np.sign(LEADS)[:, None], LEADS[:, None]
    # A level game goes on, and its overtime is itself settled by a coin.
    overtime = _earlier(real, attack, makes, [at_the_buzzer], OVERTIME)[1][-1]
    at_the_buzzer[LEADS == 0] = _either(overtime)[LEADS == 0]
    values = _end_of_game(real, attack, makes, at_the_buzzer)
    seconds, values = _earlier(real, attack, makes, values, LONGEST_GAME)
    table = np.array(values, float)
    normal_scores = ndtri(((table[..., CHANCE] + 1) / 2).clip(SURE, 1 - SURE))
    return Tables(seconds, normal_scores, table[..., MARGIN].copy())


def _end_of_game(real: Plays, attack: Attack, makes: Floats, at_the_buzzer: Floats) -> list[Floats]:
    """The values with each second of `GAME_END` left, when what a team does depends on the clock and the lead."""
    values, leads = [at_the_buzzer], np.arange(len(LEADS))
    results = np.empty((GAME_END + 1, ENDINGS + 1, *at_the_buzzer.shape), np.float32)
    results[0] = _results(at_the_buzzer, attack)
    endings = [*range(ENDINGS), TWO, THREE]
    outcomes = np.array([*range(ENDINGS), MISS, MISS])[:, None]
    for left in range(1, GAME_END + 1):
        bands = [plays.situation(left, GAME_END, 1, True, lead) for lead in range(-WIDE_LEAD, WIDE_LEAD + 1)]
        situations = np.array(bands)[LEADS.clip(-WIDE_LEAD, WIDE_LEAD) + WIDE_LEAD]
        then = left - plays.play_seconds(real.lengths[situations][:, endings], left, 1).astype(np.intp)
        then[:, BUZZER] = 0
        after = np.einsum("lrqev->rlev", results[then, outcomes, leads[:, None, None]]) / plays.LENGTHS
        values.append(_mixed(after, real.endings[situations], makes * real.makes[situations, None]))
        results[left] = _results(values[-1], attack)
    return values


def _earlier(
    real: Plays, attack: Attack, makes: Floats, values: list[Floats], until: int
) -> tuple[Floats, list[Floats]]:
    """The seconds left and the values, on from those given for each second. From here, every step is one attempt."""
    attempts = np.append(real.usual[:ATTEMPTS], np.zeros(ENDINGS - ATTEMPTS))
    later = np.arange(len(values), dtype=float)
    step = float(real.usual @ real.usual_seconds)
    seconds, values = np.append(later, np.arange(later[-1] + step, until + step, step)), list(values)
    while len(values) < len(seconds):
        after = _results(values[-1], attack)[[*range(ENDINGS), MISS, MISS]]
        values.append(_mixed(after, attempts[None], makes))
    return seconds, values


def _mixed(after: Floats, endings: Floats, makes: Floats) -> Floats:
    """The value before a play. `after` is that after each ending, and then after a missed two and a missed three."""
    for shot, missed in zip((TWO, THREE), after[ENDINGS:], strict=True):
        after[shot] = missed + makes[..., shot, None].clip(0, 1) * (after[shot] - missed)
    return np.asarray((endings.T[..., None, None] * after[:ENDINGS]).sum(axis=0), np.float32)


def _results(kept: Floats, attack: Attack) -> Floats:
    """[result, ...] the value after each, to the team that had the ball. `kept` is its value while it has it."""
    lost = -kept[::-1, ::-1]
    loose = attack.rebound * kept + (1 - attack.rebound) * lost
    made = attack.free_throw_made
    last_free_throw = made * _scoring(lost, 1) + (1 - made) * loose
    results = {
        TWO: _scoring(attack.and_one * last_free_throw + (1 - attack.and_one) * lost, 2),
        THREE: _scoring(lost, 3),
        TRIP: made * _scoring(last_free_throw, 1) + (1 - made) * last_free_throw,
        TURNOVER: lost,
        MISS: loose,
    }
    return np.array([results.get(result, kept) for result in range(ENDINGS + 1)])


def _scoring(values: Floats, points: int) -> Floats:
    """The values by the lead before these points."""
    return values.take(np.arange(len(LEADS)) + points, axis=0, mode="clip")


def _either(values: Floats) -> Floats:
    """With an even chance of having the ball."""
    return np.asarray((values - values[::-1, ::-1]) / 2)
