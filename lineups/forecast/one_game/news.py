"""One team's news for a night: its part of the injury report, overruled by the user's requests."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from lineups.forecast.one_game.report import CHANCES, Report, ReportLine
from lineups.minutes.context import League
from lineups.season.nights import When
from lineups.team import Requests
from lineups.team.roster import GONE

NOT_LISTED = "Not listed"


@dataclass(frozen=True, eq=False)
class TeamNews:
    """Who is with a team, and who is fit, by its last games and the report. Players are ids."""

    league: League
    team: str
    when: When
    report: Report

    @cached_property
    def roster(self) -> pd.DataFrame:
        """All who have played for the team, by id and the busiest first. It is empty before its first game."""
        if not (played := self.league.played(self.team, self.when)):
            return pd.DataFrame({"moved": False, "absent": False, "games_missed": 0}, index=pd.Index([], dtype="str"))
        return self.league.roster(self.team, played, self.when.day(self.league.season)).set_index("player_id")

    @cached_property
    def listed(self) -> dict[str, ReportLine]:
        """The team's lines of the report. One that names no team goes to the team that he last played for."""
        lines, own = self.report.taken(self.when).items(), self._staying.index
        return {key: line for key, line in lines if line.team == self.team or (not line.team and key in own)}

    @property
    def players(self) -> set[str]:
        """Those listed under the team, and those who last played for it and are listed under no other."""
        return set(self._staying.index).difference(self.report.taken(self.when)).union(self.listed)

    def requests(self, chosen: Requests) -> Requests:
        """The report as requests, under those `chosen`. With the team's whole report, whoever is not on it is fit."""
        decided, known = chosen.named_in | chosen.named_out, self.roster.index
        elsewhere = {key for key, line in self.report.taken(self.when).items() if line.team not in ("", self.team)}
        chances = {key: CHANCES[line.status] for key, line in self.listed.items() if key not in decided}
        out = (elsewhere - decided) | {key for key, chance in chances.items() if not chance}
        is_complete = self.report.is_in_hand(self.team, self.when) and not known.empty
        fit = set(self._recent.index if is_complete else ())
        strangers = {key: line.player for key, line in self.listed.items() if key not in self.league.season.names}
        news = replace(
            chosen,
            out=chosen.out | out.intersection(known),
            playing=chosen.playing | (fit - out - self.listed.keys() - decided),
            chances={key: chance for key, chance in chances.items() if chance} | dict(chosen.chances),
            complete=chosen.complete or is_complete,
            signings=strangers | dict(chosen.signings),
        )
        # Before its first game, a few names from a report don't make a team.
        return news if len(known) or len(news.named_in) >= 5 else chosen

    def statuses(self, chosen: Requests) -> dict[str, str]:
        """A word or two on each player of whom something is known: the user's choice, the report's, or a guess."""
        recent, lines = self._recent, self.report.taken(self.when).items()
        if self.report.is_in_hand(self.team, self.when):
            words = dict.fromkeys(recent.index, NOT_LISTED)
        else:
            missed = recent.loc[recent["absent"], "games_missed"].items()
            words = {key: f"Missed last {count}" if count > 1 else "Missed last game" for key, count in missed}
        words |= {key: f"With {line.team}" for key, line in lines if line.team and key in recent.index}
        words |= {key: line.status for key, line in self.listed.items()}
        words |= dict.fromkeys(chosen.named_in, "In, chosen")
        words |= {key: f"{chance:.0%}, chosen" for key, chance in chosen.chances.items()}
        return words | dict.fromkeys(chosen.named_out & {*words, *self.roster.index}, "Out, chosen")

    @cached_property
    def _staying(self) -> pd.DataFrame:
        return self.roster[~self.roster["moved"]]

    @cached_property
    def _recent(self) -> pd.DataFrame:
        return self._staying[self._staying["games_missed"] < GONE]
