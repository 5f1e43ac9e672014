"""A large season is worked through in parts, which must change no figure."""

import pandas as pd

from lineups import ratings, rotations
from lineups.ratings import evidence
from lineups.rotations import fouls, league
from lineups.season import situations, validated


def tables(season):
    season = validated(season.tables)  # a new one, of which nothing is remembered
    return [
        ratings.player_ratings(season, ratings.rate(season)),
        ratings.player_ratings(season, ratings.rate(season, until=season.games["date"].iloc[5])),
        rotations.league_teams(season),
        rotations.foul_habits(rotations.select(season, "BOS")),
    ]


def test_small_parts_give_the_figures_of_the_whole(season, monkeypatch):
    whole = tables(season)
    monkeypatch.setattr(evidence, "STINTS_AT_ONCE", len(season.stints) // 3)
    monkeypatch.setattr(league, "STINTS_AT_ONCE", len(season.stints) // 3)
    monkeypatch.setattr(situations, "EVENTS_AT_ONCE", len(season.events) // 7)
    monkeypatch.setattr(fouls, "GAMES_AT_ONCE", 3)
    for in_parts, expected in zip(tables(season), whole, strict=True):
        assert len(expected)
        pd.testing.assert_frame_equal(in_parts, expected)
