"""The jobs of a game night, each from a link to a fresh session, on a laptop and on a phone."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pypdf
import pytest

from lineups import export, forecast, library
from lineups.forecast.evaluation import record
from lineups.tables.columns import rounded
from scrapers.files import File
from tests import render, simulator
from tests.browser import driver
from tests.forecast.test_report import pdf
from tests.reading import season_of

DAY = "2024-07-02"
GAME = "Indiana Fever at Las Vegas Aces"
WILSON, COLLIER = "A'ja Wilson", "Napheesa Collier"
# Made up, in the league's layout.
REPORT = pdf(
    """Injury Report: 07/02/24 05:30 PM
07/02/2024 07:00 (ET) MIN@NYL Minnesota Lynx Collier, Napheesa Questionable Injury/Illness - Left Foot; Soreness
New York Liberty NOT YET SUBMITTED
09:30 (ET) IND@LVA Las Vegas Aces Wilson, A'ja Out Rest"""
)
SALARIES = """Id,Position,First Name,Nickname,Last Name,FPPG,Played,Salary,Game,Team,Opponent
7-1,F,A'ja,A'ja Wilson,Wilson,1,1,9800,IND@LV,LV,IND
7-2,G,Caitlin,Caitlin Clark,Clark,1,1,8100,IND@LV,IND,LV
7-3,G,Nobody,Nobody Known,Known,1,1,3000,IND@LV,LV,IND
"""
SCREENS = {
    "laptop": {},
    "phone": {"width": 390, "height": 844, "user_agent": "Mozilla/5.0 (Linux; Android 14) Mobile", "has_touch": True},
}


@pytest.fixture(params=SCREENS)
def analyst(request, new_visitor, server):
    return new_visitor(server, **SCREENS[request.param])


def table(visitor, label):
    return pd.read_csv(io.BytesIO(visitor.download(label)), encoding="utf-8-sig")


def fits(visitor):
    """Whether the page needs no scrolling sideways."""
    return visitor.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def first_half(game):
    actions = [action for action in render.live_actions(game) if action["period"] <= 2]
    return json.dumps({"game": {"gameId": game.game_id, "actions": actions}}).encode()


def test_a_nights_minutes_from_the_injury_report(analyst):
    analyst.open("next_game", season="wnba-2024", date="2024-09-30").news("Injury report")
    analyst.upload({"report.pdf": REPORT}, until=f"{DAY}: 4 games")
    assert "reports of 3 of 8 teams" in analyst.text
    assert f"{COLLIER} · Questionable" in analyst.text
    assert f"{WILSON} · Out\t0.0" in analyst.text
    assert fits(analyst)
    season = library.load("wnba-2024")
    report = forecast.read_report(season, File("report", REPORT))
    expected = forecast.slate(season, DAY, report=report, by="box", line=24.5)
    assert analyst.download("Every player's minutes") == export.csv_bytes(rounded(expected, "projected-box"))


def test_scouting_tonights_opponent(analyst):
    analyst.open("next_game", season="wnba-2024", date=DAY)
    analyst.page.locator("a[href*='team=LVA']", has_text="Scout").click()
    analyst.page.wait_for_url("**/game?*")
    for part in (GAME, "Starters and closers", "When the stars sit", "Against them this season", "Blowouts"):
        assert part in analyst.settle().text
    assert fits(analyst)
    assert WILSON in set(table(analyst, "When the stars sit")["player"])
    assert "Aliyah Boston" in set(table(analyst.choose("Whose rests", "Aliyah Boston"), "When the stars sit")["player"])
    report = analyst.download("Printable report").decode()
    analyst.page.set_content(report)
    for paper in ("A4", "Letter"):
        (sheet,) = pypdf.PdfReader(io.BytesIO(analyst.page.pdf(format=paper))).pages
        assert "Caitlin Clark" in sheet.extract_text()


def test_following_a_game(analyst):
    analyst.open("next_game", season="wnba-2024", date=DAY, team="LVA").go("Game").click("During")
    assert f"{GAME}, End of Q2, Las Vegas Aces +" in analyst.text
    assert fits(analyst)
    analyst.page.get_by_role("slider").press("ArrowRight")
    assert "Q3 9:50" in analyst.settle().text
    players = table(analyst, "Final minutes")
    assert players.groupby("team")["played_minutes"].sum().tolist() == pytest.approx([5 * 1210 / 60] * 2, abs=0.1)

    analyst.click("Type it in")
    box = f"{WILSON} 20:00 4\nPlum 20 0\nJackie Young 20 1\nChelsea Gray 20 1\nStokes 20 1"
    analyst.page.get_by_role("textbox", name="Minutes and fouls").fill(box)
    analyst.click("Forecast the rest")
    hers = table(analyst, "Final minutes").set_index("player").loc[WILSON]
    assert hers["fouls"] == 4
    assert 20 < hers["final_low_minutes"] < hers["final_minutes"] < hers["final_high_minutes"]
    assert "the forecast missed by" in analyst.click("After").text
    assert not analyst.problems


def test_a_fantasy_player_gets_projections_under_the_sites_ids(analyst):
    analyst.open("next_game", season="wnba-2024", date=DAY).choose("Line on", "Points + rebounds + assists")
    assert "Projected: " in analyst.text
    assert fits(analyst)
    analyst.click("Fantasy").upload({"players.csv": SALARIES.encode()}, nth=-1, until="ids and salaries")
    analyst.page.keyboard.press("Escape")
    assert "Nobody Known (LV)" in analyst.text
    assert "FanDuel scoring" in analyst.text
    rows = table(analyst, "with ids and salaries")
    assert rows[["site_id", "player", "salary"]].to_numpy().tolist() == [
        ["7-1", WILSON, 9800],
        ["7-2", "Caitlin Clark", 8100],
    ]
    assert rows["fantasy"].between(25, 60).all()


def test_a_journalist_saves_a_games_story_as_a_picture(visitor):
    visitor.open("game", season="nba-2024-25", date="2025-04-01", team="DEN").click("After")
    assert "Minnesota Timberwolves 140, Denver Nuggets 139" in visitor.text
    assert "Westbrook fouls; Alexander-Walker makes 2 of 3 at the line" in visitor.text
    visitor.page.locator(".js-plotly-plot").first.hover()
    with visitor.page.expect_download() as started:
        visitor.page.locator(".modebar-btn[data-title*='Download']").first.click()
    assert started.value.path().read_bytes().startswith(b"\x89PNG")
    assert "The largest swings" in visitor.click("During").text


def test_a_scout_gets_a_series_under_his_choices(analyst):
    analyst.open("game", season="wnba-2024", date="2024-09-20", team="LVA").click("Series")
    analyst.choose("Against", "Seattle Storm").click("3")
    usual = table(analyst, "series").groupby("team")["chance"].sum()
    assert "Playoff rotations" in analyst.text
    assert fits(analyst)
    without = table(analyst.news("Your choices").edit("Wilson", "Status", "Out"), "series")
    assert sorted(without["games"]) == [2, 2, 3, 3]
    assert without.groupby("team")["chance"].sum()["LVA"] < usual["LVA"] - 0.05


def test_a_front_office_values_a_trade_in_wins(analyst):
    analyst.open(season="wnba-2024").go("Outlook").choose("Changing teams", WILSON).choose("goes to", "Chicago Sky")
    assert "Chicago Sky: +" in analyst.text
    assert fits(analyst)
    changes = table(analyst, "outlook (CSV)").set_index("team")["wins_change"]
    assert changes["LVA"] < -1 < 1 < changes["CHI"]
    assert set(table(analyst, "before and after")["team"]) == {"LVA", "CHI"}


def test_choices_outlast_another_team_and_another_page(visitor):
    visitor.open("next_game", season="wnba-2024", date=DAY, team="LVA").news("Your choices")
    visitor.edit("Wilson", "Status", "Out").choose("Newcomers", COLLIER)
    assert "Minnesota Lynx with your choices: worth -" in visitor.text
    visitor.choose("Team", "Indiana Fever").go("Team").go("Game")
    assert f"{GAME}, {DAY}" in visitor.text
    assert "Wilson (Out, chosen)" in visitor.text
    minutes = table(visitor.go("Next game"), "Every player's minutes").groupby(["player", "team"])["predicted_minutes"]
    assert minutes.sum()[WILSON].to_dict() == {"LVA": 0}
    assert minutes.sum()[COLLIER].gt(0).to_dict() == {"LVA": True, "MIN": False}
    assert visitor.go("Planner").selections["date"] == [DAY]
    boxes = visitor.choose("Team", "Las Vegas Aces").page.get_by_test_id("stMultiSelect")
    assert f"Out: {WILSON}" in visitor.text
    assert COLLIER in boxes.filter(has_text="Newcomers").text_content()


def test_an_upload_and_the_live_feed_of_the_owner_alone(new_visitor, server, home):
    *earlier, tonight = simulator.season(5)
    season = season_of(*map(render.v2_csv, earlier), render.schedule_csv([*earlier, tonight]))
    library.update("made-up", lambda _: season)
    asked = []

    class Feed(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(first_half(tonight))

        def log_message(self, *_):
            pass

    view = {"when": "during", "so_far": "file"}
    with ThreadingHTTPServer(("127.0.0.1", 0), Feed) as feed:
        threading.Thread(target=feed.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{feed.server_port}/{{endpoint}}"
        settings = {"LINEUPS_STATS_URL": address, "LINEUPS_LIVE_URL": address, "no_proxy": "127.0.0.1"}
        with driver.serving(driver.OWN, home, **settings) as (own, _):
            owner = new_visitor(own).open("game", season="made-up", date=tonight.date, **view)
            fed = table(owner.click("Get the league's live feed"), "Final minutes")
            assert "End of Q2" in owner.text
            owner.upload({"so-far.json": first_half(tonight)}, nth=1, until="so-far.json")
            pd.testing.assert_frame_equal(table(owner, "Final minutes"), fed)
        feed.shutdown()
    assert asked == [f"/liveData/playbyplay/playbyplay_{tonight.game_id}.json"]
    assert fed.groupby("team")["played_minutes"].sum().tolist() == pytest.approx([120, 120], abs=0.1)
    assert len(library.load("made-up").games) == 4
    assert "live feed" not in new_visitor(server).open("game", season="wnba-2024", **view).text


def test_the_track_record_shows_the_librarys_figures(visitor):
    past = record.look_back(library.load("wnba-2024"), "MIN")
    summary = forecast.record_summary(past.games)
    visitor.open("track_record", season="wnba-2024", team="MIN")
    assert visitor.metric("80% intervals that held") == f"{summary['coverage']:.0%}"
    assert visitor.metric("Miss for a player") == f"{summary['mae_minutes']:.1f} min"
    hers = record.player_errors(past.players[past.players["player"] == COLLIER]).iloc[0]
    assert "The last ten games" in visitor.click("Projections").text
    visitor.click("One player").choose("Player", COLLIER)
    assert visitor.metric("Miss in a game") == f"{hers['mae_minutes']:.1f} min"


def test_names_are_found_without_accents_and_enter_takes_one(visitor):
    visitor.open("game", season="nba-2024-25", date="2025-01-23", team="DEN", when="during", so_far="file")
    visitor.news("Your choices")
    box = visitor.page.get_by_role("combobox", name="Newcomers")
    box.click()
    box.fill("Doncic")
    box.press("Enter")
    assert visitor.settle().selections["chose"] == ["DEN 2025-01-23 joins 1629029"]
    assert "Dončić moves from" in visitor.text


def test_the_track_record_keeps_its_file_from_page_to_page(visitor):
    visitor.open("track_record", season="wnba-2024", team="NYL")
    visitor.upload({"fit.csv": b"game_id,team\n"}, until="needs a header")
    assert "needs a header" in visitor.go("Players").go("Track record").text
