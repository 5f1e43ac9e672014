"""A season: its validated tables, and the questions that everything asks of them.

schema      the tables and their rules
units       what a five-player unit is
order       the order of the games, which every table follows
games       the games as each team sees them
calendar    its year, its days and its length
nights      one date's games, and the date to open on
finding     the team or the player that a user means
labels      players, units and moments in an analyst's words
situations  clutch time and garbage time
"""

from lineups.season.finding import everyone_of, find_player, find_team, has_player
from lineups.season.games import team_games, team_stints, with_sides
from lineups.season.labels import unit_names
from lineups.season.schema import COLUMNS, Season, validated

__all__ = [
    "COLUMNS",
    "Season",
    "everyone_of",
    "find_player",
    "find_team",
    "has_player",
    "team_games",
    "team_stints",
    "unit_names",
    "validated",
    "with_sides",
]
