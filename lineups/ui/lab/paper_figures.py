"""The paper's Figures 1 to 3 as one web page that needs no network."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lineups.ui import charts, text


def figures_page(points: pd.DataFrame, errors: pd.DataFrame) -> str:
    """A panel for each row of `errors`, with a point for each unit that no other hides."""
    panels = errors.to_dict("records")
    titles = [
        f"Figure {panel['figure']}: {panel['model']}, {panel['train_games']} games. RMSE {panel['rmse']:,.0f} s"
        + ("" if pd.isna(panel["rmse_printed"]) else f" (printed: {panel['rmse_printed']:,.0f} s)")
        for panel in panels
    ]
    page = make_subplots(len(panels) // 2, 2, subplot_titles=titles, vertical_spacing=0.08)
    for number, panel in enumerate(panels):
        rows = points[(points["figure"] == panel["figure"]) & (points["model"] == panel["model"])]
        # Thousands of tiny units lie on the same few pixels, and would stall a browser.
        rows = rows[~(rows[["actual_seconds", "predicted_seconds"]] // 40).duplicated()]
        actual, predicted = rows["actual_seconds"] / 1000, rows["predicted_seconds"] / 1000
        diagonal = [0, actual.max()]
        traces = [
            go.Scatter(x=diagonal, y=diagonal, mode="lines", line={"color": charts.GREY, "width": 1}, hoverinfo="skip"),
            go.Scatter(
                x=actual,
                y=predicted,
                mode="markers",
                marker={"color": charts.MODELS[panel["model"]], "size": 5},
                hovertext=(rows["team"] + ": " + rows["players"]).map(text.hover),
                hoverinfo="text",
            ),
        ]
        page.add_traces(traces, rows=number // 2 + 1, cols=number % 2 + 1)
    page.update_xaxes(title="Actual time, thousands of seconds").update_yaxes(title="Predicted")
    page.update_annotations(font_size=14).update_layout(height=1400, showlegend=False, template="simple_white")
    return str(page.to_html())
