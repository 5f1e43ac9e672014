"""The Track record page's charts."""

import pandas as pd
import plotly.graph_objects as go

from lineups.ui import charts


def trend_chart(
    trend: pd.DataFrame, lines: dict[str, tuple[str, str]], title: str, number_format: str, mark: float | None = None
) -> go.Figure:
    """Columns of `record.record_trend`, each with its name and colour. The first is the forecast's."""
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


def player_chart(games: pd.DataFrame) -> go.Figure:
    """One player's rows of `record.look_back`: the forecast and its interval, his last five, and what he played."""
    line = {"x": games["number"], "mode": "lines", "hovertemplate": "%{y:.1f} min"}
    band = line | {"line": {"width": 0}, "hoverinfo": "skip", "hovertemplate": None}
    traces = [
        band | {"y": games["low_minutes"], "showlegend": False},
        band | {"y": games["high_minutes"], "name": "80% range", "fill": "tonexty", "fillcolor": charts.PALE_BLUE},
        line | {"y": games["median_minutes"], "name": "Forecast", "line": {"color": charts.MODELS["forecast"]}},
        line | {"y": games["last_five_minutes"], "name": "Last five", "line": {"color": charts.ORANGE, "dash": "dash"}},
        line | {"y": games["actual_minutes"], "name": "Actual", "mode": "markers", "marker": {"color": charts.ACTUAL}},
    ]
    return charts.figure(
        traces,
        showlegend=True,
        hovermode="x unified",
        xaxis={"title": {"text": "The team's game"}, "tickformat": "d"},
        yaxis={"title": {"text": "Minutes"}, "rangemode": "tozero"},
    )


def calibration_chart(table: pd.DataFrame) -> go.Figure:
    """`record.calibration`: chances that are right lie on the diagonal."""
    traces = [
        {
            "name": kind,
            "x": rows["mean_chance"],
            "y": rows["happened_share"],
            "customdata": rows["forecasts"],
            "mode": "lines+markers",
            "hovertemplate": "Said %{x:.0%}, happened %{y:.0%}, of %{customdata:,}",
        }
        for kind, rows in table.groupby("chance_of", sort=False)
    ]
    share = {"tickformat": ".0%", "range": [-0.02, 1.02]}
    return charts.figure(
        traces,
        420,
        shapes=[
            {"type": "line", "x0": 0, "x1": 1, "y0": 0, "y1": 1, "line": {"color": charts.FAINT}, "layer": "below"}
        ],
        xaxis=share | {"title": {"text": "The chance that was given"}},
        yaxis=share | {"title": {"text": "How often it happened"}},
    )
