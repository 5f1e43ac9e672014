"""One player's ratings across the library's seasons."""

from contextlib import suppress

import pandas as pd

from lineups import library
from lineups.library.storage import UnreadableSeason, read_games
from lineups.ratings.evidence import CannotRate
from lineups.ratings.players import player_ratings, rate
from lineups.season import Season
from lineups.season.finding import ids_in


def player_seasons(season: Season, player_id: str) -> pd.DataFrame:
    """His row of `player_ratings` in each of the league's seasons that has one, with its `season` and `unit`.

    Each season has its usual prior.
    """
    rows = []
    for name, path in library.season_files().items():
        with suppress(UnreadableSeason, CannotRate):  # each is reported where that season is opened
            if read_games(path)["league"].iloc[0] != season.games["league"].iloc[0]:
                continue
            other = library.shared(name)
            if own_id := ids_in(other, season).get(player_id):
                ratings = rate(other)
                table = player_ratings(other, ratings)
                for row in table[table["player_id"] == own_id].to_dict("records"):
                    rows.append({"season": name, **row, "unit": ratings.unit})
    return pd.DataFrame(rows, columns=None if rows else ["season"])
