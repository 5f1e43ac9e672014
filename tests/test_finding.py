"""A name means one player, or the user is asked."""

import pytest

from lineups import library
from lineups.season import find_player, labels
from lineups.ui.lists import searchable
from tests.reading import season_of


@pytest.fixture(scope="module")
def nba():
    return library.load("nba-2024-25")


def test_a_given_name_never_goes_to_another_team(nba):
    for team in ("MIN", "DEN", "LAL", "ORL", "BOS", "SAC"):
        own = labels.short_names(nba, team)
        for player in own:
            given = nba.names[player].split()[0]
            try:
                found = find_player(nba, given, team)
            except ValueError as error:
                assert nba.names[player] in str(error)  # noqa: PT017
            else:
                assert found == player


def test_a_whole_name_is_found_on_any_team_and_a_shared_word_is_asked_about(nba):
    assert nba.names[find_player(nba, "Anthony", "MIN")] == "Anthony Edwards"
    assert nba.names[find_player(nba, "Cole Anthony", "MIN")] == "Cole Anthony"
    with pytest.raises(ValueError, match=r"Anthony Edwards.*Cole Anthony"):
        find_player(nba, "Anthony", "MIN", "ORL")


def test_a_command_says_when_a_request_moves_a_player(cli, tmp_path):
    ask = ["forecast", "wnba-2024", "--team", "NYL", "--horizon", 2, "--by", "player", "--out", tmp_path / "out.csv"]
    assert "Napheesa Collier moves from Minnesota Lynx to New York Liberty" in cli(*ask, "--with", "Collier").out
    assert "moves from" not in cli(*ask, "--with", "Stewart").out


def test_a_short_name_is_the_surname():
    names = ["Katie Lou Samuelson", "Elena Delle Donne", "Luc Mbah a Moute", "Jaren Jackson Jr.", "Player 1"]
    rows = [f"1,Us,{period},20:00,{','.join(names)}" for period in (1, 2)]
    season = season_of("\n".join(["game,team,period,clock,p1,p2,p3,p4,p5", *rows]))
    short = set(labels.short_names(season, "Us").values())
    assert short == {"Samuelson", "Delle Donne", "Mbah a Moute", "Jackson Jr.", "Player 1"}


def test_a_list_finds_a_name_with_or_without_its_accents():
    assert searchable("Kristaps Porziņģis") == "Kristaps Porziņģis (Porzingis)"
    assert searchable("Jamal Murray") == "Jamal Murray"
