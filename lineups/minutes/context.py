"""What a model is asked, and all that it may know. No later game gets past this module."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lineups.cache import memoize
from lineups.ratings import CannotRate, Ratings, carried_over, rate_before
from lineups.season import Season, team_games
from lineups.season.calendar import league_and_year
from lineups.season.games import main_team, require_order, rules_of
from lineups.season.nights import When
from lineups.team import NO_REQUESTS, Filter, Requests, TeamGames, select
from lineups.team.careers import Career, career_before, team_days
from lineups.team.history import MEMORY, History, Lists, team_history
from lineups.team.requests import check
from lineups.team.rosters import GAME, Member, Rosters, rosters_of
from lineups.team.selection import teams_under
from scrapers.game import Rules
from scrapers.leagues import league_rules

# A season of unknown length counts as if this much of it were played.
MID_SEASON = 0.4


@dataclass(frozen=True, eq=False)
class League:
    """A season as forecasts see it: the games that count, the season before, and who could play in each game."""

    season: Season
    keep: Filter = field(default_factory=Filter)
    prior: Season | None = None
    lists: Lists = field(default_factory=dict)

    @cached_property
    def teams(self) -> list[str]:
        """Those with a game that counts, and those of the season that have yet to play any."""
        waiting = set(self.rosters.teams).difference(self.season.stints["team"].unique())
        return sorted(waiting.union(teams_under(self.season, self.keep) if len(self.season.games) else ()))

    @property
    def rosters(self) -> Rosters:
        return rosters_of(self.season, self.prior)

    @property
    def names(self) -> dict[str, str]:
        return self.rosters.names

    @memoize(4)
    def ratings(self, day: int) -> Ratings:
        """The players' RAPM before a day of `game_days`. Raises `CannotRate`."""
        if (
            self.prior
            and main_team(self.prior) in (None, main_team(self.season))
            and not any((days < day).any() for days in team_days(self.season).values())
        ):
            return carried_over(self.prior, self.rosters.ids)
        return rate_before(self.season, day, self.prior)

    @memoize(4)
    def ratings_if_any(self, day: int) -> Ratings | None:
        with suppress(CannotRate):
            return self.ratings(day)
        return None

    @memoize()
    def games(self, team: str) -> TeamGames:
        season = self.season
        if team in season.all_teams and not (season.stints["team"] == team).any():
            return TeamGames(season, team, team_games(season)[:0], season.stints[:0], season.stints[:0], self.keep)
        own = select(season, team, self.keep)
        require_order(own.games)
        return own

    @memoize()
    def history(self, team: str) -> History:
        return team_history(self.games(team), self.lists)

    def after(self, team: str, train_games: int) -> When:
        """The moment just after a team's first games or, with none, after all that are stored."""
        return When(after=self.games(team).games["game_id"].iloc[train_games - 1]) if train_games else When()

    def played(self, team: str, when: When) -> int:
        """How many games the team has played by then."""
        ids = self.games(team).games["game_id"].tolist() if when.after else []
        return (
            ids.index(when.after) + 1 if when.after in ids else self.history(team).played_before(when.day(self.season))
        )

    @memoize(64)
    def context(
        self,
        team: str,
        when: When,
        requests: Requests = NO_REQUESTS,
        horizon: int = 1,
        rules: Rules | None = None,
        game_type: str | None = None,
    ) -> "ForecastContext":
        """What may be known of the team's next `horizon` games. Equal calls share one, and all that is cached on it."""
        return ForecastContext(self, team, when, horizon, requests, rules, game_type)

    def date(self, when: When) -> str:
        """The last ISO date whose transactions are known by then. It is empty before a game that has no date."""
        if when.after:
            return str(self.season.games.set_index("game_id")["date"].fillna("")[when.after])
        return when.date or ("" if when.game_id else self.rosters.last_date)

    def listed(self, game_id: str, team: str) -> Requests:
        """Who could play in one of the season's games, if that is known."""
        players = self.lists.get((game_id, team), frozenset())
        return Requests(playing=players, complete=bool(players))


@memoize(8)
def league_of(season: Season, keep: Filter, prior: Season | None) -> League:
    """One `League` for all who ask alike, so that they share what is cached on it."""
    return League(season, keep, prior)


@dataclass(frozen=True, eq=False)
class ForecastContext:
    """About a team's next `horizon` games, as things stand at a moment. Arrays are in the order of `players`."""

    league: League
    team: str
    when: When
    horizon: int = 1
    requests: Requests = NO_REQUESTS
    own_rules: Rules | None = None
    game_type: str | None = None  # of the next game, if it is known

    def __post_init__(self) -> None:
        check(self.requests, self.league.names)
        if self.horizon < 1:
            raise ValueError("the horizon is at least one game")

    @cached_property
    def played(self) -> int:
        """How many games the team has played."""
        return self.league.played(self.team, self.when)

    @cached_property
    def day(self) -> int:
        """Games of this day of `game_days`, or a later one, are unknown."""
        return self.when.day(self.league.season)

    @cached_property
    def date(self) -> str:
        return self.league.date(self.when)

    @cached_property
    def is_playoffs(self) -> bool:
        """Where the kind of game is not known, one that follows the regular season is taken for a playoff game."""
        if self.game_type:
            return self.game_type == "playoffs"
        return bool(self.past.playoffs.any()) or self.played >= (self.past.season_length or np.inf)

    @property
    def season_played(self) -> float:
        """The share of the regular season that is played."""
        length = self.past.season_length
        return min(self.played / length, 1) if length else MID_SEASON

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
    def members(self) -> dict[str, Member]:
        """Those on the team's roster, by id."""
        return self.league.rosters.members(self.team, self.day, self.date)

    @cached_property
    def past(self) -> History:
        # Whoever is known only from games that are too old to count is forgotten with them.
        listed = {key for key, member in self.members.items() if member.source != GAME or self.played <= MEMORY}
        return self.league.history(self.team).known(self.played, self.requests.named_in | listed)

    @property
    def players(self) -> list[str]:
        return self.past.players

    @cached_property
    def rules(self) -> Rules:
        """The periods of the game asked about: unless it has its own, those of the team's latest."""
        if self.own_rules:
            return self.own_rules
        season, games = self.league.season, self.league.games(self.team).games
        if len(games) or len(games := season.games):
            return rules_of(games.iloc[max(self.played - 1, 0)])
        if self.league.prior:
            return rules_of(self.league.prior.games.iloc[-1])
        return league_rules(*league_and_year(season.games, season.schedule, season.rosters))

    @property
    def game_seconds(self) -> int:
        """The length of a game without overtime."""
        return self.rules.end(self.rules.periods)

    @cached_property
    def careers(self) -> list[Career]:
        return [career_before(self.league.season, key, self.day) for key in self.players]

    @cached_property
    def prior_careers(self) -> list[Career]:
        return [self.league.rosters.prior_career(key) for key in self.players]

    @cached_property
    def on_team(self) -> np.ndarray:
        """Those on the roster, or whom a request brings in."""
        return self.among(self.requests.named_in.union(self.members))

    @cached_property
    def out(self) -> np.ndarray:
        """Those who are not on the team, are ruled out, or whom a complete list lacks."""
        return np.asarray(
            ~self.on_team | self.among(self.requests.named_out) | (self.requests.complete & ~self.playing)
        )

    @cached_property
    def playing(self) -> np.ndarray:
        return self.among(self.requests.named_in)

    @property
    def complete(self) -> bool:
        """Whether it is known just who can play in the one game asked about."""
        return self.requests.complete and self.horizon == 1

    def among(self, players: frozenset[str]) -> np.ndarray:
        return np.array([key in players for key in self.players], dtype=bool)
