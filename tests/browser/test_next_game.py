import io

import pandas as pd
import pytest

from lineups import forecast, library


def table(visitor, **button):
    return pd.read_csv(io.BytesIO(visitor.download(**button)), encoding="utf-8-sig").set_index("player")


def test_ticking_a_player_out_passes_his_minutes_on_and_goes_into_the_link(visitor):
    before = table(visitor.open("next_game", season="nba-2024-25", team="DEN"))
    visitor.page.get_by_test_id("stCheckbox").filter(has_text="Nikola Jokić").locator("label").click()
    after = table(visitor.settle())
    assert before.loc["Nikola Jokić", "predicted_minutes"] > 30
    assert after.loc["Nikola Jokić", "predicted_minutes"] == 0
    assert after["predicted_minutes"].sum() == pytest.approx(240)
    assert "Who gains" in visitor.text
    assert visitor.selections["ticks"] == ["out:203999"]
    pd.testing.assert_frame_equal(table(visitor.open("next_game", **visitor.selections)), after)


def test_a_pasted_list_reaches_the_whole_league_on_a_past_date(visitor):
    visitor.open("next_game", season="wnba-2024", team="LVA", tonight="league").choose("Date", "2024-07-02")
    box = visitor.page.get_by_role("textbox", name="Absentees")
    box.fill("Caitlin Clark\nStewart, Breanna\nNo One")
    box.press("Control+Enter")
    players = table(visitor.settle())
    assert players["team"].nunique() == 12
    assert not {"Caitlin Clark", "Breanna Stewart"} & set(players.index)
    assert players.loc["A'ja Wilson", "actual_minutes"] > 0
    assert "There is no player 'No One'" in visitor.page.get_by_test_id("stSidebar").inner_text()


def test_the_track_record_shows_the_librarys_figures(visitor):
    summary = forecast.record_summary(forecast.track_record(library.load("wnba-2024"), "MIN"))
    visitor.open("track_record", season="wnba-2024", team="MIN")
    assert visitor.metric("80% intervals that held") == f"{summary['coverage']:.0%}"
    assert visitor.metric("Miss for a player") == f"{summary['mae_minutes']:.1f} min"
