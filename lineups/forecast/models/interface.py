"""What a model is."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lineups.forecast.one_game import Setting
from lineups.forecast.rows import Columns
from lineups.minutes.context import ForecastContext
from lineups.season.units import members


class Model(NamedTuple):
    name: str
    about: str  # a sentence for a newcomer
    # Seconds in a mean game of the horizon, by "lineup" or "player". The empty id has what is left for those not named.
    predict: Callable[[ForecastContext, str, Setting], Columns]
    # Whether it takes requests, and for one game answers by "minute" and from a moment of the game.
    knows_the_game: bool = False


def from_units(shares: Mapping[str, float], context: ForecastContext, by: str) -> Columns:
    """The answer of a model that has only each unit's share of the time."""
    if by == "player":
        players: dict[str, float] = defaultdict(float)
        for unit, share in shares.items():
            for key in members(unit) or [""] * 5:
                players[key] += share
        shares = players
    seconds = np.array(list(shares.values())) * context.game_seconds
    return {"lineup" if by == "lineup" else "player_id": list(shares), "predicted_seconds": seconds}
