"""The paper's model."""

from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.one_game import Setting
from lineups.forecast.question import Question
from lineups.forecast.rows import Columns


def training_shares(question: Question) -> dict[str, float]:
    """Each unit's share of the training time. The paper's program makes just this its chain's equilibrium."""
    seconds = question.training_seconds("lineup")
    total = sum(seconds.values())
    return {unit: time / total for unit, time in seconds.items()} or {"": 1.0}


def predict(question: Question, by: str, _: Setting) -> Columns:
    return from_units(training_shares(question), question, by)


MODEL = Model("fixed", "The paper's repaired chain: each unit keeps its share of the training games.", predict)
