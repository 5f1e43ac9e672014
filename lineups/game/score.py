"""The margin: a random walk about the expected one, with a pull back towards it."""

from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats, Indices
from lineups.game.clock import Steps, game_steps, period_at
from lineups.season.situations import is_decided
from scrapers.game import Rules

# A game is decided in the third overtime from now at the latest. One real game in a thousand goes further.
OVERTIMES = 3
# Teams play for a tie over the last two minutes.
ENDGAME = 120


class Walk(NamedTuple):
    """Rates are per minute."""

    spread: float  # the standard deviation of a minute's change
    pull: float  # the share of the distance from the expected margin that is made up
    level: float  # a margin that ends within this of zero is a tie; more than 0.5, as teams play for one
    decided: float  # the share of regulation for which a usual game is decided, in the sense of garbage time


class Scores(NamedTuple):
    """Simulated games from one team's side."""

    steps: Steps  # those still to come, overtimes included
    leads: Floats  # [step, game] as each step ends
    periods: Indices  # [game] how many it lasts
    final: Floats  # [game]

    @property
    def stay_level(self) -> bool:
        """Whether they are `close_scores`."""
        return not self.leads.any()

    def other_side(self) -> "Scores":
        return self._replace(leads=-self.leads, final=-self.final)


def play_scores(
    walk: Walk,
    rules: Rules,
    margin: float,
    games: int,
    random: np.random.Generator,
    time: float = 0,
    lead: float | None = 0,
) -> Scores:
    """The score from `time` on, for a team expected to win a whole game by `margin`. A lead of `None` is unknown."""
    now = period_at(rules, time)
    last = max(now, rules.periods) + OVERTIMES
    steps = _steps_from(rules, last, time)
    drift = margin / rules.end(rules.periods)
    if lead is None:
        settled = np.sqrt(-np.expm1(-2 * walk.pull * time / 60) / (2 * walk.pull))
        current = drift * time + walk.spread * settled * _normals(random, 1, games)[0]
    else:
        current = np.full(games, float(lead))
    noise = _normals(random, len(steps.start), games)
    leads, final, periods = np.empty((len(steps.start), games)), np.zeros(games), np.zeros(games, dtype=np.intp)
    for step, (period, start, end) in enumerate(zip(steps.period, steps.start, steps.end, strict=True)):
        if start == end and period > rules.periods:
            level = 0.5 + (walk.level - 0.5) * min((start - time) / ENDGAME, 1)
            ended = (periods == 0) & (np.abs(current) > level)
            final[ended], periods[ended] = current[ended], period - 1
            current = np.zeros(games)
        # Overtime starts level, whoever was expected to be ahead by then.
        expected = drift * (start if period <= rules.periods else start - rules.end(period - 1))
        minutes = (end - start) / 60
        current = current + drift * (end - start) - walk.pull * minutes * (current - expected)
        leads[step] = current = current + walk.spread * np.sqrt(minutes) * noise[step]
    final[periods == 0], periods[periods == 0] = current[periods == 0], last
    return Scores(steps, leads, periods, final)


def close_scores(rules: Rules, games: int) -> Scores:
    """Games that stay level, and end with regulation."""
    steps = game_steps(rules, rules.periods)
    return Scores(steps, np.zeros((len(steps.start), games)), np.full(games, rules.periods), np.zeros(games))


def decided_share(scores: Scores, rules: Rules) -> Floats:
    """[game] the share of regulation for which the lead is one of garbage time."""
    steps = scores.steps
    seconds = (steps.end - steps.start) * (steps.period == rules.periods)
    return np.asarray(seconds @ is_decided(steps.left[:, None], scores.leads) / rules.end(rules.periods))


def _steps_from(rules: Rules, periods: int, time: float) -> Steps:
    steps = game_steps(rules, periods)
    steps = steps.part((steps.end > time) | (steps.is_break & (steps.end == time)))
    return steps._replace(start=steps.start.clip(min=time))


def _normals(random: np.random.Generator, steps: int, games: int) -> Floats:
    """Half the games mirror the others, so that luck favours neither team."""
    half = random.standard_normal((steps, (games + 1) // 2))
    return np.hstack([half, -half])[:, :games]
