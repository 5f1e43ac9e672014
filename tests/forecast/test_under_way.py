"""The game chain from a moment of a game."""

import io
from dataclasses import replace

import pandas as pd
import pytest

from lineups import forecast, library
from lineups.season import team_games
from scrapers.files import File
from tests import render, simulator
from tests.forecast.seasons import only
from tests.reading import season_of

FIVE = ["Jokic", "Jamal Murray", "Porter", "Braun", "Gordon"]
AT_THE_HALF = [*(f"{name}=18" for name in FIVE), "Westbrook=12", "Peyton Watson=10", "Strawther=8"]


def rest(nba, period=2, clock="0:00", played=AT_THE_HALF, lead=0, news=None, **state):
    game = forecast.typed_game(nba, "DEN", period, clock, played=played, lead=lead, date="2025-03-10", **state)
    table = forecast.live(nba, game, news=forecast.read_news(nba, "DEN", **news or {}))
    return table.set_index("player")["predicted_seconds"] / 60


def test_fouls_at_half_time_cost_minutes_and_six_end_the_night(nba):
    left = [rest(nba, fouls=[f"Braun={fouls}"])["Christian Braun"] for fouls in (1, 4, 6)]
    assert left[0] > left[1] + 1
    assert left[2] == 0


def test_a_rout_sends_the_starters_to_the_bench(nba):
    played = [*(f"{name}=27" for name in FIVE), "Westbrook=18", "Peyton Watson=15", "Strawther=12"]
    level, routed = (rest(nba, 3, played=played, lead=lead)["Nikola Jokić"] for lead in (0, -32))
    assert routed < level - 3


def test_requests_are_about_the_whole_game(nba):
    left = rest(nba, news={"minutes": ["Jokic=30"], "without": ["Jamal Murray"]})
    assert left["Nikola Jokić"] == pytest.approx(12, abs=0.01)
    assert left["Jamal Murray"] == 0
    with pytest.raises(ValueError, match=r"already played 18\.0 minutes"):
        rest(nba, news={"minutes": ["Jokic=10"]})


def test_regulation_that_ends_level_goes_on_and_otherwise_is_over(nba):
    played = [f"{name}=48" for name in FIVE]
    assert rest(nba, 4, played=played, lead=0).sum() >= 25
    assert rest(nba, 4, played=played, lead=1).sum() == 0


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"played": AT_THE_HALF[1:]}, "but these come to 102"),
        ({"period": 3, "clock": "11:30"}, "five players are on court, not 0"),
        ({"clock": "13:00"}, "there is no 13:00 left"),
    ],
)
def test_a_typed_game_that_cannot_be_is_refused(nba, state, message):
    with pytest.raises(ValueError, match=message):
        rest(nba, **state)


@pytest.mark.parametrize("at", [1200, 1500])
def test_changing_everything_after_the_moment_leaves_the_forecast_the_same(wnba, at):
    season = only(wnba, wnba.games["date"] < "2024-06-12")
    game = team_games(season).query("team == 'LVA'").iloc[7]
    later = season.games.loc[season.games["date"] >= game["date"], "game_id"]

    def after(table, column):
        is_after = (
            (table[column] >= at) if column == "start" else (table[column] > at) | (table["period"] > 2) & (at == 1200)
        )
        return table["game_id"].isin(later) & ((table["game_id"] != game["game_id"]) | is_after)

    stints, plays, events = season.stints, season.plays, season.events
    strangers = stints.loc[stints["team"] == "NYL", "lineup"].iloc[0]
    changed = replace(
        season,
        games=season.games.assign(home_points=season.games["home_points"].mask(season.games["game_id"].isin(later), 0)),
        stints=stints.assign(
            lineup=stints["lineup"].mask(after(stints, "start"), strangers),
            points_for=stints["points_for"].mask(after(stints, "start"), 9),
        ),
        plays=plays.assign(points=plays["points"].mask(after(plays, "time"), 3)),
        events=events.assign(kind=events["kind"].mask(after(events, "time"), "foul")),
    )
    same, other = (
        forecast.backtest(each, "LVA", by="player", at=at).query("predicted_seconds > 0").set_index("game_id")
        for each in (season, changed)
    )
    columns = same.columns.drop("actual_seconds")
    pd.testing.assert_frame_equal(same.loc[game["game_id"], columns], other.loc[game["game_id"], columns])
    assert not same.loc[game["game_id"], "actual_seconds"].equals(other.loc[game["game_id"], "actual_seconds"])


@pytest.fixture(scope="module")
def games():
    return simulator.season(5)


def first_half(game):
    rows = pd.read_csv(io.StringIO(render.v2_csv(game)), dtype=str)
    return rows[rows["PERIOD"].astype(int) <= 2].to_csv(index=False).encode()


def test_an_unfinished_file_is_forecast_from_earlier_games_only(games):
    whole, earlier = (season_of(*map(render.v2_csv, each), render.schedule_csv(each)) for each in (games, games[:3]))
    file = File("so far", first_half(games[3]))
    table = forecast.live(whole, file)
    forecasts = table.columns.difference(["date", "actual_seconds", "actual_minutes"])
    pd.testing.assert_frame_equal(table[forecasts], forecast.live(earlier, file)[forecasts])
    by_team = table.groupby("team")[["played_seconds", "predicted_seconds"]].sum()
    assert by_team["played_seconds"].tolist() == [7200, 7200]
    assert by_team["predicted_seconds"].between(7200, 7500).all()


def test_the_command_stores_nothing_and_refuses_a_finished_game(cli, tmp_path, games):
    library.update("made-up", lambda _: season_of(*map(render.v2_csv, games[:4]), render.schedule_csv(games[:4])))
    (tmp_path / "half.csv").write_bytes(first_half(games[4]))
    outcome = cli("live", "made-up", tmp_path / "half.csv", "--out", tmp_path / "rest.csv", "--by", "minute")
    assert "of the games from here" in outcome.out
    assert pd.read_csv(tmp_path / "rest.csv")["minute"].agg(["min", "max"]).tolist() == [25, 48]
    assert len(library.load("made-up").games) == 4
    (tmp_path / "whole.csv").write_text(render.v2_csv(games[4]))
    assert "is over" in cli("live", "made-up", tmp_path / "whole.csv", "--out", tmp_path / "rest.csv").err


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"fouls": ["Jokic=60"]}, "Jokić can have from 0 to 6 whole fouls, and not 60"),
        ({"fouls": ["Jokic=5.9"]}, "whole fouls, and not 5.9"),
        ({"lead": float("nan")}, "a lead is a whole number of points"),
        ({"news": {"minutes": ["Jokic=45"]}}, "18.0 minutes and 24.0 are left, so he can't reach 45"),
        ({"news": {"minutes": [*(f"{name}>=40" for name in FIVE), "Westbrook=30"]}}, "five players have 120.0 left"),
    ],
)
def test_an_impossible_game_is_refused_by_name(nba, state, cause):
    with pytest.raises(ValueError, match=cause):
        rest(nba, **state)


def test_a_game_of_another_season_is_refused(wnba, nba):
    so_far = File("so-far.csv", "\n".join(render.v2_csv(simulator.simulate(1)).splitlines()[:150]).encode())
    with pytest.raises(ValueError, match="and this one began in 2024"):
        forecast.live(nba, so_far)
    with pytest.raises(ValueError, match="of another league"):
        forecast.live(wnba, so_far)


def test_a_line_to_stay_under_is_not_answered_for_over(cli, tmp_path):
    outcome = cli("forecast", "wnba-2024", "--team", "NYL", "--line", "Stewart<=28", "--out", tmp_path / "out.csv")
    assert "chance of going over" in outcome.err
