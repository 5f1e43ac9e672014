"""Forecast the playing time of units and players, and score the forecasts.

one_game/    `forecast_game`, the one road to a game. `slate`, `live`, `next_game` and `simulate` are its tables
night/       a game's scouting report and its story; fantasy scoring and salaries
ahead/       `series` and `outlook`
forecasts    `forecast`, for any number of games, from any of the `models`
rows         a model's answer as a table
chains       a team's substitutions as the paper's chains
evaluation/  `backtest`, `score` and the track record

A row with an empty id holds the time expected to go to units, or players, that the forecast does not name. Those
that did play have rows of their own, so its actual time is zero.
"""

from lineups.forecast.ahead.playoffs import series
from lineups.forecast.ahead.standings import outlook
from lineups.forecast.evaluation.availability import read_available
from lineups.forecast.evaluation.backtests import backtest
from lineups.forecast.evaluation.record import record_summary, track_record
from lineups.forecast.evaluation.scoring import score, scores
from lineups.forecast.forecasts import doubtful, forecast, model_chain, request_worth
from lineups.forecast.models import MODELS
from lineups.forecast.one_game.facing import facing
from lineups.forecast.one_game.report import read_report
from lineups.forecast.one_game.under_way import typed_game
from lineups.forecast.one_game.ways_in import forecast_game, live, next_game, simulate, slate
from lineups.team import read_news
from lineups.team.lines import Bet

__all__ = [
    "MODELS",
    "Bet",
    "backtest",
    "doubtful",
    "facing",
    "forecast",
    "forecast_game",
    "live",
    "model_chain",
    "next_game",
    "outlook",
    "read_available",
    "read_news",
    "read_report",
    "record_summary",
    "request_worth",
    "score",
    "scores",
    "series",
    "simulate",
    "slate",
    "track_record",
    "typed_game",
]
