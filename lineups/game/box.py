"""Box scores of simulated games, and their fantasy points."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.game.outcomes import Outcomes, quantiles
from lineups.possessions.tallies import KINDS, coded, games_with_box
from lineups.rotations.one_game import WORTH
from lineups.season import Season
from lineups.season.games import game_rows, seconds_played

# These also have an interval, and a mean if he plays.
HEADLINES = ("points", "reb", "ast", "fantasy")
DOUBLES = ("points", "reb", "ast", "stl", "blk")
COUNTS = [*WORTH.columns, "reb", "fantasy"]
BOX_FIELDS = [*COUNTS, "fantasy_sd", *(f"{name}_{end}" for name in HEADLINES for end in ("low", "high", "if_playing"))]
_WORTH = WORTH.loc[KINDS].to_numpy(float)


class Scoring(NamedTuple):
    """What each of `lines.STATS` is worth in a fantasy game. A triple-double is a double-double too."""

    name: str
    points: tuple[tuple[str, float], ...]


_DRAFTKINGS = {"points": 1, "fg3m": 0.5, "reb": 1.25, "ast": 1.5, "stl": 2, "blk": 2, "tov": -0.5}
DRAFTKINGS = Scoring("DraftKings", (*_DRAFTKINGS.items(), ("double_double", 1.5), ("triple_double", 3)))
FANDUEL = Scoring("FanDuel", tuple({"points": 1, "reb": 1.2, "ast": 1.5, "stl": 3, "blk": 3, "tov": -1}.items()))
SITES = {"draftkings": DRAFTKINGS, "fanduel": FANDUEL}


def box_scores(counts: np.ndarray, seconds: np.ndarray, scoring: Scoring = DRAFTKINGS) -> dict[str, Floats]:
    """Each of `lines.STATS` as [...], from [..., KINDS] counts of events."""
    box = dict(zip(WORTH.columns, np.moveaxis(counts @ _WORTH, -1, 0), strict=True))
    box["reb"] = box["oreb"] + box["dreb"]
    doubles = np.sum([box[name] >= 10 for name in DOUBLES], axis=0)
    box |= {"minutes": seconds / 60, "double_double": 1.0 * (doubles >= 2), "triple_double": 1.0 * (doubles >= 3)}
    return box | {"fantasy": np.sum([points * box[name] for name, points in scoring.points], axis=0)}


def whole_game(outcomes: Outcomes, scoring: Scoring) -> dict[str, Floats]:
    """[game, player] `box_scores` from the tip to the end."""
    if outcomes.counted is None:
        raise ValueError("a line counts the whole game, and the counts so far are not known. Give its play-by-play")
    return box_scores(outcomes.games.counts + outcomes.counted, outcomes.seconds + outcomes.played, scoring)


@memoize(512)
def real_box(season: Season, game_id: str, team: str, time: float, scoring: Scoring) -> dict[str, dict[str, float]]:
    """`box_scores` by player id, in a stored game after `time` seconds. There are none if it has no box score."""
    if game_id not in games_with_box(season):
        return {}
    events = season.events.take(game_rows(season, "events")[game_id])
    kind, player = coded(season, events)
    is_own = (events["team"] == team).to_numpy() & (player >= 0) & (kind >= 0)
    whole, rest = (seconds_played(season, game_id, team, "player", since) for since in (0, time))
    ids = season.players["player_id"].array.take(player[is_own]).tolist()
    players = pd.Index([*whole, *ids]).unique()
    counts, earlier = np.zeros((2, len(players), len(KINDS)))
    cells = players.get_indexer(pd.Index(ids)), kind[is_own]
    np.add.at(counts, cells, 1)
    np.add.at(earlier, cells, (events["time"].to_numpy()[is_own] <= time) & (time > 0))
    seconds, left = (np.array([own.get(key, 0.0) for key in players]) for own in (whole, rest))
    box = _since(box_scores(counts, seconds, scoring), box_scores(earlier, seconds - left, scoring))
    return {name: dict(zip(players.tolist(), values.tolist(), strict=True)) for name, values in box.items()}


def _since(whole: dict[str, Floats], earlier: dict[str, Floats]) -> dict[str, Floats]:
    """A bonus goes by the whole game's counts, so what remains is the difference of two box scores."""
    return {name: values - earlier[name] for name, values in whole.items()}


def by_box(outcomes: Outcomes, scoring: Scoring = DRAFTKINGS) -> dict[str, Floats]:
    """Columns in the order of the squad's players. Means count a missed game as nothing, so a team's add up."""
    counted = np.zeros(outcomes.games.counts.shape[1:]) if outcomes.counted is None else outcomes.counted
    box = _since(whole_game(replace(outcomes, counted=counted), scoring), box_scores(counted, outcomes.played, scoring))
    weights = outcomes.weights
    plays, columns = weights @ (outcomes.seconds > 0), {name: weights @ box[name] for name in COUNTS}
    columns["fantasy_sd"] = np.sqrt(weights @ (box["fantasy"] - columns["fantasy"]) ** 2)
    for name in HEADLINES:
        columns[f"{name}_low"], columns[f"{name}_high"] = quantiles(box[name], weights, [0.1, 0.9])
        columns[f"{name}_if_playing"] = columns[name] / np.where(plays > 0, plays, np.nan)
    return columns
