"""A season's events, counted by stint and by player, in the games whose shots and rebounds were all recorded."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Indices
from lineups.cache import memoize
from lineups.season import Season, team_games
from lineups.season.calendar import game_days
from lineups.season.situations import event_batches, event_positions
from lineups.season.units import fives_of
from scrapers.game import Stat

# What a box score counts for a player, and what it may count for a whole team.
KINDS = [
    *(Stat.MADE_TWO, Stat.MISSED_TWO, Stat.MADE_THREE, Stat.MISSED_THREE, Stat.MADE_FREE_THROW, Stat.MISSED_FREE_THROW),
    *(Stat.OFFENSIVE_REBOUND, Stat.DEFENSIVE_REBOUND, Stat.ASSIST, Stat.STEAL, Stat.BLOCK, Stat.TURNOVER, Stat.FOUL),
]
TALLIES = [*map(str, KINDS), "team_offensive_rebound", "team_defensive_rebound", "team_turnover"]
# A frame with the columns of `TALLIES`, or a dictionary of arrays or numbers by those names.
Tally = Any


class Stints(NamedTuple):
    """Arrays are by stint, in order of date."""

    days: Indices
    games: Indices  # rows of `season.games`
    teams: np.ndarray
    seconds: np.ndarray
    fives: Indices  # [stint, 5] rows of `season.players`
    own: pd.DataFrame  # `TALLIES`
    against: pd.DataFrame
    by_player: np.ndarray  # [stint, 5, KINDS]


def counted_games(season: Season) -> pd.DataFrame:
    """The rows of `season.games` that models learn from, with their `day`."""
    games = season.games
    if len(games):
        games = games[games["game_id"].isin(team_games(season, playoffs=True)["game_id"])]
    return games.assign(day=games["game_id"].map(game_days(season)).astype(int))


@memoize()
def games_with_box(season: Season) -> frozenset[str]:
    """The ids of the games with both teams' fives, missed shots and rebounds. Some have only scorers and fouls."""
    events = season.events
    kinds = (Stat.MISSED_TWO, Stat.DEFENSIVE_REBOUND)
    misses, rebounds = (frozenset(events.loc[events["kind"] == kind, "game_id"].unique()) for kind in kinds)
    sides = season.stints.loc[season.stints["stint"] == 0, "game_id"]
    return misses & rebounds & frozenset(sides[sides.duplicated()])


@memoize()
def stint_tallies(season: Season) -> Stints:
    stints, size = season.stints, len(season.stints)
    unit, units = pd.factorize(stints["lineup"])
    fives = fives_of(units.tolist(), season.players["player_id"].tolist())[0][unit]
    own, against = np.zeros((2, size, len(TALLIES)), np.int16)
    by_player = np.zeros((size, 5, len(KINDS)), np.int16)
    for rows in event_batches(season):
        kind, player = coded(season, season.events[rows])
        counts_here = (kind >= 0) & season.events["game_id"][rows].isin(games_with_box(season)).to_numpy()
        stint, other = event_positions(season)[:, rows][:, counts_here]
        kind, player = kind[counts_here], player[counts_here]
        event, place = (fives[stint] == player[:, None]).nonzero()
        for counts, cells in ((own, (stint, kind)), (against, (other, kind))):
            np.add.at(counts.ravel(), np.ravel_multi_index(cells, counts.shape), np.int16(1))
        cells_of_players = np.ravel_multi_index((stint[event], place, kind[event]), by_player.shape)
        np.add.at(by_player.ravel(), cells_of_players, np.int16(1))
    games = counted_games(season)
    games = games[games["game_id"].isin(games_with_box(season))]
    game = pd.Index(games["game_id"]).get_indexer(pd.Index(stints["game_id"]))
    kept = game >= 0
    return Stints(
        games["day"].to_numpy()[game[kept]],
        games.index.to_numpy()[game[kept]],
        stints["team"].to_numpy()[kept],
        (stints["end"] - stints["start"]).to_numpy()[kept],
        fives[kept],
        pd.DataFrame(own[kept], columns=TALLIES),
        pd.DataFrame(against[kept], columns=TALLIES),
        by_player[kept],
    )


def coded(season: Season, events: pd.DataFrame) -> tuple[Indices, Indices]:
    """For some of the season's events, each one's place in `TALLIES` and its player's in `season.players`, or −1."""
    of_player, of_team, players = _codes(season)
    kind, player = events["kind"].cat.codes.to_numpy(), players[events["player_id"].cat.codes.to_numpy()]
    return np.where(player >= 0, of_player[kind], of_team[kind]), player


@memoize()
def _codes(season: Season) -> tuple[Indices, Indices, Indices]:
    kinds, ids = (season.events[column].cat.categories for column in ("kind", "player_id"))
    # A free throw that is worth two stands for the two that it replaces.
    names = [Stat.MADE_FREE_THROW if name == Stat.EXTRA_POINT else name for name in kinds]
    of_player, of_team = (
        pd.Index(TALLIES).get_indexer(pd.Index([whose + name for name in names])) for whose in ("", "team_")
    )
    return of_player, of_team, pd.Index(season.players["player_id"]).get_indexer(ids)


def twos(tally: Tally) -> Any:
    return tally["made_two"] + tally["missed_two"]


def threes(tally: Tally) -> Any:
    return tally["made_three"] + tally["missed_three"]


def free_throws(tally: Tally) -> Any:
    return tally["made_free_throw"] + tally["missed_free_throw"]


def with_team(tally: Tally, kind: str) -> Any:
    return tally[kind] + tally[f"team_{kind}"]


def trips(tally: Tally, singles: float) -> Any:
    return free_throws(tally) * (1 - singles) / 2


def attempts(tally: Tally, singles: float) -> Any:
    return twos(tally) + threes(tally) + trips(tally, singles) + with_team(tally, "turnover")


def points(tally: Tally) -> Any:
    return tally["made_free_throw"] + 2 * tally["made_two"] + 3 * tally["made_three"]
