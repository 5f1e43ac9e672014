"""RAPM (regularised adjusted plus-minus), and what it says that players, units and minutes are worth.

Rate     `rate` and `rate_before` give `Ratings`, or raise `CannotRate`. `player_ratings` is their table, and `basis`
         says what they rest on.
Minutes  `strength`, `expected_margin` and `difference` take shares of the game by player. `win_chance` takes a margin.
Units    `stint_edges` and `expected_net` give `rotations.combinations` its expected ratings.
History  `player_seasons` finds one player in the library.
"""

from lineups.possessions.winning import win_chance
from lineups.ratings.evidence import CannotRate
from lineups.ratings.players import Ratings, basis, carried_over, player_ratings, player_seasons, rate, rate_before
from lineups.ratings.worth import (
    Difference,
    both_ends,
    difference,
    expected_margin,
    expected_net,
    stint_edges,
    strength,
)

__all__ = [
    "CannotRate",
    "Difference",
    "Ratings",
    "basis",
    "both_ends",
    "carried_over",
    "difference",
    "expected_margin",
    "expected_net",
    "player_ratings",
    "player_seasons",
    "rate",
    "rate_before",
    "stint_edges",
    "strength",
    "win_chance",
]
