"""The models. The commands, the pages and the tests take their choices from `MODELS`."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lineups import markov
from lineups.forecast.chains import naive_chain, starting_shares
from lineups.forecast.one_game.side import TeamForecast
from lineups.forecast.rows import Columns, player_columns
from lineups.minutes.context import ForecastContext
from lineups.minutes.parameters import shipped
from lineups.minutes.players import ROUNDING, intervals, player_estimates
from lineups.minutes.units import unit_shares
from lineups.season.units import members
from lineups.team.lines import Line

BY = ("lineup", "player", "minute", "box")
DEFAULT_MODEL = "forecast"


class Model(NamedTuple):
    name: str
    about: str  # a sentence for a newcomer
    # Seconds in a mean game of the horizon, by "lineup" or "player". The empty id has what is left for those not named.
    predict: Callable[[ForecastContext, str], Columns]

    @property
    def plays_the_game(self) -> bool:
        """Whether it takes requests, and answers for one game by the game chain."""
        return self.name == DEFAULT_MODEL

    def one_game(self, side: TeamForecast, by: str, line: Line = None) -> Columns:
        return side.columns(by, line) if self.plays_the_game else self.predict(side.context, by)


def find_model(name: str, by: str, *, about_the_game: bool) -> Model:
    """The model of this name, if it can answer. `about_the_game` says that there are requests, or a game so far."""
    if name not in MODELS:
        raise ValueError(f"there is no model {name!r}; there are {', '.join(MODELS)}")
    if by not in BY:
        raise ValueError(f"a forecast is by {', '.join(BY[:-1])} or {BY[-1]}, not by {by!r}")
    if (about_the_game or by in ("minute", "box")) and not MODELS[name].plays_the_game:
        raise ValueError(f"the {name} model only repeats the past; use the forecast model to say who plays and when")
    return MODELS[name]


def _learned(context: ForecastContext, by: str) -> Columns:
    if not context.players:
        return _from_units({"": 1.0}, context, by)
    players = player_estimates(context)
    if by == "lineup":
        return _from_units(unit_shares(shipped().units, context, players), context, by)
    low, high = intervals(context, players, shipped().widths)
    ids, shares = context.players, {"predicted_seconds": players.shares, "low_seconds": low, "high_seconds": high}
    if players.newcomers[0] > ROUNDING:
        ids, shares = [*ids, ""], {name: np.append(values, players.newcomers) for name, values in shares.items()}
    return player_columns(ids, {name: values * context.game_seconds for name, values in shares.items()})


def _halved(context: ForecastContext, by: str) -> Columns:
    """Half or more of a team's later time goes to units that it has not used yet."""
    shares = _training_shares(context)
    # The new units are taken to be made of the same players, so each player keeps his time.
    if by == "lineup":
        shares = {unit: share / 2 for unit, share in shares.items() if unit}
        shares[""] = 1 - sum(shares.values())
    return _from_units(shares, context, by)


def _fixed(context: ForecastContext, by: str) -> Columns:
    """The paper's program makes the training shares its chain's equilibrium."""
    return _from_units(_training_shares(context), context, by)


def _naive(context: ForecastContext, by: str) -> Columns:
    """The chain has several equilibria. This is the one reached from the team's starting units."""
    if not context.played:
        return _from_units({"": 1.0}, context, by)
    chain = naive_chain(context.games)
    shares = markov.equilibrium(chain, starting_shares(context.games))
    return _from_units(dict(zip(chain.states, shares.tolist(), strict=True)), context, by)


def _training_shares(context: ForecastContext) -> dict[str, float]:
    seconds = context.training_seconds("lineup")
    total = sum(seconds.values())
    return {unit: time / total for unit, time in seconds.items()} or {"": 1.0}


def _from_units(shares: Mapping[str, float], context: ForecastContext, by: str) -> Columns:
    if by == "player":
        players: dict[str, float] = defaultdict(float)
        for unit, share in shares.items():
            for key in members(unit) or [""] * 5:
                players[key] += share
        shares = players
    seconds = np.array(list(shares.values())) * context.game_seconds
    return {"lineup" if by == "lineup" else "player_id": list(shares), "predicted_seconds": seconds}


_BEST_FIRST = (
    Model(
        DEFAULT_MODEL,
        "Small neural networks, taught by other seasons how rotations change. The game chain plays out one game.",
        _learned,
    ),
    Model("halved", "Half of the fixed prediction, with the rest left for new units. The baseline to beat.", _halved),
    Model("fixed", "The paper's repaired chain: each unit keeps its share of the training games.", _fixed),
    Model(
        "naive",
        "The paper's chain unrepaired. It repeats past substitutions until it sticks in a unit, or a loop of units.",
        _naive,
    ),
)
MODELS = {model.name: model for model in _BEST_FIRST}
