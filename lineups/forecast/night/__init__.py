"""Game night: the injury report, a night's slate of games, and the scouting of one.

report    `read_report` gives each line of a report, and what it was taken to mean
news      a team's part of that, overruled by the user's choices
slates    `slate` gives a night's table. A `Slate` has its `fixtures`, and forecasts each before or during the game
scouting  fives, rests, meetings and habits, and the `changes` that choices make; `printable` puts them on one page
"""

from lineups.forecast.night.printing import printable
from lineups.forecast.night.report import CHANCES, NO_REPORT, Report, read_report
from lineups.forecast.night.scouting import changes, habits, likely_fives, star_rests, unit_meetings
from lineups.forecast.night.slates import Fixture, Slate, chosen_games, open_slate, slate

__all__ = [
    "CHANCES",
    "NO_REPORT",
    "Fixture",
    "Report",
    "Slate",
    "changes",
    "chosen_games",
    "habits",
    "likely_fives",
    "open_slate",
    "printable",
    "read_report",
    "slate",
    "star_rests",
    "unit_meetings",
]
