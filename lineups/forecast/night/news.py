"""One team's news for a night: its part of the injury report, overruled by what the user has chosen."""

from dataclasses import replace

import pandas as pd

from lineups.forecast.night.report import CHANCES, Line, Report
from lineups.forecast.question import League
from lineups.season import remembered
from lineups.season.nights import Night
from lineups.team import Requests, roster
from lineups.team.roster import GONE

NOT_LISTED = "Not listed"
NO_ROSTER = pd.DataFrame({"player_id": [], "player": [], "games_missed": [], "moved": [], "absent": []}).astype(
    {"player_id": str, "player": str, "moved": bool, "absent": bool}
)


@remembered
def roster_on(league: League, team: str, night: Night) -> pd.DataFrame:
    """The team's `roster` before that night. It is empty before its first game."""
    question = league.before(team, night.day(league.season))
    return roster(question.games, question.day) if question.played else NO_ROSTER


def listed_under(league: League, team: str, night: Night, report: Report) -> dict[str, Line]:
    """The team's lines, by player. One that names no team goes to the team that he last played for."""
    squad = roster_on(league, team, night)
    present = set(squad.loc[~squad["moved"], "player_id"])
    lines = report.taken(night).items()
    return {key: line for key, line in lines if line.team == team or (not line.team and key in present)}


def with_team(league: League, team: str, night: Night, report: Report) -> set[str]:
    """Those listed under the team, and those who last played for it and are listed under no other."""
    squad = roster_on(league, team, night)
    unlisted = set(squad.loc[~squad["moved"], "player_id"]) - report.taken(night).keys()
    return unlisted.union(listed_under(league, team, night, report))


def team_news(league: League, team: str, night: Night, report: Report, chosen: Requests) -> Requests:
    """With the team's report in hand, those not on it are fit. Without it, their last games give them a chance."""
    squad, listed = roster_on(league, team, night), listed_under(league, team, night, report)
    known, decided = set(squad["player_id"]), chosen.named_in | chosen.named_out
    elsewhere = {key for key, line in report.taken(night).items() if line.team not in ("", team)}
    chances = {key: CHANCES[line.status] for key, line in listed.items() if key not in decided}
    out = (elsewhere - decided) | {key for key, chance in chances.items() if not chance} | chosen.out
    fit = set()
    if is_complete := report.is_in_hand(team, night) and len(squad) > 0:
        fit = set(squad.loc[~squad["moved"] & (squad["games_missed"] < GONE), "player_id"])
    news = replace(
        chosen,
        out=frozenset(out & known),
        playing=chosen.playing | (fit - out - listed.keys() - decided),
        chances={key: chance for key, chance in chances.items() if chance} | dict(chosen.chances),
        complete=chosen.complete or is_complete,
        signings={key: line.player for key, line in listed.items() if key not in league.season.names}
        | dict(chosen.signings),
    )
    # Before its first game, a few names from a report don't make a team.
    return news if len(squad) or len(news.named_in) >= 5 else Requests(margin=chosen.margin)


def statuses(league: League, team: str, night: Night, report: Report, chosen: Requests) -> dict[str, str]:
    """A word or two on each player of whom something is known: the user's choice, else the report's, else a guess."""
    squad = roster_on(league, team, night)
    present = squad[~squad["moved"] & (squad["games_missed"] < GONE)]
    if report.is_in_hand(team, night):
        words = dict.fromkeys(present["player_id"], NOT_LISTED)
    else:
        missed = present.loc[present["absent"], ["player_id", "games_missed"]].to_numpy()
        words = {key: f"Missed last {count}" if count > 1 else "Missed last game" for key, count in missed}
    own = set(present["player_id"])
    words |= {key: f"With {line.team}" for key, line in report.taken(night).items() if line.team and key in own}
    words |= {key: line.status for key, line in listed_under(league, team, night, report).items()}
    words |= dict.fromkeys(chosen.named_in, "In (chosen)")
    words |= {key: f"{chance:.0%} (chosen)" for key, chance in chosen.chances.items()}
    return words | dict.fromkeys(chosen.named_out & (words.keys() | set(squad["player_id"])), "Out (chosen)")
