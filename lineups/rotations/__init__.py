"""What a team did: who played when and with whom, and how it went.

Choose    `select` applies a `Filter` to a team's games. The functions below take the `TeamGames` that it gives.
Patterns  `by_minute`, `by_game`, `before_and_after`, `stand_ins`, `starting_fives`, `closing_fives`.
Swaps     `substitutions` lists them, and `replacements` sums them by pair of players.
Ratings   `team_rating`, `combinations`, `on_off`, `with_or_without`.
One game  `game_stints`, `player_stints`, `box_score` and `margins` take a season and a game's id.
          `box_scores` has every game's.

Points and possessions that were not recorded are missing values, never 0.
"""

from lineups.rotations.one_game import box_score, box_scores, game_stints, margins, player_stints
from lineups.rotations.patterns import before_and_after, by_game, by_minute, closing_fives, stand_ins, starting_fives
from lineups.rotations.ratings import combinations, on_off, team_rating, with_or_without
from lineups.rotations.swaps import replacements, substitutions
from lineups.team.selection import Filter, TeamGames, select

__all__ = [
    "Filter",
    "TeamGames",
    "before_and_after",
    "box_score",
    "box_scores",
    "by_game",
    "by_minute",
    "closing_fives",
    "combinations",
    "game_stints",
    "margins",
    "on_off",
    "player_stints",
    "replacements",
    "select",
    "stand_ins",
    "starting_fives",
    "substitutions",
    "team_rating",
    "with_or_without",
]
