"""One game's units: from the simulated games and each unit's own past, agreeing with the players' minutes."""

import numpy as np

from lineups.game.outcomes import Outcomes
from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import reconcile
from lineups.minutes.parameters import shipped
from lineups.minutes.players import player_estimates
from lineups.minutes.units import unit_shares
from lineups.season.units import fives_of

# The jump knows pairs of players but not a unit's own past, which the unit network does. This is its weight.
OWN_PAST = 0.7
# A unit is named if it has `LEAST` seconds. The time of the others is shared among those under `SMALL` seconds.
LEAST, SMALL = 0.3, 10.0


def unit_seconds(outcomes: Outcomes, context: ForecastContext | None) -> dict[str, float]:
    """By unit, with the empty id for the time of players not yet seen. The `context` brings in each unit's past."""
    seconds = outcomes.unit_seconds()
    if context:
        own_past = _from_own_past(outcomes, context)
        own_past[""] = seconds.get("", 0)
        seconds = {
            unit: OWN_PAST * own_past.get(unit, 0) + (1 - OWN_PAST) * seconds.get(unit, 0)
            for unit in own_past | seconds
        }
    named = {unit: time for unit, time in seconds.items() if unit and time >= LEAST}
    if not named:
        return {"": outcomes.length}
    times = np.array(list(named.values()))
    small = times * (times < SMALL)
    times += small * max(outcomes.length - seconds.get("", 0) - times.sum(), 0) / max(small.sum(), SMALL)
    times = _agreeing(list(named), times, outcomes)
    return dict(zip(named, times.tolist(), strict=True)) | {"": max(outcomes.length - times.sum(), 0)}


def _from_own_past(outcomes: Outcomes, context: ForecastContext) -> dict[str, float]:
    """The unit network's answer for the simulated games' minutes."""
    length = outcomes.length
    means = dict(zip(outcomes.squad.players, outcomes.weights @ outcomes.seconds / length, strict=True))
    players = player_estimates(context)._replace(
        shares=np.array([means.get(key, 0.0) for key in context.players]).clip(max=1)
    )
    return {
        unit: share * length for unit, share in unit_shares(shipped().units, context, players, LEAST / length).items()
    }


def _agreeing(units: list[str], seconds: np.ndarray, outcomes: Outcomes) -> np.ndarray:
    """The nearest times under which each player's units make his minutes, but for those beside a newcomer."""
    players, games, length = outcomes.squad.players, outcomes.games, outcomes.length
    members = np.zeros((len(units), len(players)))
    np.put_along_axis(members, fives_of(units, players)[0], 1, axis=1)
    shares = outcomes.weights @ outcomes.seconds / length
    with_newcomer = games.on_court @ outcomes.squad.among(frozenset({""}))
    unnamed = (with_newcomer * (games.end - games.start) * outcomes.weights[games.game]) @ games.on_court / length
    named, _ = reconcile(seconds / length, members, unnamed + 1e-4 * shares, shares, steps=6)
    return np.asarray(named * length / max(named.sum(), 1))
