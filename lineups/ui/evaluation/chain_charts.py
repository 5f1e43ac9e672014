"""Pictures of a team's chains."""

from string import ascii_uppercase

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lineups import markov
from lineups.ui import charts
from lineups.ui.lab.graph import chain_graph

# Rarer changes of unit would only clutter the picture.
FEWEST_A_GAME = 0.02


def lettered(units: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    """`chains.main_units` with the `letter` and the `unit` name that each has in the picture."""
    return units.assign(letter=list(ascii_uppercase[: len(units)]), unit=units["lineup"].map(names))


def units_graph(units: pd.DataFrame, chain: markov.Chain, changes: markov.Changes | None) -> go.Figure:
    """The `lettered` units, and how often a game one gives way to another."""
    states = units["state"].to_numpy()
    often = chain.jumps[states][:, states].toarray() * units[["minutes"]].to_numpy() * 60
    place = {state: position for position, state in enumerate(states)}
    moved = {
        (place[source], place[target]): after > before
        for source, target, before, after in (zip(*changes, strict=True) if changes else ())
        if source in place and target in place
    }
    pairs = {(int(source), int(target)) for source, target in np.argwhere(often >= FEWEST_A_GAME)} | set(moved)
    return chain_graph(
        units["letter"].tolist(),
        units["minutes"].tolist(),
        {pair: often[pair] for pair in sorted(pairs)},
        raised={pair for pair, more in moved.items() if more},
        lowered={pair for pair, more in moved.items() if not more},
        hovers=units["unit"].tolist(),
        unit="times a game",
    )


def run_chart(runs: pd.DataFrame, column: str, title: str, number_format: str) -> go.Figure:
    """One column of `chains.long_run`, with a line for each `model`."""
    lines = [
        {
            "name": str(model).capitalize(),
            "x": run["game"],
            "y": run[column],
            "mode": "lines",
            "line": {"color": charts.MODELS[str(model)], "dash": "dash" if model == "naive" else "solid"},
        }
        for model, run in runs.groupby("model", sort=False)
    ]
    return charts.figure(
        lines,
        320,
        hovermode="x unified",
        xaxis={"title": {"text": "Simulated games, played without a break"}},
        yaxis={"title": {"text": title}, "tickformat": number_format, "rangemode": "tozero"},
    )
