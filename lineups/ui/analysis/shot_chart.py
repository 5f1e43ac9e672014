"""A half court with the basket at the top. Shots are summed by zone and by cell, so a season is quick to draw."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lineups.arrays import Floats
from lineups.rotations import shots
from lineups.ui import charts
from scrapers.leagues import WITH_NBA_THREE_POINT_LINE

# In feet from the basket
SIDE_LINE, BASE_LINE, SHOWN, LANE, FREE_THROW_LINE, CELL = 25, 5.25, 32, 8, 13.75, 2
# The three-point line's arc, and its distance in the corners
NBA_LINE, OTHER_LINE = (23.75, 22), (22.15, 21.65)
ANGLES = np.linspace(-np.pi, np.pi, 361)
NAMES = {"rim": "Rim", "short": "Short mid", "long": "Long mid", "corner": "Corners", "above_break": "Above the break"}
NAMES |= {"threes": "Threes"}
LABELS = {"rim": (0, 0), "short": (0, 9), "long": (0, 18.3), "corner": (-20, -7.6), "above_break": (0, 29.4)}
LABELS |= {"threes": (0, 27.5)}
# A cell's colour starts from this many shots at the side's mean, so that two lucky ones don't stand out.
USUAL_SHOTS = 8


def half_court(attempts: pd.DataFrame, league: str, without: pd.DataFrame | None = None) -> go.Figure:
    """Rows of `shots_while` or, given those `without` a player too, the difference in where the two were taken."""
    arc, corner = NBA_LINE if league in WITH_NBA_THREE_POINT_LINE else OTHER_LINE
    line = np.minimum(arc, _edge(corner, np.inf))
    zones = shots.by_zone(attempts)
    others = None if without is None else shots.by_zone(without)
    has_places = all(rows["x"].notna().any() for rows in (attempts, without) if rows is not None)
    shown = list(shots.ZONES) if has_places else [*shots.TWO_ZONES, "threes"]
    rings = [np.minimum(feet, _edge(SIDE_LINE, SHOWN)) for feet in (0, shots.RIM_FEET, shots.SHORT_FEET, line, np.inf)]
    traces = [_curve(ring, "dot") for ring in rings[1:3]] + [_curve(line, "solid")]
    if has_places:
        traces.append(_cells(attempts) if without is None else _changed_cells(attempts, without))
    else:
        values = zones["frequency_pct"] / 70 if others is None else (zones - others)["frequency_pct"] / 8
        traces = [_filled(rings[at], rings[at + 1], values[zone]) for at, zone in enumerate(shown)] + traces
    outlines = ((SIDE_LINE, SHOWN), (LANE, FREE_THROW_LINE))
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return charts.figure(
        traces,
        height=560,
        xaxis=hidden | {"range": [-SIDE_LINE - 1, SIDE_LINE + 1]},
        yaxis=hidden | {"range": [SHOWN + 1, -BASE_LINE - 5], "scaleanchor": "x", "constraintoward": "top"},
        shapes=[
            {"type": "rect", "x0": -side, "x1": side, "y0": -BASE_LINE, "y1": far, "line": _line("solid")}
            for side, far in outlines
        ],
        annotations=[_label(zone, zones, others, has_places) for zone in shown],
        showlegend=False,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )


def _edge(side: float, far: float) -> Floats:
    """How far it is from the basket, at each of `ANGLES`, to the edge of a box that stands on the base line."""
    across, out = np.abs(np.sin(ANGLES)).clip(1e-9), np.cos(ANGLES)
    return np.asarray(np.minimum(side / across, np.where(out > 0, far, BASE_LINE) / np.abs(out).clip(1e-9)))


def _points(feet: Floats) -> tuple[Floats, Floats]:
    return (feet * np.sin(ANGLES)).round(2), (feet * np.cos(ANGLES)).round(2)


def _line(dash: str) -> dict[str, Any]:
    return {"color": charts.GREY, "width": 1, "dash": dash}


def _curve(feet: Floats, dash: str) -> dict[str, Any]:
    x, y = _points(feet)
    return {"type": "scatter", "x": x, "y": y, "mode": "lines", "line": _line(dash), "hoverinfo": "skip"}


def _filled(inner: Floats, outer: Floats, value: float) -> dict[str, Any]:
    x, y = (np.append(far, near[::-1]) for far, near in zip(_points(outer), _points(inner), strict=True))
    fill = {"fill": "toself", "fillcolor": charts.MORE if value > 0 else charts.LESS}
    opacity = min(abs(np.nan_to_num(value)), 0.7)
    return {"type": "scatter", "x": x, "y": y, "mode": "none", "opacity": opacity, "hoverinfo": "skip", **fill}


def _by_cell(attempts: pd.DataFrame) -> pd.DataFrame:
    """The `shots`, their `points`, and their `share` of all whose place is known."""
    placed = attempts.dropna(subset="x")
    cells = [(placed[axis] / CELL).round() * CELL for axis in ("x", "y")]
    points = (placed["made"] * placed["value"]).groupby(cells)
    table = pd.DataFrame({"shots": points.size(), "points": points.sum()})
    return table.assign(share=table["shots"] / len(placed)).query(f"y < {SHOWN}")


def _cells(attempts: pd.DataFrame) -> dict[str, Any]:
    cells, mean = _by_cell(attempts), (attempts["made"] * attempts["value"]).mean()
    worth = (cells["points"] + USUAL_SHOTS * mean) / (cells["shots"] + USUAL_SHOTS)
    words = [f"{count:,} shots, for {points / count:.2f} points each" for count, points, _ in cells.itertuples(False)]
    return _marks(cells["shots"], (worth - mean) / 0.3, words)


def _changed_cells(attempts: pd.DataFrame, without: pd.DataFrame) -> dict[str, Any]:
    on, off = _by_cell(attempts)["share"].align(_by_cell(without)["share"], fill_value=0)
    words = [f"{ours:.1%} of shots on court, {others:.1%} off" for ours, others in zip(on, off, strict=True)]
    return _marks(on + off, (on - off) / (on + off + USUAL_SHOTS / min(len(attempts), len(without))) / 0.3, words)


def _marks(amounts: pd.Series, colours: pd.Series, words: list[str]) -> dict[str, Any]:
    """A square for each cell. Colours run from −1 to 1. The rim would dwarf the rest, so the busiest share a size."""
    size = 100 * (amounts / amounts.quantile(0.95)).clip(upper=1)
    marker = {"symbol": "square", "size": size.round(), "sizemode": "area", "sizeref": 0.6, "line": {"width": 0}}
    marker |= {"color": colours.round(2), "colorscale": charts.LESS_TO_MORE, "cmin": -1, "cmax": 1, "opacity": 0.9}
    places = {axis: amounts.index.get_level_values(axis) for axis in ("x", "y")}
    return {"type": "scatter", **places, "mode": "markers", "marker": marker, "text": words, "hoverinfo": "text"}


def _label(zone: str, zones: pd.DataFrame, others: pd.DataFrame | None, has_places: bool) -> dict[str, Any]:
    values, form = (zones, "{:.0f}%") if others is None else (zones - others, "{:+z.1f}")
    often, well = ("–" if pd.isna(value) else form.format(value).replace("-", "−") for value in values.loc[zone])
    x, y = (0, -7.6) if zone == "rim" and has_places else LABELS[zone]
    words = f"<b>{NAMES[zone]}</b><br>{often} · {well}"
    backing = {"bgcolor": "rgba(255, 255, 255, 0.8)", "font": {"size": 12, "color": "#222"}}
    return {"x": x, "y": y, "text": words, "showarrow": False, **backing}
