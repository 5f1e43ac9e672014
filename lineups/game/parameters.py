"""The fitted game chain."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lineups.game import features
from lineups.game.fouls import Fouling
from lineups.game.score import Walk
from lineups.library import DATA_FOLDER
from lineups.minutes.features import Features, read_weights, write_weights
from lineups.minutes.layers import Weights

FILE = DATA_FOLDER / "game-parameters.json"
FEATURES: dict[str, Features[Any]] = {
    "habits": features.PREGAME_FEATURES,
    "tonight": features.STATE_FEATURES,
    "groups": features.GROUP_FEATURES,
    "pairs": features.PAIR_FEATURES,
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
    fields = read_weights(path, FEATURES)
    rate, care = fields["fouling"]
    fields["jump"] = {name: np.array(values, dtype=np.float32) for name, values in fields["jump"].items()}
    fields |= {"walk": Walk(*fields["walk"]), "fouling": Fouling(rate, np.array(care))}
    return GameChain(**fields)


def write(chain: GameChain, path: Path) -> None:
    write_weights(path, FEATURES, chain._asdict())
