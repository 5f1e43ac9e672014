"""Each player's games for any team."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.arrays import Floats, Indices
from lineups.cache import memoize
from lineups.season import Season, team_games
from lineups.season.calendar import game_days
from lineups.season.games import games_with_events
from lineups.season.situations import POINTS
from lineups.season.units import fives_of


class Career(NamedTuple):
    """The games that one player played in, in order."""

    days: Indices  # as in `game_days`
    teams: np.ndarray
    shares: Floats  # of the game
    starts: Floats  # 1 if he started
    scoring: Floats  # his share of the team's points, less a fifth of his share of the game; 0 if it is not recorded
    playoffs: np.ndarray

    def part(self, chosen: np.ndarray | slice) -> "Career":
        return Career._make(values[chosen] for values in self)

    def before(self, day: int) -> "Career":
        return self.part(slice(int(np.searchsorted(self.days, day))))


NO_CAREER = Career(np.zeros(0, np.intp), np.zeros(0, object), np.zeros(0), np.zeros(0), np.zeros(0), np.zeros(0, bool))


@memoize()
def careers(season: Season) -> dict[str, Career]:
    """By player id. All-star and preseason games don't count, unless there are no others."""
    if season.games.empty:
        return {}
    games = team_games(season, playoffs=True)
    sides = games[["game_id", "team"]].reset_index(names="row")
    stints = season.stints[["game_id", "team", "start", "end", "lineup"]].merge(sides)
    stints = stints[stints["end"] > stints["start"]]
    row, seconds = stints["row"].to_numpy(), (stints["end"] - stints["start"]).to_numpy()
    unit, units = pd.factorize(stints["lineup"])
    fives, players = fives_of(units.tolist())
    where = (np.repeat(row, 5), fives[unit].ravel())
    shares = sparse.csc_array((np.repeat(seconds / np.bincount(row, seconds)[row], 5), where))
    starts = sparse.csc_array((np.repeat((stints["start"] == 0).to_numpy(float), 5), where))
    rows, columns = shares.indices, np.repeat(np.arange(len(players)), np.diff(shares.indptr))
    has_events = games["game_id"].isin(games_with_events(season)).to_numpy()[rows]
    everyone = Career(
        games["game_id"].map(game_days(season)).to_numpy(np.intp)[rows],
        games["team"].to_numpy()[rows],
        shares.data,
        starts.data.astype(float),
        (_shares_of_points(season, sides, players)[rows, columns] - shares.data / 5) * has_events,
        (games["game_type"] == "playoffs").to_numpy()[rows],
    )
    return {key: everyone.part(slice(*shares.indptr[at : at + 2])) for at, key in enumerate(players)}


def career_before(season: Season, player: str, day: int) -> Career:
    return careers(season).get(player, NO_CAREER).before(day)


@memoize()
def team_days(season: Season) -> dict[str, Indices]:
    """The days of `game_days` on which each team played the games that `careers` counts."""
    if season.games.empty:
        return {}
    games = team_games(season, playoffs=True)
    days = games["game_id"].map(game_days(season))
    return {str(team): own.to_numpy(np.intp) for team, own in days.groupby(games["team"])}


def _shares_of_points(season: Season, sides: pd.DataFrame, players: list[str]) -> sparse.csr_array:
    """[row of `sides`, player] his share of the team's points in that game."""
    events = season.events[season.events["kind"].isin(list(POINTS))]
    points = events["kind"].map(POINTS).astype(float).groupby([events[key] for key in ("game_id", "team", "player_id")])
    scored = points.sum().reset_index(name="points").astype({"game_id": "str", "team": "str"}).merge(sides)
    share = scored["points"] / scored.groupby("row")["points"].transform("sum")
    column = pd.Index(players).get_indexer(pd.Index(scored["player_id"].astype("str")))
    known = column >= 0
    return sparse.csr_array((share[known], (scored["row"][known], column[known])), (len(sides), len(players)))
