"""The Chain lab's editors and charts."""

import uuid
from collections.abc import Callable
from itertools import product
from typing import TypeVar

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import markov
from lineups.arrays import Floats
from lineups.lab import cases, chain_files
from lineups.ui import charts, file_box, lists, text
from lineups.ui.lab.graph import Jump, chain_graph, has_room_for
from scrapers.files import File

T = TypeVar("T")


def kept_file(label: str, key: str, about: str | None = None) -> tuple[File | None, str]:
    """An upload and its id. It stays, also over a visit to another page, until the visitor removes it."""
    files: dict[str, tuple[File, str]] = st.session_state.setdefault("lab_files", {})

    def take(file: File) -> None:
        files[key] = file, uuid.uuid4().hex

    def remove() -> None:
        files.pop(key, None)

    if key in files:
        st.caption(label)
        name = text.markdown(files[key][0].name)
        st.button(f"Remove {name}", f"remove-{key}", on_click=remove, icon=":material/close:")
        return files[key]
    file_box.draw(label, f"lab-{key}", take, max_upload_size=cases.MAX_BYTES // 10**6, help=about)
    return None, ""


def pick_column(file: File, key: str) -> str:
    """The column that holds the states. Until the visitor has chosen among several, the page ends."""
    columns = chain_files.state_columns(file)
    if len(columns) == 1:
        return columns[0]
    key, label = f"column-{key}", "Which column holds the states?"
    place = _kept(
        key, None, lambda start: lists.one(label, range(len(columns)), columns.__getitem__, index=start, key=key)
    )
    if place is None:
        st.stop()
    return columns[int(place)]


def _kept(key: str, first: T, draw: Callable[[T], T]) -> T:
    """Streamlit forgets a widget once it is off the screen. This one comes back as the visitor left it."""
    starts, latest = (st.session_state.setdefault(name, {}) for name in ("lab_starts", "lab_latest"))
    if key not in st.session_state or key not in starts:
        starts[key] = latest.get(key, first)
    value = latest[key] = draw(starts[key])
    return value


def edit_matrix(chain: markov.Chain, key: str) -> Floats:
    columns = {
        str(index): st.column_config.NumberColumn(name, format="%.4g") for index, name in enumerate(chain.states)
    }
    table = pd.DataFrame(chain.matrix.toarray(), pd.Index(chain.states, name="From"), list(columns))
    key = f"matrix-{key}"
    typed = _kept(key, table, lambda start: st.data_editor(start, column_config=columns, disabled=["_index"], key=key))
    return typed.to_numpy(dtype=float)


def edit_target(case: cases.Case, key: str) -> Floats:
    """The shares as typed, scaled to sum to 1."""
    columns = {
        "state": st.column_config.TextColumn("State"),
        "share": st.column_config.NumberColumn("Share", format="%.5g", min_value=0.0),
    }
    key = f"target-{key}"
    typed = _kept(
        key,
        pd.DataFrame({"state": case.chain.states, "share": case.target}),
        lambda start: st.data_editor(start, column_config=columns, hide_index=True, disabled=["state"], key=key),
    )
    return np.asarray(typed["share"] / (typed["share"].sum() or 1), dtype=float)


def edit_forbidden(case: cases.Case, key: str) -> list[Jump]:
    states, key = case.chain.states, f"forbid-{key}"
    names = {
        (source, target): f"{states[source]} → {states[target]}"
        for source, target in product(range(len(states)), repeat=2)
        if source != target or not case.chain.continuous
    }
    return _kept(
        key, list(case.forbidden), lambda start: st.multiselect("Forbidden jumps", names, start, names.__getitem__, key)
    )


def circle_labels(states: tuple[str, ...]) -> list[str]:
    """The states' names, or their numbers where a phone has no room for the names."""
    return list(states) if has_room_for(states) else [str(number) for number in range(1, len(states) + 1)]


def graph(chain: markov.Chain, shares: Floats, before: markov.Chain) -> go.Figure:
    """The chain, with its differences from `before` marked. A jump that is gone is drawn at a weight of zero."""
    new, old = chain.jumps.toarray(), before.jumps.toarray()

    def where(condition: np.ndarray) -> list[tuple[int, int]]:
        return [(source, destination) for source, destination in np.argwhere(condition).tolist()]

    return chain_graph(
        circle_labels(chain.states),
        shares.tolist(),
        {jump: new[jump] for jump in where(new + old > 0)},
        raised=where(new > old),
        lowered=where(new < old),
        hovers=[f"{state}: {share:.3%} of the time" for state, share in zip(chain.states, shares, strict=True)],
    )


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
        yaxis={"title": "Share of the run so far", "tickformat": ".0%", "hoverformat": ".3%", "rangemode": "tozero"},
    )
