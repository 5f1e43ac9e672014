"""One game's forecast, for someone who knows who is out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.forecast.history import History, game_days, histories
from lineups.forecast.model import predict
from lineups.forecast.news import NO_NEWS, News, check
from lineups.forecast.parameters import shipped
from lineups.forecast.rows import named, prediction_rows
from lineups.forecast.situation import situation
from lineups.season import Season
from lineups.season.calendar import season_length

# A player with this share of a game is a regular: if he misses one, it is seldom the coach's choice.
REGULAR = 0.35
# Anyone else counts as absent once he has missed `LATELY` games. After `GONE` he is no part of full strength.
LATELY, GONE = 5, 15


class NextGame(NamedTuple):
    """Tables like those of `forecast`, with the game's `game_id` and `date`, which are missing if it is to come.

    Players also have `can_play`, and `gain_seconds` over the forecast at full strength. Units also have `seen`.
    Each column of seconds has a twin in minutes.
    """

    players: pd.DataFrame
    units: pd.DataFrame


def squad(season: Season, team: str, game_id: str | None = None, *, playoffs: bool = False) -> pd.DataFrame:
    """Who had played for a team before the date of this game, or by the end of the data, busiest first.

    Columns: `player_id`, `player`, `usual_seconds` (in his last ten games), `last_game` (its number), `last_date`,
    `last_seconds`, `games_missed` since, `moved` to another team, and `absent`: the first guess at who is out.
    """
    (history,) = histories(season, team, playoffs=playoffs)
    return _squad(season, history, _played(season, history, game_id))


def next_game(
    season: Season, team: str, game_id: str | None = None, news: News = NO_NEWS, *, playoffs: bool = False
) -> NextGame:
    """The forecast for a team's first game on or after the date of `game_id`, or for one after the end of the data.

    All of its `squad` can play, but for the `absent`. `news` rules others out, and brings anyone in.
    """
    (history,) = histories(season, team, playoffs=playoffs)
    return _next_game(season, history, _played(season, history, game_id), news)


def league_next_games(
    season: Season,
    game_id: str | None = None,
    absentees: frozenset[str] = frozenset(),
    news: Mapping[str, News] | None = None,
    *,
    playoffs: bool = False,
) -> NextGame:
    """`next_game` for every team that has played, without the `absentees`. A team in `news` has that instead."""
    games = [
        _next_game(season, history, played, (news or {}).get(history.team, News(out=absentees)))
        for history in histories(season, playoffs=playoffs)
        if (played := _played(season, history, game_id))
    ]
    return NextGame(*(pd.concat(tables, ignore_index=True) for tables in zip(*games, strict=True)))


def _played(season: Season, history: History, game_id: str | None) -> int:
    if game_id is None:
        return len(history.games)
    if game_id not in game_days(season):
        raise ValueError(f"there is no game {game_id!r} in this season")
    return history.played_before(game_days(season)[game_id])


def _squad(season: Season, history: History, played: int) -> pd.DataFrame:
    if not played:
        raise ValueError(f"{history.team} had not played before that date")
    now = situation(history, played, 1, NO_NEWS)
    forgotten = played - len(now.shares)
    own_games = [forgotten + np.flatnonzero(shares) for shares in now.shares.T]
    seconds = now.shares * history.lengths[forgotten:played, None]
    last = np.array([games[-1] for games in own_games])
    usual = np.array([own[own > 0][-10:].mean() for own in seconds.T])
    missed = played - 1 - last
    # Regulars are often rested as the regular season ends, so missing those games says little.
    after_finale = played == season_length(history.games.iloc[0])
    regular = (usual >= REGULAR * history.regulation_seconds[played - 1]) & (not after_finale)
    rows = {
        "player_id": now.players,
        "player": [season.names[key] for key in now.players],
        "usual_seconds": usual,
        "last_game": last + 1,
        "last_date": history.games["date"].to_numpy()[last],
        "last_seconds": seconds[last - forgotten, np.arange(len(last))],
        "games_missed": missed,
        "moved": now.moved,
        "absent": now.moved | (missed >= np.where(regular, 1, LATELY)),
    }
    return pd.DataFrame(rows).sort_values(["moved", "usual_seconds"], ascending=[True, False], ignore_index=True)


def _next_game(season: Season, history: History, played: int, news: News) -> NextGame:
    check(season, news)
    known = _squad(season, history, played)
    able = (frozenset(known.loc[~known["absent"], "player_id"]) | news.named_in) - news.named_out
    recent = frozenset(known.loc[~known["moved"] & (known["games_missed"] < GONE), "player_id"])
    tonight = predict(shipped(), history, played, 1, replace(news, playing=able, complete=True))
    at_full_strength = predict(shipped(), history, played, 1, News(playing=able | recent, complete=True)).players

    total, past = history.regulation_seconds[played - 1], played < len(history.games)
    game = {"team": history.team} | {
        key: history.games[key].iloc[played] if past else None for key in ("game_id", "date")
    }
    players, units = (
        prediction_rows(
            tonight, by, total, {"actual_seconds": history.seconds(by, slice(played, played + 1)) if past else None}
        )
        for by in ("player", "lineup")
    )
    full = np.array([at_full_strength.get(key, (0.0,))[0] for key in players["player_id"]]) * total
    players = players.assign(gain_seconds=players["predicted_seconds"] - full, can_play=players["player_id"].isin(able))
    units = units.assign(seen=units["lineup"].isin(tonight.now.units))
    return NextGame(*(named(season, [_with_minutes(rows).assign(**game)], list(game)) for rows in (players, units)))


def _with_minutes(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.join(rows.filter(like="_seconds").rename(columns=lambda name: name.replace("seconds", "minutes")) / 60)
