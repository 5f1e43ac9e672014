import gc
import weakref

import pandas as pd

from lineups import forecast, library
from lineups.season import labels, team_games, team_stints
from tests.reading import season_of
from tests.ui import seasons


def test_a_teams_stints_are_those_of_the_games_given():
    season = library.load("wnba-2024")
    games = team_games(season, playoffs=True).query("team == 'NYL'").iloc[3::5]
    wanted = season.stints[(season.stints["team"] == "NYL") & season.stints["game_id"].isin(games["game_id"])]
    pd.testing.assert_frame_equal(team_stints(season, games), wanted)
    assert team_stints(season, games.iloc[:0]).empty


def test_changing_a_table_of_games_leaves_the_next_one_alone():
    season = season_of(seasons.one_game())
    games = team_games(season)
    games["number"] = 99
    assert team_games(season)["number"].tolist() == [1, 1]


def test_what_is_remembered_of_an_upload_does_not_keep_it_in_memory():
    season = season_of(seasons.one_game())
    forecast.forecast(season)
    labels.short_names(season, season.teams[0])
    alive = weakref.ref(season)
    del season
    gc.collect()
    assert alive() is None


def test_a_remembered_function_takes_keywords():
    season = season_of(seasons.one_game())
    assert labels.short_names(season, team=season.teams[0]) == labels.short_names(season, season.teams[0])
