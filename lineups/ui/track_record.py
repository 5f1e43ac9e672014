"""The Track record page's charts."""

import pandas as pd
import plotly.graph_objects as go

from lineups.ui import charts


def trend_chart(
    trend: pd.DataFrame, lines: dict[str, tuple[str, str]], title: str, number_format: str, mark: float | None = None
) -> go.Figure:
    """Columns of `forecast.record_trend`, each with its name and colour. The first is the forecast's."""
    traces = [
        {
            "name": name,
            "x": trend["number"],
            "y": trend[column],
            "mode": "lines" if len(trend) > 1 else "markers",
            "line": {"color": colour, "dash": dash},
        }
        for (column, (name, colour)), dash in zip(lines.items(), ("solid", "dash", "dot"), strict=False)
    ]
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": mark, "y1": mark}
    return charts.figure(
        traces,
        320,
        showlegend=True,
        hovermode="x unified",
        shapes=[level | {"line": {"color": charts.BASELINE, "dash": "dash", "width": 1}}] if mark else [],
        xaxis={"title": {"text": "Game of the season"}, "tickformat": "d"},
        yaxis={"title": {"text": title}, "tickformat": number_format}
        | ({"range": [0.5, 1]} if mark else {"rangemode": "tozero"}),
    )
