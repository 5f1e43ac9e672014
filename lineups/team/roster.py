"""Who is with a team on a date, who is absent and who has moved on."""

import numpy as np
import pandas as pd

from lineups.season import Season
from lineups.team.careers import Career, career_before
from lineups.team.history import History, team_history
from lineups.team.selection import TeamGames

# A player with this share of a game is a regular: if he misses one, it is seldom the coach's choice.
REGULAR = 0.35
# Anyone else counts as absent once he has missed `LATELY` games. After `GONE` he is no part of full strength.
LATELY, GONE = 5, 15


def has_moved(career: Career, team: str) -> bool:
    """Whether his latest game was for another team. The records show a trade no sooner."""
    return len(career.teams) > 0 and career.teams[-1] != team


def roster(own: TeamGames, day: int | None = None, history: History | None = None) -> pd.DataFrame:
    """Who played in these games, busiest first, as things stand before `day` (by default, just after the games).

    Columns: `player_id`, `player`, `usual_seconds` (in his last ten games), whether he is a `regular`, `last_game`
    (its number), `last_date`, `last_seconds`, `games_missed` since, `moved` to another team, and `absent`: the first
    guess at who is out. The nights of rest that ended a regular season are nobody's absence. A `history`
    that begins with these games saves making one.
    """
    history = history or team_history(own)
    past = history.known(len(own.games))
    table = _attendance(own.season, own.team, past, history.days[len(own.games) - 1] + 1 if day is None else day)
    table["last_date"] = table["last_game"].map(own.games.set_index("number")["date"])
    return table.sort_values(["moved", "usual_seconds"], ascending=[True, False], ignore_index=True)


def _attendance(season: Season, team: str, past: History, day: int) -> pd.DataFrame:
    rows = []
    for column in np.flatnonzero(past.shares.any(axis=0)):
        key, games = past.players[column], np.flatnonzero(past.shares[:, column])
        shares, last = past.shares[games, column], games[-1]
        regular, missed = shares[-10:].mean() >= REGULAR, len(past.days) - 1 - last
        moved = has_moved(career_before(season, key, day), team)
        rows.append(
            {
                "player_id": key,
                "player": season.names[key],
                "usual_seconds": (shares * past.lengths[games])[-10:].mean(),
                "regular": regular,
                "last_game": past.numbers[last],
                "last_seconds": shares[-1] * past.lengths[last],
                "games_missed": missed,
                "moved": moved,
                "absent": moved or missed >= (1 if regular else LATELY),
            }
        )
    return pd.DataFrame(rows)
