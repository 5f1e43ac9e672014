from dataclasses import replace

import pytest

from lineups import library
from lineups.importing.adding import without_games
from lineups.library.priors import earlier_seasons, prior_name


def test_a_few_games_of_last_year_do_not_displace_it_but_a_second_copy_does():
    season, last = library.load("nba-2025-26"), library.load("nba-2024-25")
    library.update("a few", lambda _: without_games(last, last.games["game_id"][20:].tolist()))
    assert prior_name(season) == "nba-2024-25"
    library.update("a copy", lambda _: last)
    assert prior_name(season) is None


def of_denver(games):
    return games[(games["home"] == "DEN") | (games["away"] == "DEN")]


@pytest.mark.parametrize(("count", "for_denver"), [(8, None), (82, "denver")])
def test_one_teams_games_are_never_the_leagues_prior(count, for_denver, monkeypatch):
    last = library.load("nba-2025-26")
    others = set(last.games["game_id"]) - set(of_denver(last.games)["game_id"][:count])
    library.update("denver", lambda _: without_games(last, others))
    monkeypatch.setattr(library, "season_files", lambda: {"denver": library.own_file("denver")})
    games = last.games.assign(game_id=last.games["game_id"].str.replace("00225", "00226"))
    assert prior_name(replace(last, games=games)) is None
    assert prior_name(replace(last, games=games[:15])) is None
    assert prior_name(replace(last, games=of_denver(games))) == for_denver


def test_only_earlier_seasons_of_the_same_league_can_be_started_from():
    assert sorted(earlier_seasons(library.load("nba-2024-25"))) == ["nba-2014-15", "nba-2015-16"]
    assert earlier_seasons(library.load("nba-2014-15")) == earlier_seasons(library.load("wnba-2024")) == []
