"""One team's news for a night: its part of the injury report, overruled by the user's requests."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from lineups.forecast.one_game.report import CHANCES, Report, ReportLine
from lineups.minutes.context import League
from lineups.minutes.players import fitness_table
from lineups.season.labels import team_name
from lineups.season.nights import When
from lineups.team import Requests

NOT_LISTED = "Not listed"


@dataclass(frozen=True, eq=False)
class TeamNews:
    """Who is with a team, and who is fit, by its roster, its last games and the report. Players are ids."""

    league: League
    team: str
    when: When
    report: Report

    @cached_property
    def roster(self) -> pd.DataFrame:
        """The `attendance_table` of those on the team, before any news."""
        table = fitness_table(self.league.context(self.team, self.when))
        return table[table["on_team"]]

    @cached_property
    def listed(self) -> dict[str, ReportLine]:
        """The team's lines of the report. One that names no team goes to the team whose roster has him."""
        lines, own = self.report.taken(self.when).items(), self.roster.index
        return {key: line for key, line in lines if line.team == self.team or (not line.team and key in own)}

    @property
    def players(self) -> set[str]:
        """Those listed under the team, and those on its roster who are listed under no other."""
        return set(self.roster.index).difference(self.report.taken(self.when)).union(self.listed)

    def requests(self, chosen: Requests) -> Requests:
        """The report as requests, under those `chosen`."""
        decided, known = chosen.named_in | chosen.named_out, self.roster.index
        elsewhere = {key for key, line in self.report.taken(self.when).items() if line.team not in ("", self.team)}
        chances = {key: CHANCES[line.status] for key, line in self.listed.items() if key not in decided}
        out = (elsewhere - decided) | {key for key, chance in chances.items() if not chance}
        strangers = {key: line.player for key, line in self.listed.items() if key not in self.league.names}
        news = replace(
            chosen,
            out=chosen.out | out.intersection(known),
            chances={key: chance for key, chance in chances.items() if chance} | dict(chosen.chances),
            reported=self.report.is_in_hand(self.team, self.when),
            signings=strangers | dict(chosen.signings),
        )
        # Without a roster, a few names from a report don't make a team.
        return news if len(known) or len(news.named_in) >= 5 else chosen

    def statuses(self, chosen: Requests) -> dict[str, str]:
        """A word or two on each player of whom something is known: the user's choice, the report's, or a guess."""
        roster, lines = self.roster, self.report.taken(self.when).items()
        if self.report.is_in_hand(self.team, self.when):
            likely = fitness_table(self.league.context(self.team, self.when, Requests(reported=True)))
            words = dict.fromkeys(likely.index[likely["p_available"] >= 0.5], NOT_LISTED)
        else:
            missed = roster.loc[roster["in_doubt"], "games_missed"].items()
            words = {key: f"Missed last {count}" if count > 1 else "Missed last game" for key, count in missed}
        words |= {
            key: f"With {team_name(self.league.season, line.team)}"
            for key, line in lines
            if line.team and key in roster.index
        }
        words |= {key: line.status for key, line in self.listed.items()}
        words |= dict.fromkeys(chosen.named_in, "In, chosen")
        words |= dict.fromkeys(chosen.moves.keys() - chosen.fit, "Joins, chosen")
        words |= {key: f"{chance:.0%}, chosen" for key, chance in chosen.chances.items()}
        return words | dict.fromkeys(chosen.named_out & {*words, *self.roster.index}, "Out, chosen")
