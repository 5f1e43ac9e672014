import io

import pandas as pd
import pytest

from lineups import library, rotations


def test_a_filter_changes_the_table_and_states_its_definition(visitor):
    visitor.open("lineups", season="nba-2024-25", team="DEN", minimum=0).click("Clutch time only").choose(
        "Opponents", "Oklahoma City Thunder"
    )
    assert "within five points" in visitor.text
    assert (visitor.selections["clutch"], visitor.selections["opponent"]) == (["yes"], ["OKC"])
    keep = rotations.Filter(clutch=True, opponents=("OKC",))
    expected = rotations.combinations(rotations.select(library.load("nba-2024-25"), "DEN", keep))
    table = pd.read_csv(io.BytesIO(visitor.download()))
    assert table["players"].tolist() == expected["players"].tolist()
    assert table["minutes"].tolist() == pytest.approx(expected["minutes"].tolist(), abs=0.006)


def test_a_game_chart_has_a_bar_and_a_plus_minus_for_each_stint(visitor):
    spells = rotations.player_stints(library.load("nba-2025-26"), "0022500458").query("minutes >= 1")
    chart = visitor.open("rotations", team="PHI", rotation="game", game="0022500458").page.get_by_test_id(
        "stPlotlyChart"
    )
    chart.get_by_text("Philadelphia 76ers: lead").wait_for()
    assert sorted(chart.locator(".bartext").all_text_contents()) == sorted(f"{n:+d}" for n in spells["plus_minus"])
    assert chart.get_by_text("Embiid").count() == chart.get_by_text("Morant").count() == 1
    assert chart.locator("pattern").count()
    assert "Hatched time is inferred" in visitor.text


def test_a_venue_filter_does_not_move_the_game_of_before_and_after(visitor):
    games = rotations.select(library.load("wnba-2024"), "NYL").games
    game = games.query("venue == 'away'").iloc[5]
    visitor.open("rotations", season="wnba-2024", team="NYL", rotation="change", after=game["game_id"]).click("Home")
    assert visitor.selections["after"] == [game["game_id"]]
    earlier = games[(games["venue"] == "home") & (games["date"] < game["date"])]
    assert pd.read_csv(io.BytesIO(visitor.download()))["games_before"].max() == len(earlier)


def test_the_players_page_leads_from_the_league_to_one_player(visitor):
    visitor.open("players", season="wnba-2024")
    best = pd.read_csv(io.BytesIO(visitor.download())).iloc[0]
    visitor.choose("Player", best["player"])
    assert float(visitor.metric("Net")) == pytest.approx(best["net"], abs=0.056)
    assert "Usual partners" in visitor.text
