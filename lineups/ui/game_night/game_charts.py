"""The Game page's charts: the game so far and the rest of it on one clock, and forecast against actual minutes."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lineups.forecast.night import scouting
from lineups.forecast.one_game.game import GameForecast
from lineups.forecast.one_game.side import TeamForecast
from lineups.game.clock import period_at
from lineups.season import labels
from lineups.season.units import each_player
from lineups.ui import charts, text
from lineups.ui.game_night import story_view

LEAD_PIXELS, ROW_PIXELS = 110, 20
LEAST_MINUTES = 1.5  # for a row
LEGEND = (
    "The stronger the blue, the likelier the player is to be on court. Beside each name are the expected minutes and "
    "their 80% range."
)


def rotation_chart(sides: GameForecast) -> go.Figure:
    """Each side's stints so far in grey, and in blue how likely each player is to be on in each minute to come."""
    first, rules = sides[0], sides[0].context.rules
    now = first.state.time
    panels = [_team_panel(side) for side in sides]
    if now and first.state.lead is not None:
        panels.insert(0, _lead_panel(first))
    has_story = bool(now) and first.state.record is not None and sides.has_story
    if has_story:
        panels.insert(0, story_view.chance_panel(sides))
    title = story_view.chart_title(sides) if has_story else None
    length = rules.end(max(rules.periods, period_at(rules, now)))
    figure = charts.stacked(panels, labels.period_starts(scouting.periods(first), length), length, title)
    if now:
        figure.add_shape(type="line", x0=now / 60, x1=now / 60, yref="paper", y0=0, y1=1, line_color=charts.ORANGE)
    return figure


def minutes_chart(players: pd.DataFrame) -> go.Figure:
    """Each player's forecast and interval, and what he played."""
    rows = {"y": [text.hover(name) for name in players["player"]], "mode": "markers"}
    minutes = players["predicted_minutes"]
    interval = {"array": players["high_minutes"] - minutes, "arrayminus": minutes - players["low_minutes"]}
    expected = {
        "name": "Forecast, with its 80% range",
        "x": minutes,
        "marker": {"color": charts.MODELS["forecast"], "size": 11},
        "error_x": interval | {"color": charts.MODELS["forecast"], "thickness": 2, "width": 4},
        "customdata": players[["low_minutes", "high_minutes"]],
        "hovertemplate": "Forecast %{x:.1f} min (%{customdata[0]:.0f} to %{customdata[1]:.0f})<extra></extra>",
    }
    actual = {
        "name": "Actual",
        "x": players["actual_minutes"],
        "marker": {"color": charts.ACTUAL, "symbol": "diamond", "size": 10},
        "hovertemplate": "Actual %{x:.1f} min<extra></extra>",
    }
    xaxis = {"title": {"text": "Minutes", "standoff": 6}, "showgrid": True, "rangemode": "tozero", "zeroline": False}
    return charts.figure(
        [rows | expected, rows | actual],
        100 + 22 * len(players),
        showlegend=True,
        hovermode="y unified",
        **charts.row_layout(rows["y"], xaxis, top=36, bottom=48),
    )


def _team_panel(side: TeamForecast) -> charts.Panel:
    now, names = side.state, scouting.short_names(side)
    players = side.players().set_index("player_id").drop(index="", errors="ignore")
    played = players.index.map(now.played).astype(float).fillna(0).to_numpy()
    final = players[["predicted_seconds", "low_seconds", "high_seconds"]].add(played, axis="index") / 60
    final = final[(played > 0) | (final["predicted_seconds"] >= LEAST_MINUTES)]
    final = final.sort_values("predicted_seconds", ascending=False)
    order = final.index.tolist()
    # The space keeps the longest name whole, since Plotly measures labels before their font has come.
    ticks = [
        f"&nbsp;{text.hover(names[key])} <b>{mean:.0f}</b> ({low:.0f}–{high:.0f})"
        for key, mean, low, high in final.itertuples()
    ]
    traces = []
    if now.time < side.context.game_seconds:
        traces.append(_to_come(side, order, names))
    if now.record is not None and len(now.record.stints):
        traces.append(_so_far(now.record.stints, order, names))
    axis: dict[str, Any] = {"range": [len(order) - 0.5, -0.5], "showgrid": False, "zeroline": False}
    axis |= {"tickvals": list(range(len(order))), "ticktext": ticks}
    return charts.Panel(labels.team_name(side.season, side.team), ROW_PIXELS * len(order), traces, axis)


def _to_come(side: TeamForecast, order: list[str], names: dict[str, str]) -> dict[str, Any]:
    shares = scouting.on_court(side).reindex(order, fill_value=0)
    # Only part of the first minute may be left, and its share is of the whole minute.
    edges = np.append(side.state.time / 60, shares.columns)
    lengths = scouting.periods(side)
    clocks = [labels.minute_name(lengths, int(minute) - 1) for minute in shares.columns]
    return {
        "type": "heatmap",
        "x": edges,
        "y": list(range(len(order))),
        "z": (shares.to_numpy() / np.diff(edges)).clip(max=1).round(2),
        "text": [[f"{text.hover(names[key])}, {clock}" for clock in clocks] for key in order],
        "zmin": 0,
        "zmax": 1,
        "ygap": 3,
        "colorscale": charts.SHADES,
        "showscale": False,
        "hovertemplate": "%{text}: on court %{z:.0%}<extra></extra>",
    }


def _so_far(stints: pd.DataFrame, order: list[str], names: dict[str, str]) -> dict[str, Any]:
    spells = each_player(stints)
    spells = spells[spells["player_id"].isin(order)]
    return {
        "type": "bar",
        "orientation": "h",
        "base": (spells["start"] / 60).tolist(),
        "x": (spells["end"] - spells["start"]) / 60,
        "y": spells["player_id"].map(order.index),
        "width": 0.8,
        "marker": {"color": charts.ACTUAL, "line": {"color": charts.ACTUAL, "width": 0.5}},
        "hovertext": [text.hover(names[key]) for key in spells["player_id"]],
        "hoverinfo": "text",
    }


def _lead_panel(side: TeamForecast) -> charts.Panel:
    now, ahead = side.state, scouting.lead_range(side)
    line = {"x": ahead["time"] / 60, "mode": "lines", "hoverinfo": "skip", "line": {"width": 0}}
    traces = [
        line | {"y": ahead["low"]},
        line | {"y": ahead["high"], "fill": "tonexty", "fillcolor": charts.PALE_BLUE},
        line | {"y": ahead["median"], "line": {"color": charts.BLUE, "width": 1.5}},
    ]
    if now.record is not None and now.record.leads is not None:
        leads = now.record.leads
        past = {"x": [0, *leads["time"] / 60, now.time / 60], "y": [0, *leads["lead"], now.lead]}
        traces.append(line | past | {"line": {"shape": "hv", "color": charts.ACTUAL, "width": 1.5}})
    title = f"{labels.team_name(side.season, side.team)}: lead"
    return charts.Panel(title, LEAD_PIXELS, traces, {"tickformat": "+d"})
