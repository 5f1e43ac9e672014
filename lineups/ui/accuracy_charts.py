"""Predicted against actual playing time, in pictures."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lineups import forecast
from lineups.forecast import MODELS
from lineups.season import Season, labels
from lineups.ui import charts, text

SYMBOLS = dict(zip(MODELS, cycle(["circle", "square", "diamond", "x", "triangle-up", "star"])))
# Units closer together than one part in this many of an axis hide one another, so one mark stands for them.
MARKS_ACROSS = 70


def scatters(season: Season, units: pd.DataFrame, together: bool) -> list[go.Figure]:
    """Predicted against actual minutes of every unit: a chart for each model, on the same axes, or one for all."""
    units = units[units["actual_seconds"].notna() & (units["lineup"] != "")]
    if units.empty:
        return []
    main = forecast.is_main(units).to_numpy()
    minutes = {model: units[["actual_seconds", f"{model}_seconds"]].to_numpy("float32") / 60 for model in MODELS}
    top = float(max(pairs.max() for pairs in minutes.values()))
    drawn = {model: _first_in_its_place(pairs / top, main) for model, pairs in minutes.items()}
    hovers = _hovers(season, units, np.any(list(drawn.values()), axis=0))
    sizes = np.where(main, 8 if together else 6, 4 if together else 3).astype("int8")
    marks = [_marks(model, minutes[model][rows], sizes[rows], hovers[rows]) for model, rows in drawn.items()]
    return [_scatter(marks[::-1], top, 400)] if together else [_scatter([own], top, 360) for own in marks]


def _first_in_its_place(places: np.ndarray, main: np.ndarray) -> np.ndarray:
    """`places` are from 0 to 1 on both axes. A small unit never stands for a main one."""
    cells = np.round(np.sqrt(places) * MARKS_ACROSS) @ [2 * (MARKS_ACROSS + 1), 2] + main
    return np.isin(np.arange(len(cells)), np.unique(cells, return_index=True)[1])


def _hovers(season: Season, units: pd.DataFrame, wanted: np.ndarray) -> np.ndarray:
    teams, lineups, hovers = units["team"].to_numpy(), units["lineup"].to_numpy(), np.full(len(units), "", object)
    for team in set(teams):
        own = wanted & (teams == team)
        names = labels.short_units(season, team, lineups[own])
        hovers[own] = [text.hover(f"{team}: {names[lineup]}") for lineup in lineups[own]]
    return hovers


def _marks(model: str, minutes: np.ndarray, sizes: np.ndarray, hovers: np.ndarray) -> dict[str, Any]:
    return {
        "name": model.capitalize(),
        "x": np.sqrt(minutes[:, 0]),
        "y": np.sqrt(minutes[:, 1]),
        "mode": "markers",
        "marker": {
            "color": charts.MODELS[model],
            "symbol": SYMBOLS[model],
            "size": sizes,
            "opacity": 0.65,
            "line": {"width": 0},
        },
        "text": hovers,
        "customdata": minutes,
        "hovertemplate": "%{text}<br>Predicted %{customdata[1]:,.1f} min, actual %{customdata[0]:,.1f}",
    }


def _scatter(marks: list[dict[str, Any]], top: float, height: int) -> go.Figure:
    edge = np.sqrt(top) * 1.04
    scale = 10 ** np.floor(np.log10(top / 2.5))
    ticks = [tick * scale for tick in (0, 0.25, 1, 2.5, 5, 10, 20) if not tick or top / 40 <= tick * scale <= top]
    axis = {
        "range": [-0.03 * edge, edge],
        "tickvals": np.sqrt(ticks).tolist(),
        "ticktext": [f"{tick:,g}" for tick in ticks],
        "zeroline": False,
        "automargin": False,
    }
    return charts.figure(
        marks,
        height,
        showlegend=True,
        legend=charts.LEGEND | {"traceorder": "reversed", "itemsizing": "constant", "font": {"size": 14}},
        margin={"l": 56, "r": 8, "t": 36, "b": 48},
        shapes=[{"type": "line", "x0": 0, "y0": 0, "x1": edge, "y1": edge, "line": {"color": charts.GREY, "width": 1}}],
        xaxis=axis | {"title": {"text": "Actual minutes", "standoff": 6}, "tickangle": 0},
        yaxis=axis | {"title": {"text": "Predicted minutes", "standoff": 6}},
    )


def players_chart(players: pd.DataFrame, names: dict[str, str]) -> go.Figure:
    """Each player's actual minutes a game as a bar, and each model's prediction as a mark."""
    rows = {"y": [text.hover(names.get(key, name)) for key, name in players[["player_id", "player"]].to_numpy()]}
    hover = {"hovertemplate": "%{x:.1f} min"}
    bars = {"type": "bar", "orientation": "h", "name": "Actual", "marker": {"color": charts.GREY, "opacity": 0.4}}
    marks = [
        {
            "name": model.capitalize(),
            "x": players[f"{model}_minutes"],
            "mode": "markers",
            "marker": {"color": charts.MODELS[model], "symbol": SYMBOLS[model], "size": 9},
        }
        for model in MODELS
    ]
    traces = [bars | {"x": players["actual_minutes"]}] * bool(players["actual_minutes"].notna().any()) + marks
    return charts.figure(
        [trace | rows | hover for trace in traces],
        110 + 22 * len(players),
        hovermode="y unified",
        xaxis={"title": {"text": "Minutes a game"}, "showgrid": True},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1, "showgrid": False},
    )
