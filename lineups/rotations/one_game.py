"""Single games, for both teams where both were recorded: their stints, box scores and margins."""

import pandas as pd

from lineups.season import Season, labels, unit_names, with_sides
from lineups.season.games import games_with_events
from lineups.season.schema import as_text
from lineups.season.situations import POINTS
from lineups.season.units import each_player
from scrapers.game import Stat

PLAYER_GAME = ["game_id", "team", "player_id"]
# Each column of a box score, as a sum of events by what each is worth.
COUNTS = {
    "points": POINTS,
    "fgm": {Stat.MADE_TWO: 1, Stat.MADE_THREE: 1},
    "fga": {Stat.MADE_TWO: 1, Stat.MISSED_TWO: 1, Stat.MADE_THREE: 1, Stat.MISSED_THREE: 1},
    "fg3m": {Stat.MADE_THREE: 1},
    "fg3a": {Stat.MADE_THREE: 1, Stat.MISSED_THREE: 1},
    "ftm": {Stat.MADE_FREE_THROW: 1},
    "fta": {Stat.MADE_FREE_THROW: 1, Stat.MISSED_FREE_THROW: 1},
    "oreb": {Stat.OFFENSIVE_REBOUND: 1},
    "dreb": {Stat.DEFENSIVE_REBOUND: 1},
    "ast": {Stat.ASSIST: 1},
    "stl": {Stat.STEAL: 1},
    "blk": {Stat.BLOCK: 1},
    "tov": {Stat.TURNOVER: 1},
    "pf": {Stat.FOUL: 1},
}
# What each kind of event (a row) adds to each column of a box score.
WORTH = pd.DataFrame(COUNTS).fillna(0).astype(int)
NO_EVENTS = (
    "Shots, rebounds and fouls come only from play-by-play, not from a table of fives. If an earlier version "
    "stored these games, import their files again."
)


def game_stints(season: Season, game_id: str) -> pd.DataFrame:
    """The game's stints, with `players`, `plus_minus`, and when each `began` and `ended` on the clock.

    season: the season.
    game_id: the game's id.
    """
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
    """A row for each player's unbroken time on court. Its plus-minus is missing unless all of it was recorded.

    season: the season.
    game_id: the game's id.
    """
    rows = each_player(game_stints(season, game_id)).sort_values(["team", "player_id", "stint"])
    runs = rows.groupby((rows.groupby(["team", "player_id"])["stint"].diff() != 1).cumsum().to_numpy())
    table = runs[["team", "player_id", "start", "began"]].first().join(runs[["end", "ended"]].last())
    table = table.join(runs[["minutes", "plus_minus"]].sum(skipna=False))
    return table.assign(player=table["player_id"].map(season.names)).reset_index(drop=True)


def box_scores(season: Season, game_id: str | None = None) -> pd.DataFrame:
    """A row for each player of every game, or of one. In each team the starters come first, then the busiest.

    The counts are missing for a game whose events were not recorded, and so is a plus-minus that was only in part.

    season: the season.
    game_id: one game's id. By default, every game.
    """
    stints, events = season.stints, season.events
    if game_id is not None:
        stints, events = stints[stints["game_id"] == game_id], events[events["game_id"] == game_id]
    if stints.empty:
        raise ValueError(f"there is no game {game_id!r} in this season")
    spells = stints[["game_id", "team", "lineup"]].assign(
        seconds=stints["end"] - stints["start"],
        plus_minus=stints["points_for"] - stints["points_against"],
        starter=stints["start"] == 0,
    )
    groups = each_player(spells).groupby(PLAYER_GAME)
    table = groups[["seconds", "plus_minus"]].sum(skipna=False).assign(starter=groups["starter"].any())
    # Someone can come on, foul and leave while the clock stands still.
    table = table.join(
        _counts(events.loc[events["player_id"].isin(season.players["player_id"]), [*PLAYER_GAME, "kind"]]), how="outer"
    )
    timeless = table["seconds"].isna()
    table.loc[timeless, ["seconds", "plus_minus", "starter"]] = 0, 0, False
    table = table.reset_index().astype({"starter": bool}).round({"seconds": 2})
    counted = table["game_id"].isin(games_with_events(season))
    table[list(COUNTS)] = table[list(COUNTS)].fillna(0).astype("Int64").where(counted)
    table = with_sides(table.merge(season.games.reset_index(names="place"), on="game_id"))
    table = table.sort_values(["place", "team", "starter", "seconds"], ascending=[True, True, False, False])
    first = ["game_id", "date", "team", "player_id", "player", "seconds", "plus_minus"]
    columns = [*first, *COUNTS, "starter", "opponent", "venue", "game_type"]
    return table.assign(player=table["player_id"].map(season.names))[columns].reset_index(drop=True)


def _counts(events: pd.DataFrame) -> pd.DataFrame:
    counted = as_text(events.groupby([*PLAYER_GAME, "kind"]).size().reset_index(name="count"))
    kinds = counted.set_index([*PLAYER_GAME, "kind"])["count"].unstack(fill_value=0)
    return kinds.reindex(columns=WORTH.index, fill_value=0) @ WORTH


def box_score(season: Season, game_id: str) -> pd.DataFrame:
    """One game's `box_scores`, with `minutes` in place of seconds.

    season: the season.
    game_id: the game's id.
    """
    table = box_scores(season, game_id)
    first = ["team", "player_id", "player", "minutes", "plus_minus", "starter"]
    return table.assign(minutes=table["seconds"] / 60)[[*first, *COUNTS]]


def margins(season: Season, game_id: str, team: str) -> pd.DataFrame:
    """The team's lead in points by `time`, in seconds from the tip: after each score, or else after each stint.

    season: the season.
    game_id: the game's id.
    team: the team's code.
    """
    plays = season.plays[season.plays["game_id"] == game_id]
    plays = plays[plays["points"] > 0]
    if len(plays):
        swings = plays["points"].where(plays["team"] == team, -plays["points"])
        return pd.DataFrame({"time": plays["time"], "margin": swings.cumsum()}).reset_index(drop=True)
    stints = game_stints(season, game_id)
    stints = stints[stints["team"] == team]
    return pd.DataFrame({"time": stints["end"], "margin": stints["plus_minus"].cumsum(skipna=False)}).dropna()
