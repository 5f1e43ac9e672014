"""A game as steps, by which habits are looked up. A step is a break, or about a minute of play."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.team.history import MARKS
from scrapers.game import Rules

STEPS, OVERTIME_STEPS = 48, 8  # of play: in regulation, and in an overtime at most
MOST_STEPS = 100  # to the end of the first overtime, however many periods there are
# Closers are on court for the last twelfth of the game: four minutes in the NBA.
CLOSING = 1 / 12


class Steps(NamedTuple):
    """Arrays by step. Times are seconds from the tip. A break, and the tip, end as they start."""

    period: Indices
    start: Floats
    end: Floats
    period_left: Floats  # at the step's end, as a share of the period
    left: Floats  # at its end, until the game ends if there is no further overtime
    was_at: Indices  # the marks of `History` that are nearest to its start and to its end
    is_at: Indices

    @property
    def is_break(self) -> np.ndarray:
        return np.asarray(self.start == self.end)


@lru_cache(maxsize=64)
def game_steps(rules: Rules, periods: int) -> Steps:
    """The steps of a game that lasts this many periods."""
    regulation = rules.end(rules.periods)
    rows = []
    for period in range(1, periods + 1):
        opening, closing = rules.end(period - 1), rules.end(period)
        count = max(round(STEPS * rules.length(period) / regulation), 1)
        edges = np.linspace(opening, closing, 1 + (count if period <= rules.periods else min(count, OVERTIME_STEPS)))
        for start, end in zip([opening, *edges[:-1]], edges, strict=True):
            rows.append((period, start, end, (closing - end) / rules.length(period), max(regulation, closing) - end))
    period_of, starts, ends, period_left, left = map(np.array, zip(*rows, strict=True))
    # Overtime is played as the end of regulation is. A break looks just past its moment, and play just before it.
    shares = (1 - left / regulation).clip(0, 1) + np.where(starts == ends, 1e-6, -1e-6)
    is_at = np.abs(shares[:, None] - MARKS).argmin(axis=1)
    return Steps(period_of, starts, ends, period_left, left, np.append(0, is_at[:-1]), is_at)


def period_at(rules: Rules, time: float) -> int:
    """The period that is being played at this second, or that has just ended. Before the tip it is 0."""
    period = 0
    while rules.end(period) < time:
        period += 1
    return period
