"""A picture of any chain, or of some of its states."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from lineups.ui import charts, text

Jump = tuple[int, int]
MAX_ARROWS = 60
# The pixels of the ring that circles may take on a phone. The rest shows the arrows between neighbours.
RING = 620


def has_room_for(labels: Sequence[str]) -> bool:
    """Whether these labels can be read on a phone: inside their circles, or around a ring of a few."""
    longest = max(map(len, labels))
    return longest <= 2 or (len(labels) <= 6 and longest <= 12)


def chain_graph(
    labels: Sequence[str],
    shares: Sequence[float],
    jumps: Mapping[Jump, float],
    *,
    raised: Collection[Jump] = (),
    lowered: Collection[Jump] = (),
    hovers: Sequence[str],
    unit: str = "",
) -> go.Figure:
    """States on a ring, sized by their shares, and the heaviest `jumps` between their positions as arrows.

    `raised` and `lowered` jumps are marked, and drawn before any others. `unit` follows a jump's weight on hover.
    Text is escaped here. Labels of up to two characters go inside their circles.
    """
    # Four states stand at the corners, since a name at the ring's side would lie on its arrows.
    first_angle = 3 * np.pi / 4 if len(labels) == 4 else np.pi / 2
    places = np.exp(1j * (first_angle - 2 * np.pi * np.arange(len(labels)) / len(labels)))
    names = [text.hover(label) for label in labels]
    heaviest = max(jumps.values(), default=0) or 1
    drawn = sorted(jumps, key=lambda jump: (jump in raised or jump in lowered, jumps[jump]))[-MAX_ARROWS:]
    traces: list[dict[str, Any]] = []
    for source, target in drawn:
        kind = "Raised" if (source, target) in raised else "Lowered" if (source, target) in lowered else "Unchanged"
        weight = jumps[source, target]
        arrow = _arrow(places[source], places[target], kind, weight / heaviest)
        first = all(trace["name"] != kind for trace in traces)
        hover = f"{names[source]} → {names[target]}: {weight:.3g} {unit}<extra></extra>"
        traces.append(arrow | {"hovertemplate": hover, "showlegend": first and bool(raised or lowered)})
    inside = max(map(len, labels)) <= 2
    largest = min(56, RING / len(labels))
    smallest = min(22, 0.8 * largest)
    sizes = smallest + (largest - smallest) * np.sqrt(np.array(shares) / (max(shares) or 1))
    states = {
        "x": places.real,
        "y": places.imag,
        "mode": "markers+text",
        "text": names,
        "textposition": "middle center" if inside else np.where(places.imag < -0.01, "bottom center", "top center"),
        "textfont": {"size": min(14, 0.6 * smallest + 1), "color": "black" if inside else None},
        "marker": {"size": sizes, "color": charts.SKY, "opacity": 1},
        "hovertext": [text.hover(hover) for hover in hovers],
        "hoverinfo": "text",
        "showlegend": False,
        "cliponaxis": False,
    }
    reach = 1.2 if inside else 1.5
    axis = {"visible": False, "range": [-reach, reach], "fixedrange": True}
    return charts.figure([*traces, states], 440, xaxis=axis, yaxis=axis | {"scaleanchor": "x"})


def _arrow(source: complex, target: complex, kind: str, strength: float) -> dict[str, Any]:
    """A curve that bends to its own side, so that it never lies on the jump back."""
    along = np.linspace(0, 1, 11)
    path = source + (target - source) * (along + 0.45j * along * (1 - along))
    colour = {"Raised": charts.MORE, "Lowered": charts.LESS, "Unchanged": charts.GREY}[kind]
    dash = "dot" if kind == "Lowered" else "solid"
    head = np.where(np.arange(len(along)) == 7, 10 + 10 * strength, 0)
    return {
        "x": path.real,
        "y": path.imag,
        "name": kind,
        "legendgroup": kind,
        "mode": "lines+markers",
        "line": {"color": colour, "width": 1 + 5 * strength, "dash": dash, "backoff": 0},
        "marker": {"symbol": "arrow", "angleref": "previous", "size": head, "opacity": 1, "line": {"width": 0}},
    }
