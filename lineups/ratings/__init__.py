"""What players, units and minutes are worth.

Rate     `rate` and `rate_before` give `Ratings`, or raise `CannotRate`. `player_ratings` is their table, and `basis`
         says what they rest on.
Minutes  `strength`, `expected_margin` and `difference` take shares of the game by player. `win_chance` takes a margin,
         and `game_margins` a season's forecast minutes.
"""

from lineups.ratings.evidence import CannotRate
from lineups.ratings.players import Ratings, basis, player_ratings, rate, rate_before
from lineups.ratings.worth import Difference, difference, expected_margin, game_margins, strength, win_chance

__all__ = [
    "CannotRate",
    "Difference",
    "Ratings",
    "basis",
    "difference",
    "expected_margin",
    "game_margins",
    "player_ratings",
    "rate",
    "rate_before",
    "strength",
    "win_chance",
]
