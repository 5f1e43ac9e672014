"""Box scores of simulated games, and their fantasy points."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lineups.arrays import Floats
from lineups.game.outcomes import Outcomes, quantiles
from lineups.possessions.tallies import KINDS, coded, games_with_box
from lineups.rotations.one_game import WORTH
from lineups.season import Season
from lineups.season.games import game_rows

# These also have an interval, and a mean if he plays.
HEADLINES = ("points", "reb", "ast", "fantasy")
DOUBLES = ("points", "reb", "ast", "stl", "blk")
COUNTS = [*WORTH.columns, "reb", "fantasy"]
_WORTH = WORTH.loc[KINDS].to_numpy(np.float32)


class Scoring(NamedTuple):
    """What each count is worth in a fantasy game. `double_double` and `triple_double` may be among them."""

    name: str
    points: Mapping[str, float]


DRAFTKINGS = Scoring(
    "DraftKings",
    {"points": 1, "fg3m": 0.5, "reb": 1.25, "ast": 1.5, "stl": 2, "blk": 2, "tov": -0.5}
    | {"double_double": 1.5, "triple_double": 3},
)


def box_scores(counts: np.ndarray, scoring: Scoring = DRAFTKINGS) -> dict[str, Floats]:
    """The `COUNTS`, each as [...], from [..., KINDS] counts of events."""
    box = dict(zip(WORTH.columns, np.moveaxis(counts @ _WORTH, -1, 0), strict=True))
    box["reb"] = box["oreb"] + box["dreb"]
    doubles = np.sum([box[name] >= 10 for name in DOUBLES], axis=0)
    scored = box | {"double_double": doubles >= 2, "triple_double": doubles >= 3}
    return box | {"fantasy": np.sum([points * scored[name] for name, points in scoring.points.items()], axis=0)}


def real_box(season: Season, game_id: str, team: str, time: float, scoring: Scoring) -> dict[str, dict[str, float]]:
    """The `COUNTS` by player id, in a stored game after `time` seconds. There are none if it has no box score."""
    if game_id not in games_with_box(season):
        return {}
    events = season.events.take(game_rows(season, "events")[game_id])
    kind, player = coded(season, events)
    is_own = (
        (events["team"] == team).to_numpy()
        & (player >= 0)
        & (kind >= 0)
        & ((events["time"].to_numpy() > time) | (not time))
    )
    players, place = np.unique(player[is_own], return_inverse=True)
    counts = np.zeros((len(players), len(KINDS)))
    np.add.at(counts, (place, kind[is_own]), 1)
    ids = season.players["player_id"].array.take(players).tolist()
    return {name: dict(zip(ids, values.tolist(), strict=True)) for name, values in box_scores(counts, scoring).items()}


def by_box(outcomes: Outcomes, scoring: Scoring = DRAFTKINGS) -> dict[str, Floats]:
    """Columns in the order of the squad's players. Means count a missed game as nothing, so a team's add up."""
    box, weights = box_scores(outcomes.games.counts, scoring), outcomes.weights
    plays = (weights @ (outcomes.seconds > 0)).clip(max=1)
    columns = {"predicted_seconds": weights @ outcomes.seconds, "play_chance": plays}
    columns |= {name: weights @ values for name, values in box.items()}
    for name in HEADLINES:
        columns[f"{name}_low"], columns[f"{name}_high"] = quantiles(box[name], weights, [0.1, 0.9])
        columns[f"{name}_if_playing"] = columns[name] / np.where(plays > 0, plays, np.nan)
    return columns
