"""What a model is asked, and all that it may know. No later game gets past this module."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lineups.cache import memoize
from lineups.ratings import Ratings, rate_before
from lineups.season import Season
from lineups.season.finding import ids_in
from lineups.season.games import require_order, rules_of
from lineups.season.nights import When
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

    @cached_property
    def teams(self) -> list[str]:
        return teams_under(self.season, self.keep)

    @memoize(4)
    def ratings(self, day: int) -> Ratings:
        """The players' RAPM before a day of `game_days`. Raises `CannotRate`."""
        return rate_before(self.season, day, self.prior)

    @memoize()
    def games(self, team: str) -> TeamGames:
        own = select(self.season, team, self.keep)
        require_order(own.games)
        return own

    @memoize()
    def history(self, team: str) -> History:
        return team_history(self.games(team), self.lists)

    def after(self, team: str, train_games: int) -> When:
        """The moment just after a team's first games."""
        return When(after=self.games(team).games["game_id"].iloc[train_games - 1])

    def played(self, team: str, when: When) -> int:
        """How many games the team has played by then."""
        ids = self.games(team).games["game_id"].tolist() if when.after else []
        return (
            ids.index(when.after) + 1 if when.after in ids else self.history(team).played_before(when.day(self.season))
        )

    @memoize(64)
    def context(
        self, team: str, when: When, requests: Requests = NO_REQUESTS, horizon: int = 1, rules: Rules | None = None
    ) -> "ForecastContext":
        """What may be known of the team's next `horizon` games. Equal calls share one, and all that is cached on it."""
        return ForecastContext(self, team, self.played(team, when), when.day(self.season), horizon, requests, rules)

    @memoize(128)
    def roster(self, team: str, played: int, day: int) -> pd.DataFrame:
        """The team's `roster` before a day, from its first games. There must be one."""
        return roster(self.games(team).first(played), day, self.history(team))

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


@memoize(8)
def league_of(season: Season, keep: Filter, prior: Season | None) -> League:
    """One `League` for all who ask alike, so that they share what is cached on it."""
    return League(season, keep, prior)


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

    def given(self, requests: Requests) -> "ForecastContext":
        return replace(self, requests=requests)

    @cached_property
    def games(self) -> TeamGames:
        """The training games. There must be one."""
        return self.league.games(self.team).first(self.played)

    @property
    def roster(self) -> pd.DataFrame:
        """The `roster` of the training games. There must be one."""
        return self.league.roster(self.team, self.played, self.day)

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
