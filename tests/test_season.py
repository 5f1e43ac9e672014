import gc
import weakref
from dataclasses import replace

import pandas as pd
import pytest

from lineups import forecast, library
from lineups.season import labels, team_games, team_stints
from lineups.season.games import require_order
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


def test_undated_games_whose_ids_are_out_of_order_are_refused():
    def rows(ids, dates=None):
        return pd.DataFrame({"game_id": ids, "date": dates, "team": "DEN"}).astype("str")

    with pytest.raises(ValueError, match=r"0022600002.*schedule"):
        require_order(rows(["0022600001", "0022600002"], ["2026-11-01", None]))
    require_order(rows(["0022600001", "0022600002"], ["2026-11-01", "2026-10-22"]))
    for ids in (["0022600001"], ["0021800001", "0021800002"], ["0042600101", "0042600102"], ["1", "2"]):
        require_order(rows(ids))


def test_a_season_prints_as_one_short_line():
    assert repr(library.load("wnba-2024")) == "Season(wnba, games=240, teams=12, 2024-05-14 to 2024-09-19)"
    season = season_of(seasons.one_game())
    undated = replace(season, games=season.games.assign(date=None))
    assert repr(undated) == "Season(nba, games=1, teams=2, undated)"
