"""Forecast the playing time of units and players, and score the forecasts.

Forecast   `forecast` gives a table for a team or the league, from any of `MODELS` (best first), and `model_chain`
           the chain behind it. `News` says who is out or in; `read_news` and `read_absentees` take names.
           `doubtful` lists the regulars marked down for missing the latest games.
One game   `squad`, `next_game` and `league_next_games`.
Look back  `backtest` forecasts every game from earlier ones, knowing who could play if given `read_available`.
           `track_record`, `record_summary` and `record_trend` set that against baselines.
Score      `scores` and `team_scores` take a `forecast` table. `is_main` marks its main units.

A row with an empty id holds the time expected to go to units, or players, that the forecast does not name. Those
that did play have rows of their own, so its actual time is zero.
"""

from lineups.forecast.availability import read_available
from lineups.forecast.doubts import doubtful
from lineups.forecast.forecasts import DEFAULT_MODEL, MODELS, backtest, forecast, model_chain
from lineups.forecast.news import News, read_absentees, read_news
from lineups.forecast.one_game import GONE, NextGame, league_next_games, next_game, squad
from lineups.forecast.record import record_summary, record_trend, track_record
from lineups.forecast.scoring import MAIN_SHARE, is_main, scores, team_scores

__all__ = [
    "DEFAULT_MODEL",
    "GONE",
    "MAIN_SHARE",
    "MODELS",
    "News",
    "NextGame",
    "backtest",
    "doubtful",
    "forecast",
    "is_main",
    "league_next_games",
    "model_chain",
    "next_game",
    "read_absentees",
    "read_available",
    "read_news",
    "record_summary",
    "record_trend",
    "scores",
    "squad",
    "team_scores",
    "track_record",
]
