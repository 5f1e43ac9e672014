"""Results shared between visitors."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import streamlit as st

from lineups.season import Season

P = ParamSpec("P")
R = TypeVar("R")


def cached(entries: int, spinner: str | bool = False) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Keep a function's last `entries` results. They are not copied, so never change one in place.

    A `Season` counts by the digest of its content, so only someone who holds an upload reaches what came of it.
    Other arguments must be small plain values: Streamlit hashes a large frame by sampling it.
    """
    return st.cache_resource(max_entries=entries, show_spinner=spinner, hash_funcs={Season: _digest})


def _digest(season: Season) -> str:
    return season.digest
