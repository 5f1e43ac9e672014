"""The regulars whom a forecast marks down because they missed their team's latest games."""

import numpy as np
import pandas as pd

from lineups.forecast.history import league_careers
from lineups.forecast.news import NO_NEWS, News
from lineups.forecast.one_game import REGULAR
from lineups.forecast.situation import MEMORY
from lineups.season import Season, find_team


def doubtful(
    season: Season,
    team: str | None = None,
    *,
    train_games: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    news: News = NO_NEWS,
) -> pd.DataFrame:
    """`team`, `player_id`, `player` and `games_missed` in a row, the latest absences first and then the busiest.

    Those whom the news rules in or out, and those who have since played elsewhere, are not in doubt.
    """
    careers = league_careers(season, regulation_only, playoffs)
    players, settled = list(careers.columns), news.named_in | news.named_out
    rows = []
    for side in [find_team(season, team)] if team else sorted(set(careers.teams)):
        games = np.flatnonzero(careers.teams == side)[:train_games][-MEMORY:]
        shares = careers.shares[games].toarray()
        for column in np.flatnonzero(shares.any(axis=0)):
            key, own = players[column], np.flatnonzero(shares[:, column])
            missed, usual = len(games) - 1 - own[-1], shares[own[-10:], column].mean()
            if missed and usual >= REGULAR and key not in settled:
                days, _, _ = careers.elsewhere(key, side, careers.days[games[-1]])
                if not (days > careers.days[games[own[-1]]]).any():
                    rows.append((side, key, season.names[key], missed, usual))
    table = pd.DataFrame(rows, columns=["team", "player_id", "player", "games_missed", "usual"])
    return table.sort_values(["games_missed", "usual"], ascending=[True, False], ignore_index=True).drop(
        columns="usual"
    )
