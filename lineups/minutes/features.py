"""The features of a learned model, each a small function whose name and docstring say what it means."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lineups import export

Context = TypeVar("Context")
Definition = TypeVar("Definition", bound=Callable[..., Any])


class Features(Generic[Context]):
    """An ordered list of features. Their names are stored with the weights that were fitted on them."""

    def __init__(self) -> None:
        self._functions: dict[str, Callable[[Context], ArrayLike]] = {}

    def add(self, function: Definition) -> Definition:
        self._functions[function.__name__] = function
        return function

    def add_each(self, **settings: Sequence[object]) -> Callable[[Definition], Definition]:
        """One feature for each value of a keyword, named such as `share(half_life=5)`."""
        ((keyword, values),) = settings.items()

        def register(function: Definition) -> Definition:
            for value in values:
                self._functions[f"{function.__name__}({keyword}={value})"] = partial(function, **{keyword: value})
            return function

        return register

    @property
    def names(self) -> list[str]:
        return list(self._functions)

    @property
    def functions(self) -> list[Callable[..., ArrayLike]]:
        return list(self._functions.values())

    def stack(self, context: Context, shape: tuple[int, ...], dtype: DTypeLike = float) -> np.ndarray:
        """[feature, ...] every feature, broadcast to this shape."""
        values = np.empty((len(self._functions), *shape), dtype)
        for row, function in enumerate(self._functions.values()):
            values[row] = function(context)
        return values


def read_weights(path: Path, features: Mapping[str, Features[Any]]) -> dict[str, Any]:
    """The stored fields. Weights that were fitted on other features, or on another order of them, are refused."""
    stored: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    fitted_on = stored.pop("inputs")
    for kind, own in features.items():
        if fitted_on.get(kind) != own.names:
            differing = set(fitted_on.get(kind, ())).symmetric_difference(own.names)
            cause = f"they differ in {min(differing)}" if differing else "their order differs"
            raise ValueError(f"{path.name} was fitted on other {kind} features: {cause}. Refit it with make parameters")
    return stored


def write_weights(path: Path, features: Mapping[str, Features[Any]], fields: Mapping[str, Any]) -> None:
    stored = {"inputs": {kind: own.names for kind, own in features.items()}, **fields}
    text = json.dumps(stored, default=lambda values: values.astype(float).round(4).tolist(), separators=(",", ":"))
    export.write(path, f"{text}\n".encode())
