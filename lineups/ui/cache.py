"""Results shared between visitors: in memory, and the costly ones on disk as well."""

import gc
import hashlib
import time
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
HEAVY_SECONDS = 0.2
# Each click runs in a new thread, and what a thread has freed is kept for it unless it is given back after heavy work.
# Arrow's own allocator can't do that, so Arrow shares NumPy's.
_MEMORY = pyarrow.system_memory_pool()
pyarrow.set_memory_pool(_MEMORY)
_stored: WeakSet[Season] = WeakSet()


def cached(entries: int, spinner: str | bool = False) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Keep a function's last `entries` results. They are not copied, so never change one in place.

    Visitors who ask at the same time wait for one computation. A `Season` counts by the digest of its content, so
    only someone who holds an upload reaches what came of it. Other arguments must be small plain values: Streamlit
    hashes a large frame by sampling it.
    """

    def decorate(compute: Callable[P, R]) -> Callable[P, R]:
        @wraps(compute)
        def compute_and_tidy(*arguments: P.args, **keywords: P.kwargs) -> R:
            began = time.thread_time()
            result = compute(*arguments, **keywords)
            if time.thread_time() - began > HEAVY_SECONDS:
                _MEMORY.release_unused()
            return result

        keep = st.cache_resource(max_entries=entries, show_spinner=spinner, hash_funcs={Season: _digest})
        return keep(compute_and_tidy)

    return decorate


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
            return table

        return cached(entries, spinner)(recall)

    return decorate


def admit(season: Season) -> Season:
    """Note a season that was just read from the library. Results hold on to their seasons, so make room for it."""
    if sum(map(_bytes, [season, *_stored])) > MOST_SEASON_BYTES and len(_stored) > 1:
        st.cache_resource.clear()
        gc.collect()
    _stored.add(season)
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
