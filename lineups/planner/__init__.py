"""What is the smallest change to a team's substitutions that gives the minutes we want?

`recent` picks the games, `baseline` is the rotation with no requests, and `plan` meets `Requests` from there.
`player_table`, `unit_table`, `habit_table` and `game_sheet` show a plan.
"""

from lineups.planner.history import History, recent
from lineups.planner.planning import Baseline, Plan, baseline, plan
from lineups.planner.reports import habit_table, no_habits, player_table, starting_change, unit_table
from lineups.planner.requests import Requests, parse_requests
from lineups.planner.sheet import game_sheet, printable, sheet_minutes

__all__ = [
    "Baseline",
    "History",
    "Plan",
    "Requests",
    "baseline",
    "game_sheet",
    "habit_table",
    "no_habits",
    "parse_requests",
    "plan",
    "player_table",
    "printable",
    "recent",
    "sheet_minutes",
    "starting_change",
    "unit_table",
]
