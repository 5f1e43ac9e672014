"""A game's scouting report and its story, and a night's fantasy projections.

`open_slate` gives a night, and most of the other functions take one of its forecasts.
"""

from lineups.forecast.night.fantasy import read_salaries, read_scoring, with_salaries
from lineups.forecast.night.printing import printable
from lineups.forecast.night.scouting import changes, habits, head_to_head, likely_fives, star_rests, unit_meetings
from lineups.forecast.night.stories import chance_gained, story, swings
from lineups.forecast.one_game.slates import open_slate

__all__ = [
    "chance_gained",
    "changes",
    "habits",
    "head_to_head",
    "likely_fives",
    "open_slate",
    "printable",
    "read_salaries",
    "read_scoring",
    "star_rests",
    "story",
    "swings",
    "unit_meetings",
    "with_salaries",
]
