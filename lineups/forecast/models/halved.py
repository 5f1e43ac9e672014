"""The strongest simple baseline: half or more of a team's later time goes to units that it has not used yet."""

from lineups.forecast.models.fixed import training_shares
from lineups.forecast.models.interface import Model, from_units
from lineups.forecast.one_game import Setting
from lineups.forecast.rows import Columns
from lineups.minutes.context import ForecastContext


def predict(context: ForecastContext, by: str, _: Setting) -> Columns:
    shares = training_shares(context)
    # The new units are taken to be made of the same players, so each player keeps his time.
    if by == "lineup":
        shares = {unit: share / 2 for unit, share in shares.items() if unit}
        shares[""] = 1 - sum(shares.values())
    return from_units(shares, context, by)


MODEL = Model(
    "halved", "Half of the fixed prediction, with the rest left for new units. The baseline to beat.", predict
)
