"""A page's one menu of downloads, beside its title."""

import re
from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def begin(place: DeltaGenerator) -> None:
    """Note where the menu goes. It is drawn with its first file."""
    st.session_state["downloads_place"], st.session_state["downloads_menu"] = place, None


def offer(label: str, name: str, mime: str, content: Callable[[], bytes] | bytes | str) -> None:
    """Add a file to the menu. `label` is Markdown. Names differ within a page. `content` is called only on a click."""
    state = st.session_state
    if state["downloads_menu"] is None:
        state["downloads_menu"] = state["downloads_place"].popover("Download", icon=":material/download:")
    file = re.sub(r"[^\w.]+", "-", name).strip("-.")
    state["downloads_menu"].download_button(
        label, content, file, mime, f"download-{name}", on_click="ignore", type="tertiary"
    )
