"""Costly tables that outlive the server, and the memory that computing them leaves behind."""

import dataclasses
import gc
import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import pandas as pd
import pyarrow

from lineups import library
from lineups.cache import memoize
from lineups.forecast.one_game.matchup import simulations
from lineups.library import results
from lineups.season import Season

P = ParamSpec("P")

HEAVY_SECONDS, LONG_SECONDS = 0.2, 2
# Each click runs in a new thread, and what a thread has freed stays with it unless it is given back.
# Arrow's own allocator can't do that, so Arrow shares NumPy's.
_MEMORY = pyarrow.system_memory_pool()
pyarrow.set_memory_pool(_MEMORY)


def disk_cached(entries: int) -> Callable[[Callable[P, pd.DataFrame]], Callable[P, pd.DataFrame]]:
    """As `memoize`, for a costly table that is also stored on disk.

    It goes to disk only if every argument is made of the library's seasons, None, numbers and text. So nothing is
    written of an uploaded season or file.
    """

    def decorate(compute: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
        @wraps(compute)
        def cached(*arguments: P.args, **keywords: P.kwargs) -> pd.DataFrame:
            call = _flattened((compute.__code__.co_filename, compute.__qualname__, arguments, tuple(keywords.items())))
            if not all(value is None or isinstance(value, str | int | float) for value in call):
                return compute(*arguments, **keywords)
            key = hashlib.sha256(repr([simulations(), call]).encode()).hexdigest()
            if (table := results.read(key)) is None:
                table = compute(*arguments, **keywords)
                results.write(key, table)
            return table

        return memoize(entries)(cached)

    return decorate


@contextmanager
def releasing_memory() -> Iterator[None]:
    """Give freed memory back to the system after a run of a page that did heavy work."""
    began = time.thread_time()
    try:
        yield
    finally:
        if time.thread_time() - began > LONG_SECONDS:
            gc.collect()  # a backtest's forecasts refer to each other, and are too few to set off a collection
        if time.thread_time() - began > HEAVY_SECONDS:
            _MEMORY.release_unused()


def _flattened(value: object) -> list[object]:
    """The values inside tuples and dataclasses, with its file's version for each of the library's seasons."""
    if isinstance(value, Season):
        return list(library.shared_file(value) or [value])
    if dataclasses.is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in dataclasses.fields(value))
    if isinstance(value, tuple):
        return [len(value), *(inner for part in value for inner in _flattened(part))]
    return [value]
