"""The fitted networks."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lineups.library import DATA_FOLDER
from lineups.minutes import availability, player_features, unit_features
from lineups.minutes.features import Features, read_weights, write_weights
from lineups.minutes.layers import Weights

FILE = DATA_FOLDER / "forecast-parameters.json"
FEATURES: dict[str, Features[Any]] = {
    "availability": availability.FEATURES,
    "player": player_features.FEATURES,
    "unit": unit_features.FEATURES,
}


class Networks(NamedTuple):
    fitted_on: list[str]  # the seasons' names
    seed: int
    availability: list[Weights]
    players: list[Weights]  # each left out one of those seasons, and their outputs are averaged
    units: list[Weights]
    widths: list[float]  # by `players.horizon_kind`: what makes intervals hold 80% of the time on seasons left out


@cache
def shipped() -> Networks:
    return read(FILE)


def read(path: Path) -> Networks:
    fields = read_weights(path, FEATURES)
    for kind in ("availability", "players", "units"):
        fields[kind] = [{name: np.array(values) for name, values in weights.items()} for weights in fields[kind]]
    return Networks(**fields)


def write(networks: Networks, path: Path) -> None:
    write_weights(path, FEATURES, networks._asdict())
