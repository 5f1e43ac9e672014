"""How far each game's stints can be trusted."""

import pandas as pd

from lineups.season import Season, unit_names
from lineups.season.labels import matchups, moments


def game_quality(season: Season) -> pd.DataFrame:
    """A row for each game: its source, its inferred seconds over both teams, why, and its gap to a box score.

    season: the season.
    """
    doubtful = inferred_stints(season).groupby("game_id")
    reasons = doubtful["reason"].agg(lambda texts: "; ".join(dict.fromkeys("; ".join(texts).split("; "))))
    games = season.games[["game_id", "date", "game_type", "source", "file", "box_gap"]]
    games.insert(2, "teams", matchups(season.games))
    return games.assign(
        inferred_seconds=games["game_id"].map(doubtful["seconds"].sum()).fillna(0.0),
        reason=games["game_id"].map(reasons).astype("str").fillna(""),
    )


def inferred_stints(season: Season) -> pd.DataFrame:
    """The stints whose five the source does not settle, with when each began and ended on the game clock.

    season: the season.
    """
    rows = season.stints[season.stints["inferred"]].merge(season.games, on="game_id")
    return rows[["game_id", "date", "team", "period", "start", "end", "lineup", "reason"]].assign(
        seconds=rows["end"] - rows["start"],
        began=moments(rows, "start"),
        ended=moments(rows, "end"),
        players=rows["lineup"].map(unit_names(season, rows["lineup"])),
    )


def inferred_share(season: Season) -> float:
    """The share of all recorded time whose five is inferred."""
    seconds = season.stints["end"] - season.stints["start"]
    return float(seconds[season.stints["inferred"]].sum() / seconds.sum())
