"""Predicted against actual playing time, in pictures."""

from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lineups.forecast import MODELS
from lineups.season import Season, labels
from lineups.ui import charts, text

SYMBOLS = dict(zip(MODELS, cycle(["circle", "square", "diamond", "x", "triangle-up", "star"])))
# Units closer together than one part in this many of an axis hide one another, so one mark stands for them.
MARKS_ACROSS = 60
TITLES = {"halved": "Halved: the best simple rule", "fixed": "Fixed: shares stay as they were"}
HOVER = "%{text}<br>Predicted %{customdata[1]:,.1f} min, actual %{customdata[0]:,.1f}<extra></extra>"


class Marks(NamedTuple):
    minutes: np.ndarray  # actual and predicted
    places: np.ndarray  # where those lie on the axes
    hovers: np.ndarray
    sizes: np.ndarray
    teams: np.ndarray


def units_scatter(season: Season, units: pd.DataFrame, model: str) -> go.Figure:
    """One model's predicted against actual minutes of every unit, on square-root axes."""
    units = units[units["scored"]]
    top, main = _top(units, 60), units["main"].to_numpy()
    minutes = units[["actual_seconds", f"{model}_seconds"]].to_numpy("float32") / 60
    drawn = _first_in_its_place(minutes.clip(0, top) / top, main)
    hovers, sizes = _unit_names(season, units[drawn]), np.where(main[drawn], 7, 3.5)
    scale = 10 ** np.floor(np.log10(top / 2.5))
    ticks = [tick * scale for tick in (0, 0.25, 1, 2.5, 5, 10, 20) if not tick or top / 40 <= tick * scale <= top]
    axis = {"tickvals": np.sqrt(ticks).tolist(), "ticktext": [f"{tick:,g}" for tick in ticks]}
    marks = Marks(minutes[drawn], np.sqrt(minutes[drawn]), hovers, sizes, units["team"].to_numpy()[drawn])
    return _scatter(model, marks, np.sqrt(top), axis, "minutes")


def players_scatter(season: Season, players: pd.DataFrame, model: str) -> go.Figure:
    """One model's predicted against actual minutes a game of every player."""
    players = players[players["scored"]]
    divisor = 60 * players[["games"]].to_numpy()
    minutes = (players[["actual_seconds", f"{model}_seconds"]].to_numpy() / divisor).astype("float32")
    names = players["player"] + ", " + players["team"].map(labels.team_names(season))
    hovers, sizes = np.array([text.hover(name) for name in names]), np.full(len(names), 6 if len(names) < 1000 else 3)
    marks = Marks(minutes, minutes, hovers, sizes, players["team"].to_numpy())
    return _scatter(model, marks, _top(players, divisor), {}, "minutes a game")


def _top(table: pd.DataFrame, divisor: float | np.ndarray) -> float:
    """The end of the axes, which all models share. The naive chain's outliers would squeeze the rest into a corner."""
    columns = ["actual_seconds", *(f"{model}_seconds" for model in MODELS if model != "naive")]
    return float((table[columns].to_numpy() / divisor).max())


def _first_in_its_place(places: np.ndarray, main: np.ndarray) -> np.ndarray:
    """`places` are from 0 to 1 on both axes. A small unit never stands for a main one."""
    cells = np.round(np.sqrt(places) * MARKS_ACROSS) @ [2 * (MARKS_ACROSS + 1), 2] + main
    return np.isin(np.arange(len(cells)), np.unique(cells, return_index=True)[1])


def _unit_names(season: Season, units: pd.DataFrame) -> np.ndarray:
    teams, lineups, hovers = units["team"].to_numpy(), units["lineup"].to_numpy(), np.full(len(units), "", object)
    for team in set(teams):
        own = teams == team
        names = labels.short_units(season, team, lineups[own])
        hovers[own] = [text.hover(f"{labels.team_name(season, team)}: {names[lineup]}") for lineup in lineups[own]]
    return hovers


def _scatter(model: str, marks: Marks, top: float, axis: dict[str, Any], unit: str) -> go.Figure:
    """The axes end at `top`. Each trace's `meta` has its marks' teams."""
    edge, (minutes, places, hovers, sizes, teams) = top * 1.04, marks
    traces = [
        {
            "x": places[rows, 0],
            "y": places[rows, 1].clip(max=top * 1.02),
            "mode": "markers",
            "marker": {
                "color": charts.MODELS[model],
                "symbol": symbol,
                "size": sizes[rows] + larger,
                "opacity": 0.65,
                "line": {"width": 0},
            },
            "text": hovers[rows],
            "meta": teams[rows].tolist(),
            "customdata": minutes[rows],
            "hovertemplate": HOVER,
        }
        for rows, symbol, larger in ((places[:, 1] <= edge, "circle", 0), (places[:, 1] > edge, "triangle-up", 4))
        if rows.any()
    ]
    axis = axis | {"range": [-0.03 * edge, edge], "zeroline": False, "automargin": False}
    return charts.figure(
        traces,
        420,
        title={"text": TITLES.get(model, model.capitalize()), "font": {"size": 15}, "x": 0.01},
        showlegend=False,
        margin={"l": 60, "r": 8, "t": 36, "b": 48},
        shapes=[{"type": "line", "x0": 0, "y0": 0, "x1": edge, "y1": edge, "line": {"color": charts.GREY, "width": 1}}],
        xaxis=axis | {"title": {"text": f"Actual {unit}", "standoff": 6}, "tickangle": 0},
        yaxis=axis | {"title": {"text": f"Predicted {unit}", "standoff": 18}},
    )


def players_chart(players: pd.DataFrame, names: dict[str, str], models: list[str]) -> go.Figure:
    """Each player's actual minutes a game as a bar, and each model's prediction as a mark."""
    rows = {"y": [text.hover(names.get(key, name)) for key, name in players[["player_id", "player"]].to_numpy()]}
    hover = {"hovertemplate": "%{x:.1f} min"}
    bars = {"type": "bar", "orientation": "h", "name": "Actual", "marker": {"color": charts.GREY, "opacity": 0.4}}
    marks = [
        {
            "name": model.capitalize(),
            "x": players[f"{model}_minutes_a_game"],
            "mode": "markers",
            "marker": {"color": charts.MODELS[model], "symbol": SYMBOLS[model], "size": 9},
        }
        for model in models
    ]
    traces = [bars | {"x": players["actual_minutes_a_game"]}, *marks] if players["scored"].any() else marks
    return charts.figure(
        [trace | rows | hover for trace in traces],
        110 + 22 * len(players),
        hovermode="y unified",
        xaxis={"title": {"text": "Minutes a game"}, "showgrid": True},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1, "showgrid": False},
    )
