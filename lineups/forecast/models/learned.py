"""The default model: neural networks for several games, and the game chain for one."""

import numpy as np

from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.one_game import GameForecast, Setting
from lineups.forecast.rows import Columns, player_columns
from lineups.minutes.context import ForecastContext
from lineups.minutes.parameters import shipped
from lineups.minutes.players import ROUNDING, intervals, player_estimates
from lineups.minutes.units import unit_shares


def predict(context: ForecastContext, by: str, setting: Setting) -> Columns:
    if context.horizon == 1:
        return GameForecast(context, setting).columns(by, setting.line)
    if not context.players:
        return from_units({"": 1.0}, context, by)
    players = player_estimates(context)
    if by == "lineup":
        return from_units(unit_shares(shipped().units, context, players), context, by)
    low, high = intervals(context, players, shipped().widths)
    ids, shares = context.players, {"predicted_seconds": players.shares, "low_seconds": low, "high_seconds": high}
    if players.newcomers[0] > ROUNDING:
        ids, shares = [*ids, ""], {name: np.append(values, players.newcomers) for name, values in shares.items()}
    return player_columns(ids, {name: values * context.game_seconds for name, values in shares.items()})


MODEL = Model(
    "forecast",
    "Small neural networks, taught by other seasons how rotations change. The game chain plays out one game.",
    predict,
    knows_the_game=True,
)
