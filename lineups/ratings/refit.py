"""Fit what is expected of players: python -m lineups.ratings.refit SEASON...

Ratings are linear in a recipe's weights. So the weights under which the ratings of one day best predict the next two
weeks' possessions come from one least-squares problem. Later games are the judge because a player's box score and his
plus-minus in the same games share their luck.
"""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations

import numpy as np
from scipy.linalg import block_diag, cho_solve

from lineups import export, library
from lineups.ratings import expectations
from lineups.ratings.evidence import SHARED, Floats, Sums, evidence
from lineups.ratings.expectations import Recipe
from lineups.ratings.players import last_season
from lineups.ratings.regression import SHARED_MEANS, factor, penalties
from lineups.season import Season
from lineups.season.calendar import opening_year

FIRST_DAY, DAYS_AHEAD = 8, 14
RIDGE = 1e3

# The sums before a day and after it; then columns of points and of expectations. The first has the weight 1.
Example = tuple[Sums, Sums, Floats, Floats]


def fit(seasons: Mapping[str, Season], kind: str) -> Recipe:
    """The recipe for seasons with events ("box") or without ("plain"). Some season must follow another."""
    years = {name: opening_year(season.games.iloc[0]) for name, season in seasons.items()}
    pairs = [(seasons[new], seasons[old]) for new, old in permutations(seasons, 2) if years[new] == years[old] + 1]
    if not pairs:
        raise ValueError("the weight of a last season can only be fitted on two seasons in a row")
    luck, *weights = _best(example for season in seasons.values() for example in _feature_examples(season, kind))
    names = expectations.features(evidence(pairs[0][0]).sums(np.inf).totals, kind).columns
    recipe = Recipe(round(luck, 3), _by_name(names, weights), [])
    carried = _best(example for pair in pairs for example in _last_season_examples(*pair, recipe, kind))
    return recipe._replace(last_season=np.round(carried, 3).tolist())


def _by_name(names: Iterable[str], weights: list[float]) -> dict[str, list[float]]:
    return dict(zip(names, np.reshape(weights, (2, -1)).T.round(3).tolist(), strict=True))


def _windows(season: Season) -> Iterator[tuple[Sums, Sums]]:
    known = evidence(season)
    for day in range(FIRST_DAY, int(known.row_days[-1]), DAYS_AHEAD):
        yield known.sums(day), known.sums(day + DAYS_AHEAD, since=day)


def _feature_examples(season: Season, kind: str) -> Iterator[Example]:
    for past, future in _windows(season):
        inputs = expectations.features(past.totals, kind).to_numpy()[:-1]
        points = past.outcomes * [1, -1 if kind == "box" else 0]
        yield past, future, points, np.pad(block_diag(inputs, inputs), ((0, 0), (2, 0)))


def _last_season_examples(season: Season, prior: Season, recipe: Recipe, kind: str) -> Iterator[Example]:
    last = last_season(season, prior)
    if last is None:
        raise ValueError("two seasons in a row share no rated player")
    for past, future in _windows(season):
        expected = expectations.from_features(past.totals, recipe, kind)
        gap = expectations.last_season_gap(expected, last)[:-1]
        columns = np.column_stack([expected[:-1].T.ravel(), block_diag(gap[:, :1], gap[:, 1:])])
        yield past, future, past.outcomes @ np.array([[1], [-recipe.luck]]), columns


def _best(examples: Iterable[Example]) -> list[float]:
    """The weights of all columns but the first that give the least squared error on the later possessions."""
    shared, squares, products = len(SHARED), [], []
    for past, future, points, expected in examples:
        penalty = penalties(len(past.totals))
        centres = np.pad(expected, ((shared, 0), (0, 0)))
        centres[:shared, 0] = SHARED_MEANS
        right = penalty[:, None] * centres
        right[:, : points.shape[1]] += points
        ratings = cho_solve((factor(past.gram, penalty), True), right)[shared:]
        # The shared terms are fitted afresh on the later games, so that only the players' part is judged.
        cross = future.gram[:shared, shared:] @ ratings
        refitted = np.linalg.pinv(future.gram[:shared, :shared]) @ cross
        squares.append(ratings.T @ future.gram[shared:, shared:] @ ratings - cross.T @ refitted)
        products.append(ratings.T @ future.outcomes[shared:, 0] - refitted.T @ future.outcomes[:shared, 0])
    square, product = np.sum(squares, axis=0), np.sum(products, axis=0)
    system = square[1:, 1:] + RIDGE * np.eye(len(product) - 1)
    return [float(weight) for weight in np.linalg.solve(system, product[1:] - square[1:, 0])]


def main(names: list[str]) -> None:
    seasons = {name: library.load(name) for name in names}
    recipes = {kind: fit(seasons, kind)._asdict() for kind in ("box", "plain")}
    export.write(expectations.FILE, json.dumps({"fitted_on": names, "recipes": recipes}, indent=1).encode() + b"\n")


if __name__ == "__main__":
    main(sys.argv[1:])
