"""The fitted networks."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lineups.forecast import stored
from lineups.forecast.inputs import Inputs
from lineups.forecast.networks import player_inputs, unit_inputs
from lineups.forecast.networks.layers import Weights
from lineups.library import DATA_FOLDER

FILE = DATA_FOLDER / "forecast-parameters.json"
INPUTS: dict[str, Inputs[Any]] = {"player": player_inputs.INPUTS, "unit": unit_inputs.INPUTS}


class Networks(NamedTuple):
    fitted_on: list[str]  # the seasons' names
    seed: int
    players: list[Weights]  # each left out one of those seasons, and their outputs are averaged
    units: list[Weights]
    widths: list[float]  # by `players.horizon_kind`: what makes intervals hold 80% of the time on seasons left out


@cache
def shipped() -> Networks:
    return read(FILE)


def read(path: Path) -> Networks:
    fields = stored.read(path, INPUTS)
    for kind in ("players", "units"):
        fields[kind] = [{name: np.array(values) for name, values in weights.items()} for weights in fields[kind]]
    return Networks(**fields)


def write(networks: Networks, path: Path) -> None:
    stored.write(path, INPUTS, networks._asdict())
