"""What a team did: who played when and with whom, and how it went.

Choose    `select` applies a `Filter` to a team's games. The functions below take the `TeamGames` that it gives.
Patterns  `by_minute`, `by_game`, `before_and_after`, `stand_ins`, `partners`.
Fives     `starting_fives`, `closing_fives`, `closers`.
Swaps     `substitutions` lists them, and `replacements` sums them by pair of players.
Fouls     `foul_trouble` lists the cases, and `foul_habits` sums them beside the league's.
Results   `team_rating`, `combinations`, `on_off`, `with_or_without`, and `player_rates` for each player's own numbers.
Shots     `shots_while` lists those of some time, and `by_zone` sums them. `shots.shots` has a season's.
Advice    `best_fives` suggests units, tried or not.
League    `league_teams`, `league_combinations`, `league_on_off` and `player_games` take a season.
          `with_percentiles` places a table's rows among theirs.
One game  `game_stints`, `player_stints`, `box_score` and `margins` take a season and a game's id.
          `box_scores` has every game's.

Points and possessions that were not recorded are missing values, never 0.
"""

from lineups.rotations.best import best_fives
from lineups.rotations.factors import player_rates
from lineups.rotations.fives import closers, closing_fives, starting_fives
from lineups.rotations.fouls import foul_habits, foul_trouble
from lineups.rotations.league import league_combinations, league_on_off, league_teams, player_games, with_percentiles
from lineups.rotations.one_game import box_score, box_scores, game_stints, margins, player_stints
from lineups.rotations.patterns import (
    before_and_after,
    by_game,
    by_minute,
    partners,
    replacements,
    stand_ins,
    substitutions,
)
from lineups.rotations.results import combinations, on_off, team_rating, with_or_without
from lineups.rotations.shots import by_zone, shots_while
from lineups.team.selection import Filter, TeamGames, select

__all__ = [
    "Filter",
    "TeamGames",
    "before_and_after",
    "best_fives",
    "box_score",
    "box_scores",
    "by_game",
    "by_minute",
    "by_zone",
    "closers",
    "closing_fives",
    "combinations",
    "foul_habits",
    "foul_trouble",
    "game_stints",
    "league_combinations",
    "league_on_off",
    "league_teams",
    "margins",
    "on_off",
    "partners",
    "player_games",
    "player_rates",
    "player_stints",
    "replacements",
    "select",
    "shots_while",
    "stand_ins",
    "starting_fives",
    "substitutions",
    "team_rating",
    "with_or_without",
    "with_percentiles",
]
