"""Forecast the playing time of units and players, and score the forecasts.

Forecast  `forecast` gives a table for a team or the league, from any of `MODELS` (best first).
          `model_chain` gives the chain behind it.
Score     `scores` and `team_scores` take that table. `is_main` marks its main units.

A row with an empty `lineup` holds the time expected to go to units that the table does not name.
"""

from lineups.forecast.scoring import MAIN_SHARE, is_main, scores, team_scores
from lineups.forecast.tables import DEFAULT_MODEL, MODELS, forecast, model_chain

__all__ = ["DEFAULT_MODEL", "MAIN_SHARE", "MODELS", "forecast", "is_main", "model_chain", "scores", "team_scores"]
