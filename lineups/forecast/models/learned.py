"""The default model: neural networks for several games, and the game chain for one."""

import numpy as np

from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.networks.estimates import player_estimates
from lineups.forecast.networks.parameters import shipped
from lineups.forecast.networks.players import ROUNDING, intervals
from lineups.forecast.networks.units import unit_shares
from lineups.forecast.one_game import GameForecast, Setting
from lineups.forecast.question import Question
from lineups.forecast.rows import Columns, player_columns


def predict(question: Question, by: str, setting: Setting) -> Columns:
    if question.horizon == 1:
        return GameForecast(question, setting).columns(by, setting.line)
    if not question.players:
        return from_units({"": 1.0}, question, by)
    players = player_estimates(question)
    if by == "lineup":
        return from_units(unit_shares(shipped().units, question, players), question, by)
    low, high = intervals(question, players, shipped().widths)
    ids, shares = question.players, {"predicted_seconds": players.shares, "low_seconds": low, "high_seconds": high}
    if players.newcomers[0] > ROUNDING:
        ids, shares = [*ids, ""], {name: np.append(values, players.newcomers) for name, values in shares.items()}
    return player_columns(ids, {name: values * question.game_seconds for name, values in shares.items()})


MODEL = Model(
    "forecast",
    "Small neural networks, taught by other seasons how rotations change. The game chain plays out one game.",
    predict,
    knows_the_game=True,
)
