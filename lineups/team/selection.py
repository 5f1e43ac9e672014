"""The one way to choose a team's games, and the time in them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.cache import memoize
from lineups.season import Season, find_team, situations, team_games, team_stints
from lineups.season.games import games_with_plays, of_games
from lineups.season.units import fits, on_court, players_in

COUNTS = ["points_for", "points_against", "possessions_for", "possessions_against"]
# The fields of `Filter` that keep only parts of games. The others keep whole games.
PARTS_OF_GAMES = (
    *("periods", "clutch", "without_garbage", "only_garbage"),
    *("margin_from", "margin_to", "opposing_on", "opposing_off"),
)


class NothingSelected(ValueError):
    """A filter leaves no time."""


class Filter(NamedTuple):
    """What to keep. Conditions on the score need it play by play, so they drop games that lack that."""

    since: str | None = None  # ISO dates, both included
    until: str | None = None
    last_games: int | None = None  # of those that the other conditions leave
    venue: str | None = None  # home or away
    opponents: tuple[str, ...] = ()
    periods: tuple[int, ...] = ()  # the first overtime's number stands for them all
    clutch: bool = False
    without_garbage: bool = False
    playoffs: bool = False  # as well as the regular season
    regulation_only: bool = False  # drops the games that went to overtime
    only_garbage: bool = False
    margin_from: int | None = None  # the team's lead, negative when it trails; both ends are included
    margin_to: int | None = None
    opposing_on: tuple[str, ...] = ()  # ids of players who are on court for the other team
    opposing_off: tuple[str, ...] = ()  # and of players who are not

    @property
    def cuts_stints(self) -> bool:
        """Whether a condition can begin or end inside a stint."""
        return self.whole_games() != self._replace(periods=())

    def whole_games(self) -> "Filter":
        """The same games, without the conditions that keep only a part of each."""
        return self._replace(**{name: self._field_defaults[name] for name in PARTS_OF_GAMES})


@dataclass(frozen=True, eq=False)
class TeamGames:
    """Some of one team's games, in order."""

    season: Season
    team: str
    games: pd.DataFrame  # rows of `team_games`
    stints: pd.DataFrame  # all of the team's in those games
    spells: pd.DataFrame  # the stints, or parts of them, that are kept, with `seconds`
    keep: Filter = field(default_factory=Filter)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Both teams' shots, rebounds and so on in the time kept: see `situations.team_events`."""
        events = situations.team_events(self.season, self.stints)
        if self.keep.cuts_stints and len(events):
            events = situations.judge_events(self.season, self.team, self.games, events)
        return _matching(events, self.games, self.keep) if len(events) else events

    @cached_property
    def on_court(self) -> pd.DataFrame:
        """For each of `spells`, whether each player (a column, by id) is on court. The busiest come first."""
        table = on_court(self.spells)
        return table.iloc[:, np.argsort(-self.spells["seconds"].to_numpy() @ table.to_numpy(), kind="stable")]

    @property
    def players(self) -> list[str]:
        """The ids of those who played, busiest first."""
        return self.on_court.columns.tolist()

    @property
    def game_minutes(self) -> float:
        """The length of the latest game, without overtime."""
        return float(self.games["regulation_seconds"].iloc[-1] / 60)

    def part(self, games: pd.DataFrame) -> "TeamGames":
        """Only these rows of `games`."""
        spells = self.spells[self.spells["game_id"].isin(games["game_id"])].reset_index(drop=True)
        return TeamGames(self.season, self.team, games, team_stints(self.season, games), spells, self.keep)

    def first(self, count: int | None) -> "TeamGames":
        """The first `count` games, by default all. More than there are is refused."""
        (count,) = training_counts([self], count)
        return self.part(self.games.iloc[:count])

    @cached_property
    def opposing_players(self) -> list[str]:
        """The ids of those who played against the team in these games, and in none of them for it."""
        stints = of_games(self.season, "stints", self.games)
        everyone, own = (players_in(rows["lineup"].unique().tolist()) for rows in (stints, self.stints))
        return sorted(set(everyone) - set(own))

    def against(self, on: Sequence[str], off: Sequence[str]) -> "TeamGames | None":
        """The part of this time with the opposing players `on` on court and those `off` off it, or None if none."""
        if not (on or off):
            return self
        games = self.games[self.games["game_id"].isin(games_with_plays(self.season))]
        if games.empty:
            raise ValueError("it takes play-by-play to split a team's time by the opposing players")
        keep = self.keep._replace(opposing_on=tuple(on), opposing_off=tuple(off))
        return _selected(self.season, self.team, games, keep)

    def unrecorded_share(self, count: str) -> float:
        """The share of the time kept for which one of `COUNTS` was not recorded."""
        seconds = self.spells["seconds"]
        return float(seconds.where(self.spells[count].isna(), 0).sum() / seconds.sum())


def select(season: Season, team: str, keep: Filter | None = None) -> TeamGames:
    """A team's games and time under a filter. Raises `ValueError` if it leaves nothing.

    A team that has only playoff games gets those, whether or not the filter asks for them.
    """
    team, keep = find_team(season, team), keep or Filter()
    if team in playoff_teams(season):
        keep = keep._replace(playoffs=True)
    games = _games(season, team, keep)
    if games.empty or not (selection := _selected(season, team, games, keep)):
        raise NothingSelected(_why_nothing(team, keep) if team in season.teams else f"{team} has yet to play")
    return selection


@memoize()
def playoff_teams(season: Season) -> set[str]:
    """The teams that have playoff games, but none in the regular season."""
    return set(team_games(season, playoffs=True)["team"]) - set(team_games(season)["team"])


def _selected(season: Season, team: str, games: pd.DataFrame, keep: Filter) -> TeamGames | None:
    stints = team_stints(season, games)
    spells = _matching(situations.cut(season, team, games) if keep.cuts_stints else stints, games, keep)
    spells = spells[["game_id", "stint", "period", "start", "end", "lineup", *COUNTS]].reset_index(drop=True)
    spells["seconds"] = spells["end"] - spells["start"]
    if not spells["seconds"].any():
        return None
    if spells["game_id"].nunique() < len(games):
        games = games[games["game_id"].isin(spells["game_id"].unique())]
        stints = team_stints(season, games)
    return TeamGames(season, team, games, stints, spells, keep)


def _matching(rows: pd.DataFrame, games: pd.DataFrame, keep: Filter) -> pd.DataFrame:
    """The spells or events that meet the filter's conditions on the clock and the score."""
    if keep.clutch:
        rows = rows[rows["clutch"]]
    if keep.without_garbage:
        rows = rows[~rows["garbage"]]
    if keep.only_garbage:
        rows = rows[rows["garbage"]]
    if keep.margin_from is not None:
        rows = rows[rows["margin"] >= keep.margin_from]
    if keep.margin_to is not None:
        rows = rows[rows["margin"] <= keep.margin_to]
    if keep.opposing_on or keep.opposing_off:
        opposing = on_court(rows[["opponent_lineup"]].set_axis(["lineup"], axis=1))
        rows = rows[fits(opposing, keep.opposing_on, keep.opposing_off)]
    if keep.periods and len(rows):
        first_overtime = rows["game_id"].map(games.set_index("game_id")["regulation_periods"]) + 1
        rows = rows[rows["period"].clip(upper=first_overtime).isin(keep.periods)]
    return rows


def each_team(season: Season, keep: Filter | None = None) -> list[TeamGames]:
    """`select` for each team that has time under the filter."""
    keep = keep or Filter()
    teams = []
    for each in teams_under(season, keep):
        with suppress(NothingSelected):
            teams.append(select(season, each, keep))
    if not teams:
        raise NothingSelected(_why_nothing("this season", keep))
    return teams


def teams_under(season: Season, keep: Filter) -> list[str]:
    """The teams that have a game under the filter. There must be one."""
    teams = sorted(_games(season, None, keep)["team"].unique())
    if not teams:
        raise NothingSelected(_why_nothing("this season", keep))
    return teams


def training_counts(teams: Sequence[TeamGames], train_games: int | None) -> list[int]:
    """How many of its first games each team learns from. Some team must have that many; the others use all theirs."""
    counts = [len(own.games) for own in teams]
    if train_games is None:
        return counts
    if train_games < 1:
        raise ValueError("it takes at least one training game")
    if train_games > max(counts):
        who = f"{teams[0].team} has" if len(teams) == 1 else "no team has more than"
        raise ValueError(f"{who} {max(counts)} games, so there are no first {train_games} to learn from")
    return [min(count, train_games) for count in counts]


def _why_nothing(team: str, keep: Filter) -> str:
    if keep.regulation_only:
        return f"{team} has no game that ended without overtime"
    return f"{team} played no time that fits these filters"


def _games(season: Season, team: str | None, keep: Filter) -> pd.DataFrame:
    if keep.last_games is not None and keep.last_games < 1:
        raise ValueError("the number of last games is at least 1")
    if keep.venue not in (None, "home", "away"):
        raise ValueError(f"the venue is home or away, not {keep.venue!r}")
    games = team_games(season, playoffs=keep.playoffs, regulation_only=keep.regulation_only)
    if team is not None:
        games = games[games["team"] == team]
    if keep.since:
        games = games[games["date"] >= keep.since]
    if keep.until:
        games = games[games["date"] <= keep.until]
    if keep.venue:
        games = games[games["venue"] == keep.venue]
    if keep.opponents:
        games = games[games["opponent"].isin(keep.opponents)]
    if keep.cuts_stints:
        games = games.loc[[game in games_with_plays(season) for game in games["game_id"].tolist()]]
    return games.groupby("team").tail(keep.last_games) if keep.last_games else games
