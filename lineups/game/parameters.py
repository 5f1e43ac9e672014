"""The fitted substitutions."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.game.features import PREGAME_FEATURES
from lineups.game.state_features import MOMENT_FEATURES, PAIR_FEATURES, STATE_FEATURES
from lineups.library import DATA_FOLDER
from lineups.minutes.features import Features, read_weights, write_weights
from lineups.minutes.layers import Weights

FILE = DATA_FOLDER / "game-parameters.json"
FEATURES: dict[str, Features[Any]] = {
    "habits": PREGAME_FEATURES,
    "moment": MOMENT_FEATURES,
    "state": STATE_FEATURES,
    "pairs": PAIR_FEATURES,
}


class GameChain(NamedTuple):
    fitted_on: list[str]  # the seasons' names
    seed: int
    jump: Weights
    care: Floats  # [fouls to spare − 1, part of the game] what a player's weight for fouling is multiplied by
    decided: float  # the share of regulation for which a usual game is decided, in the sense of garbage time


@cache
def shipped() -> GameChain:
    return read(FILE)


def read(path: Path) -> GameChain:
    fields = read_weights(path, FEATURES)
    fields["jump"] = {name: np.array(values, dtype=np.float32) for name, values in fields["jump"].items()}
    fields["care"] = np.array(fields["care"])
    return GameChain(**fields)


def write(chain: GameChain, path: Path) -> None:
    write_weights(path, FEATURES, chain._asdict())
