"""What was fitted of possessions."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lineups import export
from lineups.arrays import Floats
from lineups.library import DATA_FOLDER
from lineups.possessions.plays import Plays

FILE = DATA_FOLDER / "possession-parameters.json"


class Shrinkage(NamedTuple):
    """How a player's games become his weights. Each field is by rate, and evidence is in expected counts."""

    half_life: Floats  # in his games
    prior: Floats  # the evidence for which what his minutes suggest counts
    level: Floats  # the log of what they suggest, for one who plays half a game
    role: Floats  # what that gains with his share of the game
    summer: Floats  # the share of his evidence that is carried to the next season
    form_half_life: Floats
    form_prior: Floats  # the evidence for which the long run counts, against his form
    sharing: Floats  # 0 if a five's counts are the sum of its players', and 1 if they only share out the same total


class Possessions(NamedTuple):
    fitted_on: list[str]  # the seasons' names
    plays: Plays
    usual_game: dict[str, float]  # both teams' tallies
    shrinkage: Shrinkage
    spread: Floats  # by rate, the variance of a weight from game to game, over its square


@cache
def shipped() -> Possessions:
    return read(FILE)


def read(path: Path) -> Possessions:
    stored = json.loads(path.read_text(encoding="utf-8"))
    plays, shrinkage = Plays(**_arrays(stored["plays"])), Shrinkage(**_arrays(stored["shrinkage"]))
    return Possessions(stored["fitted_on"], plays, stored["usual_game"], shrinkage, np.array(stored["spread"]))


def write(fitted: Possessions, path: Path) -> None:
    stored = fitted._asdict() | {"plays": fitted.plays._asdict(), "shrinkage": fitted.shrinkage._asdict()}
    text = json.dumps(stored, default=lambda values: values.round(4).tolist(), separators=(",", ":"))
    export.write(path, f"{text}\n".encode())


def _arrays(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: np.array(value) if isinstance(value, list) else value for name, value in fields.items()}
