"""Every game of a season, forecast from the games of earlier dates, as one long table."""

import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from lineups.forecast.models import DEFAULT_MODEL, Model, find_model
from lineups.forecast.one_game.fixtures import known_fixtures
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.report import NO_REPORT
from lineups.forecast.one_game.side import TeamForecast, simulations
from lineups.forecast.one_game.slates import Slate
from lineups.forecast.one_game.under_way import stored_game
from lineups.forecast.rows import named, table_of
from lineups.game.outcomes import Line
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.minutes.context import League
from lineups.season import Season, find_team
from lineups.season.calendar import game_days
from lineups.season.nights import When
from lineups.team import Filter
from lineups.team.history import Lists
from lineups.team.rosters import rosters_of

SIMULATED_SHARE = 0.2  # of the games that a single forecast simulates
Progress = Callable[[float], None]


class PastGame(NamedTuple):
    """One team's side of a game that was played, as it could have been forecast."""

    game: GameForecast
    side: TeamForecast
    number: int  # the team's first game is 1

    def at(self, time: float) -> "PastGame":
        """A copy conditioned on the events up to `time`, in seconds from the tip."""
        if not time:
            return self
        slate, fixture = self.game.slate, self.game.fixture
        game = slate.forecast(fixture, self.side.team, stored_game(slate.season, fixture, time))
        return self._replace(game=game, side=game[0])

    def rows(self, model: Model, by: str, line: Line = None) -> pd.DataFrame:
        """Its rows of the long table: a model's forecast for each unit or player, beside what happened."""
        actual = self.game.actual_seconds(self.side, by) or {}
        rows = table_of(model.one_game(self.side, by, line), by, {"actual_seconds": actual})
        return rows.assign(game_id=self.game.fixture.game_id, date=self.game.fixture.date, team=self.side.team)


def backtest(
    season: Season,
    team: str | None = None,
    *,
    model: str = DEFAULT_MODEL,
    by: str = "lineup",
    available: Lists | None = None,
    at: float = 0,
    regulation_only: bool = False,
    playoffs: bool = False,
    prior: Prior = USUAL,
    line: Line = None,
    progress: Progress = lambda done: None,
) -> pd.DataFrame:
    """Every game, forecast from the games of earlier dates, beside what happened. `score` takes this table.

    by: as for `forecast`, or "game" for each team's margin and chance of winning.
    available: who could play in each game, from `read_available`.
    at: seconds from the tip. The forecast knows each game up to then, and all times are what remains.
    regulation_only, playoffs: whether to leave out the games that went to overtime, and to add the playoffs.
    progress: is called with the share of the work that is done.
    season, team, model, prior, line: as for `forecast`.
    """
    asks_more = available is not None or bool(at) or by == "game" or line is not None
    chosen = find_model(model, "player" if by == "game" else by, about_the_game=asks_more)
    if not 0 <= at < (season.games["regulation_periods"] * season.games["period_seconds"]).max() + 1:
        raise ValueError(f"--at is a second of regulation time, counted from the tip, and not {at:g}")
    options = {"playoffs": playoffs, "regulation_only": regulation_only}
    games = (past.at(at) for past in past_games(season, team, available, prior, progress, **options))
    if by == "game":
        return pd.DataFrame([game.about(side) | game.result(side) for game, side, _ in games]).drop(
            columns="has_report"
        )
    parts = [past.rows(chosen, by, line) for past in games]
    table = named(rosters_of(season, prior_season(season, prior)).names, parts, ["game_id", "date", "team"])
    return table.sort_values("team", kind="stable", ignore_index=True)


def past_games(
    season: Season,
    team: str | None = None,
    available: Lists | None = None,
    prior: Prior = USUAL,
    progress: Progress = lambda done: None,
    *,
    playoffs: bool = False,
    regulation_only: bool = False,
) -> Iterator[PastGame]:
    """The team's games, or every team's, in order of date. Each has a seed of its own. Arguments are `backtest`'s."""
    keep = Filter(playoffs=playoffs, regulation_only=regulation_only)
    league = League(season, keep, prior_season(season, prior), available or {})
    rows = pd.concat(league.games(side).games for side in ([find_team(season, team)] if team else league.teams))
    rows = rows.assign(day=rows["game_id"].map(game_days(season))).sort_values(["day", "game_id", "team"])
    for done, (game_id, side, number) in enumerate(rows[["game_id", "team", "number"]].to_numpy()):
        fixture = known_fixtures(season)[game_id]
        listed = {each: league.listed(game_id, each) for each in (fixture.away, fixture.home)}
        when, seed = When(fixture.date, game_id), zlib.crc32(game_id.encode())
        slate = Slate(league, when, NO_REPORT, listed, simulations(SIMULATED_SHARE), seed, allows_unknown=True)
        game = slate.forecast(fixture, side)
        yield PastGame(game, game[0], number)
        progress((done + 1) / len(rows))
