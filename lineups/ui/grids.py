"""Tables, each with its download, and the formats of their columns."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

import pandas as pd
import streamlit as st

from lineups import export
from lineups.ui import downloads, url
from lineups.ui.text import markdown

# Each takes the column's heading, and Streamlit's keywords such as `help`, `width` and `pinned`.
text = st.column_config.TextColumn
flag = st.column_config.CheckboxColumn
count = partial(st.column_config.NumberColumn, format="%,d")
decimal = partial(st.column_config.NumberColumn, format="%,.1f")  # minutes, ratings, times a game
precise = partial(st.column_config.NumberColumn, format="%,.2f")
signed = partial(st.column_config.NumberColumn, format="%+,.1f")
signed_count = partial(st.column_config.NumberColumn, format="%+,d")
share = partial(st.column_config.NumberColumn, format="percent", step=0.001)  # from 0 to 1

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# A pinned name must leave a phone room for the figure next to it, so there a longer one is wrapped.
PHONE_LETTERS, PHONE_PIXELS, LINE_PIXELS = 24, 170, 21
LETTER_PIXELS, PADDING_PIXELS = 6.6, 20
TEAM_COLUMNS = ("team", "opponent")


def show(
    table: pd.DataFrame, name: str, columns: Mapping[str, Any] | None = None, exact: bool = False, **more: Any
) -> Any:
    """Show `columns` of a table, or all, and offer the whole of it as `name`.csv, as `download` does.

    The first column, if it is text, is pinned. A click on a heading sorts, and the link keeps the order. Further
    keywords go to `st.dataframe`, whose result this is. A table with an `on_select` of its own sorts in the browser.
    """
    columns = columns or {column: {} for column in table.columns}
    if "on_select" not in more:
        table = in_order(table, name, columns)
    download(table, name, exact=exact)
    return draw(cells_of(table, columns), name, columns, **more)


def show_and_pick(table: pd.DataFrame, name: str, columns: Mapping[str, Any], **more: Any) -> pd.Series | None:
    """As `show`, and gives the row that the visitor has clicked, if any."""
    cells = show(table, name, columns, selection_mode=["single-column", "single-cell"], **more).selection.cells
    return in_order(table, name, columns).iloc[cells[0][0]] if cells and cells[0][0] < len(table) else None


def in_order(table: pd.DataFrame, name: str, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The table as the visitor has sorted it."""
    column, descending = _order(name, columns)
    if column is None:
        return table
    return table.sort_values(column, ascending=not descending, kind="stable", key=_named, ignore_index=True)


def cells_of(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The columns to show. Left to itself, Streamlit would cut a share short of rounding it, and print "-0.0"."""
    cells = table[list(columns)]
    cells = cells.assign(**{column: _named(cells[column]) for column in TEAM_COLUMNS if column in cells})
    for column in cells.select_dtypes(float).columns:
        form = (columns[column] or {}).get("type_config", {}).get("format")
        if form == "percent":
            cells[column] = cells[column].round(3)
        elif form == "%+,.1f":
            cells[column] = cells[column].mask(cells[column].between(-0.05, 0), 0.0)
    return cells


def _named(column: pd.Series) -> pd.Series:
    """Teams go by their names on a page. A download keeps their codes."""
    if column.name not in TEAM_COLUMNS:
        return column
    names = st.session_state.get("team_names", {})
    return column.map(lambda team: names.get(team, team), na_action="ignore")


def draw(shown: Any, name: str, columns: Mapping[str, Any], **more: Any) -> Any:
    """Draw the `cells_of` a table that is `in_order`, or their `Styler`. Text is plain, and a gap is a dash."""
    cells: pd.DataFrame = shown if isinstance(shown, pd.DataFrame) else shown.data
    columns = {column: dict(settings or {}) for column, settings in columns.items()}
    first = next(iter(columns))
    if len(cells) and pd.api.types.is_string_dtype(cells[first]):
        columns[first]["pinned"] = True
        letters = cells[first].fillna("").str.len().max()
        if letters > PHONE_LETTERS and "Mobi" in st.context.headers.get("User-Agent", ""):
            lines = min(max(3, letters // 20 + 1), 5)  # Streamlit wraps no row lower than three
            columns[first]["width"], more["row_height"] = PHONE_PIXELS, int(lines * LINE_PIXELS)
        elif letters > PHONE_LETTERS:  # told its width, Streamlit unpins a column that would fill a narrow window
            columns[first]["width"] = min(int(letters * LETTER_PIXELS), 480)
        elif not columns[first].get("width"):  # Streamlit would measure only the first rows
            heading = len(columns[first].get("label") or first)
            columns[first]["width"] = int(max(letters, heading) * LETTER_PIXELS) + PADDING_PIXELS
    if "on_select" not in more:
        column, descending = _order(name, columns)
        if column is not None:
            columns[column]["label"] = f"{'↓' if descending else '↑'} {columns[column].get('label') or column}"
        # Streamlit doesn't tell of its own sorting, but it does tell of a column that is selected.
        key = more.setdefault("key", f"table-{name}")
        more = {"selection_mode": "single-column", "on_select": partial(_sort, key, name, cells), **more}
    return st.dataframe(shown, hide_index=True, column_config=columns, placeholder="–", **more)


def plain(table: pd.DataFrame, headings: Mapping[str, str]) -> None:
    """A short table that is only read. It wraps on a phone, and draws far sooner than a grid that can be sorted."""
    st.html(plain_html(table, headings))


def plain_html(table: pd.DataFrame, headings: Mapping[str, str], strong: Iterable[bool] = ()) -> str:
    """Numbers have one decimal, and a missing value is a dash. `strong` marks rows to be shown in bold."""

    def cell(tag: str, value: Any) -> str:
        shown = "–" if pd.isna(value) else f"{value:.1f}" if isinstance(value, float) else str(value)
        return f"<{tag}>{html.escape(shown)}</{tag}>"

    rows = [
        f'<tr class="{"strong" if is_strong else ""}">{"".join(cell("td", value) for value in row)}</tr>'
        for row, is_strong in zip_longest(cells_of(table, dict.fromkeys(headings)).itertuples(index=False), strong)
    ]
    head = "".join(cell("th", heading) for heading in headings.values())
    return f'<table class="plain"><tr>{head}</tr>{"".join(rows)}</table>'


def tall(table: pd.DataFrame) -> int | Literal["content"]:
    """A `height` for a page's main table: most of a screen, or less if its rows need less."""
    return "content" if len(table) <= 16 else 560


def download(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str | None = None, exact: bool = False
) -> None:
    """Offer a table as `name`.csv in the page's menu. It is rounded unless it must be `exact`, as a matrix must.

    A costly table is given as a function, which is called only on a click.
    """

    def content() -> bytes:
        rows = table() if callable(table) else table
        return export.csv_bytes(rows if exact else export.rounded(rows))

    title = _title(name)
    label = label or f"{markdown(title[:1].upper() + title[1:])} (CSV)"
    downloads.offer(label, f"{name}.csv", "text/csv", content)


def download_workbook(sheets: Callable[[], Mapping[str, pd.DataFrame]], name: str, label: str) -> None:
    """Offer `name`.xlsx in the page's menu. `sheets` is called only on a click."""

    def content() -> bytes:
        return export.workbook_bytes({title: export.rounded(sheet) for title, sheet in sheets().items()})

    downloads.offer(label, f"{name}.xlsx", WORKBOOK, content)


def _title(name: str) -> str:
    """A table's name without the season and the team that it begins with."""
    season, team = st.session_state.get("season_name", "").strip("()"), st.session_state.get("url-team")
    return name.removeprefix(f"{season} ").removeprefix(f"{team} ")


def _sort_key(name: str) -> str:
    return "sort_" + re.sub(r"\W+", "_", _title(name).lower())


def _order(name: str, columns: Mapping[str, Any]) -> tuple[str | None, bool]:
    """The column that the link sorts a table by, and whether downwards, which a minus before it says."""
    held = [order for order in url.held(_sort_key(name))[-1:] if order.removeprefix("-") in columns]
    url.put(_sort_key(name), held)
    return (held[0].removeprefix("-"), held[0].startswith("-")) if held else (None, False)


def _sort(key: str, name: str, cells: pd.DataFrame) -> None:
    """A first click puts the largest numbers, or the first names, on top. A second turns the order round."""
    for column in st.session_state[key]["selection"]["columns"]:
        first, second = (
            (column, f"-{column}") if pd.api.types.is_string_dtype(cells[column]) else (f"-{column}", column)
        )
        url.put(_sort_key(name), [second if url.held(_sort_key(name)) == [first] else first])
        st.session_state[key] = {"selection": {"rows": [], "columns": [], "cells": []}}
