"""A game's scouting report. `open_slate` gives a night, and the other functions take one of its forecasts."""

from lineups.forecast.night.printing import printable
from lineups.forecast.night.scouting import changes, habits, likely_fives, star_rests, unit_meetings
from lineups.forecast.one_game.slates import open_slate

__all__ = ["changes", "habits", "likely_fives", "open_slate", "printable", "star_rests", "unit_meetings"]
