"""The games that a plan starts from, and who played how much in them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from lineups.markov.chain import Floats
from lineups.season import Season, everyone_of, team_games, team_stints

GAMES = 20
# The regulars who keep their minutes fill at most this share of a game, which leaves time for a bench.
REGULARS_SHARE = 5 / 6


@dataclass(frozen=True, eq=False)
class History:
    """A team's chosen games, without overtime.

    `players` has everyone who played for the team in the season, by id and in order of `standing`: `player`; in the
    chosen games `games`, `starts`, `minutes` (in a game that he played) and `last_game`; and `left`, if he moved on.
    """

    team: str
    games: pd.DataFrame
    stints: pd.DataFrame
    players: pd.DataFrame
    names: dict[str, str]
    periods: int
    game_seconds: float

    @property
    def roster(self) -> list[str]:
        """Those who played in these games and were not traded away."""
        return list(self.players.index[(self.players["games"] > 0) & ~self.players["left"]])


def recent(
    season: Season,
    team: str,
    *,
    train_games: int | None = None,
    dates: tuple[date, date] | None = None,
    playoffs: bool = False,
) -> History:
    """The team's games between `dates`, or else its last 20, both among its first `train_games`."""
    league = team_games(season, playoffs=playoffs)
    games = league[league["team"] == team]
    if games.empty and (team_games(season, playoffs=True)["team"] == team).any():
        raise ValueError(f"{team} has only playoff games; --playoffs includes them.")
    if train_games is not None and not 1 <= train_games <= len(games):
        raise ValueError(f"{team} has {len(games)} games, so a plan can't start from the first {train_games}.")
    if dates and len(games) and games["date"].isna().all():
        raise ValueError(f"The games of {team} have no dates to choose by.")
    games = games.iloc[:train_games]
    games = games.tail(GAMES) if dates is None else games[games["date"].between(str(dates[0]), str(dates[1]))]
    if games.empty:
        raise ValueError(f"{team} has no games" + (f" from {dates[0]} to {dates[1]}." if dates else " to plan from."))
    # Minutes can't be compared between games of different lengths.
    length = games["regulation_seconds"].iloc[-1]
    games = games[games["regulation_seconds"] == length]

    stints = team_stints(season, games)
    stints = stints.assign(end=stints["end"].clip(upper=length)).query("end > start")
    spells = _by_player(stints).merge(games[["game_id", "date"]])
    players = (
        spells.assign(minutes=(spells["end"] - spells["start"]) / 60, starts=spells["start"] == 0)
        .groupby("player_id")
        .agg(games=("game_id", "nunique"), starts=("starts", "sum"), minutes=("minutes", "sum"))
        .reindex(everyone_of(season, team), fill_value=0)
    )
    players = players.assign(
        # Two imagined games on the bench keep one big night from making a regular.
        standing=players["minutes"] / (players["games"] + 2),
        player=players.index.map(season.names),
        minutes=players["minutes"] / players["games"].clip(lower=1),
        last_game=spells.groupby("player_id")["date"].last(),
        left=players.index.isin(_moved_on(season, team, games["game_id"].iloc[-1])),
    ).sort_values("standing", ascending=False, kind="stable")
    return History(team, games, stints, players, season.names, int(games["regulation_periods"].iloc[-1]), float(length))


def usual_minutes(history: History, players: Collection[str]) -> dict[str, float]:
    """Minutes that fill one game when all these players are available.

    Their minutes in the games they played add up to more than a game. So the regulars keep theirs, and the others
    share the rest. The end of the bench plays mostly when others are missing, so it gives way first: shares go by
    the cube of a player's standing.
    """
    table = history.players[history.players.index.isin(players)]
    game, minutes = history.game_seconds / 60, table["minutes"].to_numpy()
    regular = (np.cumsum(minutes) <= REGULARS_SHARE * 5 * game) | (np.arange(len(table)) < 5)
    usual = minutes * regular
    rest, claims = 5 * game - usual.sum(), table["standing"].to_numpy() ** 3
    claims *= _share_out(rest, claims, minutes - usual) >= 1
    usual += _share_out(rest, claims, minutes - usual)
    # What is still unfilled goes to the busy, and only as a last resort to those who never played.
    usual += _share_out(5 * game - usual.sum(), usual, game - usual)
    usual += _share_out(5 * game - usual.sum(), np.ones(len(usual)), game - usual)
    return {player: float(value) for player, value in zip(table.index, usual, strict=True) if value > 1e-6}


def _share_out(total: float, weights: Floats, room: Floats) -> Floats:
    """Divide `total` in proportion to `weights`, giving nobody more than his `room`."""
    given = np.zeros(len(weights))
    for _ in weights:
        open_weights = weights * (given < room)
        if open_weights.any():
            given = np.minimum(given + max(total - given.sum(), 0) * open_weights / open_weights.sum(), room)
    return given


def _by_player(stints: pd.DataFrame) -> pd.DataFrame:
    return stints.assign(player_id=stints["lineup"].str.split("|")).explode("player_id")


def _moved_on(season: Season, team: str, last_game: str) -> list[str]:
    """Those whose latest game, up to the day of `last_game`, was for another team."""
    games = season.games.set_index("game_id")
    so_far = (games["date"] <= games["date"][last_game]) | (np.arange(len(games)) <= list(games.index).index(last_game))
    # An all-star game is not a trade.
    counted = games.index[so_far & (games["game_type"] != "other")]
    units = season.stints.loc[season.stints["game_id"].isin(counted), ["team", "lineup"]].drop_duplicates(keep="last")
    latest = {player: side for side, unit in units.to_numpy().tolist() for player in unit.split("|")}
    return [player for player, side in latest.items() if side != team]
