"""Two teams' game, played many times. Every table about it counts these games, with these weights."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.cores import CORES
from lineups.game import strength
from lineups.game.clock import period_at
from lineups.game.fouls import foul_limit, has_fouls
from lineups.game.squad import squad_of
from lineups.game.start import BEFORE_THE_TIP, Start, Team, first_state
from lineups.game.state import GameState
from lineups.game.strength import Moments, Usage
from lineups.game.weighting import game_weights
from lineups.minutes.context import ForecastContext
from lineups.minutes.players import player_estimates
from lineups.possessions.plays import points_a_possession
from lineups.possessions.style import Style
from lineups.possessions.winning import Outlook

if TYPE_CHECKING:
    from lineups.game.play import Played, Running

Item = TypeVar("Item")

SIMULATIONS = 1000
AHEAD = 4 * CORES  # how many forecasts may be under way while an earlier one is read
MARGIN_SPREAD = 13.0  # points in 48 minutes, for a lead that is not known


def simulations(share: float = 1) -> int:
    """How many games to simulate for a forecast, or a share of that. `LINEUPS_SIMULATIONS` changes it."""
    setting = os.environ.get("LINEUPS_SIMULATIONS", str(SIMULATIONS))
    if not (setting.isdecimal() and 20 <= int(setting) <= 100_000):
        raise ValueError(f"LINEUPS_SIMULATIONS is a whole number from 20 to 100000, and not {setting!r}")
    return round(share * int(setting))


@dataclass(frozen=True, eq=False)
class Matchup:
    """Figures are from the first team's side. With one context, the other team is an average one."""

    contexts: tuple[ForecastContext, ...]
    venue: str | None = None
    simulations: int = field(default_factory=simulations)
    seed: int = 0
    # In a game under way, by team. A typed game has only one team's, and the other's players go unnamed.
    states: tuple[GameState | None, ...] = (BEFORE_THE_TIP, BEFORE_THE_TIP)

    @cached_property
    def now(self) -> GameState:
        """The clock, the lead and the ball."""
        if own := self.states[0]:
            return own
        other = self.states[1]
        assert other
        return GameState(other.time, other.lead and -other.lead, frozenset(), {}, ball=1 - other.ball)

    @cached_property
    def pregame(self) -> tuple[ForecastContext, ...]:
        """The contexts as the networks take them: before the tip, but knowing who has turned out to be fit."""
        pairs = zip(self.contexts, self.states, strict=False)
        return tuple(strength.knowing(own, state.seen) if state and state.time else own for own, state in pairs)

    @cached_property
    def outlook(self) -> Outlook:
        """Where the lead is not known, it is that of before the tip."""
        moments = self._moments
        if self.now.lead is None:
            moments = moments._replace(period=np.zeros(1, np.intp), time=np.zeros(1))
        return strength.outlook(self.pregame, moments, self._edge)

    @memoize()
    def begin(self) -> tuple[Start, "Running"]:
        """Set the games going on the other cores, if they have not been."""
        from lineups.game.play import begin  # pages that play no game don't wait for the compiler

        random, now, first = np.random.default_rng(self.seed), self.now, self.contexts[0]
        # A season's first forecast waits for both its ratings and its style.
        with ThreadPoolExecutor(1) as other_core:
            other_core.submit(first.league.ratings_if_any, first.day)
            style, leads = strength.game_style(self.pregame), np.full(self.simulations, now.lead or 0.0)
        if now.lead is None:
            expected = self.outlook.margin * now.time / first.game_seconds
            leads = random.normal(expected, MARGIN_SPREAD * np.sqrt(now.time / 2880), self.simulations).round()
        is_close = any(context.requests.close for context in self.contexts)
        start = Start(
            self._teams(style, random), first.rules, style, now.time, leads * (not is_close), now.ball, is_close
        )
        return start, begin(start, random)

    @property
    def start(self) -> Start:
        return self.begin()[0]

    @cached_property
    def played(self) -> "Played":
        return self.begin()[1].result()

    @cached_property
    def weights(self) -> Floats:
        """[game] they add up to 1."""
        from lineups.game.parameters import shipped

        return game_weights(self.start, *self.played, self.outlook, shipped().decided)

    def gone(self, side: int) -> frozenset[str]:
        """Those who will not play again: fouled out, ejected or ruled out."""
        context, state = self.contexts[side], self.states[side] or BEFORE_THE_TIP
        return state.gone(foul_limit(context)) | context.requests.named_out

    @cached_property
    def _moments(self) -> Moments:
        now, states = self.now, self.states[: len(self.contexts)]
        usage = [state and Usage.at(state, self.gone(side)) for side, state in enumerate(states)]
        figures = period_at(self.contexts[0].rules, now.time), now.time, now.lead or 0, now.ball
        period, time, lead, ball = (np.array([value]) for value in figures)
        return Moments(period, time, lead, ball, usage)

    @cached_property
    def _edge(self) -> Floats:
        return strength.edges(self.pregame, self.venue, self._moments)

    def _teams(self, style: Style, random: np.random.Generator) -> list[Team]:
        """The ratings say how many points the two will score together, and the edge says how they divide them."""
        means = np.zeros((2, 2))  # [side, offence or defence]
        for side, (context, usage) in enumerate(zip(self.pregame, self._moments.usage, strict=True)):
            means[side] = strength.team_ratings(context, strength.rest_shares(context, self._moments.time, usage))
        rated = means[:, 0] - means[::-1, 1]
        points = points_a_possession(style.attack) + rated.mean() + self._edge * [0.5, -0.5] - rated
        teams = [Team(None, None, np.tile(means[side] / 5, (5, 1)), points[side], False) for side in range(2)]
        for side, (context, state) in enumerate(zip(self.pregame, self.states, strict=False)):
            if state and context.players:
                squad = squad_of(context, player_estimates(context), state.seen)
                ruled_out = self.contexts[side].requests.named_out | state.ejected
                first = first_state(squad, state, ruled_out, style, self.simulations, random)
                # Habits from records without fouls already hold the team's foul trouble, so more would count it twice.
                counts_fouls = bool(state.time) or has_fouls(context)
                teams[side] = Team(
                    squad, first, strength.player_ratings(context, squad.players), points[side], counts_fouls
                )
        return teams


def played_ahead(items: Iterable[Item], matchup: Callable[[Item], Matchup]) -> Iterator[Item]:
    """The items in order. While one is used, the games of the next few are played on the other cores."""
    waiting: deque[Item] = deque()
    for item in items:
        matchup(item).begin()
        waiting.append(item)
        if len(waiting) > AHEAD:
            yield waiting.popleft()
    yield from waiting
