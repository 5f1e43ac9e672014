"""Fitted parameters as plain JSON, with the names of the inputs that they were fitted on."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lineups import export
from lineups.forecast.inputs import Inputs


def read(path: Path, inputs: Mapping[str, Inputs[Any]]) -> dict[str, Any]:
    """The stored fields. Weights that were fitted on other inputs, or on another order of them, are refused."""
    stored: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    fitted_on = stored.pop("inputs")
    for kind, own in inputs.items():
        if fitted_on.get(kind) != own.names:
            differing = set(fitted_on.get(kind, ())).symmetric_difference(own.names)
            cause = f"they differ in {min(differing)}" if differing else "their order differs"
            raise ValueError(f"{path.name} was fitted on other {kind} inputs: {cause}. Refit it with make parameters")
    return stored


def write(path: Path, inputs: Mapping[str, Inputs[Any]], fields: Mapping[str, Any]) -> None:
    stored = {"inputs": {kind: own.names for kind, own in inputs.items()}, **fields}
    text = json.dumps(stored, default=lambda values: values.astype(float).round(4).tolist(), separators=(",", ":"))
    export.write(path, f"{text}\n".encode())
