"""What to expect of players together: their ratings, blended with their own result."""

import numpy as np
import pandas as pd

from lineups.ratings.matchups import SECONDS_A_POSSESSION, on_court_matrix
from lineups.ratings.players import Ratings
from lineups.team import TeamGames

# After this many possessions a group's own result counts as much as its players' ratings.
EVEN_POSSESSIONS = 6000


def stint_edges(selection: TeamGames, ratings: Ratings) -> pd.DataFrame:
    """By `game_id` and `stint`, the `edge` that the ratings give the team's five over the opponents that it met.

    It is in `ratings.unit`. Opponents that were not recorded count as average.
    """
    stints = selection.season.stints
    stints = stints[stints["game_id"].isin(selection.games["game_id"])]
    net = on_court_matrix(stints, list(ratings.places)) @ ratings.players["net"].to_numpy()
    # With the games laid end to end, the opponents' mean over a stint is a difference of two running sums.
    offset = pd.factorize(stints["game_id"])[0] * stints["end"].max()
    starts, ends = (stints["start"] + offset).to_numpy(), (stints["end"] + offset).to_numpy()
    own = (stints["team"] == selection.team).to_numpy()
    times = np.append(0, np.column_stack([starts[~own], ends[~own]]))
    steps = np.column_stack([np.zeros(len(net)), net * (ends - starts)])[~own]
    running = np.append(0, np.cumsum(steps))
    met = np.interp(ends[own], times, running) - np.interp(starts[own], times, running)
    edge = net[own] - met / np.maximum(ends - starts, 1e-9)[own]
    return stints.loc[own, ["game_id", "stint"]].assign(edge=edge * ratings.damping * ratings.shown)


def expected_net(groups: pd.DataFrame, ratings: Ratings) -> pd.Series:
    """Each group's `players_net`, moved towards its own result by as much as its possessions warrant."""
    if ratings.counted:
        result, possessions = groups["net_rating"], groups["possessions"]
    else:
        result, possessions = groups["plus_minus_rate"], groups["scored_minutes"] * 60 / SECONDS_A_POSSESSION
    shift = (result - groups["players_net"]) * possessions / (possessions + EVEN_POSSESSIONS)
    return groups["players_net"] + shift.fillna(0)
