"""The Chain lab's editors and charts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import markov
from lineups.lab import cases
from lineups.markov.chain import Floats
from lineups.ui import charts, grids, text
from lineups.ui.graph import chain_graph


def edit_matrix(chain: markov.Chain, key: str) -> Floats:
    columns = {
        str(index): st.column_config.NumberColumn(name, format="%.4g") for index, name in enumerate(chain.states)
    }
    table = pd.DataFrame(chain.matrix.toarray(), pd.Index(chain.states, name="From"), list(columns))
    return st.data_editor(table, column_config=columns, disabled=["_index"], key=f"matrix-{key}").to_numpy(dtype=float)


def edit_target(case: cases.Case, key: str) -> Floats:
    """The shares as typed, scaled to sum to 1."""
    table = pd.DataFrame({"state": case.chain.states, "share": case.target})
    columns = {
        "state": grids.text("State"),
        "share": st.column_config.NumberColumn("Share", format="%.5g", min_value=0.0),
    }
    typed = st.data_editor(table, column_config=columns, hide_index=True, disabled=["state"], key=f"target-{key}")
    return np.asarray(typed["share"] / (typed["share"].sum() or 1), dtype=float)


def graph(chain: markov.Chain, shares: Floats, before: markov.Chain | None = None) -> go.Figure:
    """The chain, with its differences from `before` marked. A jump that is gone is drawn at a weight of zero."""
    new, old = chain.jumps.toarray(), (before or chain).jumps.toarray()

    def where(condition: np.ndarray) -> list[tuple[int, int]]:
        return [(source, destination) for source, destination in np.argwhere(condition).tolist()]

    figure = chain_graph(
        chain.states,
        shares.tolist(),
        {jump: new[jump] for jump in where(new + old > 0)},
        raised=where(new > old),
        lowered=where(new < old),
        hovers=[f"{state}: {share:.3%} of the time" for state, share in zip(chain.states, shares, strict=True)],
    )
    # Leave room between the legend and the top state's name.
    return figure.update_yaxes(range=[-1.3, 1.45])


def convergence_chart(run: pd.DataFrame, target: Floats, continuous: bool) -> go.Figure:
    """The states with the largest targets, each with a dotted line at its target."""
    traces = []
    for state, colour in zip(np.argsort(-target, kind="stable"), charts.SERIES, strict=False):
        name = text.hover(run.columns[state])
        same = {"mode": "lines", "name": name, "legendgroup": name}
        aim = {"color": colour, "dash": "dot", "width": 1}
        traces.append(go.Scatter(x=run.index, y=run.iloc[:, state], line={"color": colour}, **same))
        traces.append(go.Scatter(x=run.index[[0, -1]], y=[target[state]] * 2, line=aim, showlegend=False, **same))
    return charts.figure(
        traces,
        320,
        xaxis={"type": "log", "dtick": 1, "title": "Time" if continuous else "Steps"},
        yaxis={"title": "Share of the run so far", "tickformat": ".0%", "hoverformat": ".3%", "range": [-0.02, 1.02]},
    )
