import pytest

from lineups import forecast, library
from lineups.team import roster, select


@pytest.fixture(scope="module")
def nba():
    return library.load("nba-2024-25")


def test_the_roster_says_who_is_absent_and_who_has_moved(nba):
    dallas = roster(select(nba, "DAL").first(60)).set_index("player")
    assert dallas.loc["Daniel Gafford", ["absent", "moved", "regular"]].tolist() == [True, False, True]
    assert dallas.loc["Luka Dončić", ["absent", "moved"]].tolist() == [True, True]
    assert not dallas.loc["Kyrie Irving", "absent"]
    doubts = set(forecast.doubtful(nba, "DAL", train_games=60)["player"])
    assert doubts == set(dallas.query("absent and regular and not moved").index)


def test_a_trade_shows_from_his_first_game_elsewhere(nba):
    assert not roster(select(nba, "DAL").first(45)).set_index("player").loc["Luka Dončić", "moved"]


def test_a_regular_rested_in_the_finale_is_not_absent(nba):
    atlanta = roster(select(nba, "ATL")).set_index("player")
    assert atlanta.loc["Trae Young", ["games_missed", "absent"]].tolist() == [0, False]
    assert atlanta.loc["Jalen Johnson", "absent"]
