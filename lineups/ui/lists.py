"""Lists to choose from. Every page draws its own through these, so that searching works alike in all."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from scrapers.text.names import parse


def one(label: str, options: Iterable[Any], format_func: Callable[[Any], Any] = str, **more: Any) -> Any:
    """`st.selectbox`, in which a name is found with or without its accents."""
    return st.selectbox(label, options, format_func=lambda option: searchable(str(format_func(option))), **more)


def several(label: str, options: Iterable[Any], format_func: Callable[[Any], Any] = str, **more: Any) -> list[Any]:
    """`st.multiselect`, likewise. Enter takes the first match, where Streamlit would take them all."""
    return st.multiselect(
        label, options, format_func=lambda option: searchable(str(format_func(option))), select_all=False, **more
    )


def searchable(name: str) -> str:
    """Such as "Nikola Jokić (Jokic)", since Streamlit's search doesn't ignore accents."""
    accented = [word for word in name.split() if any(letter.isalpha() and not letter.isascii() for letter in word)]
    plain = [" ".join(parse(word).words).title() for word in accented]
    spellings = " ".join(word for word in plain if word.isascii())
    return f"{name} ({spellings})" if spellings else name
