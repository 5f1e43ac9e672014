"""Tables on a page, each with its download. `lineups/tables/columns.toml` says how their columns look."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import pandas as pd
import streamlit as st

from lineups import export
from lineups.tables import printing
from lineups.tables.columns import TABLES, Column, rounded
from lineups.ui import downloads, url, window
from lineups.ui.text import markdown, with_team_names

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# A pinned name must leave a phone room for the figure next to it, so there a longer one is wrapped.
PHONE_LETTERS, PHONE_PIXELS, LINE_PIXELS = 24, 170, 21
LETTER_PIXELS, PADDING_PIXELS = 6.6, 20
TEAM_COLUMNS = ("team", "opponent")
# Colouring is slow, and nobody scrolls this far. The download has every row.
MOST_COLOURED_ROWS = 300
# Blue against orange is told apart in all common kinds of colour blindness. Both are see-through, for either theme.
GOOD, BAD, STRONGEST = "31, 131, 196", "230, 140, 0", 0.6


def show(
    frame: pd.DataFrame,
    table: str,
    name: str,
    *,
    hide: Collection[str] = (),
    height: int | Literal["auto", "content"] = "auto",
    as_percentiles: bool = False,
    pickable: bool = False,
    offer: bool = True,
    label: str | None = None,
    **fields: Any,
) -> pd.Series | None:
    """The row that the visitor has clicked, if any, in a grid of the frame's labelled columns.

    A click on a heading sorts, and the link keeps the order. A column that has a `_percentile` is coloured by it.

    frame: the rows.
    table: the name of its section in `columns.toml`.
    name: the name of its file, without ".csv". Names differ within a page.
    hide: the names of columns to leave off the page.
    height: in pixels, or as `st.dataframe` takes it.
    as_percentiles: whether coloured columns show their percentiles in place of their values.
    pickable: whether a row can be clicked.
    offer: whether the whole frame is offered as a download.
    label: that of the download, if not its name.
    fields: values for the fields in labels.
    """
    columns = TABLES[table].shown(frame, hide, **fields)
    if (order := _order(name, columns)) is not None:
        by, descending = order.removeprefix("-"), order.startswith("-")
        frame = as_sorted(frame, name).reset_index(drop=True)
        columns[by] = replace(columns[by], label=f"{'↓' if descending else '↑'} {columns[by].label}")
    if offer:
        download(frame, table, name, label)
    ranked = [column for column in columns if f"{column}_percentile" in frame]
    top = frame.head(MOST_COLOURED_ROWS) if ranked else frame
    cells = _cells(top, columns)
    percentiles = top[[f"{column}_percentile" for column in ranked]].set_axis(ranked, axis=1)
    if as_percentiles:
        cells[ranked] = percentiles
        columns |= {column: Column(columns[column].label, "count") for column in ranked}
    shades = percentiles.astype(float).map(_shade)
    config = {column: _config(about) for column, about in columns.items()}
    # A grid keeps its columns' widths for as long as it keeps its key.
    key = f"table-{name} {' '.join(columns)} {window.is_narrow()}"
    row_height = _pin_first(cells, config)
    grid = st.dataframe(
        cells.style.apply(lambda _: shades, axis=None, subset=shades.columns) if ranked else cells,
        height=height,
        hide_index=True,
        column_config=config,
        key=key,
        # Streamlit doesn't tell of its own sorting, but it does tell of a column that is selected.
        on_select=partial(_sort, key, name, cells),
        selection_mode=["single-column", "single-cell"] if pickable else "single-column",
        row_height=row_height,
        placeholder="–",
    )
    if len(top) < len(frame):
        st.caption(f"These are the first {len(top)} of {len(frame):,} rows. The download has them all.")
    clicked = grid["selection"]["cells"] if pickable else []
    return frame.iloc[clicked[0][0]] if clicked and clicked[0][0] < len(frame) else None


def as_sorted(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """The rows in the order that the link gives the table of this name."""
    if (order := _order(name, frame.columns)) is None:
        return frame
    return frame.sort_values(order.removeprefix("-"), ascending=not order.startswith("-"), kind="stable", key=_named)


def compact(frame: pd.DataFrame, table: str) -> None:
    """Draw all of a short frame in low rows and in its own order, such as a box score over its totals."""
    columns = TABLES[table].shown(frame)
    config = {column: _config(about) for column, about in columns.items()}
    config[next(iter(config))]["pinned"] = True
    cells = _cells(frame, columns)
    st.dataframe(cells, hide_index=True, column_config=config, placeholder="–", height="content", row_height=28)


def plain(frame: pd.DataFrame, table: str, **fields: Any) -> None:
    """Draw a short table that is only read. It wraps on a phone, and draws far sooner than a grid."""
    st.html(printing.render("plain", frame.apply(_named) if len(frame) else frame, table, fields=fields))


def cards(
    sides: list[tuple[str, pd.DataFrame | None, str]], table: str, strong: str | None = None, **fields: Any
) -> None:
    """Draw plain tables side by side, each between its title and a note. The column `strong` marks rows in bold."""
    st.html(printing.render("cards", sides, table, strong, fields))


def _config(column: Column) -> Any:
    """A column's settings for Streamlit. A link in its meaning leads into the manual, so help has only the words."""
    make: Callable[..., Any] = st.column_config.TextColumn
    if column.unit == "flag":
        make = st.column_config.CheckboxColumn
    elif column.unit == "figure":
        make = partial(make, alignment="right")
    elif column.unit == "share":
        make = partial(st.column_config.NumberColumn, format="percent", step=0.001)
    elif column.is_number:
        make = partial(st.column_config.NumberColumn, format=f"%{column.format}")
    return make(column.label, help=re.sub(r"\[(.*?)]\(.*?\)", r"\1", column.meaning) or None, width=column.width)


def _cells(frame: pd.DataFrame, columns: Mapping[str, Column]) -> pd.DataFrame:
    """The columns to show. Left to itself, Streamlit would cut a share short of rounding it, and print "-0.0"."""
    cells = pd.DataFrame({name: _named(frame[name]) for name in columns})
    for name in cells.select_dtypes(float).columns:
        if columns[name].unit == "share":
            cells[name] = cells[name].round(3)
        elif columns[name].signed:
            cells[name] = cells[name].mask(cells[name].between(-0.05, 0), 0.0)
    return cells


def _named(column: pd.Series) -> pd.Series:
    """Teams go by their names on a page. A download keeps their codes."""
    if column.name == "teams":
        return column.map(with_team_names)
    if column.name not in TEAM_COLUMNS:
        return column
    names = st.session_state.get("team_names", {})
    return column.map(lambda team: names.get(team, team), na_action="ignore")


def _shade(percentile: float) -> str:
    if pd.isna(percentile):
        return ""
    return f"background-color: rgba({GOOD if percentile > 50 else BAD}, {STRONGEST * abs(percentile - 50) / 50:.2f})"


def _pin_first(cells: pd.DataFrame, config: dict[str, Any]) -> int | None:
    """The height in pixels that rows need, if not the usual, once a first column of text is pinned in `config`."""
    name, first = next(iter(config.items()))
    if cells.empty or not pd.api.types.is_string_dtype(cells[name]):
        return None
    first["pinned"] = True
    letters = cells[name].fillna("").str.len().max()
    if letters > PHONE_LETTERS and window.is_narrow():
        first["width"] = PHONE_PIXELS
        return int(min(max(3, letters // 20 + 1), 5) * LINE_PIXELS)  # Streamlit wraps no row lower than three lines
    if letters > PHONE_LETTERS:  # told its width, Streamlit unpins a column that would fill a narrow window
        first["width"] = min(int(letters * LETTER_PIXELS), 480)
    elif not first["width"]:  # Streamlit would measure only the first rows
        first["width"] = int(max(letters, len(first["label"])) * LETTER_PIXELS) + PADDING_PIXELS
    return None


def tall(frame: pd.DataFrame) -> int | Literal["content"]:
    """A `height` for a page's main table: most of a screen, or less if its rows need less."""
    return "content" if len(frame) <= 16 else 560


def download(frame: pd.DataFrame | Callable[[], pd.DataFrame], table: str, name: str, label: str | None = None) -> None:
    """Offer a frame as `name`.csv in the page's menu, rounded as its `table` in `columns.toml` says.

    A costly frame is given as a function, which is called only on a click.
    """

    def content() -> bytes:
        return export.csv_bytes(rounded(frame() if callable(frame) else frame, table))

    title = _title(name)
    label = label or f"{markdown(title[:1].upper() + title[1:])} (CSV)"
    downloads.offer(label, f"{name}.csv", "text/csv", content)


def download_workbook(sheets: Callable[[], Mapping[str, pd.DataFrame]], table: str, name: str, label: str) -> None:
    """Offer `name`.xlsx in the page's menu. `sheets` is called only on a click, and `table` describes them all."""

    def content() -> bytes:
        frames = {title: rounded(frame, table) for title, frame in sheets().items()}
        shares = [column for frame in frames.values() for column in TABLES[table].shares(frame)]
        return export.workbook_bytes(frames, shares)

    downloads.offer(label, f"{name}.xlsx", WORKBOOK, content)


def _title(name: str) -> str:
    """A table's name without the season and the team that it begins with."""
    season, team = st.session_state.get("season_name", "").strip("()"), st.session_state.get("url-team")
    return name.removeprefix(f"{season} ").removeprefix(f"{team} ")


def _sort_key(name: str) -> str:
    return "sort_" + re.sub(r"\W+", "_", _title(name).lower())


def _order(name: str, columns: Collection[str]) -> str | None:
    """The column that the link sorts a table by, with a minus before it if downwards."""
    held = [order for order in url.held(_sort_key(name))[-1:] if order.removeprefix("-") in columns]
    url.put(_sort_key(name), held)
    return held[0] if held else None


def _sort(key: str, name: str, cells: pd.DataFrame) -> None:
    """A first click puts the largest numbers, or the first names, on top. A second turns the order round."""
    for column in st.session_state[key]["selection"]["columns"]:
        first, second = (
            (column, f"-{column}") if pd.api.types.is_string_dtype(cells[column]) else (f"-{column}", column)
        )
        url.put(_sort_key(name), [second if url.held(_sort_key(name)) == [first] else first])
        st.session_state[key] = {"selection": {"rows": [], "columns": [], "cells": []}}
