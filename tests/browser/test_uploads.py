import io

import openpyxl
import pytest

from lineups import library
from lineups.ui.page import SECTIONS
from tests import render, simulator
from tests.browser import driver
from tests.reading import season_of
from tests.ui import seasons

PAGES = [(title, section) for section, titles in SECTIONS.items() for title in titles if title != "Chain lab"]


@pytest.mark.parametrize("content", [seasons.one_game, seasons.one_team])
def test_an_upload_works_on_every_page(visitor, content):
    visitor.open("your_data").upload({"games.csv": content()}, until="Your upload")
    for title, section in PAGES:
        assert not visitor.go(title, section).problems, title
        assert title == "Your data" or visitor.selections["season"] == ["(your upload)"]


def test_a_bad_file_is_named_and_costs_none_of_the_others(visitor):
    visitor.open("your_data").upload({"good.csv": seasons.one_game(), "[x](y).csv": b"hello"}, until="was refused")
    assert "Read 1 game" in visitor.text
    assert "[x](y).csv was refused: it is not play-by-play" in visitor.text
    assert visitor.download().decode("utf-8-sig").startswith("team,player_id,player,minutes,plus_minus")
    assert "Your upload" not in visitor.click("Discard the upload").text


def test_the_sample_and_the_template_import(visitor):
    assert "Read 1 game" in visitor.open("your_data").click("Try a simulated game").text
    template = visitor.click("Keep your own records in a plain table").download("Download the template")
    visitor.upload({"template.csv": template}, until="2 games")
    assert not visitor.problems


def test_halves_can_be_set_and_a_slip_merged(visitor):
    rows = ["1,Us,1,10:00,Guard Alfa,2,3,4,5", "1,Us,1,5:00,Guard Alfa,2,3,4,6", "1,Us,2,10:00,Guard Afla,2,3,4,5"]
    table = "\n".join(["game,team,period,clock,p1,p2,p3,p4,p5", *rows]).encode()
    visitor.open("your_data").upload({"ours.csv": table}, until="set two periods")
    visitor.click("Keep your own records in a plain table").choose("Played in", "Halves")
    assert "is “Guard Afla” a typing slip for “Guard Alfa”?" in visitor.text
    assert "6 players" in visitor.click("Merge them").text
    visitor.upload({"more.csv": table.replace(b"1,Us", b"2,Us")}, until="2 games")
    assert "6 players" in visitor.text


def test_one_visitor_never_sees_anothers_upload(new_visitor, server):
    first, second = new_visitor(server), new_visitor(server)
    first.open("your_data").upload({"game.csv": seasons.one_game()}, until="Your upload")
    assert "BOS: 1 game" in first.go("Lineups").text
    assert "This link asks for “(your upload)”" in second.open("lineups", **first.selections).text
    assert "82 games" in second.text
    assert "Your upload" not in second.go("Your data", "Data").text


def test_hostile_names_stay_text(visitor):
    visitor.open("your_data").upload({"<i>.csv": seasons.hostile()}, until="Your upload")
    for title, section in PAGES:
        assert not visitor.go(title, section).problems, title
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
    assert visitor.page.get_by_role("button", name="Download as CSV", include_hidden=True).count()
    assert not visitor.page.get_by_role("button", name="Download as CSV").count()

    workbook = openpyxl.load_workbook(io.BytesIO(visitor.go("Team").download("workbook")))
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert seasons.HOSTILE[0] in {cell.value for cell in cells}
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert not visitor.page.evaluate("window.hacked")


def test_the_owner_can_save_add_to_and_remove_a_season(new_visitor, own_server, home):
    visitor = new_visitor(own_server)

    def save(game, name):
        visitor.open("your_data").upload({"game.csv": render.v2_csv(game).encode()}, until="Your upload")
        visitor.page.get_by_role("textbox").fill(name)
        return visitor.click("Save").text

    first, second = simulator.season(2)
    assert "can't name a season" in save(first, "../outside")
    assert not list(home.parent.rglob("*.season"))
    assert "ours now has 1 game" in save(first, "ours")
    assert "ours now has 2 games" in save(second, "ours")
    assert len(library.load("ours").games) == 2
    visitor.click("Remove").click("Delete them")
    assert "ours" not in library.season_files()


def test_the_owner_can_mend_a_saved_season(new_visitor, own_server):
    weeks = [
        f"game,team,period,clock,p1,p2,p3,p4,p5\n{n},Us,1,20:00,{name},2,3,4,5\n{n},Us,2,20:00,{name},2,3,4,6"
        for n, name in enumerate(["Guard Alfa", "Guard Alfa", "Guard Afla"])
    ]
    (game,) = simulator.season(1)
    library.update("typed", lambda held: season_of(*weeks))
    library.update("feed", lambda held: season_of(render.v2_csv(game)))
    visitor = new_visitor(own_server).open("your_data")
    assert "1 game, 1 with no date" in visitor.text
    visitor.upload({"dates.csv": f"game_id,date\n{game.game_id},2024-01-05".encode()}, until="only supplies dates")
    assert "with no date" not in visitor.click("Date 1 game from the uploaded schedule").text
    assert library.load("feed").games["date"].tolist() == ["2024-01-05"]
    assert "typing slip" not in visitor.choose("Saved season", "typed").click("Merge them").text
    assert [name for name in library.load("typed").names.values() if "Guard" in name] == ["Guard Alfa"]
    assert "2 games, 2 with" in visitor.choose("Games to remove", "1: Us").click("Delete 1 game for good").text
    assert library.load("typed").games["game_id"].tolist() == ["0", "2"]


def test_a_hosted_visitor_cannot_change_the_library(new_visitor, home):
    library.update("ours", lambda held: library.load("wnba-2024"))
    with driver.serving(driver.HOSTED, home) as (address, _):
        visitor = new_visitor(address).open("your_data").click("Try a simulated game")
        assert "Your upload" in visitor.text
        assert "Save" not in visitor.text
        assert "Remove" not in visitor.text
