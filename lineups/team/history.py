"""A team's games as arrays with a row for each game, so that what was known after any game is a slice."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lineups.arrays import Floats, Indices
from lineups.season.calendar import game_days, league_and_year, season_length
from lineups.season.situations import is_garbage
from lineups.season.units import fives_of, players_in
from lineups.team.selection import TeamGames

# Who is on court is noted at these shares of regulation time: as each quarter of it begins, and as each twelfth of a
# quarter ends. In the NBA that is after each break and each minute.
_MOMENT = 1e-6
MARKS = np.array(
    [(quarter + max(twelfth / 12 - _MOMENT, _MOMENT)) / 4 for quarter in range(4) for twelfth in range(13)]
)
# Games older than this are forgotten, which bounds the work for records that span years.
MEMORY = 110
# Teams often rest their best in this many games at the end of the regular season.
FINAL_GAMES = 3

# Who could play, by game id and team.
Lists = Mapping[tuple[str, str], frozenset[str]]


@dataclass(frozen=True, eq=False)
class History:
    """Times are shares of the game. A player who is named but has no game here has a column of zeros.

    The large arrays are worked out from the stints when they are first asked for, which is only of `known` games.
    """

    players: list[str]
    units: list[str]
    fives: Indices  # [unit, 5] positions in `players`
    season_length: int | None  # the games of a regular season, if the league is known
    # [game]
    numbers: Indices  # the team's first game is 1
    days: Indices  # as in `game_days`
    dates: np.ndarray  # ISO, or empty
    playoffs: np.ndarray
    lengths: Floats  # in seconds, overtime included
    margins: Floats  # the final margin, in points a minute
    openers: Indices  # the starting unit
    has_list: np.ndarray  # whether it is known who could play
    garbage: np.ndarray  # [game, mark]
    # [game, player]
    shares: Floats
    contested: Floats  # his share of the time that was not garbage time
    plus_minus: Floats  # in points a minute of the game
    listed: np.ndarray  # played, or is known to have been able to
    # [stint], in order
    stint_games: Indices
    stint_units: Indices
    stint_shares: Floats
    stint_marks: np.ndarray  # [stint, mark] whether it covers the mark

    @cached_property
    def unit_shares(self) -> Floats:
        """[game, unit]"""
        return _summed((len(self.days), len(self.units)), (self.stint_games, self.stint_units), self.stint_shares)

    @cached_property
    def on_court(self) -> Floats:
        """[game, player, mark]"""
        stint, mark = np.nonzero(self.stint_marks)
        table = np.zeros((len(self.days), len(self.players), len(MARKS)))
        table[self.stint_games[stint, None], self.fives[self.stint_units[stint]], mark[:, None]] = 1
        return table

    @cached_property
    def together(self) -> Floats:
        """[game, player, player]"""
        fives = self.fives[self.stint_units]
        return self._pairs(self.stint_games, fives, fives, self.stint_shares[:, None, None])

    @cached_property
    def swaps(self) -> Floats:
        """[game, player, player] one came on as the other left, either way; 1/k each when k came on."""
        changes = np.flatnonzero(np.diff(self.stint_games) == 0)
        before, after = self.fives[self.stint_units[changes]], self.fives[self.stint_units[changes + 1]]
        same = after[:, :, None] == before[:, None, :]
        entering, leaving = ~same.any(axis=2), ~same.any(axis=1)
        weights = entering / np.maximum(entering.sum(axis=1, keepdims=True), 1)
        swaps = self._pairs(self.stint_games[changes], after, before, weights[:, :, None] * leaving[:, None, :])
        return swaps + swaps.transpose(0, 2, 1)

    def _pairs(self, games: Indices, first: Indices, second: Indices, weights: Floats) -> Floats:
        """Weights [row, 5, 5], summed by each row's game, a player of its `first` five and one of its `second`."""
        shape = (len(self.days), len(self.players), len(self.players))
        return _summed(shape, (games[:, None, None], first[:, :, None], second[:, None, :]), weights)

    def seconds(self, by: str, games: slice) -> dict[str, float]:
        """The time of each unit, or each player, that played in these games."""
        if by == "lineup":
            chosen = np.isin(self.stint_games, np.arange(len(self.days))[games])
            stint_seconds = self.stint_shares * self.lengths[self.stint_games]
            names, seconds = self.units, _summed((len(self.units),), (self.stint_units[chosen],), stint_seconds[chosen])
        else:
            names, seconds = self.players, self.lengths[games] @ self.shares[games]
        seconds = seconds.round(6)  # which undoes what shares cost whole seconds
        return {names[column]: seconds[column] for column in np.flatnonzero(seconds).tolist()}

    def played_before(self, day: int) -> int:
        return int(np.searchsorted(self.days, day))

    def known(self, played: int, named: Collection[str] = ()) -> "History":
        """Those of the first `played` games that bear on the next, with only their players and the `named`."""
        games = np.arange(max(played - MEMORY, 0), played)
        appeared = np.flatnonzero(self.shares[games].any(axis=0))
        players = sorted({self.players[column] for column in appeared}.union(named))
        position = {key: column for column, key in enumerate(self.players)}
        columns = np.array([position.get(key, -1) for key in players], dtype=np.intp)
        renumbered = np.zeros(len(self.players), dtype=np.intp)
        renumbered[columns] = np.arange(len(players))
        stints = np.isin(self.stint_games, games)
        units, stint_units = np.unique(self.stint_units[stints], return_inverse=True)
        by_player = np.ix_(games, columns)
        return History(
            players,
            [self.units[unit] for unit in units],
            renumbered[self.fives[units]],
            self.season_length,
            self.numbers[games],
            self.days[games],
            self.dates[games],
            self.playoffs[games],
            self.lengths[games],
            self.margins[games],
            openers=np.searchsorted(units, self.openers[games]),
            has_list=self.has_list[games],
            garbage=self.garbage[games],
            shares=self.shares[by_player],
            contested=self.contested[by_player],
            plus_minus=self.plus_minus[by_player],
            listed=self.listed[by_player],
            stint_games=np.searchsorted(games, self.stint_games[stints]),
            stint_units=stint_units,
            stint_shares=self.stint_shares[stints],
            stint_marks=self.stint_marks[stints],
        )

    @property
    def final_games(self) -> np.ndarray:
        """[game] whether it was one of the regular season's last, and so a likely night of rest."""
        return np.asarray(~self.playoffs & (self.numbers > (self.season_length or np.inf) - FINAL_GAMES))


def team_history(own: TeamGames, lists: Lists | None = None) -> History:
    """The arrays of these games. The last player is a blank, whose column stands for anyone without a game."""
    games, stints = own.games, own.stints
    game, keep = np.cumsum(stints["stint"].to_numpy() == 0) - 1, (stints["end"] > stints["start"]).to_numpy()
    stints, game = stints[keep], game[keep]
    start, end = stints["start"].to_numpy(), stints["end"].to_numpy()
    unit, units = pd.factorize(stints["lineup"], sort=True)
    could_play = [(lists or {}).get((key, own.team), frozenset()) for key in games["game_id"].tolist()]
    players = [*sorted(set(players_in(units.tolist())).union(*could_play)), ""]
    fives, _ = fives_of(units.tolist(), players)
    present = np.zeros((len(stints), len(players)))
    np.put_along_axis(present, fives[unit], 1, axis=1)
    openings = np.flatnonzero(start == 0)

    def by_game(weights: Floats, values: Floats) -> Floats:
        return np.add.reduceat(weights[:, None] * values, openings)

    lengths = np.bincount(game, end - start).astype(float)
    share = (end - start) / lengths[game]
    regulation = games["regulation_seconds"].to_numpy()[game]
    gained = (stints["points_for"] - stints["points_against"]).fillna(0).to_numpy(float)
    lead = np.cumsum(gained) - gained
    # A team's own records show only its own starters, and the score only as each stint begins.
    starters_on = (present * present[openings][game]).sum(axis=1)
    in_last_period = stints["period"].to_numpy() == games["regulation_periods"].to_numpy()[game]
    garbage = in_last_period & is_garbage(regulation - (start + end) / 2, lead - lead[openings][game], starters_on)
    contested = share * ~garbage
    marks = MARKS * regulation[:, None]
    covered = (start[:, None] <= marks) & (marks < end[:, None])
    shares = by_game(share, present)
    return History(
        players,
        units.tolist(),
        fives,
        season_length(*league_and_year(games if len(games) else own.season.games, own.season.schedule)),
        numbers=games["number"].to_numpy(),
        days=np.array([game_days(own.season)[key] for key in games["game_id"].tolist()], dtype=np.intp),
        dates=games["date"].fillna("").to_numpy(str),
        playoffs=(games["game_type"] == "playoffs").to_numpy(),
        lengths=lengths,
        margins=np.bincount(game, gained) * 60 / lengths,
        openers=unit[openings],
        has_list=np.array([bool(names) for names in could_play], dtype=bool),
        garbage=np.logical_or.reduceat(garbage[:, None] & covered, openings),
        shares=shares,
        contested=by_game(contested / np.bincount(game, contested)[game], present),
        plus_minus=by_game(gained * 60 / lengths[game], present),
        listed=(shares > 0)
        | np.array([[player in names for player in players] for names in could_play], bool).reshape(shares.shape),
        stint_games=game,
        stint_units=unit,
        stint_shares=share,
        stint_marks=covered,
    )


def _summed(shape: tuple[int, ...], places: tuple[Indices, ...], weights: Floats) -> Floats:
    """An array with each weight added at its place. Places and weights are broadcast together."""
    cells, weights = np.broadcast_arrays(np.ravel_multi_index(places, shape), weights)
    return np.bincount(cells.ravel(), weights.ravel(), math.prod(shape)).astype(float).reshape(shape)


def fading(games: int, half_life: float) -> Floats:
    """A weight for each game, which is 1 for the latest."""
    return np.asarray(0.5 ** (np.arange(games)[::-1] / half_life))
