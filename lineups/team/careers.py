"""Each player's games for any team."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.arrays import Floats, Indices
from lineups.cache import memoize
from lineups.season import Season, team_games
from lineups.season.calendar import game_days
from lineups.season.units import fives_of


class Career(NamedTuple):
    """The games that one player played in, in order."""

    days: Indices  # as in `game_days`
    teams: np.ndarray
    shares: Floats  # of the game
    starts: Floats  # 1 if he started

    def part(self, chosen: np.ndarray) -> "Career":
        return Career(*(values[chosen] for values in self))


NO_CAREER = Career(np.zeros(0, np.intp), np.zeros(0, object), np.zeros(0), np.zeros(0))


@memoize()
def careers(season: Season) -> dict[str, Career]:
    """By player id. All-star and preseason games don't count, unless there are no others."""
    games = team_games(season, playoffs=True)[["game_id", "team"]]
    stints = season.stints[["game_id", "team", "start", "end", "lineup"]].merge(games.reset_index(names="row"))
    stints = stints[stints["end"] > stints["start"]]
    row, seconds = stints["row"].to_numpy(), (stints["end"] - stints["start"]).to_numpy()
    unit, units = pd.factorize(stints["lineup"])
    fives, players = fives_of(units.tolist())
    where = (np.repeat(row, 5), fives[unit].ravel())
    shares = sparse.csc_array((np.repeat(seconds / np.bincount(row, seconds)[row], 5), where))
    starts = sparse.csc_array((np.repeat((stints["start"] == 0).to_numpy(float), 5), where))
    days, teams = games["game_id"].map(game_days(season)).to_numpy(np.intp), games["team"].to_numpy()
    everyone = Career(days[shares.indices], teams[shares.indices], shares.data, starts.data.astype(float))
    return {key: everyone.part(np.arange(*shares.indptr[at : at + 2])) for at, key in enumerate(players)}


def career_before(season: Season, player: str, day: int) -> Career:
    career = careers(season).get(player, NO_CAREER)
    return career.part(career.days < day)
