"""A team: some of its games, its roster on a date, and what the user asks of it.

selection  the one way to choose a team's games
swaps      who came on for whom
"""

from lineups.team.selection import Filter, TeamGames, each_team, select, training_counts

__all__ = ["Filter", "TeamGames", "each_team", "select", "training_counts"]
