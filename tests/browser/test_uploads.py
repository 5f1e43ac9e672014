import io
from urllib.parse import urlsplit

import openpyxl
import pytest
from playwright.sync_api import expect

from lineups import library
from lineups.ui.page import SECTIONS
from tests import render, simulator
from tests.browser import driver
from tests.importing.sheets import renamed, rows, sheet
from tests.reading import season_of
from tests.ui import seasons

PAGES = [title for titles in SECTIONS.values() for title in titles if title != "Chain lab"]


def aim_at(visitor, name):
    box = visitor.page.get_by_role("combobox", name="Save on this machine")
    box.click()
    box.fill(name)
    visitor.page.get_by_role("option", name=name).first.click()
    return visitor.settle().text


def save(visitor, name):
    aim_at(visitor, name)
    return visitor.click("Save").text


@pytest.mark.parametrize("content", [seasons.one_game, seasons.one_team])
def test_an_upload_works_on_every_page(visitor, content):
    visitor.open("your_data").upload({"games.csv": content()}, until="Your upload")
    for title in PAGES:
        assert not visitor.go(title).problems, title
        assert title == "Your data" or visitor.selections["season"] == ["(your upload)"]


def test_a_bad_file_is_named_and_costs_none_of_the_others(visitor):
    visitor.open("your_data").upload({"good.csv": seasons.one_game(), "[x](y).csv": b"hello"}, until="was refused")
    assert "Read 1 game" in visitor.text
    assert "[x](y).csv was refused: it is not play-by-play" in visitor.text
    assert visitor.download().decode("utf-8-sig").startswith("team,player_id,player,minutes,plus_minus")
    assert "Your upload" not in visitor.click("Discard the upload").text


def test_real_files_take_the_place_of_the_simulated_game_which_is_never_saved(new_visitor, own_server):
    visitor = new_visitor(own_server).open("your_data").click("Try a simulated game")
    assert "Read 1 game" in visitor.text
    assert not visitor.page.get_by_role("button", name="Save").count()
    template = visitor.click("Keep your own records in a plain table").download("Download the template as CSV")
    visitor.upload({"template.csv": template}, until="template.csv")
    assert "example game was left out" in visitor.problems[0]
    assert "sample-game.csv" not in visitor.text
    assert not visitor.click("Drop").upload({"ours.csv": sheet().encode()}, until="Read 1 game").problems
    save(visitor, "ours")
    assert library.load("ours").teams == ["Reds"]


def test_files_settings_and_merges_survive_another_page_and_are_saved(new_visitor, own_server):
    rows = ["1,Us,1,10:00,Guard Alfa,2,3,4,5", "1,Us,1,5:00,Guard Alfa,2,3,4,6", "1,Us,2,10:00,Guard Afla,2,3,4,5"]
    table = "\n".join(["game,team,period,clock,p1,p2,p3,p4,p5", *rows]).encode()
    visitor = new_visitor(own_server).open("your_data").upload({"ours.csv": table}, until="set two periods")
    visitor.go("Chain lab").go("Your data").click("Settings for reading").choose("Played in", "Halves")
    assert "are “Guard Afla” and “Guard Alfa” one player?" in visitor.text
    assert "6 players" in visitor.click("Yes, “Guard Afla”").text
    assert "7 players" in visitor.click("Merge two names, or tell them apart").click("Stop merging “Guard Alfa”").text
    visitor.choose("This name", "Guard Alfa").choose("Is the player spelt", "Guard Afla").click("Merge them")
    visitor.go("Lineups").go("Your data")
    visitor.upload({"more.csv": table.replace(b"1,Us", b"2,Us")}, until="2 games")
    assert "6 players" in visitor.text
    assert "1 game, 1 team and 6 players" in visitor.click("Drop").text
    assert "ours.csv" not in visitor.text.partition("Mend")[0]
    save(visitor, "ours")
    season = library.load("ours")
    assert (season.games.game_id.tolist(), season.games.regulation_periods.tolist()) == (["2"], [2])
    assert season.merges[["slip", "keep"]].to_numpy().tolist() == [["Guard Alfa", "Guard Afla"]]


def test_the_order_of_a_date_can_be_set(visitor):
    visitor.open("your_data").upload({"ours.csv": sheet(date="2/5/2026").encode()}, until="was refused")
    assert "Read 1 game" in visitor.click("Settings for reading").choose("A date like", "Month first").text
    assert b"2026-02-05" in visitor.download(nth=-1)


def test_one_teams_games_open_on_that_team(visitor):
    files = {f"{n}.csv": data for n, data in enumerate(seasons.against_many())}
    visitor.open("lineups", team="DEN").go("Your data").upload(files, until="6 games")
    assert "RED: 6 games" in visitor.go("Lineups").text
    assert visitor.go("Team").page.get_by_role("slider").first.input_value() == "3"


def test_the_first_upload_after_a_restart_is_read(new_visitor, home):
    with driver.serving(driver.OWN, home) as (address, _):
        visitor = new_visitor(address).open("your_data").upload({"a.csv": seasons.one_team()}, until="Your upload")
    app = visitor.page.get_by_test_id("stApp")
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with driver.serving(driver.OWN, home, port=urlsplit(address).port):
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
        visitor.upload({"b.csv": seasons.one_game()}, until="Read 1 game")


def test_one_visitor_never_sees_anothers_upload(new_visitor, server):
    first, second = new_visitor(server), new_visitor(server)
    first.open("your_data").upload({"game.csv": seasons.one_game()}, until="Your upload")
    assert "Boston Celtics: 1 game" in first.go("Lineups").text
    assert "This link asks for “(your upload)”" in second.open("lineups", **first.selections).text
    assert "82 games" in second.text
    assert "Your upload" not in second.go("Your data").text


def test_hostile_names_stay_text(visitor):
    visitor.open("your_data").upload({"<i>.csv": seasons.hostile()}, until="Your upload")
    for title in PAGES:
        assert not visitor.go(title).problems, title
        main = visitor.page.get_by_test_id("stMain")
        assert not main.locator("img[src=x], .katex, svg a, [href=x], [href=y], [href=u], [href=p]").count(), title

    assert seasons.HOSTILE_TEAM in visitor.go("Rotations").click("One game").text
    bars = visitor.page.locator(".barlayer .point")
    hovers = set()
    for bar in bars.all():
        bar.hover(force=True)
        visitor.page.wait_for_timeout(70)  # Plotly draws a hover at most every 50 ms
        hovers.update(visitor.page.locator(".hovertext .line").all_text_contents())
    assert hovers >= set(seasons.HOSTILE)
    assert "\"'=HYPERLINK" in visitor.download().decode()
    assert not visitor.page.get_by_role("button", name="Download as CSV", include_hidden=True).count()

    workbook = openpyxl.load_workbook(io.BytesIO(visitor.go("Team").download("workbook")))
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert seasons.HOSTILE[0] in {cell.value for cell in cells}
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert not visitor.page.evaluate("window.hacked")


def test_save_says_what_it_will_do_stores_just_that_and_can_be_undone(new_visitor, own_server):
    visitor = new_visitor(own_server).open("your_data")
    first, second = ({"game.csv": render.v2_csv(game).encode()} for game in simulator.season(2))
    visitor.upload(first, until="Your upload")
    assert "can't name a season" in aim_at(visitor, "../outside")
    assert "1 staged game would not fit wnba-2024" in aim_at(visitor, "wnba-2024")
    assert visitor.page.get_by_role("button", name="Save").is_disabled()
    visitor.click("Settings for reading").click("Let leagues and years mix in one season")
    assert "add 1 game to wnba-2024 and replace 0. That season is bundled" in visitor.text
    assert "make a new season, ours, with 1 game" in aim_at(visitor, "ours")
    assert "ours now has 1 game" in visitor.click("Save").text
    assert "Your upload" not in visitor.text

    save(visitor.upload(second, until="Your upload"), "theirs")
    assert library.load("theirs").games.game_id.tolist() == ["0023000002"]
    assert "ours now has 2 games" in save(visitor.upload(second, until="Your upload"), "ours")
    visitor.click("Remove games").click("Remove the whole season")
    assert "ours" not in library.season_files()
    assert "ours now has 2 games" in visitor.click("Undo").text


def test_the_owner_can_mend_a_saved_season(new_visitor, own_server):
    weeks = [
        f"game,team,period,clock,p1,p2,p3,p4,p5\n{n},Us,1,20:00,{name},2,3,4,5\n{n},Us,2,20:00,{name},2,3,4,6"
        for n, name in enumerate(["Guard Alfa", "Guard Alfa", "Guard Afla"])
    ]
    (game,) = simulator.season(1)
    library.update("feed", lambda held: season_of(render.v2_csv(game)))
    visitor = new_visitor(own_server).open("your_data")
    visitor.upload({"dates.csv": f"game_id,date\n{game.game_id},2031-01-05".encode()}, until="only supplies dates")
    save(visitor.go("Chain lab").go("Your data"), "feed")
    assert library.load("feed").games["date"].tolist() == ["2031-01-05"]

    save(visitor.upload({f"{n}.csv": week.encode() for n, week in enumerate(weeks)}, until="3 games"), "typed")
    assert "one player?" not in visitor.click("Yes, “Guard Alfa”").text
    visitor.click("Merge two names, or tell them apart").choose("This name", "#6").choose("Is the player spelt", "#5")
    assert "“#6” is merged into “#5”" in visitor.click("Merge them").text
    assert sorted(library.load("typed").names.values()) == ["#2", "#3", "#4", "#5", "Guard Alfa"]
    visitor.click("Remove games").choose("Games to remove", "1: Us").click("Remove 1 game")
    assert library.load("typed").games["game_id"].tolist() == ["0", "2"]

    visitor.choose("Games to remove", "2: Us")
    library.remove("typed")  # as from another tab
    assert "There is no season 'typed'" in visitor.click("Remove 1 game").text
    visitor.open("your_data", season="feed").click("Remove games")
    library.remove("feed")
    assert "'feed' is not one of your seasons" in visitor.click("Remove the whole season").text


def test_a_hosted_visitor_cannot_change_the_library(new_visitor, home):
    library.update("ours", lambda held: library.load("wnba-2024"))
    with driver.serving(driver.HOSTED, home) as (address, _):
        visitor = new_visitor(address).open("your_data").click("Try a simulated game")
        assert "Your upload" in visitor.text
        assert "Save" not in visitor.text
        assert "Remove" not in visitor.text
        assert "Undo" not in visitor.text


def test_an_earlier_version_of_a_staged_file_counts_when_it_comes_again(new_visitor, own_server):
    first, second = ({"ours.csv": sheet(score=(points, 60)).encode()} for points in (61, 65))
    visitor = new_visitor(own_server).open("your_data").upload(first, until="Your upload")
    save(visitor.upload(second, until="Replaced").upload(first), "ours")
    assert library.load("ours").games[["away_points", "home_points"]].max(axis=None) == 61


@pytest.mark.parametrize("gap_ms", [20, 120, 300])
def test_a_double_click_makes_its_change_once_and_says_so(new_visitor, own_server, home, gap_ms):
    def twice(button, said, steps):
        assert said in visitor.double_click(button, gap_ms).text
        assert not visitor.problems
        assert len(list(home.glob(".undo/ours/[0-9]*"))) == steps

    names = enumerate(["Gia Gold", "Gia Golf", "Flo Foxtrap", "Gia Gulf"], 2)
    table = sheet() + "".join(rows(n, f"2030-02-0{n}", players=renamed("Gia Golf", name)) for n, name in names)
    visitor = new_visitor(own_server).open("your_data").upload({"ours.csv": table.encode()}, until="Your upload")
    twice("Yes, “Gia Gold”", "Merged “Gia Golf” into “Gia Gold”", 0)
    aim_at(visitor, "ours")
    twice("Save", "Saved. ours now has 5 games", 1)
    assert "Your upload" not in visitor.text
    assert visitor.selections["season"] == ["ours"]
    visitor.click("Merge two names, or tell them apart")
    visitor.choose("This name", "Gia Gulf").choose("Is the player spelt", "Gia Gold")
    twice("Merge them", "Merged “Gia Gulf” into “Gia Gold”", 2)
    visitor.click("Remove games").choose("Games to remove", "2: ")
    twice("Remove 1 game", "Removed “2” from ours", 3)
    twice("Undo", "Undid the removal of 1 game", 2)
    twice("Undo", "Undid a merge of names", 1)
    twice("Redo", "Redid a merge of names", 2)
    if not visitor.page.get_by_text("Remove the whole season").is_visible():
        visitor.click("Remove games")
    twice("Remove the whole season", "Removed ours", 3)


def test_a_refused_merge_is_told_beside_its_button(visitor):
    visitor.open("your_data").upload({"ours.csv": sheet().encode()}, until="Your upload")
    visitor.click("Merge two names, or tell them apart").choose("This name", "Gia Golf")
    visitor.choose("Is the player spelt", "Ada Alfa").click("Merge them")
    message = visitor.page.get_by_test_id("stAlertContentError").bounding_box()
    assert 0 < message["y"] - visitor.page.get_by_text("Merge them").bounding_box()["y"] < 120
