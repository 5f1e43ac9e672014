"""One game, for both teams where both were recorded."""

import pandas as pd

from lineups.season import Season, labels, unit_names
from lineups.season.units import each_player


def game_stints(season: Season, game_id: str) -> pd.DataFrame:
    """The game's stints, with `players`, `plus_minus`, and when each `began` and `ended` on the clock."""
    rows = season.stints[season.stints["game_id"] == game_id].merge(season.games)
    if rows.empty:
        raise ValueError(f"there is no game {game_id!r} in this season")
    return rows[["team", "stint", "period", "start", "end", "lineup", "inferred", "reason"]].assign(
        players=rows["lineup"].map(unit_names(season, rows["lineup"])),
        began=labels.moments(rows, "start"),
        ended=labels.moments(rows, "end"),
        minutes=(rows["end"] - rows["start"]) / 60,
        plus_minus=rows["points_for"] - rows["points_against"],
    )


def player_stints(season: Season, game_id: str) -> pd.DataFrame:
    """A row for each player's unbroken time on court. Its plus-minus is missing unless all of it was recorded."""
    rows = each_player(game_stints(season, game_id)).sort_values(["team", "player_id", "stint"])
    runs = rows.groupby((rows.groupby(["team", "player_id"])["stint"].diff() != 1).cumsum().to_numpy())
    table = runs[["team", "player_id", "start", "began"]].first().join(runs[["end", "ended"]].last())
    table = table.join(runs[["minutes", "plus_minus"]].sum(skipna=False))
    return table.assign(player=table["player_id"].map(season.names)).reset_index(drop=True)


def box_score(season: Season, game_id: str) -> pd.DataFrame:
    """Each player's minutes and plus-minus. In each team the starters come first, then the busiest."""
    groups = player_stints(season, game_id).groupby(["team", "player_id", "player"])
    table = groups[["minutes", "plus_minus"]].sum(skipna=False).assign(starter=groups["start"].min() == 0)
    return table.sort_values(["team", "starter", "minutes"], ascending=[True, False, False]).reset_index()


def margins(season: Season, game_id: str, team: str) -> pd.DataFrame:
    """The team's lead by `time`: after each score, or else after each stint for as long as points were recorded."""
    plays = season.plays[season.plays["game_id"] == game_id]
    plays = plays[plays["points"] > 0]
    if len(plays):
        swings = plays["points"].where(plays["team"] == team, -plays["points"])
        return pd.DataFrame({"time": plays["time"], "margin": swings.cumsum()}).reset_index(drop=True)
    stints = game_stints(season, game_id)
    stints = stints[stints["team"] == team]
    return pd.DataFrame({"time": stints["end"], "margin": stints["plus_minus"].cumsum(skipna=False)}).dropna()
