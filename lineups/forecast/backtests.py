"""Every game of a season, forecast from the games of earlier dates."""

import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.forecast.asking import find_model, open_league
from lineups.forecast.models import DEFAULT_MODEL
from lineups.forecast.one_game import GameForecast, Setting
from lineups.forecast.rows import named, table_of
from lineups.game.outcomes import Line
from lineups.game.start import BEFORE_THE_TIP
from lineups.game.state import Record, record_of, so_far
from lineups.minutes.context import ForecastContext, League
from lineups.season import Season
from lineups.season.calendar import game_days
from lineups.season.units import members
from lineups.team import TeamGames
from lineups.team.history import Lists

SIMULATIONS = 200
Progress = Callable[[float], None]


class PastGame(NamedTuple):
    """One team's side of a game that was played, as it could have been asked about."""

    game_id: str
    date: str | None
    row: int  # its place among the team's games, from 0
    context: ForecastContext
    setting: Setting

    @property
    def record(self) -> Record:
        return record_of(self.context.league.season, self.game_id, self.context.team)

    @property
    def listing(self) -> pd.Series:
        """Its row of `team_games`."""
        return self.context.league.games(self.context.team).games.iloc[self.row]

    @property
    def actual_margin(self) -> float:
        """By how much the team won. It is missing if the score was not recorded."""
        game = self.listing
        home_margin: float = game["home_points"] - game["away_points"]
        return home_margin if game["team"] == game["home"] else -home_margin

    def at(self, time: float) -> "PastGame":
        """The same, knowing the game up to this second."""
        known = so_far(self.record, self.context.rules, time) if time else BEFORE_THE_TIP
        return self._replace(setting=self.setting._replace(so_far=known))

    def actual_seconds(self, by: str) -> dict[str, float]:
        """What each unit or player really played of what remained."""
        time = self.setting.so_far.time
        if not time:
            return self.context.league.history(self.context.team).seconds(by, slice(self.row, self.row + 1))
        seconds: dict[str, float] = {}
        for start, end, lineup in self.record.stints[["start", "end", "lineup"]].to_numpy():
            for key in [lineup] if by == "lineup" else members(lineup):
                if end > max(start, time):
                    seconds[key] = seconds.get(key, 0) + end - max(start, time)
        return seconds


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
    prior: Season | None = None,
    line: Line = None,
    progress: Progress = lambda done: None,
) -> pd.DataFrame:
    """Every game, forecast from the games of earlier dates: `game_id`, `date`, then the columns of `forecast`.

    `available`, from `read_available`, tells the forecast model who could play. With `at`, it also knows each game
    up to that second, and all times are what remains. By "game", the rows are each team's margin and chance to win.
    """
    asks_more = available is not None or bool(at) or by == "game" or line is not None
    chosen = find_model(model, "player" if by == "game" else by, about_the_game=asks_more)
    league, teams = open_league(
        season, team, regulation_only=regulation_only, playoffs=playoffs, prior=prior, lists=available
    )
    if not 0 <= at < min(own.games["regulation_seconds"].max() for own in teams) + 1:
        raise ValueError(f"--at is a second of regulation time, counted from the tip, and not {at:g}")
    games = (game.at(at) for game in past_games(league, teams, progress))
    if by == "game":
        return _margins(games)
    parts = []
    for game in games:
        columns = chosen.predict(game.context, by, game.setting._replace(line=line))
        rows = table_of(columns, by, {"actual_seconds": game.actual_seconds(by)})
        parts.append(rows.assign(game_id=game.game_id, date=game.date, team=game.context.team))
    return named(season, parts, ["game_id", "date", "team"]).sort_values("team", kind="stable", ignore_index=True)


def past_games(league: League, teams: list[TeamGames], progress: Progress = lambda done: None) -> Iterator[PastGame]:
    """These teams' games in order of date, each with its real opponent and venue, and luck of its own."""
    days = game_days(league.season)
    rows = pd.concat(own.games.assign(row=np.arange(len(own.games))) for own in teams)
    rows = rows.assign(day=rows["game_id"].map(days)).sort_values(["day", "game_id", "team"])
    asked: dict[tuple[str, str], ForecastContext] = {}

    def context(game_id: str, team: str) -> ForecastContext:
        if (game_id, team) not in asked:
            asked[game_id, team] = league.before(team, days[game_id], league.listed(game_id, team))
        return asked[game_id, team]

    columns = ["game_id", "date", "row", "team", "opponent", "venue"]
    for done, (game_id, date, row, team, opponent, venue) in enumerate(rows[columns].to_numpy()):
        asked = {key: known for key, known in asked.items() if key[0] == game_id}
        rival = context(game_id, opponent) if opponent in league.teams else None
        setting = Setting(rival, venue, simulations=SIMULATIONS, seed=zlib.crc32(game_id.encode()))
        yield PastGame(game_id, date, row, context(game_id, team), setting)
        progress((done + 1) / len(rows))


def _margins(games: Iterator[PastGame]) -> pd.DataFrame:
    rows = []
    for game in games:
        forecast = GameForecast(game.context, game.setting)
        rows.append(
            {
                **game.listing[["game_id", "date", "team", "opponent", "venue"]].to_dict(),
                "predicted_margin": forecast.final_margin,
                "win_chance": forecast.win_chance,
                "actual_margin": game.actual_margin,
                "margin_from": forecast.margin.source,
            }
        )
    return pd.DataFrame(rows)
