"""The game sheet as one page to print, and its picture, which the dashboard shows too."""

from html import escape

import pandas as pd

from lineups.forecast.one_game.report import NO_REPORT, Report
from lineups.planner.planning import Plan
from lineups.planner.reports import absent, notes, requested
from lineups.planner.sheet import spell_table, verdict
from lineups.season import labels

# The picture is a table, so that names wrap on a phone where a chart would cut them off.
PICTURE_STYLE = """
.rotation {width: 100%; border-collapse: collapse; print-color-adjust: exact; line-height: 1.15}
.rotation th, .rotation td {padding: 2px 6px 2px 0; border: 0; border-bottom: 1px solid #8a8f9840; text-align: left}
.rotation .total {text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums}
.rotation small {opacity: 0.7; font-weight: normal}
.rotation .game {width: 72%; padding-right: 0}
.rotation .game div {position: relative; height: 1.5em}
.rotation .game div > * {position: absolute; box-sizing: border-box; font-style: normal}
.rotation .period {top: -2px; bottom: -2px; border-left: 1px solid #8a8f98; padding-left: 3px}
.rotation .planned {top: 0; height: 65%; background: #1f6fb0; color: white; font-size: 0.75em; text-align: center}
.rotation .usual {bottom: 0; height: 22%; background: #a9aeb6}
@media (max-width: 500px) {.rotation {font-size: 0.85em} .rotation .game {width: 58%}}
"""
PAGE_STYLE = """
@page {margin: 11mm}
body {font: 9.5pt/1.3 sans-serif; max-width: 190mm; margin: auto; padding: 0 6px}
h1 {font-size: 15pt; margin: 0.3em 0} p {margin: 0.25em 0}
table {margin-top: 0.8em} .orders {width: 100%; border-collapse: collapse} .orders .clock {white-space: nowrap}
.orders th, .orders td {padding: 2px 8px 2px 0; border-top: 1px solid #ddd; text-align: left; vertical-align: top}
.orders .break > * {border-top: 1.5px solid #333} .orders .theirs {color: #555; font-size: 0.9em}
"""


def picture(plan: Plan) -> str:
    """An HTML table with a row for each player: his spells under the plan, above his usual ones."""
    table, clock = spell_table(plan), plan.rotation.clock
    periods = range(clock.rules.periods)

    def mark(kind: str, start: float, end: float, text: str = "", title: str = "") -> str:
        place = f"left:{start / clock.seconds:.3%};width:{(end - start) / clock.seconds:.3%}"
        return f'<i class="{kind}" style="{place}" title="{title}">{text}</i>'

    def lines(names: list[str]) -> str:
        return "".join(mark("period", clock.rules.end(at), clock.rules.end(at + 1), names[at]) for at in periods)

    heads = lines([labels.period_name(period + 1, len(periods)) for period in periods])
    rows = [f'<tr><th>Player<th class="total">Min <small>(usual)</small><th class="game"><div>{heads}</div>']
    for _, own in table.groupby("player_id", sort=False):
        totals = own.groupby("sheet")["minutes"].sum()
        bars = lines([""] * len(periods))
        for kind, start, end in own[["sheet", "start", "end"]].to_numpy():
            text = _minutes((end - start) / 60) if kind == "planned" and end - start >= 180 else ""
            bars += mark(kind, start, end, text, f"From {clock.moment(start)}")
        total = f"<b>{_minutes(totals.get('planned', 0))}</b> <small>({_minutes(totals.get('usual', 0))})</small>"
        name = escape(own["player"].iloc[0])
        rows.append(f'<tr><td>{name}<td class="total">{total}<td class="game"><div>{bars}</div>')
    key = "<small>Blue is the plan, with the minutes of each spell. Grey is the usual close game.</small>"
    return f'<style>{PICTURE_STYLE}</style><table class="rotation">{"".join(rows)}</table>{key}'


def printable(plan: Plan, sheet: pd.DataFrame, report: Report = NO_REPORT) -> bytes:
    """One web page: the date, the requests, who is out, the picture, and the instructions of `game_sheet`."""
    context = plan.baseline.context
    title = labels.team_name(context.league.season, context.team)
    if plan.opponent:
        title += f" v {labels.team_name(context.league.season, plan.opponent.context.team)}"
    last = context.games.games.iloc[-1]
    after = f"after the game of {last['date']}" if pd.notna(last["date"]) else f"after game {last['number']}"
    title = escape(f"{title}: game sheet, {plan.date or after}")
    facts = {"Requests": "; ".join(requested(plan)) or "none", "Out": ", ".join(absent(plan)) or "nobody"}
    top = "".join(f"<p><b>{label}:</b> {escape(words)}</p>" for label, words in facts.items())
    top += f"<p>{escape(' '.join([report.note, *verdict(plan, sheet), *notes(plan)]))}</p>"
    rows = ["<tr><th>Clock<th>Substitutions" + ("<th>Likely against" if plan.opponent else "")]
    for row, opens in zip(sheet.to_dict("records"), sheet["period"].diff() != 0, strict=True):
        moment, _, words = row["instruction"].partition(": ")
        theirs = f'<td class="theirs">{escape(row["opponents"])}' if plan.opponent else ""
        rows.append(f'<tr class="{"break" if opens else ""}"><th class="clock">{moment}<td>{escape(words)}{theirs}')
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>'
    body = f'<h1>{title}</h1>{top}{picture(plan)}<table class="orders">{"".join(rows)}</table>'
    return f'<!doctype html><html lang="en">{head}<style>{PAGE_STYLE}</style>{body}</html>'.encode()


def _minutes(minutes: float) -> str:
    return labels.clock(minutes * 60).removesuffix(":00")
