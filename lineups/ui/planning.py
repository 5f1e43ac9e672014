"""The Planner's controls and charts."""

from datetime import date
from itertools import combinations
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import planner
from lineups.planner.history import GAMES
from lineups.season import Season, labels, team_games
from lineups.ui import charts, grids, text, url
from lineups.ui.cache import cached

Dates = tuple[date, date] | None


@cached(entries=32)
def history(season: Season, team: str, dates: Dates) -> planner.History:
    return planner.recent(season, team, dates=dates)


@cached(entries=32, spinner="Learning the team's habits…")
def baseline(season: Season, team: str, dates: Dates, roster: list[str]) -> planner.Baseline:
    return planner.baseline(history(season, team, dates), roster)


class Planned(NamedTuple):
    plan: planner.Plan
    players: pd.DataFrame
    habits: pd.DataFrame
    sheet: pd.DataFrame  # with short names in `unit`, as in `units`
    units: pd.DataFrame
    minutes_chart: go.Figure
    sheet_chart: go.Figure


@cached(entries=32, spinner="Planning…")
def planned(season: Season, team: str, dates: Dates, roster: list[str], requests: planner.Requests) -> Planned:
    base = baseline(season, team, dates, roster)
    plan = planner.plan(base, requests)
    players = planner.player_table(plan).query("minutes_before + minutes_planned >= 0.1")
    sheet, units = planner.game_sheet(plan), planner.unit_table(plan)
    short = labels.short_units(season, team, [*units["lineup"], *sheet["lineup"]])
    sheet, units = (table.assign(unit=table["lineup"].map(short)) for table in (sheet, units))
    figures = _minutes_chart(players), _sheet_chart(sheet, base.history)
    return Planned(plan, players, planner.habit_table(plan), sheet, units, *figures)


@cached(entries=64)
def _days(season: Season, team: str) -> list[date]:
    games = team_games(season)
    return [date.fromisoformat(day) for day in games.loc[games["team"] == team, "date"].dropna()]


def pick_dates(season: Season, team: str) -> Dates:
    """The visitor's dates, or None for the team's last games."""
    days = _days(season, team)
    with st.sidebar:
        if len(days) < 2 or not url.toggle("Choose the dates", "dated", help=f"In place of the last {GAMES} games."):
            return None
        first = url.day("From", "from", days[0], days[-1], days[-GAMES:][0])
        return first, url.day("To", "to", days[0], days[-1], days[-1])


def pick_roster(games: planner.History) -> list[str]:
    players = games.players
    section = st.expander("Roster", key="roster", on_change="rerun")
    with section:
        roster = url.several("On the roster", "roster", players.index, games.roster, format_func=games.names.get)
        st.caption(
            "Those who played in these games and have not since played for another team. Take off anyone who is out "
            "for long. Regulars start from their minutes in the games they played, and the bench shares what is left."
        )
        columns = {
            "player": grids.text("Player"),
            "games": grids.count("Games"),
            "starts": grids.count("Starts"),
            "minutes": grids.decimal("Minutes in those games"),
            "last_game": grids.text("Last played"),
            "left": grids.flag("Moved to another team"),
        }
        if section.open:
            grids.show(players.reset_index(), f"{games.team} roster", columns)
    return roster


def pick_requests(base: planner.Baseline) -> planner.Requests:
    names, game = base.history.names, int(base.history.game_seconds // 60)
    pairs = ["|".join(pair) for pair in combinations(base.roster, 2)]
    first, second, third = st.columns(3)
    with first:
        named = url.several("Set minutes for", "set", base.roster, format_func=names.get, placeholder="Nobody")
    with second:
        without = url.several("Rule out", "without", base.roster, format_func=names.get, placeholder="Nobody")
    with third:
        both = {pair: " and ".join(names[player] for player in pair.split("|")) for pair in pairs}
        apart = url.several("Keep apart", "apart", pairs, format_func=both.get, placeholder="Nobody")
    with st.container(horizontal=True):
        minutes = {
            player: url.slider(text.markdown(names[player]), f"minutes-{player}", 0, game, round(usual), width=280)
            for player, usual in zip(named, base.rotation.minutes(named).tolist(), strict=True)
        }
    return planner.Requests(minutes, without, [(pair[0], pair[1]) for pair in (pair.split("|") for pair in apart)])


def _minutes_chart(players: pd.DataFrame) -> go.Figure:
    names = players["player"].map(text.hover)
    bars = [
        go.Bar(
            y=names, x=players[column], name=name, orientation="h", marker_color=colour, hovertemplate="%{x:.1f} min"
        )
        for column, name, colour in (
            ("minutes_before", "Before", charts.BASELINE),
            ("minutes_planned", "Planned", charts.BLUE),
        )
    ]
    layout = charts.row_layout(names, {"title": {"text": "Minutes in one game", "standoff": 6}}, top=36, bottom=48)
    return charts.figure(bars, 90 + 28 * len(players), hovermode="y unified", **layout)


def _sheet_chart(sheet: pd.DataFrame, games: planner.History) -> go.Figure:
    """Each player's time on court through the sheet's game."""
    spells = sheet.assign(start=sheet["minutes"].cumsum() - sheet["minutes"], player=sheet["lineup"].str.split("|"))
    spells = spells.explode("player")
    order = planner.sheet_minutes(sheet).sort_values(ascending=False)
    label = {player: f"{text.hover(games.names[str(player)])} · {minutes:g}" for player, minutes in order.items()}
    bars = go.Bar(
        y=spells["player"].map(label),
        x=spells["minutes"],
        base=spells["start"],
        orientation="h",
        marker={"color": charts.BLUE, "line": {"color": charts.BLUE, "width": 1}},
        hoverinfo="skip",
    )
    period = games.game_seconds / 60 / games.periods
    xaxis = {
        "tickvals": [period * number for number in range(games.periods)],
        "ticktext": [labels.period_name(number + 1, games.periods) for number in range(games.periods)],
        "range": [0, period * games.periods],
        "showgrid": True,
        "side": "top",
    }
    return charts.figure([bars], 50 + 26 * len(order), **charts.row_layout(label.values(), xaxis, top=32, bottom=0))
