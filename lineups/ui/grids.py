"""Tables, each with its download, and the formats of their columns."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lineups import export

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


def show(table: pd.DataFrame, name: str, columns: Mapping[str, Any] | None = None, **more: Any) -> Any:
    """Show `columns` of a table, or all, above a button that downloads the whole of it as `name`.csv.

    Cells are plain text, and a missing value is a dash. Further keywords go to `st.dataframe`, whose result this is.
    """
    shown = table[list(columns)] if columns else table
    result = st.dataframe(shown, hide_index=True, column_config=columns, placeholder="–", **more)
    download(table, name)
    return result


def tall(table: pd.DataFrame) -> int | str:
    """A `height` for a page's main table: most of a screen, or less if its rows need less."""
    return "content" if len(table) <= 16 else 560


def download(table: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    """A button that downloads a table as `name`.csv. Names differ within a page."""
    _button(label, f"{name}.csv", "text/csv", lambda: export.csv_bytes(table))


def download_workbook(sheets: Callable[[], Mapping[str, pd.DataFrame]], name: str, label: str) -> None:
    """A button that downloads `name`.xlsx. `sheets` is called only on a click."""
    _button(label, f"{name}.xlsx", WORKBOOK, lambda: export.workbook_bytes(sheets()))


def _button(label: str, name: str, mime: str, content: Callable[[], bytes]) -> None:
    file = re.sub(r"[^\w.]+", "-", name).strip("-.")
    st.download_button(
        label, content, file, mime, f"download-{name}", on_click="ignore", type="tertiary", icon=":material/download:"
    )
