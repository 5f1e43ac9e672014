"""Who is on a team on a date: from the prior season, then transactions, rosters and games in the order of time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lineups.cache import memoize
from lineups.season import Season
from lineups.season.calendar import date_after_all, dates_of_days, days_between, days_later, game_days
from lineups.season.finding import NoSuchPlayer, everyone_of, find_among, same_players
from lineups.team.careers import NO_CAREER, Career, careers
from scrapers.game import TRANSACTIONS, MoveSource

GAME, PRIOR_SEASON = "game", "prior season"
# The league doesn't give the order within a day. A player is more often signed and waived at once than the reverse.
ORDER_IN_A_DAY = {"listed": 0, "joined": 1, "left": 2, MoveSource.CORRECTION: 3, GAME: 4}


class Evidence(NamedTuple):
    """Something that put a player on a team, or took him off it. They sort in the order of time."""

    is_this_season: bool
    date: str  # empty for a game without one
    order: int
    day: int  # of `game_days`, for a game
    team: str
    has_left: bool
    source: str
    contract: str = ""
    position: str = ""


class Member(NamedTuple):
    """A player's place on a team."""

    team: str
    since: str  # the first date on which he is known to have been with it; empty for an undated game
    source: str  # the latest evidence
    contract: str = ""
    position: str = ""
    until: str = ""  # the last day of a ten-day contract


@dataclass(frozen=True, eq=False)
class Rosters:
    """Every team's roster through a season. A moment is a `day` of `game_days` and an ISO `date`, which may be empty.

    Games of earlier days count, and changes dated up to and including that date.
    """

    season: Season
    prior: Season | None

    @cached_property
    def ids(self) -> dict[str, str]:
        """The id that stands for each one in the prior season or a roster: the season's own, if he has one."""
        seasons = [self.season, *filter(None, [self.prior])]
        return same_players([*(one.players for one in seasons), *(one.rosters for one in seasons)])

    @cached_property
    def names(self) -> dict[str, str]:
        """Every player's name by id, whether or not he has a game in the season."""
        tables = [self.prior.rosters, self.season.rosters, self.prior.players] if self.prior else [self.season.rosters]
        names = {self.ids[key]: name for table in tables for key, name in table[["player_id", "name"]].to_numpy()}
        return names | self.season.names

    @cached_property
    def last_date(self) -> str:
        """The date of a moment after all that is stored."""
        return date_after_all(self.season)

    def prior_career(self, player: str) -> Career:
        return self._prior_careers.get(player, NO_CAREER)

    @memoize(256)
    def members(self, team: str, day: int, date: str) -> dict[str, Member]:
        """The team's players by id. There are none unless it has played, in this season or the prior, or has a roster.

        Transactions alone would give only its newest players.
        """
        is_after_all = day > self.last_day
        listings = [
            listing for listing in self._listings.get(team, []) if _is_known(listing[0], day, date, is_after_all)
        ]
        members, is_known = {}, bool(listings)
        for player in self._candidates.get(team, ()):
            known = [one for one in self._evidence[player] if _is_known(one, day, date, is_after_all)]
            is_known = is_known or any(one.team == team and one.day for one in known)
            omissions = [omission for omission, listed in listings if player not in listed]
            if (member := _replayed(sorted([*known, *omissions]), date)) and member.team == team:
                members[player] = member
        return members if is_known else {}

    def require_after_prior(self, date: str) -> None:
        """A forecast from a date within the prior season would know that season's later games."""
        ended = max(self.prior.games["date"].dropna(), default="") if self.prior else ""
        if date <= ended and date < min(self.season.games["date"].dropna(), default="9"):
            raise ValueError(f"the prior season had not ended by {date}; choose that season, or a later date")

    def ever_on(self, team: str) -> list[str]:
        """The ids of all who are on the team at any time in the season, or were in the prior one."""
        return self._candidates.get(team, [])

    def find(self, text: str, teams: list[str]) -> str:
        """The id that a user means, as `find_player` gives it. Failing that, it may be one who has no game yet."""
        on_teams = {key for team in teams for key in self.ever_on(team)}
        played = {key for team in teams for key in everyone_of(self.season, team)}
        names = dict(zip(self.season.players["player_id"], self.season.players["name"], strict=True))
        # Who is on the team now comes before a player elsewhere, but who once was does not.
        current = {key for team in teams for key in self.members(team, self.last_day + 1, self.last_date)}
        with suppress(NoSuchPlayer):
            waiting = {key: self.names[key] for key in current - names.keys()}
            return find_among(text, names | waiting, played | current, one_team=len(self.season.teams) == 1)
        return find_among(text, {key: name for key, name in self.names.items() if key not in names}, on_teams)

    @cached_property
    def teams(self) -> list[str]:
        """Those that have games, and those yet to play whose players are known."""
        waiting = set(self.season.all_teams).difference(self.season.teams)
        known = [team for team in waiting if self.members(team, self.last_day + 1, self.last_date)]
        return sorted([*self.season.teams, *known])

    def team_of(self, player: str, day: int, date: str) -> str | None:
        """The team that he is on, if any."""
        teams = dict.fromkeys(one.team for one in self._evidence.get(player, []))
        return next((team for team in teams if player in self.members(team, day, date)), None)

    def days_without_transactions(self, date: str) -> float:
        """How long before this date the latest known transaction was. It is infinite if there is none."""
        known = self.transactions_by(date)
        return days_between(self._transaction_dates[known - 1], date) if known else np.inf

    def transactions_by(self, date: str) -> int:
        """How many of the season's transactions are known on this date."""
        return bisect_right(self._transaction_dates, date)

    @cached_property
    def last_day(self) -> int:
        return max(game_days(self.season).values(), default=0)

    @cached_property
    def _transaction_dates(self) -> list[str]:
        rows = self.season.rosters
        return sorted(rows.loc[rows["source"].isin(TRANSACTIONS), "date"])

    @cached_property
    def _prior_careers(self) -> dict[str, Career]:
        return {self.ids[key]: career for key, career in careers(self.prior).items()} if self.prior else {}

    @cached_property
    def _evidence(self) -> dict[str, list[Evidence]]:
        evidence = defaultdict(list)
        for season in filter(None, (self.prior, self.season)):
            is_this = season is self.season
            dates = dates_of_days(season)
            for key, career in careers(season).items():
                days, teams = career.days.tolist(), career.teams.tolist()
                # Of the prior season's games, each spell's first and last tell all that is needed.
                for at, (day, team) in enumerate(zip(days, teams, strict=True)):
                    if is_this or at == 0 or teams[at - 1 : at + 2] != [team] * 3:
                        source = GAME if is_this else PRIOR_SEASON
                        evidence[self.ids[key]].append(
                            Evidence(is_this, dates[day], ORDER_IN_A_DAY[GAME], day, team, False, source)
                        )
            rows = season.rosters if is_this else season.rosters[season.rosters["source"] != MoveSource.UNDATED_ROSTER]
            for date, team, key, _, change, source, contract, position in rows.fillna("").to_numpy():
                order = ORDER_IN_A_DAY.get(source, ORDER_IN_A_DAY[change])
                evidence[self.ids[key]].append(
                    Evidence(is_this, date, order, 0, team, change == "left", source, contract, position)
                )
        listed = sorted(omission.date for listings in self._listings.values() for omission, _ in listings)
        return {player: _without_repeats(sorted(own), listed) for player, own in evidence.items()}

    @cached_property
    def _candidates(self) -> dict[str, list[str]]:
        """By team, everyone who is ever on it."""
        candidates = defaultdict(list)
        for player, evidence in sorted(self._evidence.items()):
            for team in {one.team for one in evidence}:
                candidates[team].append(player)
        return dict(candidates)

    @cached_property
    def _listings(self) -> dict[str, list[tuple[Evidence, set[str]]]]:
        """By team, each of its whole rosters: what it says of a player whom it lacks, and those whom it has."""
        rows, listings = self.season.rosters, defaultdict(list)
        for (team, date, source), listed in rows[rows["change"] == "listed"].groupby(["team", "date", "source"]):
            omission = Evidence(True, str(date), ORDER_IN_A_DAY["listed"], 0, str(team), True, str(source))
            listings[str(team)].append((omission, {self.ids[key] for key in listed["player_id"]}))
        return dict(listings)


@memoize(4)
def rosters_of(season: Season, prior: Season | None) -> Rosters:
    return Rosters(season, prior)


def _without_repeats(evidence: list[Evidence], listed: list[str]) -> list[Evidence]:
    """A game after another for the same team says nothing new, unless a roster or a contract's end came between."""
    if any(one.contract == "ten-day" for one in evidence):
        return evidence

    def repeats(last: Evidence, one: Evidence) -> bool:
        are_alike = last.source == one.source == GAME and last.team == one.team and last.day < one.day
        return are_alike and bisect_left(listed, last.date) == bisect_right(listed, one.date)

    return evidence[:1] + [one for last, one in pairwise(evidence) if not repeats(last, one)]


def _is_known(evidence: Evidence, day: int, date: str, is_after_all: bool) -> bool:
    if evidence.day:
        return not evidence.is_this_season or evidence.day < day
    return is_after_all if evidence.source == MoveSource.UNDATED_ROSTER else evidence.date <= date


def _replayed(evidence: list[Evidence], date: str) -> Member | None:
    """Where a player stands on a date, after all this evidence."""
    member = None
    for one in evidence:
        if member and member.until and one.date > member.until:
            member = None
        if one.has_left:
            member = None if member and member.team == one.team else member
            continue
        source = one.source if one.is_this_season else PRIOR_SEASON
        if not member or member.team != one.team:
            member = Member(one.team, one.date, source, position=member.position if member else "")
        if member.source != source or one.position:
            member = member._replace(source=source, position=one.position or member.position)
        if one.source in (MoveSource.SIGNING, MoveSource.CORRECTION):
            until = days_later(one.date, 9) if one.contract == "ten-day" else ""
            member = member._replace(contract=one.contract, until=until)
    return None if member and member.until and date > member.until else member
