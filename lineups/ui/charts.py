"""One look for every chart. Pass users' text through `text.hover` before it goes into one."""

from collections.abc import Iterable, Mapping
from itertools import cycle, pairwise
from typing import Any, NamedTuple

import plotly.graph_objects as go
import streamlit as st

from lineups import forecast
from lineups.season import labels
from lineups.ui import text

# After Okabe and Ito's palette for colour-blind readers, in mid tones that stand out on white and on near-black.
BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = "#1F83C4", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A8F98"
SERIES = [BLUE, ORANGE, GREEN, PINK, SKY, RED]
MODELS = dict(zip(forecast.MODELS, cycle([BLUE, GREEN, PINK, ORANGE, SKY, RED])))
ACTUAL = BASELINE = GREY
MORE, LESS = BLUE, RED
FAINT = "rgba(138, 143, 152, 0.25)"
PALE_BLUE = "rgba(31, 131, 196, 0.2)"
# The low end is nearly clear, so that it takes the page's own colour in either theme.
SHADES = [[0, "rgba(31, 131, 196, 0.04)"], [1, "rgba(31, 131, 196, 1)"]]
LESS_TO_MORE = [[0, LESS], [0.5, "#B4B8BF"], [1, MORE]]

LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": {"text": ""}}
LAYOUT = {
    "margin": {"l": 0, "r": 8, "t": 32, "b": 0},
    "legend": LEGEND,
    "hoverlabel": {"align": "left", "namelength": -1},
    "colorway": SERIES,
    "dragmode": False,  # so that a swipe scrolls the page
}
PANEL_GAP, TITLE_PIXELS = 44, 56
CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage"]], "showAxisDragHandles": False}


def figure(traces: Iterable[Any] = (), height: int = 380, **layout: Any) -> go.Figure:
    """A figure in the house style. Keywords are Plotly's layout."""
    return go.Figure(list(traces), {**LAYOUT, "height": height, **layout})


def show(chart: go.Figure, key: str, alt: str | None = None, **more: Any) -> Any:
    """Draw a chart at the page's width. `alt` describes it to a screen reader. Keywords go to `st.plotly_chart`."""
    picture = {"toImageButtonOptions": {"filename": key, "scale": 2}}
    return st.plotly_chart(chart, key=key, alt=alt, config=CONFIG | picture, **more)


def clicked(chart: go.Figure, key: str, alt: str) -> dict[str, Any] | None:
    """Draw a chart as `show` does, and return the point that the visitor has clicked, if any."""
    points = show(chart, key, alt, on_select="rerun", selection_mode="points")["selection"]["points"]
    return points[0] if points else None


def row_layout(rows: Iterable[str], xaxis: Mapping[str, Any], top: int, bottom: int) -> dict[str, Any]:
    """The layout of a chart with a row for each name, from the top down.

    With margins given, Plotly draws once, where it would otherwise measure the labels and draw again.
    """
    names = list(dict.fromkeys(rows))
    yaxis = {"type": "category", "categoryarray": names, "autorange": "reversed", "dtick": 1, "showgrid": False}
    return {
        "margin": {"l": min(14 + 6.5 * max(map(len, names)), 200), "r": 8, "t": top, "b": bottom},
        "xaxis": {**xaxis, "automargin": False},
        "yaxis": yaxis | {"automargin": False},
    }


def period_axis(starts: Mapping[str, int], clock: bool = True) -> dict[str, Any]:
    """An axis in minutes from the tip that names each of `labels.period_starts`, with the `clock` half-way between."""
    ticks = {start: name for name, start in starts.items()}
    regulation = [start for name, start in starts.items() if not name.endswith("OT")]
    if clock and len(regulation) > 1:
        half = min(later - earlier for earlier, later in pairwise(regulation)) // 2
        ticks |= {start + half: labels.clock(half) for start in regulation}
    places = sorted(ticks)
    names = [ticks[place] for place in places]
    return {"tickvals": [place / 60 for place in places], "ticktext": names, "tickangle": 0, "showgrid": False}


def period_lines(starts: Mapping[str, int]) -> list[dict[str, Any]]:
    """Shapes that part the periods on such an axis."""
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": GREY, "width": 1}, "opacity": 0.6}
    return [line | {"x0": start / 60, "x1": start / 60} for start in starts.values() if start]


class Panel(NamedTuple):
    title: str
    pixels: int
    traces: list[dict[str, Any]]
    yaxis: dict[str, Any]


def stacked(
    panels: list[Panel], starts: Mapping[str, int], seconds: float, title: tuple[str, str] | None = None
) -> go.Figure:
    """Panels one above another, on the one clock of a game that lasts this long. A `title` has two lines."""
    height = sum(panel.pixels + PANEL_GAP for panel in panels) - PANEL_GAP
    traces, titles, axes, top = [], [], {}, height
    for number, (name, pixels, parts, axis) in enumerate(panels, start=1):
        traces += [part | {"yaxis": f"y{number}"} for part in parts]
        axes[f"yaxis{number}"] = axis | {"domain": [(top - pixels) / height, top / height], "fixedrange": True}
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": top / height, "yanchor": "bottom"}
        titles.append(place | {"text": f"<b>{text.hover(name)}</b>", "showarrow": False})
        top -= pixels + PANEL_GAP
    if title:
        words = f"<b>{text.hover(title[0])}</b><br><sup>{text.hover(title[1])}</sup>"
        axes["title"] = {
            "text": words,
            "x": 0,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 22, "l": 4},
            "font": {"size": 15},
        }
        axes["margin"] = {"l": 0, "r": 12, "t": 32 + TITLE_PIXELS, "b": 0}
    return figure(
        traces,
        height + 70 + TITLE_PIXELS * bool(title),
        xaxis=period_axis(starts) | {"range": [0, seconds / 60], "anchor": f"y{len(panels)}"},
        shapes=period_lines(starts),
        annotations=titles,
        barmode="overlay",
        showlegend=False,
        **axes,
    )
