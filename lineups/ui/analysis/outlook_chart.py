"""The Outlook page's chart."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from lineups.ui import charts, text

MOST_TEAMS = 40


def wins_chart(table: pd.DataFrame, names: Mapping[str, str]) -> go.Figure:
    """Each team's wins so far as a bar, and those at the end with their interval."""
    table = table.head(MOST_TEAMS)
    teams, wins = [text.hover(names[team]) for team in table["team"]], table["predicted_wins"]
    so_far = {
        "type": "bar",
        "name": "Won so far",
        "orientation": "h",
        "x": table["wins"],
        "marker": {"color": charts.FAINT},
        "hovertemplate": "Won %{x}<extra></extra>",
    }
    interval = {"array": table["high_wins"] - wins, "arrayminus": wins - table["low_wins"]}
    at_the_end = {
        "name": "At the end, with its 80% range",
        "mode": "markers",
        "x": wins,
        "marker": {"color": charts.BLUE, "size": 10},
        "error_x": interval | {"color": charts.BLUE, "thickness": 2, "width": 3},
        "customdata": table[["low_wins", "high_wins"]],
        "hovertemplate": "%{x:.1f} at the end (%{customdata[0]} to %{customdata[1]})<extra></extra>",
    }
    xaxis = {"title": {"text": "Wins", "standoff": 6}, "showgrid": True, "rangemode": "tozero", "zeroline": False}
    return charts.figure(
        [so_far | {"y": teams}, at_the_end | {"y": teams}],
        100 + 19 * len(table),
        hovermode="y unified",
        **charts.row_layout(teams, xaxis, top=36, bottom=48),
    )
