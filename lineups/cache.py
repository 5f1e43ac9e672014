"""The one way to compute something once."""

import inspect
import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")


def memoize(entries: int | None = None) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A decorator that caches a function's results on its first argument, such as a season, and frees them with it.

    Results are shared, so never change one in place. Threads that ask the same at once wait for one computation.

    entries: how many results to cache for each first argument. The least recently used go first. By default, all stay.
    """

    def decorate(compute: Callable[P, R]) -> Callable[P, R]:
        code = inspect.unwrap(compute).__code__  # a page defines its functions anew on every run

        @wraps(compute)
        def memoized(*arguments: P.args, **keywords: P.kwargs) -> R:
            caches = vars(arguments[0]).setdefault("_caches", _Caches())
            if code not in caches:
                caches.setdefault(code, lru_cache(entries)(_Result))
            result = caches[code](*arguments[1:], **keywords)
            with result.lock:
                if not hasattr(result, "value"):
                    result.value = compute(*arguments, **keywords)
            return cast(R, result.value)

        return memoized

    return decorate


class _Result:
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self.lock = threading.Lock()


class _Caches(dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled or deep-copied owner starts with none."""
        return _Caches, ()


def forget(owner: object, *functions: Callable[..., Any]) -> None:
    """Drop what these memoized functions have cached on their first argument."""
    for function in functions:
        vars(owner).get("_caches", {}).pop(inspect.unwrap(function).__code__, None)
