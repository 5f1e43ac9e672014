"""A season as arrays with a row for each game, so that what was known after any game is a slice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lineups.forecast.chains import games_by_team
from lineups.markov.chain import Floats, Indices
from lineups.season import Season, remembered, team_games, team_stints
from lineups.season.calendar import season_length
from lineups.season.units import fives_of

# Who is on court is noted at this many evenly spaced instants of regulation time, from the opening tip on.
INSTANTS = 24
# Teams rest players as the regular season ends. Games after it, or in a season of unknown length, count as ordinary.
MID_SEASON = 0.4

# Who could play, by game id and team.
Lists = Mapping[tuple[str, str], frozenset[str]]


@dataclass(frozen=True, eq=False)
class Careers:
    """Everyone's games for any team. Rows are a team's game, and columns are players."""

    columns: dict[str, int]
    teams: np.ndarray
    days: Indices
    shares: sparse.csc_array
    starts: np.ndarray  # beside `shares.data`

    def elsewhere(self, player: str, team: str, day: int) -> tuple[Indices, Floats, Floats]:
        """The day, the share of the game and whether he started, for his games with other teams up to `day`."""
        column = self.columns.get(player)
        entries = np.arange(0) if column is None else np.arange(*self.shares.indptr[column : column + 2])
        rows = self.shares.indices[entries]
        entries = entries[(self.teams[rows] != team) & (self.days[rows] <= day)]
        return self.days[self.shares.indices[entries]], self.shares.data[entries], self.starts[entries]


@dataclass(frozen=True, eq=False)
class History:
    """One team's games. Times are shares of the game. The last player is a blank, who stands for any newcomer."""

    team: str
    games: pd.DataFrame  # rows of `team_games`
    careers: Careers
    players: list[str]
    units: list[str]
    fives: Indices  # [unit, 5] positions in `players`
    # [game]
    days: Indices
    lengths: Floats  # in seconds, overtime included
    regulation_seconds: Floats
    progress: Floats  # the share of the regular season played, this game included
    margins: Floats  # the final margin, in points a minute
    openers: Indices  # the starting unit
    could_play: list[frozenset[str]]  # empty where it is not known
    # [game, unit]
    unit_shares: Floats
    # [game, player]
    shares: Floats
    contested: Floats  # the share of the time before the game was decided
    plus_minus: Floats  # in points a minute of the game
    listed: np.ndarray  # played, or is known to have been able to
    on_court: Floats  # [game, player, instant]
    together: Floats  # [game, player, player]
    swaps: Floats  # [game, player, player] substitutions of one for the other, either way

    def seconds(self, by: str, games: slice) -> dict[str, float]:
        """The time of each unit, or each player, that played in these games."""
        names, shares = (self.units, self.unit_shares) if by == "lineup" else (self.players, self.shares)
        # Rounding undoes what shares cost whole seconds.
        seconds = (self.lengths[games] @ shares[games]).round(6)
        return {names[column]: seconds[column] for column in np.flatnonzero(seconds).tolist()}

    def played_before(self, day: int) -> int:
        return int(np.searchsorted(self.days, day))


def histories(
    season: Season,
    team: str | None = None,
    *,
    regulation_only: bool = False,
    playoffs: bool = False,
    lists: Lists | None = None,
) -> Iterator[History]:
    """The history of one team, or of each."""
    for games in games_by_team(season, team, regulation_only=regulation_only, playoffs=playoffs).values():
        yield team_history(season, games, league_careers(season, regulation_only, playoffs), lists)


def team_history(season: Season, games: pd.DataFrame, careers: Careers, lists: Lists | None = None) -> History:
    """The arrays for one team's rows of `team_games`."""
    team = games["team"].iloc[0]
    stints = team_stints(season, games)
    game, keep = np.cumsum(stints["stint"].to_numpy() == 0) - 1, (stints["end"] > stints["start"]).to_numpy()
    stints, game = stints[keep], game[keep]
    start, end = stints["start"].to_numpy(), stints["end"].to_numpy()
    unit, units = pd.factorize(stints["lineup"], sort=True)

    could_play = [(lists or {}).get((key, team), frozenset()) for key in games["game_id"].tolist()]
    players = [*sorted(set("|".join(units.tolist()).split("|")).union(*could_play)), ""]
    fives, _ = fives_of(units.tolist(), players)
    present = np.zeros((len(stints), len(players)))
    np.put_along_axis(present, fives[unit], 1, axis=1)

    openings = np.flatnonzero(start == 0)

    def by_game(weights: Floats, values: Floats) -> Floats:
        return np.add.reduceat(weights[:, None] * values, openings)

    def pairs_by_game(first: Floats, second: Floats) -> Floats:
        return np.array([first[rows].T @ second[rows] for rows in map(slice, openings, [*openings[1:], None])])

    lengths = np.bincount(game, end - start).astype(float)
    share = (end - start) / lengths[game]
    regulation = games["regulation_seconds"].to_numpy()[game]
    gained = (stints["points_for"] - stints["points_against"]).fillna(0).to_numpy(float) * 60 / lengths[game]
    lead = np.cumsum(gained) - gained
    contested = share * ~_decided(lead - lead[openings][game], start / regulation)
    instants = np.arange(INSTANTS) / INSTANTS * regulation[:, None]
    covered = (start[:, None] <= instants) & (instants < end[:, None])
    change = (present - np.roll(present, 1, axis=0)) * (start > 0)[:, None]
    entering, leaving = np.maximum(change, 0), np.maximum(-change, 0)
    swaps = pairs_by_game(entering / np.maximum(entering.sum(axis=1, keepdims=True), 1), leaving)
    shares = by_game(share, present)
    numbers, length = games["number"].to_numpy(), season_length(games.iloc[0]) or 0
    return History(
        team,
        games,
        careers,
        players,
        units.tolist(),
        fives,
        days=game_days(season).loc[games["game_id"]].to_numpy(),
        lengths=lengths,
        regulation_seconds=games["regulation_seconds"].to_numpy(float),
        progress=np.where(numbers < length, numbers / max(length, 1), MID_SEASON),
        margins=np.bincount(game, gained).astype(float),
        openers=unit[openings],
        could_play=could_play,
        unit_shares=sparse.coo_array((share, (game, unit))).toarray(),
        shares=shares,
        contested=by_game(contested / np.bincount(game, contested)[game], present),
        plus_minus=by_game(gained, present),
        listed=(shares > 0) | np.array([[player in names for player in players] for names in could_play]),
        on_court=pairs_by_game(present, covered.astype(float)),
        together=pairs_by_game(share[:, None] * present, present),
        swaps=swaps + swaps.transpose(0, 2, 1),
    )


@remembered
def league_careers(season: Season, regulation_only: bool, playoffs: bool) -> Careers:
    games = team_games(season, regulation_only=regulation_only, playoffs=playoffs)[["game_id", "team"]]
    stints = season.stints[["game_id", "team", "start", "end", "lineup"]].merge(games.reset_index(names="row"))
    stints = stints[stints["end"] > stints["start"]]
    row, seconds = stints["row"].to_numpy(), (stints["end"] - stints["start"]).to_numpy()
    unit, units = pd.factorize(stints["lineup"])
    fives, players = fives_of(units.tolist())
    where = (np.repeat(row, 5), fives[unit].ravel())
    shares = sparse.csc_array((np.repeat(seconds / np.bincount(row, seconds)[row], 5), where))
    starts = sparse.csc_array((np.repeat((stints["start"] == 0).to_numpy(float), 5), where))
    days = game_days(season).loc[games["game_id"]].to_numpy()
    return Careers({key: n for n, key in enumerate(players)}, games["team"].to_numpy(), days, shares, starts.data)


@remembered
def game_days(season: Season) -> pd.Series:
    """Each game's place in time, by id. Games of one date share a place, and an undated game has its own."""
    dates = season.games["date"]
    return pd.Series((dates.isna() | (dates != dates.shift())).cumsum().to_numpy(), index=season.games["game_id"])


def _decided(lead: Floats, elapsed: Floats) -> np.ndarray:
    """Garbage time: in the NBA's terms, a lead of 22 as the last quarter starts, falling to 10 at its end."""
    return np.asarray((elapsed >= 0.75) & (np.abs(lead) * 48 >= 10 + 48 * np.maximum(1 - elapsed, 0)))
