"""The chain of a team's own substitution rates, unrepaired."""

from lineups import markov
from lineups.forecast.chains import naive_chain, starting_shares
from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.one_game import Setting
from lineups.forecast.question import Question
from lineups.forecast.rows import Columns


def predict(question: Question, by: str, _: Setting) -> Columns:
    """It has several equilibria. This is the one reached from the team's starting units."""
    if not question.played:
        return from_units({"": 1.0}, question, by)
    chain = naive_chain(question.games)
    shares = markov.equilibrium(chain, starting_shares(question.games))
    return from_units(dict(zip(chain.states, shares.tolist(), strict=True)), question, by)


MODEL = Model(
    "naive",
    "The paper's chain unrepaired. It repeats past substitutions until it sticks in a unit that only ended games.",
    predict,
)
