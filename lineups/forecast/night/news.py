"""One team's news for a night: its part of the injury report, overruled by what the user has chosen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from lineups.cache import memoize
from lineups.forecast.night.report import CHANCES, Report, ReportLine
from lineups.minutes.context import League
from lineups.season.nights import When
from lineups.team import Requests
from lineups.team.roster import GONE

NOT_LISTED = "Not listed"


class Attendance(NamedTuple):
    """A team's players before a night, by their last games alone. It is empty before its first game."""

    known: tuple[str, ...] = ()  # all who have played for it, the busiest first
    present: frozenset[str] = frozenset()  # those who have not since played for another
    recent: tuple[str, ...] = ()  # those of them who are not long gone
    missed: Mapping[str, int] = {}  # games in a row, for those of them who seem to be absent


@memoize()
def attendance(league: League, team: str, night: When) -> Attendance:
    day = night.day(league.season)
    if not league.history(team).played_before(day):
        return Attendance()
    known = league.roster(team, day).set_index("player_id")
    present = known[~known["moved"]]
    recent = present[present["games_missed"] < GONE]
    missed = recent.loc[recent["absent"], "games_missed"]
    return Attendance(
        tuple(known.index), frozenset(present.index), tuple(recent.index), dict(zip(missed.index, missed, strict=True))
    )


def listed_under(league: League, team: str, night: When, report: Report) -> dict[str, ReportLine]:
    """The team's lines, by player. One that names no team goes to the team that he last played for."""
    present, lines = attendance(league, team, night).present, report.taken(night).items()
    return {key: line for key, line in lines if line.team == team or (not line.team and key in present)}


def with_team(league: League, team: str, night: When, report: Report) -> set[str]:
    """Those listed under the team, and those who last played for it and are listed under no other."""
    unlisted = set(attendance(league, team, night).present) - report.taken(night).keys()
    return unlisted.union(listed_under(league, team, night, report))


def team_news(league: League, team: str, night: When, report: Report, chosen: Requests) -> Requests:
    """With the team's report in hand, those not on it are fit. Without it, their last games give them a chance."""
    squad, listed = attendance(league, team, night), listed_under(league, team, night, report)
    decided = chosen.named_in | chosen.named_out
    elsewhere = {key for key, line in report.taken(night).items() if line.team not in ("", team)}
    chances = {key: CHANCES[line.status] for key, line in listed.items() if key not in decided}
    out = (elsewhere - decided) | {key for key, chance in chances.items() if not chance} | chosen.out
    is_complete = report.is_in_hand(team, night) and bool(squad.known)
    fit = set(squad.recent if is_complete else ())
    news = replace(
        chosen,
        out=frozenset(out.intersection(squad.known)),
        playing=chosen.playing | (fit - out - listed.keys() - decided),
        chances={key: chance for key, chance in chances.items() if chance} | dict(chosen.chances),
        complete=chosen.complete or is_complete,
        signings={key: line.player for key, line in listed.items() if key not in league.season.names}
        | dict(chosen.signings),
    )
    # Before its first game, a few names from a report don't make a team.
    return news if squad.known or len(news.named_in) >= 5 else Requests(margin=chosen.margin)


def statuses(league: League, team: str, night: When, report: Report, chosen: Requests) -> dict[str, str]:
    """A word or two on each player of whom something is known: the user's choice, else the report's, else a guess."""
    squad = attendance(league, team, night)
    if report.is_in_hand(team, night):
        words = dict.fromkeys(squad.recent, NOT_LISTED)
    else:
        missed = squad.missed.items()
        words = {key: f"Missed last {count}" if count > 1 else "Missed last game" for key, count in missed}
    words |= {
        key: f"With {line.team}" for key, line in report.taken(night).items() if line.team and key in squad.recent
    }
    words |= {key: line.status for key, line in listed_under(league, team, night, report).items()}
    words |= dict.fromkeys(chosen.named_in, "In, chosen")
    words |= {key: f"{chance:.0%}, chosen" for key, chance in chosen.chances.items()}
    return words | dict.fromkeys(chosen.named_out & (words.keys() | set(squad.known)), "Out, chosen")
