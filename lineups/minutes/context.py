"""What a model is asked, and everything that it may know. No later game gets past this module."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lineups.ratings import Ratings, rate_before
from lineups.season import Season
from lineups.season.calendar import game_days
from lineups.season.finding import ids_in
from lineups.season.games import require_order, rules_of
from lineups.team import NO_REQUESTS, Filter, Requests, TeamGames, select
from lineups.team.careers import NO_CAREER, Career, career_before, careers
from lineups.team.history import History, Lists, team_history
from lineups.team.requests import check
from lineups.team.roster import has_moved, roster
from lineups.team.selection import teams_under
from scrapers.game import Rules


@dataclass(frozen=True, eq=False)
class League:
    """A season as forecasts see it: the games that count, the season before, and who could play in each game."""

    season: Season
    keep: Filter = field(default_factory=Filter)
    prior: Season | None = None
    lists: Lists = field(default_factory=dict)
    _teams: dict[str, tuple[TeamGames, History]] = field(default_factory=dict, init=False, repr=False)
    _rosters: dict[tuple[str, int], pd.DataFrame] = field(default_factory=dict, init=False, repr=False)
    _ratings: dict[int, Ratings] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def teams(self) -> list[str]:
        return teams_under(self.season, self.keep)

    def ratings(self, day: int) -> Ratings:
        """As of a day. The latest answer is kept, since all the games of a day ask. Raises `CannotRate`."""
        if day not in self._ratings:
            self._ratings.clear()
            self._ratings[day] = rate_before(self.season, day, self.prior)
        return self._ratings[day]

    def games(self, team: str) -> TeamGames:
        return self._team(team)[0]

    def history(self, team: str) -> History:
        return self._team(team)[1]

    def after(self, team: str, played: int, requests: Requests = NO_REQUESTS, horizon: int = 1) -> "ForecastContext":
        """About the games after a team's first `played`, knowing nothing dated after the last of them."""
        day = int(self.history(team).days[played - 1]) + 1 if played else 1
        return ForecastContext(self, self.games(team).team, played, day, horizon, requests)

    def before(self, team: str, day: int | None, requests: Requests = NO_REQUESTS) -> "ForecastContext":
        """About a game on this day of `game_days`, or by default after them all, from the games of earlier days."""
        day = max(game_days(self.season).values()) + 1 if day is None else day
        return ForecastContext(self, self.games(team).team, self.history(team).played_before(day), day, 1, requests)

    def roster(self, team: str, day: int) -> pd.DataFrame:
        """The team's `roster` before a day. It must have played by then."""
        if (team, day) not in self._rosters:
            own, history = self._team(team)
            self._rosters[team, day] = roster(own.first(history.played_before(day)), day, history)
        return self._rosters[team, day]

    def listed(self, game_id: str, team: str) -> Requests:
        """Who could play in one of the season's games, if that is known."""
        players = self.lists.get((game_id, team), frozenset())
        return Requests(playing=players, complete=bool(players))

    def prior_career(self, player: str) -> Career:
        if not self.prior:
            return NO_CAREER
        return careers(self.prior).get(self._prior_ids.get(player, player), NO_CAREER)

    @cached_property
    def _prior_ids(self) -> dict[str, str]:
        return ids_in(self.prior, self.season) if self.prior else {}

    def _team(self, team: str) -> tuple[TeamGames, History]:
        if team not in self._teams:
            own = select(self.season, team, self.keep)
            require_order(own.games)
            self._teams[team] = own, team_history(own, self.lists)
        return self._teams[team]


@dataclass(frozen=True, eq=False)
class ForecastContext:
    """About the `horizon` games after a team's first `played`. Arrays are in the order of `players`."""

    league: League
    team: str
    played: int
    day: int  # games of this day or later are unknown
    horizon: int
    requests: Requests
    own_rules: Rules | None = None
    also_known: frozenset[str] = frozenset()  # players to keep a place for, though no request names them

    def __post_init__(self) -> None:
        check(self.requests, self.league.season.names)
        if self.horizon < 1:
            raise ValueError("the horizon is at least one game")
        if self.horizon > 1 and self.requests.for_one_game:
            raise ValueError("a chance, an opponent or a margin is for one game, so the horizon must be 1")

    def given(self, requests: Requests) -> "ForecastContext":
        return replace(self, requests=requests)

    @cached_property
    def games(self) -> TeamGames:
        """The training games. There must be one."""
        return self.league.games(self.team).first(self.played)

    def training_seconds(self, by: str) -> dict[str, float]:
        """The time of each unit, or each player, in the training games."""
        return self.league.history(self.team).seconds(by, slice(self.played))

    @cached_property
    def past(self) -> History:
        return self.league.history(self.team).known(self.played, self.requests.named_in | self.also_known)

    @property
    def players(self) -> list[str]:
        return self.past.players

    @cached_property
    def rules(self) -> Rules:
        """The periods of the game asked about: unless it has its own, those of the team's latest."""
        if self.own_rules:
            return self.own_rules
        return rules_of(self.league.games(self.team).games.iloc[max(self.played - 1, 0)])

    @property
    def game_seconds(self) -> int:
        """The length of a game without overtime."""
        return self.rules.end(self.rules.periods)

    @cached_property
    def careers(self) -> list[Career]:
        return [career_before(self.league.season, key, self.day) for key in self.players]

    @cached_property
    def elsewhere(self) -> list[Career]:
        """Each player's games for other teams or, if he has no game at all this season, those of the prior one."""
        pairs = zip(self.players, self.careers, strict=True)
        return [
            career.part(career.teams != self.team) if len(career.days) else self.league.prior_career(key)
            for key, career in pairs
        ]

    @cached_property
    def moved(self) -> np.ndarray:
        return np.array([has_moved(career, self.team) for career in self.careers], dtype=bool)

    @cached_property
    def out(self) -> np.ndarray:
        """Those ruled out and, unless named, those who have moved on or whom a complete list lacks."""
        unnamed = ~self.among(self.requests.named_in)
        return np.asarray(self.among(self.requests.named_out) | (unnamed & (self.moved | self.requests.complete)))

    @cached_property
    def playing(self) -> np.ndarray:
        return self.among(self.requests.named_in)

    @property
    def complete(self) -> bool:
        """Whether it is known just who can play in the one game asked about."""
        return self.requests.complete and self.horizon == 1

    def among(self, players: frozenset[str]) -> np.ndarray:
        return np.array([key in players for key in self.players], dtype=bool)
