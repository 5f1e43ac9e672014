"""A team: some of its games, its roster on a date, and what the user asks of it.

selection  the one way to choose a team's games
history    those games as arrays, and what was known after any of them
careers    each player's games for any team
rosters    who is on a team on a date; `roster_table` shows and corrects that
requests   who is out or in, who starts, and limits on minutes
lines      what a player is asked to pass
reading    requests and lines as people type it
chosen     requests, one choice at a time, for a team and a night
swaps      who came on for whom
"""

from lineups.team.reading import read_news
from lineups.team.requests import NO_REQUESTS, Requests
from lineups.team.selection import Filter, TeamGames, each_team, select, training_counts

__all__ = [
    "NO_REQUESTS",
    "Filter",
    "Requests",
    "TeamGames",
    "each_team",
    "read_news",
    "select",
    "training_counts",
]
