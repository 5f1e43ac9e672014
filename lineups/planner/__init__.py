"""A game sheet that meets a coach's requests: the game chain's close game, then a search for who is on court when.

Plan    `recent` picks the games, `baseline` is their close game with no requests, and `plan` meets the requests that
        `parse_requests` reads. `against` sets an opponent beside it, and `improve` moves minutes to better players.
Tables  `player_table`, `unit_table`, `game_sheet`, `spell_table` and `habit_table`.
Words   `requested`, `absent`, `notes`, `starting_change`, and a `verdict` on its `worth` in points.
Pages   the `picture`, and the `printable` sheet.
"""

from lineups.planner.habits import habit_table, starting_change
from lineups.planner.improving import improve
from lineups.planner.planning import Baseline, Plan, against, baseline, plan, recent
from lineups.planner.printing import picture, printable
from lineups.planner.reports import absent, notes, player_table, requested, unit_table, worth
from lineups.planner.rules import parse_requests, with_rules
from lineups.planner.sheet import game_sheet, spell_table, verdict

__all__ = [
    "Baseline",
    "Plan",
    "absent",
    "against",
    "baseline",
    "game_sheet",
    "habit_table",
    "improve",
    "notes",
    "parse_requests",
    "picture",
    "plan",
    "player_table",
    "printable",
    "recent",
    "requested",
    "spell_table",
    "starting_change",
    "unit_table",
    "verdict",
    "with_rules",
    "worth",
]
