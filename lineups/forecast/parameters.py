"""The fitted networks, stored as plain JSON."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lineups.forecast.networks import Weights
from lineups.library import DATA_FOLDER

FILE = DATA_FOLDER / "forecast-parameters.json"


class Parameters(NamedTuple):
    fitted_on: list[str]  # the seasons' names
    seed: int
    players: list[Weights]  # their outputs are averaged
    units: list[Weights]
    widths: list[float]  # by `players.interval_kind`: what makes intervals hold 80% of the time on seasons left out


@cache
def shipped() -> Parameters:
    return read(FILE)


def read(path: Path) -> Parameters:
    stored = json.loads(path.read_text(encoding="utf-8"))
    for kind in ("players", "units"):
        stored[kind] = [{name: np.array(values) for name, values in weights.items()} for weights in stored[kind]]
    return Parameters(**stored)


def write(parameters: Parameters, path: Path) -> None:
    text = json.dumps(
        parameters._asdict(), default=lambda values: values.astype(float).round(4).tolist(), separators=(",", ":")
    )
    path.write_text(text + "\n", encoding="utf-8")
