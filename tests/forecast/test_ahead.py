"""A game's story, a series, and the season's wins."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from lineups import forecast, library
from lineups.forecast import night
from lineups.forecast.ahead.wins import given_error, wins_distribution
from lineups.forecast.evaluation import record
from lineups.forecast.night import scouting
from lineups.season import validated
from tests.forecast.seasons import only


@pytest.fixture(scope="module")
def thriller(nba):
    """Minnesota's 140–139 win at Denver, in two overtimes."""
    return forecast.forecast_game(nba, "DEN", game_id="0022401102")


def test_a_story_runs_from_the_forecast_to_the_result(thriller):
    story, swings = night.story(thriller), night.swings(thriller, 12)
    assert story["swing"].sum() == pytest.approx(-thriller[0].win_chance)
    assert story[["clock", "lead", "win_chance"]].iloc[-1].tolist() == ["2OT 0:00", -1, 0]
    assert swings["play"][0] == "Westbrook fouls; Alexander-Walker makes 2 of 3 at the line"
    miss = (
        night.swings(thriller, len(story)).query("period == 6 and play == 'Westbrook misses a two'").nlargest(1, "time")
    )
    assert miss["swing"].item() < -0.05


@pytest.mark.parametrize(("by", "on_court"), [("player", 5), ("lineup", 1)])
def test_the_chance_gained_adds_up_to_the_games(thriller, by, on_court):
    sums = night.chance_gained(thriller, by).groupby("team")[["gained", "minutes"]].sum() / on_court
    chance = thriller[0].win_chance
    assert sums.loc[["DEN", "MIN"]].to_numpy() == pytest.approx(np.array([[-chance, 58], [chance, 58]]))


def test_the_scout_gets_the_leading_scorers_or_his_own_choice(thriller):
    season = library.load("nba-2025-26")
    houston = forecast.forecast_game(season, "HOU", date="2026-01-20")
    assert "Kevin Durant" in set(night.star_rests(houston)["player"])
    assert set(night.star_rests(thriller, ["203497"])["player"]) == {"Rudy Gobert"}


def test_results_against_an_opponent_are_of_earlier_meetings(nba, thriller):
    results = night.head_to_head(thriller).query("unit == 'Jokić'").set_index("against")
    assert results.loc["Minnesota Timberwolves", ["games", "plus_minus"]].tolist() == [3, -42]
    assert results.loc["A. Edwards", "minutes"] < results.loc["Minnesota Timberwolves", "minutes"]
    assert scouting.side_by_side(results.reset_index()).iloc[0, 1] == "-42 in 110 min"
    assert night.head_to_head(forecast.forecast_game(nba, "DEN", date="2024-11-01")).empty


def test_wins_are_distributed_as_a_list_of_every_outcome_says():
    chances = [0.2, 0.55, 0.9, 0.5]
    weights, by_error = given_error(chances)
    expected = np.zeros(5)
    for results in product([0, 1], repeat=4):
        expected[sum(results)] += weights @ np.where(results, by_error, 1 - by_error).prod(axis=1)
    assert wins_distribution(chances) == pytest.approx(expected)
    assert weights @ by_error == pytest.approx(chances)


def test_a_series_of_one_game_is_that_game_and_a_longer_one_favours_the_better_team(wnba):
    one, seven = (forecast.series(wnba, "NYL", "DAL", best_of=length) for length in (1, 7))
    assert one.outcomes()["chance"][0] == pytest.approx(one.game(at_home=True)[0].win_chance)
    table = seven.outcomes()
    assert table["games"].tolist() == [4, 5, 6, 7, 7, 6, 5, 4]
    assert table["chance"].sum() == pytest.approx(1)
    assert table["chance"][:4].sum() > one.outcomes()["chance"][0]
    assert seven.game(at_home=False)[0].context.is_playoffs


def test_games_already_played_count_in_a_series(wnba):
    meetings = wnba.games[wnba.games["home"].isin(["NYL", "LVA"]) & wnba.games["away"].isin(["NYL", "LVA"])]
    games = wnba.games.assign(game_type=wnba.games["game_type"].mask(wnba.games.index.isin(meetings.index), "playoffs"))
    season = replace(wnba, games=games)
    series = forecast.series(season, "LVA", "NYL", best_of=5, date=meetings["date"].iloc[2])
    assert series.score == (0, 2)
    assert series.outcomes()[["team", "games"]].to_numpy().tolist() == [["LVA", 5], ["NYL", 5], ["NYL", 4], ["NYL", 3]]
    assert forecast.series(season, "LVA", "NYL", best_of=5).outcomes().to_numpy().tolist() == [
        ["NYL", 3, pytest.approx(1)]
    ]
    with pytest.raises(ValueError, match="stands 0–3, so it is not the best of 3"):
        forecast.series(season, "LVA", "NYL", best_of=3)


def as_it_stood(season, date, with_schedule=True):
    schedule = season.games.loc[(season.games["date"] >= date) & with_schedule, list(season.schedule.columns)]
    return validated(only(season, season.games["date"] < date).tables | {"schedule": schedule})


def test_an_outlook_shares_out_every_game_and_knows_nothing_later(wnba):
    teams = forecast.outlook(wnba, "2024-07-01").teams
    assert teams["predicted_wins"].sum() == pytest.approx(240)
    assert teams.eval("wins + losses + games_left").eq(40).all()
    assert teams.eval("wins <= low_wins < predicted_wins < high_wins").all()
    pd.testing.assert_frame_equal(
        teams, forecast.outlook(as_it_stood(wnba, "2024-07-01"), "2024-07-01").teams, atol=0.02
    )
    final = forecast.outlook(wnba).teams.set_index("team")
    assert final.loc["NYL", ["wins", "predicted_wins", "low_wins", "high_wins"]].tolist() == [32] * 4


def test_without_a_schedule_an_outlook_says_so(wnba):
    for date in (None, "2024-06-15"):
        with pytest.raises(ValueError, match="no schedule of the games to come"):
            forecast.outlook(as_it_stood(wnba, "2024-07-01", with_schedule=False), date)


def test_before_the_first_game_last_seasons_best_lead():
    teams = forecast.outlook(library.load("nba-2025-26"), "2025-10-21").teams
    assert teams["team"][0] == "OKC"
    assert teams["predicted_wins"].between(14, 68).all()


def test_the_commands_value_a_move_and_write_a_series_and_a_story(cli, tmp_path, few_games):
    out, players = tmp_path / "out.csv", tmp_path / "players.csv"
    outcome = cli(
        "outlook", "nba-2024-25", "--date", "2025-01-01", "--move", "Jokic=WAS", "--out", out, "--players", players
    )
    assert "WAS: +" in outcome.out
    changes = pd.read_csv(out).set_index("team")["wins_change"]
    assert changes["DEN"] < -5 < 4 < changes["WAS"]
    assert pd.read_csv(players).groupby("team")["player"].first().to_dict() == dict.fromkeys(
        ["DEN", "WAS"], "Nikola Jokić"
    )
    cli(
        "series",
        "wnba-2024",
        "--team",
        "NYL",
        "--opponent",
        "MIN",
        "--without",
        "Collier",
        "--out",
        out,
        "--players",
        players,
    )
    assert pd.read_csv(out).groupby("team")["chance"].sum()["NYL"] > 0.7
    assert pd.read_csv(players).set_index("player").loc["Napheesa Collier", "predicted_minutes"] == 0
    for table in ("chances", "swings", "players", "lineups"):
        assert cli("story", "nba-2024-25", "--game", "0022401102", "--table", table, "--out", out).status == 0
    assert (
        cli(
            "scout",
            "wnba-2024",
            "--date",
            "2024-07-02",
            "--team",
            "LVA",
            "--table",
            "against",
            "--star",
            "Aliyah Boston",
            "--out",
            out,
        ).status
        == 0
    )
    assert set(pd.read_csv(out)["against"]) == {"Indiana Fever", "Boston"}


def test_the_track_record_sets_projections_beside_their_baselines(wnba):
    errors = record.projection_errors(record.look_back(wnba, "MIN")).set_index("projection")
    assert errors.index.tolist() == ["Points", "Rebounds", "Assists", "Fantasy points", "Winning"]
    assert errors["over_baseline"][:4].between(0.8, 1.02).all()
    assert errors["held_share"][:4].between(0.75, 0.95).all()
    assert errors.loc["Winning", ["error", "baseline_error"]].between(0.12, 0.3).all()
