"""Numba compiles the game loop on its first use, and keeps the result in the user's cache folder."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import numba

from lineups.library.results import compiled_folder
from lineups.minutes.features import Features

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they run on vector instructions. The loop allocates nothing, so it needs no runtime.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "arcp", "nsz"}, "error_model": "numpy", "_nrt": False}
_OPTIONS["no_cfunc_wrapper"] = True
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}


def compiled(function: Function) -> Function:
    """A part of the loop. Only compiled code can call it, which makes it quicker to compile."""
    return cast(Function, numba.njit(**_INNER)(function))


def entry_point(function: Function) -> Function:
    """A compiled function that Python calls, from any number of threads at once."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    settings: Any = numba.config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(compiled_folder())
    with suppress(RuntimeError):  # where nothing can be written, each process compiles for itself
        dispatcher.enable_caching()
    settings.CACHE_DIR = usual
    return cast(Function, dispatcher)


def writer(features: Features[Any]) -> Callable[..., None]:
    """A compiled `write(row, *arguments)`, which puts each feature of these arguments into its place in the row."""
    return _in_turn([_writing(place, feature) for place, feature in enumerate(features.functions)])


def _writing(place: int, feature: Callable[..., Any]) -> Callable[..., None]:
    function, settings = feature, ()
    if isinstance(feature, partial):
        function, settings = feature.func, tuple(feature.keywords.values())

    @compiled
    def write(row: Any, *arguments: Any) -> None:
        row[place] = function(*(arguments + settings))

    return write


def _in_turn(writers: list[Callable[..., None]]) -> Callable[..., None]:
    """Compiled code can't loop over functions, so they are joined two at a time."""
    if len(writers) == 1:
        return writers[0]
    first, second = _in_turn(writers[: len(writers) // 2]), _in_turn(writers[len(writers) // 2 :])

    @compiled
    def write(row: Any, *arguments: Any) -> None:
        first(row, *arguments)
        second(row, *arguments)

    return write
