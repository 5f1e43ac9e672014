"""Results shared between visitors: in memory, and the costly ones on disk as well."""

import gc
import hashlib
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar
from weakref import WeakSet

import pandas as pd
import pyarrow
import streamlit as st

from lineups.library import results
from lineups.season import Season

P = ParamSpec("P")
R = TypeVar("R")

# A season of the NBA's has 33 MB of tables, and what is computed from it about as much again.
MOST_SEASON_BYTES = 200 * 2**20
_stored: WeakSet[Season] = WeakSet()


def cached(entries: int, spinner: str | bool = False) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Keep a function's last `entries` results. They are not copied, so never change one in place.

    Visitors who ask at the same time wait for one computation. A `Season` counts by the digest of its content, so
    only someone who holds an upload reaches what came of it. Other arguments must be small plain values: Streamlit
    hashes a large frame by sampling it.
    """
    return st.cache_resource(max_entries=entries, show_spinner=spinner, hash_funcs={Season: _digest})


def kept(entries: int, spinner: str | bool = False) -> Callable[[Callable[P, pd.DataFrame]], Callable[P, pd.DataFrame]]:
    """As `cached`, for a costly table that should outlive the server.

    It goes to disk only if every argument is a season of the library, None, a number, text or a tuple of those. So
    nothing is written of an uploaded season or file.
    """

    def decorate(compute: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
        @wraps(compute)
        def recall(*arguments: P.args, **keywords: P.kwargs) -> pd.DataFrame:
            question = (compute.__code__.co_filename, compute.__qualname__, arguments, tuple(keywords.items()))
            if not _may_be_written(question):
                return compute(*arguments, **keywords)
            key = hashlib.sha256(repr(_plain(question)).encode()).hexdigest()
            if (table := results.read(key)) is None:
                table = compute(*arguments, **keywords)
                results.write(key, table)
                pyarrow.default_memory_pool().release_unused()  # or Arrow keeps what the work needed
            return table

        return cached(entries, spinner)(recall)

    return decorate


def admit(season: Season) -> Season:
    """Note a season that was just read from the library. Results hold on to their seasons, so make room for it."""
    if sum(map(_bytes, [season, *_stored])) > MOST_SEASON_BYTES and len(_stored) > 1:
        st.cache_resource.clear()
        gc.collect()
    _stored.add(season)
    pyarrow.default_memory_pool().release_unused()
    return season


def _bytes(season: Season) -> int:
    return sum(int(table.memory_usage().sum()) for table in season.tables.values())


def _may_be_written(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_may_be_written, value))
    if isinstance(value, Season):
        return value in _stored
    return value is None or isinstance(value, str | int | float)


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.digest if isinstance(value, Season) else value


def _digest(season: Season) -> str:
    return season.digest
