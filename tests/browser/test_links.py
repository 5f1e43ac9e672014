import io
import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from lineups import export, forecast, library
from lineups.ui.page import SECTIONS, STYLE, path
from tests.browser import driver

TITLES = [title for titles in SECTIONS.values() for title in titles]


def test_a_link_opens_its_page_with_the_menu_on_a_fresh_server(new_visitor, home):
    with driver.serving(driver.OWN, home) as (address, _):
        visitor = new_visitor(address).open("your_data", season="wnba-2024")
        assert visitor.metric("Games") == "240"
        assert "Atlanta Dream: 40 games" in visitor.go("Lineups").text


@pytest.mark.parametrize("title", TITLES)
def test_every_page_opens_by_its_own_link(visitor, title):
    visitor.open(path(title), season="wnba-2024", team="MIN")
    assert visitor.text.startswith(title)
    assert not visitor.problems
    assert not re.search(r"--[a-z]|\b(MIN|NYL|LVA|0\.1\.0)\b", visitor.text)


def test_selections_follow_the_visitor_and_a_link_shows_the_same_view(visitor):
    visitor.open("lineups").choose("Season", "WNBA 2024").choose("Team", "New York Liberty").click("Home")
    visitor.go("Your data").go("Rotations")
    assert visitor.selections == {"season": ["wnba-2024"], "team": ["NYL"], "venue": ["home"]}
    assert "New York Liberty: 20 games" in visitor.open("rotations", **visitor.selections).text


def test_a_made_up_link_gives_the_default_and_says_so(visitor):
    visitor.open("your_data", season="../[x](y) http://127.0.0.1/ :material/bolt:")
    assert "This link asks for “../[x](y) http://127.0.0.1/ :material/bolt:” under Season" in visitor.text
    assert not visitor.page.get_by_test_id("stAlert").get_by_role("link").count()
    assert visitor.selections == {}
    assert visitor.metric("Games") == "1,230"


def test_a_row_of_the_league_leads_to_its_team(visitor):
    table = visitor.open(season="wnba-2024").page.get_by_test_id("stDataFrame")
    table.click(position={"x": 30, "y": 82})
    visitor.page.wait_for_url("**/team?*")
    assert "Chicago Sky over 20 games" in visitor.settle().text


def test_the_first_page_leads_with_one_sentence_and_the_chart(visitor):
    visitor.open(season="wnba-2024")
    assert f"by {visitor.metric('Forecast error')}utes (RMSE)" in visitor.text
    chart = visitor.page.get_by_test_id("stPlotlyChart").first.bounding_box()
    assert chart["y"] + chart["height"] < 768
    for words, title in (
        ("Tonight's games", "Next game"),
        ("A team's lineups", "Lineups"),
        ("Upload your", "Your data"),
    ):
        visitor.go("League").page.get_by_role("link", name=words).click()
        expect(visitor.page.get_by_role("heading", level=1)).to_have_text(title)
        visitor.settle()


def test_a_click_on_a_mark_opens_its_team(visitor):
    marks = visitor.open(season="wnba-2024").page.locator(".js-plotly-plot").first.locator(".point")
    top = min((mark.bounding_box() for mark in marks.all()), key=lambda box: box["y"])
    visitor.page.mouse.move(top["x"] + top["width"] / 2, top["y"] + top["height"] / 2, steps=3)
    expect(visitor.page.locator(".hovertext")).to_be_attached()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.page.wait_for_url("**/team?*")
    units = forecast.forecast(library.load("wnba-2024"), train_games=20).query("lineup != ''")
    assert visitor.settle().selections["team"] == [units.loc[units["predicted_seconds"].idxmax(), "team"]]


def test_back_returns_to_the_page_and_the_choices_that_were_there(visitor):
    visitor.open("lineups", season="wnba-2024", team="MIN").click("Home").choose("Team", "New York Liberty")
    visitor.go("Rotations").choose("Team", "Chicago Sky")
    for title, words in (
        ("Rotations", "New York Liberty: 20 games"),
        ("Lineups", "New York Liberty: 20 games"),
        ("Lineups", "Minnesota Lynx: 20 games"),
        ("Lineups", "Minnesota Lynx: 40 games"),
    ):
        visitor.page.go_back()
        expect(visitor.page.get_by_test_id("stMain")).to_contain_text(words, timeout=30_000)
        assert visitor.settle().text.startswith(title)


def test_a_narrow_window_shows_a_figure_beside_each_name(new_visitor, server):
    visitor = new_visitor(server, width=420, height=800).open("lineups", season="wnba-2024")
    grid = visitor.page.get_by_test_id("stDataFrame").first
    grid.click(position={"x": grid.bounding_box()["width"] - 30, "y": 16})
    assert visitor.settle().selections.keys() > {"season"}, "no heading of a figure was there to sort by"
    assert not any(order == ["lineup"] for order in visitor.selections.values())


def test_streamlit_still_has_the_elements_that_our_style_names(visitor):
    visitor.open(season="wnba-2024")
    for name in re.findall(r"\[data-testid=\w+\]|\.st-key-\w+|\.modebar", STYLE):
        assert visitor.page.locator(name).count(), name
    assert visitor.page.get_by_test_id("stElementToolbarButton").count()
    assert not visitor.page.get_by_label("Download as CSV").count()


def test_a_swipe_on_a_chart_scrolls_the_page(new_visitor, server):
    phone = new_visitor(server, width=390, height=800, has_touch=True, is_mobile=True)
    chart = phone.open("rotations", season="wnba-2024").page.locator(".nsewdrag").first
    chart.scroll_into_view_if_needed()
    before, touch = chart.bounding_box(), phone.page.context.new_cdp_session(phone.page)
    x, y = before["x"] + 100, before["y"] + before["height"] / 2
    for kind, rise in [("touchStart", 0), *(("touchMove", rise) for rise in range(10, 160, 10))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.settle()
    assert chart.bounding_box()["y"] < before["y"] - 80


def test_the_league_shows_the_scorers_errors(visitor, shared_data, tmp_path):
    season = library.load("nba-2014-15")
    files = [tmp_path / "stints.csv", tmp_path / "forecast.csv"]
    files[0].write_bytes(export.csv_bytes(export.stint_table(season)))
    visitor.open(season="nba-2014-15", train=40, overtime="no")
    for model in forecast.MODELS:
        files[1].write_bytes(
            export.csv_bytes(forecast.forecast(season, model=model, train_games=40, regulation_only=True))
        )
        scorer = [sys.executable, shared_data.parent / "tools/score.py", "season", *files, "--regulation-only"]
        scores = json.loads(subprocess.check_output(scorer))
        cards = {f"{model.capitalize()} error": scores["rmse"], "Error of predicting zero": scores["rmse_zero"]}
        for label, seconds in cards.items():
            assert visitor.metric(label) == f"{seconds / 60:.1f} min"
            assert f"RMSE {seconds:,.0f} s" in visitor.text
        assert f"over {scores['units']:,} units" in visitor.text


def test_a_click_on_a_heading_sorts_and_the_link_keeps_the_order(visitor):
    def click_heading():
        visitor.page.get_by_test_id("stDataFrame").click(position={"x": 40, "y": 16})
        visitor.settle()

    def players():
        return pd.read_csv(io.BytesIO(visitor.download()))["player"].tolist()

    visitor.open("lineups", season="wnba-2024", lineups="on_off")
    unsorted = players()
    click_heading()
    assert players() == sorted(unsorted) != unsorted
    click_heading()
    assert visitor.selections["sort_on_and_off"] == ["-player"]
    visitor.open("lineups", **visitor.selections)
    assert players() == sorted(unsorted, reverse=True)
