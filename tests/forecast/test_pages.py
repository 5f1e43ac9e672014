import re
from dataclasses import replace

import pandas as pd
import pytest

from lineups import rotations
from lineups.season import find_player
from lineups.ui.analysis import rotation_charts
from tests.reading import season_of
from tests.ui import seasons
from tests.ui.test_views import run

pytestmark = pytest.mark.usefixtures("few_games")
NIGHT = {"season": "wnba-2024", "date": "2024-07-02", "team": "LVA"}


def words(app):
    return (
        " ".join(part.value for part in [*app.markdown, *app.info, *app.error]).replace("\\", "").replace("\u2060", "")
    )


@pytest.mark.parametrize(
    "upload", [seasons.one_game, seasons.one_team, seasons.no_substitutions, seasons.hostile, seasons.partly_scored]
)
def test_every_view_runs_on_awkward_uploads(upload):
    season = season_of(upload())
    dates = [{}]
    if len(season.games) > 1:
        dates.append({"date": season.games["date"].fillna(season.games["game_id"]).iloc[-1]})
    for date in dates:
        for view in ("games", "players"):
            assert not run("Next game", season, slate=view, **date).error
        views = [{"when": "before"}, *({"when": "during", "so_far": source} for source in ("file", "typed"))]
        for view in [*views, {"when": "during"}, {"when": "after"}] if date else views:
            app = run("Game", season, **view, **date)
            assert not [*app.error, *app.warning], view
    for view in ("before", "player", "during", "chances"):
        app = run("Track record", season, past=view, record="league" if len(season.teams) > 1 else "team")
        assert not app.error
        assert "forecasts" in words(app) if len(season.games) > 1 else "needs a second game" in words(app)


def test_the_first_night_of_a_season_says_that_there_is_nothing_to_go_on():
    for name in ("Next game", "Game", "Planner"):
        page = run(name, season="wnba-2024", date="2024-05-14")
        assert "is known of the players" in page.error[0].value
        assert all(table.key.startswith("choices") for table in page.dataframe)


def test_too_few_players_is_a_message_and_the_boxes_stay():
    season = season_of(seasons.no_substitutions())
    app = run("Next game", season)
    night = app.date_input[0].value.isoformat() if app.date_input else "next"
    app.query_params["chose"] = f"Us {night} out {next(iter(season.names))}"
    assert "only 4 would be left" in words(app.run())
    assert "Out" in app.dataframe[0].value["status"].tolist()


def test_a_game_added_by_hand_belongs_to_its_date():
    app = run("Next game", season="wnba-2024", date="2024-09-25")
    assert "Atlanta Dream against an average team" in words(app)
    next(box for box in app.selectbox if box.label == "Away").select("SEA").run()
    next(button for button in app.button if button.label == "Add").click().run()
    assert "Seattle Storm at Atlanta Dream" in words(app)
    link = {key: app.query_params[key] for key in app.query_params}
    assert "Seattle Storm at Atlanta Dream" in words(run("Next game", **link))
    assert "Seattle Storm at Atlanta Dream" not in words(run("Next game", **link | {"date": "2024-09-26"}))


def test_a_trade_shows_both_teams(wnba):
    said = words(run("Game", **NIGHT, chose=f"LVA 2024-07-02 joins {find_player(wnba, 'Napheesa Collier')}"))
    assert "**Las Vegas Aces** with your choices: worth **+" in said
    assert "**Minnesota Lynx** with your choices: worth **-" in said


def test_a_pasted_report_reaches_the_slate_and_can_be_overruled(wnba):
    def minutes():
        assert not app.run().exception
        return app.dataframe[-1].value.set_index("player").loc["A'ja Wilson", "predicted_minutes"]

    app = run("Next game", **NIGHT, slate="players")
    app.text_area("report-text").input("Wilson, A'ja Out\nNo One")
    assert minutes() == 0
    assert "No One" in app.warning[0].value
    app.query_params["chose"] = f"LVA {NIGHT['date']} in {find_player(wnba, 'Wilson', 'LVA')}"
    assert minutes() > 28


def test_a_typed_game_is_forecast_and_stays_typed():
    app = run("Game", **NIGHT, when="during", so_far="typed")
    box = next(area for area in app.text_area if area.label == "Minutes and fouls")
    box.input("A'ja Wilson 20:00 4\nPlum, 20, 0\nJackie Young=20\nChelsea Gray\t20\t1\nKiah Stokes 20 1")
    next(field for field in app.number_input if field.label == "Own points").set_value(50)
    next(field for field in app.number_input if field.label == "Opponent's points").set_value(30)
    next(button for button in app.button if button.label == "Forecast the rest").click().run()
    assert "End of Q2, Las Vegas Aces +20" in words(app)
    app.selectbox("url-team").select("NYL").run()
    assert "Type in the game so far for New York Liberty" in words(app)
    assert "End of Q2, Las Vegas Aces +20" in words(app.selectbox("url-team").select("LVA").run())


def test_a_stored_game_replays_from_any_second_and_with_a_debut(wnba):
    game = wnba.games[wnba.games["periods"] > 4].iloc[-1]
    view = {"season": "wnba-2024", "date": game["date"], "team": game["home"], "when": "during"}
    for second, clock in {0: "Q1 10:00", 1237: "Q3 9:23", 2400: "End of Q4, level", 2699: "OT 0:01"}.items():
        assert clock in words(run("Game", **view, at=str(second)))
    assert "End of Q2" in words(run("Game", **NIGHT, when="during"))


@pytest.mark.parametrize("title", ["Next game", "Game", "Planner"])
def test_a_page_says_which_report_it_used_and_that_a_reload_lost_it(title):
    app = run(title, **NIGHT)
    assert "Injury report: none was given" in captions(app)
    app.text_area("report-text").input("Wilson, A'ja Out").run()
    assert "Injury report: the pasted text" in captions(app)
    reloaded = run(title, **{key: app.query_params[key] for key in app.query_params})
    assert "injury report for this date is gone" in reloaded.warning[0].value


def captions(app):
    return " ".join(part.value for part in app.caption).replace("\\", "").replace("\u2060", "")


def test_a_printout_says_which_report_it_used(cli, tmp_path):
    (tmp_path / "news.txt").write_text("A'ja Wilson")
    scout = ["scout", "wnba-2024", "--date", "2024-07-02", "--team", "LVA", "--out", tmp_path / "out.html"]
    for more, said in (([], "none was given"), (["--report", tmp_path / "news.txt"], "news.txt")):
        assert f"Injury report: {said}" in cli(*scout, *more).out
        assert f"Injury report: {said}" in (tmp_path / "out.html").read_text()


def test_a_finished_season_has_no_game_still_to_be_played():
    said = words(run("Team", season="wnba-2024", team="NYL", train="40"))
    assert "still to be played" not in said
    assert "regular season is over" in said


@pytest.mark.parametrize("title", ["Team", "Rotations", "Lineups"])
def test_a_team_with_only_playoff_games_opens(wnba, title):
    theirs = (wnba.games[["away", "home"]] == "NYL").any(axis=1)
    season = replace(wnba, games=wnba.games.assign(game_type=wnba.games["game_type"].mask(theirs, "playoffs")))
    assert re.search(r"New York Liberty\*\*(: 40| over 2\d) games", words(run(title, season, team="NYL")))


def test_the_fewest_minutes_are_not_drawn_as_a_game_missed(wnba):
    selection = rotations.select(wnba, "NYL")
    (cells,) = rotation_charts.game_map(selection, rotations.by_game(selection)).data
    assert float(re.findall(r"[\d.]+", cells.colorscale[0][1])[-1]) >= 0.2


def test_undated_games_beside_a_dated_schedule_are_forecast():
    season = season_of(seasons.one_team())
    to_come = pd.DataFrame(
        [("next", "2031-01-05", "NYK", "BOS", "regular")], columns=list(season.schedule), dtype="str"
    )
    for name in ("Next game", "Game", "Planner"):
        assert not run(name, replace(season, schedule=to_come)).error
