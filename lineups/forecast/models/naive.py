"""The chain of a team's own substitution rates, unrepaired."""

from lineups import markov
from lineups.forecast.chains import naive_chain, starting_shares
from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.one_game import Setting
from lineups.forecast.rows import Columns
from lineups.minutes.context import ForecastContext


def predict(context: ForecastContext, by: str, _: Setting) -> Columns:
    """It has several equilibria. This is the one reached from the team's starting units."""
    if not context.played:
        return from_units({"": 1.0}, context, by)
    chain = naive_chain(context.games)
    shares = markov.equilibrium(chain, starting_shares(context.games))
    return from_units(dict(zip(chain.states, shares.tolist(), strict=True)), context, by)


MODEL = Model(
    "naive",
    "The paper's chain unrepaired. It repeats past substitutions until it sticks in a unit that only ended games.",
    predict,
)
