"""RAPM's prior mean for each player: from his role, his box score and his last season."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.library import DATA_FOLDER
from lineups.ratings.evidence import STATS

FILE = DATA_FOLDER / "ratings-parameters.json"
# A role is averaged as if he had sat out this many more games, and a rate as if he were average for these possessions.
EXTRA_GAMES, EXTRA_POSSESSIONS = 3, 500
# The most that last season's offence and defence count for, and the possessions after which they count half that.
LAST_SEASON = (0.7, 0.55)
HALFWAY_POSSESSIONS = 1000


class Recipe(NamedTuple):
    luck: float  # the share of three-point shooting above or below the league's that is taken out of the points
    features: dict[str, list[float]]  # each has a weight for offence, then one for defence


@cache
def shipped() -> dict[str, Recipe]:
    """The recipes for seasons with events ("box") and without ("plain")."""
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    return {kind: Recipe(**recipe) for kind, recipe in stored["recipes"].items()}


@cache
def back_to_back_points() -> float:
    """What a team loses in 48 minutes when it also played the day before."""
    return float(json.loads(FILE.read_text(encoding="utf-8"))["back_to_back_points"])


def kind_of(totals: pd.DataFrame) -> str:
    return "box" if totals["boxed"].sum() > totals["possessions"].sum() / 2 else "plain"


def features(totals: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Each player's features less the league's average, with a last row for someone who has not played."""
    own = dict(zip(totals.columns, np.pad(totals.to_numpy(), [(0, 1), (0, 0)]).T, strict=True))
    played, games, boxed = own["possessions"], own["games"] + EXTRA_GAMES, own["boxed"]
    usual_time = played @ played / played.sum()
    columns = {
        "share_of_game": own["share"] / games,
        "share_of_starts": own["starts"] / games,
        "in_rotation": played / (played + usual_time / 4),
    }
    for stat in STATS if kind == "box" else ():
        columns[stat] = 100 * (own[stat] - boxed * own[stat].sum() / boxed.sum()) / (boxed + EXTRA_POSSESSIONS)
    table = np.column_stack(list(columns.values()))
    return pd.DataFrame(table - np.average(table, axis=0, weights=played), columns=list(columns))


def from_features(totals: pd.DataFrame, recipe: Recipe, kind: str) -> Floats:
    """Offence and defence, in a row for each row of `features`."""
    table = features(totals, kind)
    return np.asarray(table.to_numpy() @ np.array([recipe.features[name] for name in table.columns]))


def with_last_season(expected: Floats, last: pd.DataFrame) -> Floats:
    """The prior means, moved towards each player's `last` RAPM: the more, the more possessions he played then."""
    possessions = last[["possessions"]].to_numpy()
    weight = possessions / (possessions + HALFWAY_POSSESSIONS) * LAST_SEASON
    return np.asarray(expected + weight * (last[["offence", "defence"]].to_numpy() - expected))
