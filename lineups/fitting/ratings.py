"""Fit what is expected of players: python -m lineups.fitting.ratings SEASON...

Ratings are linear in a recipe's weights. So the weights under which the ratings of one day best predict the next two
weeks' possessions come from one least-squares problem. Later games are the judge because a player's box score and his
plus-minus in the same games share their luck.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy.linalg import block_diag, cho_solve

from lineups import export, library
from lineups.arrays import Floats
from lineups.ratings import CannotRate, expectations, expected_margin, rate_before
from lineups.ratings.evidence import SHARED, Sums, evidence
from lineups.ratings.expectations import Recipe
from lineups.ratings.regression import SHARED_MEANS, factor, penalties
from lineups.season import Season
from lineups.season.calendar import game_days
from lineups.season.games import seconds_played
from lineups.season.nights import played_the_day_before

FIRST_DAY, DAYS_AHEAD = 8, 14
RIDGE = 1e3


def fit(seasons: Sequence[Season], kind: str) -> Recipe:
    """The recipe for seasons with events ("box") or without ("plain")."""
    errors = [
        _squared_error(known.sums(day), known.sums(day + DAYS_AHEAD, since=day), kind)
        for known in map(evidence, seasons)
        for day in range(FIRST_DAY, int(known.row_days[-1]), DAYS_AHEAD)
    ]
    square, product = (np.sum(terms, axis=0) for terms in zip(*errors, strict=True))
    system = square[1:, 1:] + RIDGE * np.eye(len(product) - 1)
    weights = np.linalg.solve(system, product[1:] - square[1:, 0]).round(3)
    names = expectations.features(evidence(seasons[0]).sums(np.inf).totals, kind).columns
    return Recipe(float(weights[0]), dict(zip(names, weights[1:].reshape(2, -1).T.tolist(), strict=True)))


def _squared_error(past: Sums, future: Sums, kind: str) -> tuple[Floats, Floats]:
    """S and p such that the error on the `future` is wᵀSw − 2pᵀw and a constant, where w is 1, luck and the weights."""
    shared, penalty = len(SHARED), penalties(len(past.totals))
    inputs = expectations.features(past.totals, kind).to_numpy()[:-1]
    centres = np.pad(block_diag(inputs, inputs), ((shared, 0), (2, 0)))
    centres[:shared, 0] = SHARED_MEANS
    right = penalty[:, None] * centres
    right[:, :2] += past.outcomes * [1, -1 if kind == "box" else 0]
    ratings = cho_solve((factor(past.gram, penalty), True), right)[shared:]
    # The shared terms are fitted afresh on the later games, so that only the players' part is judged.
    gram = future.gram
    cross = gram[:shared, shared:] @ ratings
    refitted = np.linalg.pinv(gram[:shared, :shared]) @ cross
    square = ratings.T @ gram[shared:, shared:] @ ratings - cross.T @ refitted
    return square, ratings.T @ future.outcomes[shared:, 0] - refitted.T @ future.outcomes[:shared, 0]


def back_to_back_points(seasons: Sequence[Season]) -> float:
    """What a team loses when it also played the day before, beyond what the ratings of those who played say."""
    tired, misses = [], []
    for season in seasons:
        for game in season.games[season.games["game_type"] == "regular"].to_dict("records"):
            game_id, sides = game["game_id"], (game["home"], game["away"])
            seconds = (seconds_played(season, game_id, team, "player", 0) for team in sides)
            home, away = ({key: time / 2880 for key, time in own.items()} for own in seconds)
            with suppress(CannotRate):
                expected = expected_margin(rate_before(season, game_days(season)[game_id], None), home, away, "home")
                misses.append(game["home_points"] - game["away_points"] - expected)
                at_home, visiting = (played_the_day_before(season, team, game["date"]) for team in sides)
                tired.append(at_home - visiting)
    return -float(np.polyfit(tired, misses, 1)[0].round(2))


def main(names: list[str]) -> None:
    seasons = [library.load(name) for name in names]
    recipes = {kind: fit(seasons, kind)._asdict() for kind in ("box", "plain")}
    fitted = {"fitted_on": names, "recipes": recipes, "back_to_back_points": back_to_back_points(seasons)}
    export.write(expectations.FILE, json.dumps(fitted, indent=1).encode() + b"\n")


if __name__ == "__main__":
    main(sys.argv[1:])
