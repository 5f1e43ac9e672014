"""Forecast the playing time of units and players, and score the forecasts.

Forecast   `forecast` gives a table for a team or the league, from any of `MODELS`, and `model_chain` the paper's
           chain with that forecast as its equilibrium. `read_news` takes who is out or in, and `request_worth` prices
           it. `doubtful` lists the regulars marked down for missing the latest games.
One game   `forecast_game` gives each side's `GameForecast`, and `facing` who meets whom. `next_game` is its tables
           beside what happened, and `simulate` the games themselves.
A night    `slate` forecasts a date's games, with the injury report of `read_report`. `night` has the scouting of one.
Under way  `live` forecasts the rest of a game, from a file or a `typed_game`.
Look back  `backtest` forecasts every game from earlier ones, knowing who could play if given `read_available`.
           `track_record`, `record_summary` and `record_trend` set that against baselines. `look_back` and
           `in_game_record` have each player's games, for `player_errors` and the `calibration` of chances.
Score      `scores` and `team_scores` take a `forecast` table. `is_main` marks its main units.

A row with an empty id holds the time expected to go to units, or players, that the forecast does not name. Those
that did play have rows of their own, so its actual time is zero.
"""

from lineups.forecast.availability import read_available
from lineups.forecast.backtests import backtest
from lineups.forecast.facing import facing
from lineups.forecast.forecasts import doubtful, forecast, model_chain, request_worth
from lineups.forecast.models import DEFAULT_MODEL, MODELS
from lineups.forecast.night import read_report, slate
from lineups.forecast.one_game import GameForecast
from lineups.forecast.record import (
    calibration,
    in_game_record,
    look_back,
    player_errors,
    record_summary,
    record_trend,
    track_record,
)
from lineups.forecast.scoring import MAIN_SHARE, is_main, scores, team_scores
from lineups.forecast.tonight import NextGame, forecast_game, next_game, simulate
from lineups.forecast.under_way import live, typed_game
from lineups.team import read_news

__all__ = [
    "DEFAULT_MODEL",
    "MAIN_SHARE",
    "MODELS",
    "GameForecast",
    "NextGame",
    "backtest",
    "calibration",
    "doubtful",
    "facing",
    "forecast",
    "forecast_game",
    "in_game_record",
    "is_main",
    "live",
    "look_back",
    "model_chain",
    "next_game",
    "player_errors",
    "read_available",
    "read_news",
    "read_report",
    "record_summary",
    "record_trend",
    "request_worth",
    "scores",
    "simulate",
    "slate",
    "team_scores",
    "track_record",
    "typed_game",
]
