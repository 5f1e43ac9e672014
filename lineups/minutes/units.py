"""Each unit's share of the time, agreeing with the players' shares."""

from collections.abc import Sequence

import numpy as np

from lineups.minutes.context import ForecastContext
from lineups.minutes.layers import PlayerOutputs, Weights, reconcile, unit_network
from lineups.minutes.players import ROUNDING
from lineups.minutes.unit_features import Candidates
from lineups.season.units import unit_of

# A unit is named if its share is at least this: about 3 s a game if it is new, and 0.03 s if it has played.
LEAST_NEW, LEAST_SEEN = 1e-3, 1e-5


def unit_shares(
    networks: Sequence[Weights], context: ForecastContext, players: PlayerOutputs, least_new: float = LEAST_NEW
) -> dict[str, float]:
    """By unit. They add up to one, with the empty id for the units that are not named."""
    if np.count_nonzero(players.shares) < 5:
        return {"": 1.0}
    units = Candidates(context, players)
    logs = np.mean([unit_network(weights, units.features, units.first_guess) for weights in networks], axis=0)
    shares, _ = reconcile(np.exp(logs.clip(-20, 1)), units.members, units.unnamed, players.shares, steps=10)
    # Units without a player must fit into his time on the bench, which only a pin near the whole game strains.
    lacking = 1 - units.members
    room = ((1 - players.shares + ROUNDING) / (shares @ lacking + ROUNDING)).clip(ROUNDING, 1)
    shares *= np.exp(lacking @ np.log(room)) / max(shares.sum(), 1)
    named = shares >= np.where(units.seen < 0, least_new, LEAST_SEEN)
    ids = np.array(context.players, dtype=object)[units.fives[named]].tolist()
    rest = max(1 - shares[named].sum(), 0.0)
    return dict(zip(map(unit_of, ids), shares[named].tolist(), strict=True)) | {"": rest}
