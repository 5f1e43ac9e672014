"""The fitted game chain."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lineups.forecast import stored
from lineups.forecast.game import inputs
from lineups.forecast.game.fouls import Fouling
from lineups.forecast.game.score import Walk
from lineups.forecast.inputs import Inputs
from lineups.forecast.networks.layers import Weights
from lineups.library import DATA_FOLDER

FILE = DATA_FOLDER / "game-parameters.json"
INPUTS: dict[str, Inputs[Any]] = {
    "habits": inputs.HABITS,
    "tonight": inputs.TONIGHT,
    "groups": inputs.GROUPS,
    "pairs": inputs.PAIRS,
}


class GameChain(NamedTuple):
    fitted_on: list[str]  # the seasons' names
    seed: int
    jump: Weights
    walk: Walk
    fouling: Fouling
    staggered: float  # the share of steps with several substitutions in which they come at two moments


@cache
def shipped() -> GameChain:
    return read(FILE)


def read(path: Path) -> GameChain:
    fields = stored.read(path, INPUTS)
    rate, care = fields["fouling"]
    fields["jump"] = {name: np.array(values, dtype=np.float32) for name, values in fields["jump"].items()}
    fields |= {"walk": Walk(*fields["walk"]), "fouling": Fouling(rate, np.array(care))}
    return GameChain(**fields)


def write(chain: GameChain, path: Path) -> None:
    stored.write(path, INPUTS, chain._asdict())
