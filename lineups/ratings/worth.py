"""What RAPM says of minutes and units: a team's strength, a game's margin, a change's cost, a group's net rating."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.ratings.matchups import SECONDS_A_POSSESSION, on_court_matrix
from lineups.ratings.players import Z_95, Ratings
from lineups.season import Season

# Each player's share of the game by id: 0.75 is 36 of 48 minutes, and a team's add up to 5.
Shares = Mapping[str, float]

HOME_POINTS = 2.0  # the usual home advantage, in 48 minutes
VENUE_SIGNS = {"home": 1, "away": -1}
# After this many possessions a group's own result counts as much as its players' ratings.
EVEN_POSSESSIONS = 6000


class Difference(NamedTuple):
    """Points a game, with a 95% interval."""

    points: float
    low: float
    high: float


def strength(ratings: Ratings, shares: Shares) -> float:
    """The margin expected against an average team on a neutral court, in points a game.

    ratings: RAPM, from `rate`.
    shares: each player's share of the game, by id: 0.75 is 36 of 48 minutes. The rest goes to replacement players.
    """
    values = _scaled(shares)
    net = np.append(values, 5 - values.sum()) @ both_ends(ratings, [*shares, ""]).sum(axis=1)
    return float(net * ratings.points_a_game)


def expected_margin(
    ratings: Ratings, shares: Shares, opponent: Shares | None = None, venue: str | None = None
) -> float:
    """By how many points a team is expected to win.

    ratings: RAPM, from `rate`.
    shares: each player's share of the game, by id: 0.75 is 36 of 48 minutes.
    opponent: the other team's shares. By default, it is an average team.
    venue: "home" or "away". By default, a neutral court.
    """
    against = 0.0 if opponent is None else strength(ratings, opponent)
    return strength(ratings, shares) - against + VENUE_SIGNS.get(str(venue), 0) * ratings.home_advantage


def both_ends(ratings: Ratings, players: Sequence[str]) -> Floats:
    """[player, offence or defence] these players' RAPM, whether or not the season has them."""
    places, unplayed = ratings.places, ratings.unplayed
    return np.array(
        [ratings.ends[places[key]] if key in places else unplayed.get(key, unplayed[""]) for key in players]
    )


def difference(ratings: Ratings, before: Shares, after: Shares) -> Difference:
    """What a change of minutes adds to a team's margin, in points a game, with a 95% interval. A cost is negative.

    ratings: RAPM, from `rate`.
    before: each player's share of the game, by id: 0.75 is 36 of 48 minutes.
    after: the shares after the change.
    """
    (known_before, unknown_before), (known_after, unknown_after) = _weights(ratings, before), _weights(ratings, after)
    unknown = unknown_after.sub(unknown_before, fill_value=0).to_numpy()
    variance = np.square(ratings.net_root() @ (known_after - known_before)).sum()
    variance += np.square(unknown * ratings.replacement_error).sum()
    points = strength(ratings, after) - strength(ratings, before)
    half_width = float(Z_95 * np.sqrt(variance) * ratings.points_a_game)
    return Difference(points, points - half_width, points + half_width)


def _scaled(shares: Shares) -> Floats:
    """More than five in all are scaled to five."""
    values = np.array(list(shares.values()), dtype=float)
    if not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError("each player's share of the game is a number, zero or more")
    return np.asarray(values * 5 / max(values.sum(), 5))


def _weights(ratings: Ratings, shares: Shares) -> tuple[Floats, pd.Series]:
    """The shares of the rated players, in their order, and those of the others."""
    values = _scaled(shares)
    places = np.array([ratings.places.get(player, -1) for player in shares], dtype=int)
    known = np.bincount(places[places >= 0], values[places >= 0], len(ratings.players)).astype(float)
    others = {player: share for player, share, place in zip(shares, values, places, strict=True) if place < 0}
    others[""] = others.get("", 0.0) + 5 - values.sum()
    return known, pd.Series(others)


@memoize(2)
def stint_edges(season: Season, ratings: Ratings) -> Floats:
    """For each of the season's stints, the edge that the ratings give its five over the opponents that it met.

    It is in `ratings.unit`. Opponents that were not recorded count as average.
    """
    stints = season.stints
    net = on_court_matrix(stints, list(ratings.places)) @ ratings.players["net"].to_numpy()
    # With the games laid end to end, the other side's mean over a stint is a difference of two running sums.
    game = pd.factorize(stints["game_id"])[0]
    starts, ends = (stints[edge].to_numpy() + game * stints["end"].max() for edge in ("start", "end"))
    first_side = (stints["stint"] == 0).groupby(game).cumsum().to_numpy() == 1
    met = np.zeros(len(stints))
    for own in (first_side, ~first_side):
        times = np.append(0, np.column_stack([starts, ends])[~own])
        running = np.append(0, np.cumsum(np.column_stack([np.zeros(len(net)), net * (ends - starts)])[~own]))
        met[own] = np.interp(ends[own], times, running) - np.interp(starts[own], times, running)
    return np.asarray((net - met / np.maximum(ends - starts, 1e-9)) * ratings.damping * ratings.shown)


def expected_net(groups: pd.DataFrame, ratings: Ratings) -> pd.Series:
    """Each group's expected net rating: its `players_net`, moved towards its own result as its possessions grow.

    groups: rows of `rotations.combinations`.
    ratings: RAPM, from `rate`.
    """
    if ratings.counted:
        result, possessions = groups["net_rating"], groups["possessions"]
    else:
        result, possessions = groups["plus_minus_rate"], groups["scored_minutes"] * 60 / SECONDS_A_POSSESSION
    shift = (result - groups["players_net"]) * possessions / (possessions + EVEN_POSSESSIONS)
    return groups["players_net"] + shift.fillna(0)
