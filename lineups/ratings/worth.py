"""What minutes are worth: a team's strength, a game's margin, and the cost of a change."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lineups.arrays import Floats
from lineups.ratings.players import Z_95, Ratings

# Each player's share of the game by id: 0.75 is 36 of 48 minutes, and a team's add up to 5.
Shares = Mapping[str, float]

# For 48 minutes: the usual home advantage, and the expected margin that wins 84% of games.
HOME_POINTS, SAFE_MARGIN = 2.0, 12.0
VENUE_SIGNS = {"home": 1, "away": -1}


class Difference(NamedTuple):
    """Points a game, with a 95% interval."""

    points: float
    low: float
    high: float


def strength(ratings: Ratings, shares: Shares) -> float:
    """The margin expected against an average team on a neutral court. Time not named goes to replacement players."""
    known, _ = _weights(ratings, shares)
    net = known @ ratings.players["net"].to_numpy() + (5 - known.sum()) * ratings.replacement
    return float(net * ratings.points_a_game)


def expected_margin(
    ratings: Ratings, shares: Shares, opponent: Shares | None = None, venue: str | None = None
) -> float:
    """By how much a team is expected to win at `venue` ("home" or "away"). No opponent means an average one."""
    against = 0.0 if opponent is None else strength(ratings, opponent)
    return strength(ratings, shares) - against + VENUE_SIGNS.get(str(venue), 0) * ratings.home_advantage


def win_chance(margin: float, game_minutes: float = 48) -> float:
    """The chance of winning a game of this length with this expected margin."""
    return float(ndtr(margin / (SAFE_MARGIN * np.sqrt(game_minutes / 48))))


def difference(ratings: Ratings, before: Shares, after: Shares) -> Difference:
    """What a change of minutes adds to a team's margin. A cost is negative."""
    (known_before, unknown_before), (known_after, unknown_after) = _weights(ratings, before), _weights(ratings, after)
    unknown = unknown_after.sub(unknown_before, fill_value=0).to_numpy()
    variance = np.square(ratings.net_root @ (known_after - known_before)).sum()
    variance += np.square(unknown * ratings.replacement_error).sum()
    points = strength(ratings, after) - strength(ratings, before)
    reach = float(Z_95 * np.sqrt(variance) * ratings.points_a_game)
    return Difference(points, points - reach, points + reach)


def _weights(ratings: Ratings, shares: Shares) -> tuple[Floats, pd.Series]:
    """The shares of the rated players, in their order, and those of the others. More than five in all are scaled."""
    values = np.array(list(shares.values()), dtype=float)
    if not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError("each player's share of the game is a number, zero or more")
    values *= 5 / max(values.sum(), 5)
    places = np.array([ratings.places.get(player, -1) for player in shares], dtype=int)
    known = np.bincount(places[places >= 0], values[places >= 0], len(ratings.players)).astype(float)
    others = {player: share for player, share, place in zip(shares, values, places, strict=True) if place < 0}
    others[""] = others.get("", 0.0) + 5 - values.sum()
    return known, pd.Series(others)
