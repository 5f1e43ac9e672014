"""Every game of a season, forecast from the games of earlier dates, as one long table."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from lineups.cache import memoize
from lineups.forecast.models import DEFAULT_MODEL, Model, find_model
from lineups.forecast.one_game.fixtures import Fixture, known_fixtures
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.matchup import Matchup, played_ahead, simulations
from lineups.forecast.one_game.report import NO_REPORT
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.one_game.slates import Slate, forget_games
from lineups.forecast.one_game.under_way import stored_game
from lineups.forecast.rows import Columns, in_order, named, stacked
from lineups.library.priors import USUAL, Prior, prior_season
from lineups.minutes.context import League
from lineups.season import Season, find_team
from lineups.season.calendar import game_days
from lineups.season.nights import When
from lineups.team import Filter
from lineups.team.history import Lists
from lineups.team.lines import Line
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
        game = _under_way(self.game.matchup, self.game.slate, self.game.fixture, time)
        return self._replace(game=game, side=next(side for side in game if side.team == self.side.team))

    def columns(self, model: Model, by: str, line: Line = None) -> Columns:
        """Its part of the long table: a model's forecast for each unit or player, beside what happened."""
        actual = self.game.actual(self.side, by)
        columns = in_order(
            model.one_game(self.side, by, line), by, {**actual, "actual_seconds": actual["actual_seconds"] or {}}
        )
        return columns | {"game_id": self.game.fixture.game_id, "date": self.game.fixture.date, "team": self.side.team}


@memoize()
def _under_way(before_the_tip: Matchup, slate: Slate, fixture: Fixture, time: float) -> GameForecast:
    """Cached, so that the game's two sides share it."""
    return slate.forecast(fixture, None, stored_game(slate.season, fixture, time))


def played(games: Iterable[PastGame]) -> Iterator[PastGame]:
    """The same games, each simulated while the one before is read."""
    return played_ahead(games, lambda past: past.game.matchup)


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
    game_id: str | None = None,
    progress: Progress = lambda done: None,
) -> pd.DataFrame:
    """Every game, forecast from the games of earlier dates, beside what happened. `score` takes this table.

    by: as for `forecast`; or "game" for each team's margin, points and chance of winning; or "possession" for the home
        team's chance as each one begins.
    available: who could play in each game, from `read_available`.
    at: seconds from the tip. The forecast knows each game up to then, and all times are what remains.
    regulation_only, playoffs: whether to leave out the games that went to overtime, and to add the playoffs.
    game_id: only this game.
    progress: is called with the share of the work that is done.
    season, team, model, prior, line: as for `forecast`.
    """
    is_about_the_score = by in ("game", "possession")
    asks_more = available is not None or bool(at) or is_about_the_score or line is not None
    chosen = find_model(model, "player" if is_about_the_score else by, about_the_game=asks_more)
    if not 0 <= at < (season.games["regulation_periods"] * season.games["period_seconds"]).max() + 1:
        raise ValueError(f"--at is a second of regulation time, counted from the tip, and not {at:g}")
    options: dict[str, Any] = {"playoffs": playoffs, "regulation_only": regulation_only, "game_id": game_id}
    games = past_games(season, team, available, prior, progress, **options)
    if by == "possession":
        return _by_possession(games, at)
    games = (past.at(at) for past in games)
    games = played(games) if chosen.plays_the_game else games
    if by == "game":
        return pd.DataFrame([game.about(side) | game.result(side) for game, side, _ in games]).drop(
            columns="has_report"
        )
    rows = stacked([past.columns(chosen, by, line) for past in games])
    table = named(rosters_of(season, prior_season(season, prior)).names, [rows], ["game_id", "date", "team"])
    return table.sort_values("team", kind="stable", ignore_index=True)


def _by_possession(games: Iterable[PastGame], at: float) -> pd.DataFrame:
    parts = []
    for fixture, (past, *_) in groupby(games, lambda past: past.game.fixture):
        if not past.game.has_story:
            continue
        rows = past.game.win_chances(fixture.home)
        kept = rows["begins"].to_numpy() & (rows["time"].to_numpy() >= at)
        columns = {name: rows[name].to_numpy()[kept] for name in ("period", "time", "lead", "ball", "win_chance")}
        own, other = fixture.score_for(fixture.home)
        parts.append(
            columns
            | {"game_id": fixture.game_id, "date": fixture.date, "team": fixture.home, "actual_margin": own - other}
        )
    if not parts:
        raise ValueError("these games have no possessions: their score is not recorded play by play")
    table = stacked(parts).rename(columns={"ball": "has_ball"}).astype({"has_ball": bool, "lead": int})
    return table[["game_id", "date", "team", "period", "time", "lead", "has_ball", "win_chance", "actual_margin"]]


def past_games(
    season: Season,
    team: str | None = None,
    available: Lists | None = None,
    prior: Prior = USUAL,
    progress: Progress = lambda done: None,
    *,
    playoffs: bool = False,
    regulation_only: bool = False,
    game_id: str | None = None,
) -> Iterator[PastGame]:
    """The team's games, or every team's, in order of date. Each has a seed of its own. Arguments are `backtest`'s."""
    keep = Filter(playoffs=playoffs or game_id is not None, regulation_only=regulation_only)
    league = League(season, keep, prior_season(season, prior), available or {})
    rows = pd.concat(league.games(side).games for side in ([find_team(season, team)] if team else league.teams))
    rows = rows.assign(day=rows["game_id"].map(game_days(season))).sort_values(["day", "game_id", "team"])
    if game_id is not None and (rows := rows[rows["game_id"] == game_id]).empty:
        raise ValueError(f"there is no game {game_id!r} among these")
    rows["is_new"] = ~rows["game_id"].duplicated()
    for done, (key, side, number, is_new) in enumerate(rows[["game_id", "team", "number", "is_new"]].to_numpy()):
        if is_new:
            forget_games(league)
        fixture = known_fixtures(season)[key]
        listed = {each: league.listed(key, each) for each in (fixture.away, fixture.home)}
        when, seed = When(fixture.date, key), zlib.crc32(key.encode())
        slate = Slate(league, when, NO_REPORT, listed, simulations(SIMULATED_SHARE), seed, allows_unknown=True)
        game = slate.forecast(fixture, side)
        yield PastGame(game, game[0], number)
        progress((done + 1) / len(rows))
