"""What a coach does with a player in foul trouble. Of a filter, only its choice of games counts here."""

import numpy as np
import pandas as pd

from lineups.cache import memoize
from lineups.rotations.factors import NO_EVENTS
from lineups.season import Season, labels, team_games, team_stints
from lineups.season.games import fouls_of, games_with_events
from lineups.season.units import members
from lineups.team.selection import TeamGames

# A player who leaves within this many seconds was taken out for the foul. Later in a period, the break hides that.
PROMPTLY = 60
GAMES_AT_ONCE = 3000  # which bounds the memory that a large league takes
FOUL_TROUBLE = (
    "a second foul in the first period, rising evenly to one short of the limit in the last: in the NBA, a third in "
    "the second quarter, a fourth in the third and a fifth in the fourth. Fouls in a period's last minute are left out"
)


def foul_trouble(selection: TeamGames) -> pd.DataFrame:
    """A row for each foul that left one of the team's players in `FOUL_TROUBLE`.

    It has his `fouls`, the `moment`, whether he was a `starter` and was `taken_out`, and if so the `minutes_out`
    until he came back or the game ended.

    selection: a team's games, from `select`.
    """
    if games_with_events(selection.season).isdisjoint(selection.games["game_id"]):
        raise ValueError(NO_EVENTS)
    return _trouble(selection.season, selection.games, selection.stints)


def foul_habits(selection: TeamGames) -> pd.DataFrame:
    """`foul_trouble` of starters by `situation`: `times`, `share_taken_out` and the median `minutes_out`.

    The same with `league_` are of all the other teams' games.

    selection: a team's games, from `select`.
    """
    season, own = selection.season, foul_trouble(selection)
    league = _league_trouble(season, selection.keep.playoffs)
    others = _habits(league[league["team"] != selection.team])
    table = _habits(own).join(others.add_prefix("league_"), how="left")
    return table.reset_index().drop(columns=["period", "fouls"])


def _habits(trouble: pd.DataFrame) -> pd.DataFrame:
    groups = trouble[trouble["starter"]].groupby(["period", "fouls", "situation"])
    return groups.agg(
        times=("taken_out", "size"), share_taken_out=("taken_out", "mean"), minutes_out=("minutes_out", "median")
    )


@memoize()
def _league_trouble(season: Season, playoffs: bool) -> pd.DataFrame:
    games = team_games(season, playoffs=playoffs)
    parts = [games[first : first + GAMES_AT_ONCE] for first in range(0, len(games), GAMES_AT_ONCE)]
    return pd.concat([_trouble(season, part, team_stints(season, part)) for part in parts], ignore_index=True)


def _trouble(season: Season, games: pd.DataFrame, stints: pd.DataFrame) -> pd.DataFrame:
    """`foul_trouble` in some rows of `team_games`, whose stints these are."""
    fouls = fouls_of(season).merge(games, on=["game_id", "team"])
    fouls["fouls"] = fouls.groupby(["game_id", "player_id"]).cumcount() + 1
    limit, periods = fouls["foul_limit"].astype(float), fouls["regulation_periods"]
    too_many = (2 + (limit - 3) * (fouls["period"] - 1) / np.maximum(periods - 1, 1)).round()
    in_time = labels.period_ends(fouls, fouls["period"]) - fouls["time"] > PROMPTLY
    fouls = fouls[(fouls["fouls"] >= too_many) & (fouls["fouls"] < limit) & in_time].reset_index(drop=True)

    stints = stints.loc[stints["end"] > stints["start"], ["game_id", "team", "start", "end", "lineup"]]
    around = fouls[["game_id", "team", "player_id", "time"]].reset_index(names="foul").merge(stints)
    pairs = zip(around["player_id"].tolist(), around["lineup"].tolist(), strict=True)
    on = pd.Series([player in members(lineup) for player, lineup in pairs], dtype=bool)
    left = around["start"].where(~on & (around["end"] > around["time"])).groupby(around["foul"]).min()
    back = around["start"].where(on & (around["start"] > around["foul"].map(left))).groupby(around["foul"]).min()
    taken_out = left <= fouls["time"] + PROMPTLY
    situations = zip(fouls["fouls"], fouls["period"], fouls["regulation_periods"], strict=True)
    return fouls[["game_id", "date", "team", "player_id", "period", "fouls"]].assign(
        player=fouls["player_id"].map(season.names),
        situation=[f"Foul {count} in {labels.period_name(period, last)}" for count, period, last in situations],
        moment=labels.moments(fouls, "time"),
        starter=on.groupby(around["foul"]).first(),
        taken_out=taken_out,
        minutes_out=(back.fillna(around.groupby("foul")["end"].max()) - left).where(taken_out) / 60,
    )
