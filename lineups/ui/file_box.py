"""An upload box that only hands its file over, so that what a page keeps never depends on a widget."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lineups.ui import text
from scrapers.files import File


def draw(label: str, key: str, take: Callable[[File], object], **more: Any) -> None:
    """`take` gets each file as it comes, and the box is then empty again. Further keywords go to Streamlit."""
    counts: dict[str, int] = st.session_state.setdefault("files_taken", {})
    widget = f"file-{key}-{counts.get(key, 0)}"

    def hand_over() -> None:
        if upload := st.session_state[widget]:
            counts[key] = counts.get(key, 0) + 1  # a box can be emptied only by drawing another
            take(File(upload.name, upload.getvalue()))

    st.file_uploader(label, key=widget, on_change=hand_over, **more)


def hold(label: str, key: str, **more: Any) -> File | None:
    """The file last given under this key, which stays from page to page until the visitor removes it."""
    held: dict[str, File | None] = st.session_state.setdefault("files_held", {})
    draw(label, key, lambda file: held.update({key: file}), **more)
    if file := held.get(key):
        label = f"Remove {text.markdown(file.name)}"
        st.button(label, on_click=held.update, args=({key: None},), icon=":material/close:")
    return file
