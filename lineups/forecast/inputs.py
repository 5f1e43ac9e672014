"""The inputs of a learned model, each a small function whose name and docstring say what it means."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

Context = TypeVar("Context")
Definition = TypeVar("Definition", bound=Callable[..., Any])


class Inputs(Generic[Context]):
    """An ordered list of inputs. Their names are stored with the weights that were fitted on them."""

    def __init__(self) -> None:
        self._functions: dict[str, Callable[[Context], ArrayLike]] = {}

    def add(self, function: Definition) -> Definition:
        self._functions[function.__name__] = function
        return function

    def add_each(self, **settings: Sequence[object]) -> Callable[[Definition], Definition]:
        """One input for each value of a keyword, named such as `share(half_life=5)`."""
        ((keyword, values),) = settings.items()

        def register(function: Definition) -> Definition:
            for value in values:
                self._functions[f"{function.__name__}({keyword}={value})"] = partial(function, **{keyword: value})
            return function

        return register

    @property
    def names(self) -> list[str]:
        return list(self._functions)

    def stack(self, context: Context, shape: tuple[int, ...], dtype: DTypeLike = float) -> np.ndarray:
        """[input, ...] every input, broadcast to this shape."""
        values = np.empty((len(self._functions), *shape), dtype)
        for row, function in enumerate(self._functions.values()):
            values[row] = function(context)
        return values
