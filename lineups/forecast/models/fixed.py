"""The paper's model."""

from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.one_game import Setting
from lineups.forecast.rows import Columns
from lineups.minutes.context import ForecastContext


def training_shares(context: ForecastContext) -> dict[str, float]:
    """Each unit's share of the training time. The paper's program makes just this its chain's equilibrium."""
    seconds = context.training_seconds("lineup")
    total = sum(seconds.values())
    return {unit: time / total for unit, time in seconds.items()} or {"": 1.0}


def predict(context: ForecastContext, by: str, _: Setting) -> Columns:
    return from_units(training_shares(context), context, by)


MODEL = Model("fixed", "The paper's repaired chain: each unit keeps its share of the training games.", predict)
