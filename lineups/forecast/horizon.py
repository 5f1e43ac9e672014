"""How many games a forecast covers when the user does not say."""

import pandas as pd

from lineups.season import Season

# Regular-season games a team, from each year in which a season began until the next year listed.
# NBA teams played 63 to 75 games in 2019-20.
SEASON_GAMES = {
    "nba": {0: 82, 1998: 50, 1999: 82, 2011: 66, 2012: 82, 2019: 63, 2020: 72, 2021: 82},
    "wnba": {0: 28, 1998: 30, 1999: 32, 2003: 34, 2020: 22, 2021: 32, 2022: 36, 2023: 40, 2025: 44},
}


def games_left(season: Season, team: str) -> int:
    """What remains of the team's regular season after the data ends, or 1 if it is over or of unknown length."""
    games = season.games[(season.games["home"] == team) | (season.games["away"] == team)]
    regular = games[games["game_type"] == "regular"]
    if regular.empty or (games["game_type"] == "playoffs").any() or regular["league"].iloc[-1] not in SEASON_GAMES:
        return 1
    lengths, year = SEASON_GAMES[regular["league"].iloc[-1]], _opening_year(regular.iloc[-1])
    return max(lengths[max(since for since in lengths if since <= year)] - len(regular), 1)


def _opening_year(game: pd.Series) -> int:
    """The year in which the game's season began. With no sign of it, today's rules apply."""
    if pd.notna(game["date"]):
        return int(game["date"][:4]) - (game["league"] == "nba" and game["date"][5:7] < "10")
    if len(game["game_id"]) == 10 and game["game_id"].startswith(("002", "102")) and game["game_id"].isdecimal():
        return 1946 + (int(game["game_id"][3:5]) - 46) % 100
    return 9999
