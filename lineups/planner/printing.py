"""The game sheet as one page to print, and its picture, which the dashboard shows too."""

from typing import Any

import pandas as pd

from lineups.forecast.one_game.report import NO_REPORT, Report
from lineups.minutes.context import ForecastContext
from lineups.planner.planning import Plan
from lineups.planner.reports import absent, notes, requested
from lineups.planner.sheet import spell_table, verdict
from lineups.season import labels
from lineups.tables.printing import render

LABELLED_SECONDS = 180  # a shorter spell has no room for its minutes


def picture(plan: Plan) -> str:
    """An HTML table with a row for each player: his spells under the plan, above his usual ones."""
    return render("rotation", *_picture(plan))


def printable(plan: Plan, sheet: pd.DataFrame, report: Report = NO_REPORT) -> bytes:
    """One web page: the date, the requests, who is out, the picture, and the instructions of `game_sheet`."""
    context = plan.baseline.context
    title = labels.team_name(context.league.season, context.team)
    if plan.opponent:
        title += f" v {labels.team_name(context.league.season, plan.opponent.context.team)}"
    title += f": game sheet, {plan.date or _after(context)}"
    facts = {"Requests": "; ".join(requested(plan)) or "none", "Out": ", ".join(absent(plan)) or "nobody"}
    remarks = [report.note, *verdict(plan, sheet), *notes(plan)]
    orders = sheet.to_dict("records")
    return render("game_sheet", title, facts, remarks, _picture(plan), orders, bool(plan.opponent)).encode()


def _after(context: ForecastContext) -> str:
    if not context.played:
        return "first game"
    last = context.games.games.iloc[-1]
    return f"after the game of {last['date']}" if pd.notna(last["date"]) else f"after game {last['number']}"


def _picture(plan: Plan) -> tuple[list[str], list[dict[str, Any]]]:
    """The `periods` and the `players` of the macro `rotation`."""
    clock, players = plan.rotation.clock, []
    for _, own in spell_table(plan).groupby("player_id", sort=False):
        bars = []
        for kind, start, end in own[["sheet", "start", "end"]].to_numpy():
            text = _minutes((end - start) / 60) if kind == "planned" and end - start >= LABELLED_SECONDS else ""
            bars.append((kind, start / clock.seconds, end / clock.seconds, text, f"From {clock.moment(start)}"))
        totals = {kind: _minutes(own.loc[own["sheet"] == kind, "minutes"].sum()) for kind in ("planned", "usual")}
        players.append({"name": own["player"].iloc[0], "bars": bars, **totals})
    return [labels.period_name(period + 1, clock.rules.periods) for period in range(clock.rules.periods)], players


def _minutes(minutes: float) -> str:
    return labels.clock(minutes * 60).removesuffix(":00")
