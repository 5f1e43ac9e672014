"""One game has one answer, through every function, command and page."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from lineups import forecast, library, planner
from lineups.forecast import night
from lineups.importing import import_files
from lineups.team import NO_REQUESTS
from scrapers.files import File
from tests.forecast.seasons import only
from tests.forecast.test_pages import words
from tests.ui.test_views import run

# So early in a season that there are ratings only with the prior one.
NAME, DATE, TEAM, OPPONENT, STAR = "nba-2025-26", "2025-10-24", "CLE", "BKN", "Donovan Mitchell"


@pytest.fixture(scope="module")
def season():
    return library.load(NAME)


@pytest.fixture(scope="module")
def game(season):
    return forecast.forecast_game(season, TEAM, date=DATE)


def seconds(table):
    return table.set_index("player").loc[STAR, "predicted_seconds"]


def margin(table, game):
    return table.set_index(["game_id", "team"]).loc[(game.fixture.game_id, TEAM), "predicted_margin"]


def test_the_game_has_its_own_opponent_venue_and_prior(game):
    own, rival = game
    assert (own.team, own.venue, rival.team, own.margin.source) == (TEAM, "away", OPPONENT, "ratings")
    assert own.final_margin == pytest.approx(4.0, abs=0.05)


def test_every_function_agrees(season, game):
    game_id, tonight = game.fixture.game_id, night.open_slate(season, DATE)
    at_the_tip = forecast.typed_game(season, TEAM, 1, "12:00", played=[], date=DATE)
    tables = [
        forecast.forecast_game(season, OPPONENT, game_id=game_id).table(),
        forecast.forecast(season, TEAM, by="player", game_id=game_id),
        forecast.forecast(season, TEAM, by="player", date=DATE, horizon=1),
        forecast.next_game(season, TEAM, game_id).players,
        forecast.slate(season, DATE, team=TEAM),
        forecast.live(season, at_the_tip._replace(sides={TEAM: game[0].state})),
        tonight.forecast(tonight.game_of(TEAM)).table(),
    ]
    assert {seconds(table) for table in tables} == {seconds(game[0].players())}
    assert forecast.simulate(season, TEAM, 3, 1, date=DATE).equals(game.simulated(3, 1))
    plan = planner.plan(planner.baseline(planner.recent(season, TEAM), date=DATE), NO_REQUESTS)
    assert (plan.date, plan.opponent.context.team, plan.baseline.context.day) == (DATE, OPPONENT, game[0].context.day)

    # A backtest plays fewer games, with luck of their own.
    early = only(season, season.games["date"] <= DATE)
    assert margin(forecast.backtest(early, TEAM, by="game"), game) == pytest.approx(game[0].final_margin, abs=0.02)
    tested = forecast.backtest(early, TEAM, by="player").query("game_id == @game_id")
    assert seconds(tested) == pytest.approx(seconds(game[0].players()), abs=45)


def test_every_command_agrees(game, cli, tmp_path):
    def table(command, *options):
        outcome = cli(command, NAME, "--team", TEAM, "--out", tmp_path / "out.csv", *options)
        assert not outcome.status, outcome.err
        return pd.read_csv(tmp_path / "out.csv", dtype={"game_id": str})

    by_id, by_date = ["--game", game.fixture.game_id], ["--date", DATE]
    tables = [table("slate", *by_date), table("forecast", *by_id, "--by", "player")]
    assert {seconds(rows) for rows in tables} == {round(seconds(game[0].players()), 2)}
    for rows in (
        table("slate", *by_date, "--by", "game"),
        table("live", *by_date, "--period", 1, "--clock", "12:00", "--by", "game"),
        table("backtest", "--by", "game"),
    ):
        assert margin(rows, game) == round(game[0].final_margin, 2)
    assert table("matchups", *by_id)["seconds"].tolist() == forecast.facing(*game)["seconds"].round(2).tolist()
    assert table("simulate", *by_id, "--games", 3, "--seed", 1)["lineup"].equals(game.simulated(3, 1)["lineup"])
    assert table("scout", *by_date, "--table", "fives")["chance"].equals(night.likely_fives(game)["chance"].round(4))
    table("plan", *by_id, "--sheet", tmp_path / "sheet.html")
    assert f"v Brooklyn Nets: game sheet, {DATE}" in (tmp_path / "sheet.html").read_text()


def test_every_page_agrees(game):
    link = {"season": NAME, "date": DATE, "team": TEAM}
    expected = f"Cleveland Cavaliers by {game[0].final_margin:.1f}, winning {game[0].win_chance:.0%} of the time"
    for title in ("Next game", "Game"):
        assert expected in words(run(title, **link))
    shown = run("Next game", **link, slate="players").dataframe[-1].value.set_index("player")
    assert shown.loc[STAR, "predicted_minutes"] == pytest.approx(seconds(game[0].players()) / 60)
    assert f"win **{game[0].win_chance:.0%}**" in words(run("Game", **link, when="during", at="0"))
    assert re.search(f"against Brooklyn Nets, {DATE}", words(run("Planner", **link)))


def test_the_schedule_gives_the_next_game_its_opponent_and_kind(wnba):
    schedule = File("schedule.csv", b"game_id,date,away,home\n1042400101,2024-09-22,ATL,NYL")
    season = import_files([schedule], wnba).season
    game = forecast.forecast_game(season, "NYL")
    assert (game.fixture.game_type, game[0].venue, game[1].team) == ("playoffs", "home", "ATL")
    assert forecast.forecast_game(season, "NYL", game_id="1042400101").table().equals(game.table())


def test_one_game_is_forecast_from_playoff_games_too(wnba):
    late = wnba.games["date"] > "2024-09-01"
    season = replace(wnba, games=wnba.games.assign(game_type=wnba.games["game_type"].mask(late, "playoffs")))
    own = forecast.forecast_game(season, "NYL")[0]
    assert own.context.played == planner.baseline(planner.recent(season, "NYL")).context.played == 40
    assert (
        forecast.forecast(season, "NYL", by="player")["predicted_seconds"][0] == own.players()["predicted_seconds"][0]
    )
