"""One typical game under a plan, to take to the bench.

A game drawn from the chain would miss the minutes by luck. So this searches for a timetable, minute by minute, from
the plan's main units: near the planned minutes, with few substitutions, and each player on when he usually is.
"""

import html
from itertools import groupby

import numpy as np
import pandas as pd

from lineups.markov.chain import Floats
from lineups.planner import timetable
from lineups.planner.history import History
from lineups.planner.planning import Plan
from lineups.planner.reports import player_table
from lineups.planner.rotation import on_court
from lineups.season import labels

MAIN_UNITS = 80
# For each minute that a player is on when he never is, each stoppage, each player swapped, and a rare unit.
TIMING_COST, STOPPAGE_COST, SWAP_COST, RARITY_COST = 2.0, 0.6, 0.3, 0.1
BREAK_DISCOUNT = 0.3
STYLE = """
body {font: 10pt sans-serif} h1 {font-size: 14pt} table {border-collapse: collapse; margin-bottom: 1.5em}
th, td {border-bottom: 1px solid #bbb; padding: 3px 8px; text-align: left} th::first-letter {text-transform: uppercase}
"""


def game_sheet(plan: Plan) -> pd.DataFrame:
    """A row for each spell: `period`, `clock`, `minutes`, who is `entering` and `leaving`, `players` and `lineup`."""
    history = plan.baseline.history
    units = _timetable(plan)
    slot, slots_in_period = history.game_seconds / len(units), len(units) // history.periods
    order = {player: rank for rank, player in enumerate(history.players.index)}

    def named(players: set[str]) -> str:
        return ", ".join(history.names[player] for player in sorted(players, key=lambda p: (order.get(p, 99), p)))

    rows, before = [], set(units[0].split("|"))
    for (period, unit), spell in groupby(range(len(units)), lambda at: (at // slots_in_period, units[at])):
        slots, five = list(spell), set(unit.split("|"))
        clock = labels.clock((slots_in_period - slots[0] % slots_in_period) * slot)
        rows.append(
            (period + 1, clock, len(slots) * slot / 60, named(five - before), named(before - five), named(five), unit)
        )
        before = five
    return pd.DataFrame(rows, columns=["period", "clock", "minutes", "entering", "leaving", "players", "lineup"])


def sheet_minutes(sheet: pd.DataFrame) -> "pd.Series[float]":
    """Each player's minutes on a sheet, by id."""
    return (
        sheet.assign(player_id=sheet["lineup"].str.split("|"))
        .explode("player_id")
        .groupby("player_id")["minutes"]
        .sum()
    )


def _timetable(plan: Plan) -> list[str]:
    """The unit in each minute."""
    history, rotation = plan.baseline.history, plan.rotation
    slots_in_period = max(round(history.game_seconds / history.periods / 60), 1)
    slots = slots_in_period * history.periods
    main = np.lexsort((-rotation.seconds, -rotation.start))[:MAIN_UNITS]
    units = rotation.chain.names(main)
    players = sorted({player for unit in units for player in unit.split("|")})
    members = on_court(units, players)
    targets = rotation.minutes(players) * 60 * slots / history.game_seconds
    asked = np.isin(players, list(plan.requests.minutes))
    swaps = 5 - members @ members.T
    costs = timetable.Costs(
        members=members,
        targets=targets,
        # A minute or two a game stands for the odd blowout, which is not a typical game.
        misses=np.where(asked, 2.0, np.where(targets > 2, 0.5, 0.15)),
        placing=-TIMING_COST * _presence(history, players, slots) @ members.T
        - RARITY_COST * np.log(rotation.seconds[main]),
        switching=STOPPAGE_COST * (swaps > 0) + SWAP_COST * swaps,
        fuss=np.append(np.where(np.arange(slots) % slots_in_period, 1.0, BREAK_DISCOUNT), 0.0),
    )
    return [units[unit] for unit in timetable.search(costs)]


def _presence(history: History, players: list[str], slots: int) -> Floats:
    """How often each player is on court in the middle of each slot, in the games that he plays."""
    stints, moments = history.stints, (np.arange(slots)[:, None] + 0.5) * history.game_seconds / slots
    during = (stints["start"].to_numpy() <= moments) & (moments < stints["end"].to_numpy())
    games = history.players["games"].reindex(players, fill_value=0).clip(lower=1).to_numpy()
    return np.asarray(during @ on_court(stints["lineup"].tolist(), players) / games)


def printable(plan: Plan, sheet: pd.DataFrame) -> bytes:
    """The sheet and its minutes as one plain web page."""
    spells = sheet.drop(columns="lineup").rename(columns={"entering": "in", "leaving": "out", "players": "on court"})
    players = player_table(plan).query("minutes_planned >= 0.05")
    on_sheet = players["player_id"].map(sheet_minutes(sheet)).fillna(0)
    minutes = pd.DataFrame(
        {"player": players["player"], "planned minutes": players["minutes_planned"], "here": on_sheet}
    )
    tables = (table.round(1).to_html(index=False, border=0, float_format="{:g}".format) for table in (spells, minutes))
    title = f"{html.escape(plan.baseline.history.team)}: a typical game under the plan"
    head = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{STYLE}</style>'
    return f"{head}<h1>{title}</h1>{''.join(tables)}".encode()
