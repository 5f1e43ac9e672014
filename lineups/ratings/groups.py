"""What to expect of players together: their ratings, blended with their own result."""

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.ratings.matchups import SECONDS_A_POSSESSION, on_court_matrix
from lineups.ratings.players import Ratings
from lineups.season import Season

# After this many possessions a group's own result counts as much as its players' ratings.
EVEN_POSSESSIONS = 6000


def stint_edges(season: Season, ratings: Ratings) -> Floats:
    """For each of the season's stints, the edge that the ratings give its five over the opponents that it met.

    It is in `ratings.unit`. Opponents that were not recorded count as average.
    """
    stints = season.stints
    net = on_court_matrix(stints, list(ratings.places)) @ ratings.players["net"].to_numpy()
    # With the games laid end to end, the other side's mean over a stint is a difference of two running sums.
    game = pd.factorize(stints["game_id"])[0]
    starts, ends = (stints[edge].to_numpy() + game * stints["end"].max() for edge in ("start", "end"))
    first_side = (stints["stint"] == 0).groupby(game).cumsum().to_numpy() == 1
    met = np.zeros(len(stints))
    for own in (first_side, ~first_side):
        times = np.append(0, np.column_stack([starts, ends])[~own])
        running = np.append(0, np.cumsum(np.column_stack([np.zeros(len(net)), net * (ends - starts)])[~own]))
        met[own] = np.interp(ends[own], times, running) - np.interp(starts[own], times, running)
    return np.asarray((net - met / np.maximum(ends - starts, 1e-9)) * ratings.damping * ratings.shown)


def expected_net(groups: pd.DataFrame, ratings: Ratings) -> pd.Series:
    """Each group's `players_net`, moved towards its own result by as much as its possessions warrant."""
    if ratings.counted:
        result, possessions = groups["net_rating"], groups["possessions"]
    else:
        result, possessions = groups["plus_minus_rate"], groups["scored_minutes"] * 60 / SECONDS_A_POSSESSION
    shift = (result - groups["players_net"]) * possessions / (possessions + EVEN_POSSESSIONS)
    return groups["players_net"] + shift.fillna(0)
