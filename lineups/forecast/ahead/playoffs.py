"""A playoff series, from one forecast of its next game at each venue."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from lineups.arrays import Floats
from lineups.forecast.ahead.wins import given_error
from lineups.forecast.one_game.fixtures import Fixture, by_hand, known_fixtures
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.slates import Slate, open_slate
from lineups.season import Season, find_team
from lineups.season.calendar import game_days
from lineups.team import NO_REQUESTS, Requests

# Whether the team with home court is at home in each game, by the length of the series.
HOME_GAMES = {1: "H", 3: "HAH", 5: "HHAAH", 7: "HHAAHAH"}


@dataclass(frozen=True, eq=False)
class Series:
    """`team` has home court. The slate's requests hold for every game."""

    slate: Slate
    team: str
    opponent: str
    best_of: int = 7

    def __post_init__(self) -> None:
        if self.best_of not in HOME_GAMES:
            raise ValueError(f"a series is the best of 1, 3, 5 or 7 games, and not of {self.best_of}")
        if self.team == self.opponent:
            raise ValueError(f"{self.team} can't play itself")
        if max(self.score) > self.to_win or min(self.score) == self.to_win:
            raise ValueError(
                f"the series stands {self.score[0]}–{self.score[1]}, so it is not the best of {self.best_of}"
            )

    @property
    def to_win(self) -> int:
        return self.best_of // 2 + 1

    @cached_property
    def score(self) -> tuple[int, int]:
        """The games that each has won so far."""
        results = [game.score_for(self.team) for game in games_so_far(self.slate, self.team, self.opponent)]
        return sum(own > other for own, other in results), sum(own < other for own, other in results)

    def game(self, at_home: bool) -> GameForecast:
        """A game of the series, at the home of the team or of its opponent."""
        away, home = (self.opponent, self.team) if at_home else (self.team, self.opponent)
        game = self.slate.forecast(by_hand(self.slate.when, away, home)._replace(game_type="playoffs"), self.team)
        if len(game) < 2:
            raise ValueError(f"nothing is known of the players of {self.opponent} by then")
        return game

    def outcomes(self) -> pd.DataFrame:
        """A row for each `team` that may win and number of `games`, with its `chance`."""
        weights, by_venue = given_error([self.game(at_home)[0].win_chance for at_home in (True, False)])
        chances: dict[tuple[int, int], Floats] = defaultdict(lambda: 0 * weights, {self.score: weights})
        for venue in HOME_GAMES[self.best_of][sum(self.score) :]:
            winning = by_venue[:, "HA".index(venue)]
            going_on = {score: chances.pop(score) for score in list(chances) if max(score) < self.to_win}
            for (won, lost), chance in going_on.items():
                chances[won + 1, lost] += chance * winning
                chances[won, lost + 1] += chance * (1 - winning)
        rows = [
            (self.team if won > lost else self.opponent, won + lost, float(chances[won, lost].sum()))
            for won, lost in sorted(chances, key=lambda score: score[1] - score[0])
        ]
        return pd.DataFrame(rows, columns=["team", "games", "chance"])

    def rotations(self) -> pd.DataFrame:
        """Both teams' projected box scores and minutes in the next game."""
        next_venue = HOME_GAMES[self.best_of][min(sum(self.score), self.best_of - 1)]
        return self.game(next_venue == "H").table("box")


def series(
    season: Season, team: str, opponent: str, *, best_of: int = 7, news: Requests = NO_REQUESTS, **moment: Any
) -> Series:
    """A playoff series, with the games that were already played. Its `outcomes` and `rotations` are tables.

    season: the games so far.
    team, opponent: codes or names. The first has home court.
    best_of: 1, 3, 5 or 7.
    news: requests from `read_news`, about either team's players. They hold for the whole series.
    moment: `date`, `report` and `prior`, as for `open_slate`.
    """
    team, opponent = find_team(season, team), find_team(season, opponent)
    return Series(open_slate(season, **moment).given(news, [team, opponent], team), team, opponent, best_of)


def games_so_far(slate: Slate, team: str, opponent: str) -> list[Fixture]:
    """The two teams' playoff games against each other, but for one of the play-in."""
    season, day = slate.season, slate.when.day(slate.season)
    games = (game for game in known_fixtures(season).values() if game.played and game.game_type == "playoffs")
    meetings = (game for game in games if {game.away, game.home} == {team, opponent})
    return [game for game in meetings if game_days(season)[game.game_id] < day and not game.game_id.startswith("005")]
