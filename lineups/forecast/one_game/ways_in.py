"""The functions that ask about one game, or one night's. Each opens a `Slate`, and takes a table of its forecast."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.report import NO_REPORT, Report
from lineups.forecast.one_game.slates import open_slate
from lineups.forecast.one_game.under_way import LiveGame, read_game
from lineups.game.box import DRAFTKINGS, Scoring
from lineups.library.priors import USUAL, Prior
from lineups.season import Season, find_team
from lineups.team import NO_REQUESTS, Requests
from lineups.team.lines import Line
from scrapers.files import Source


class NextGame(NamedTuple):
    """One team's rows of `GameForecast.table`, by player and by lineup."""

    players: pd.DataFrame
    units: pd.DataFrame


def forecast_game(
    season: Season,
    team: str,
    *,
    news: Requests = NO_REQUESTS,
    venue: str | None = None,
    so_far: LiveGame | None = None,
    **moment: Any,
) -> GameForecast:
    """One game's forecast: the team's side, and then its opponent's if it has one.

    A game that the season or its schedule knows has its own opponent and venue. Any other is against an average team,
    unless the news names one.

    season: the games so far, and the schedule.
    team: a code or a name.
    news: requests from `read_news`, about either team's players.
    venue: "home", "away" or "neutral", in place of the game's own.
    so_far: the game under way, from `typed_game`. Its date then says when it is.
    moment: `date`, `game_id` or `train_games`, and `report`, `prior` and `playoffs`, as for `open_slate`.
    """
    team = find_team(season, team)
    slate = open_slate(season, team=team, **(so_far.moment(season) if so_far else {}) | moment)
    return slate.game(team, news, venue, so_far)


def next_game(
    season: Season, team: str, game_id: str | None = None, news: Requests = NO_REQUESTS, **options: Any
) -> NextGame:
    """The team's players and units in one game, beside what happened. The arguments are those of `forecast_game`."""
    game = forecast_game(season, team, game_id=game_id, news=news, **options)
    players, units = (game.table(by) for by in ("player", "lineup"))
    return NextGame(players[players["team"] == game[0].team], units[units["team"] == game[0].team])


def simulate(
    season: Season,
    team: str,
    games: int,
    seed: int,
    *,
    by: str = "stint",
    scoring: Scoring = DRAFTKINGS,
    **options: Any,
) -> pd.DataFrame:
    """One game, played many times.

    games: how many times to play it.
    seed: the same one gives the same games.
    by: "stint" gives `game_id`, `team`, `period`, `start`, `end` and `lineup`. "box" gives each player's box score.
    scoring: what `fantasy` counts.
    season, team, options: as for `forecast_game`.
    """
    return forecast_game(season, team, **options).simulated(games, seed, by, scoring)


def live(
    season: Season,
    game: Source | LiveGame,
    *,
    by: str = "player",
    line: Line = None,
    scoring: Scoring = DRAFTKINGS,
    **options: Any,
) -> pd.DataFrame:
    """The forecast for the rest of a game under way, for each team whose game so far is known.

    game: an unfinished play-by-play file of any format, or a `typed_game`.
    by, line, scoring: as for `GameForecast.table`.
    season, options: as for `forecast_game`.
    """
    so_far = game if isinstance(game, LiveGame) else read_game(season, game)
    return forecast_game(season, so_far.team, so_far=so_far, **options).table(by, line, scoring)


def slate(
    season: Season,
    date: str,
    *,
    report: Report = NO_REPORT,
    games: Iterable[str] = (),
    team: str | None = None,
    news: Requests = NO_REQUESTS,
    by: str = "player",
    line: Line = None,
    scoring: Scoring = DRAFTKINGS,
    prior: Prior = USUAL,
) -> pd.DataFrame:
    """The forecasts of one date's games, beside what happened in those that the season has.

    A team of whose players nothing is known has no rows. If that is true of all, the date is refused.

    games: such as "BOS@NYK". By default, those of the season, its schedule and the report.
    team: only this team's game. A newcomer or a margin in the news is then its own.
    news: requests from `read_news`.
    by, line, scoring: as for `GameForecast.table`.
    season, date, report, prior: as for `open_slate`.
    """
    tonight, team = open_slate(season, date, report, prior), team and find_team(season, team)
    fixtures = tonight.chosen_games(games, team, news.opponent)
    tonight = tonight.given(news, [side for game in fixtures for side in tonight.teams(game)], team)
    return pd.concat([game.table(by, line, scoring) for game in tonight.forecasts(fixtures)], ignore_index=True)
