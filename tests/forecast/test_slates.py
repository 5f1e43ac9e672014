from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from lineups import forecast
from lineups.forecast import night
from lineups.forecast.one_game.report import NO_REPORT
from lineups.season import find_player
from lineups.season.nights import When, opening_night
from tests.forecast.seasons import ROUTINE, halves, only
from tests.forecast.test_report import read

DAY = "2024-07-02"  # IND at LVA, and three more games
WILSON = "A'ja Wilson"


def players(season, text=None, day=DAY, **more):
    report = read(season, text) if text else NO_REPORT
    return forecast.slate(season, day, report=report, **more).set_index("player")


@pytest.fixture(scope="module")
def usual(wnba):
    return players(wnba, line=30.5)


def test_a_slate_has_just_that_nights_games_beside_what_happened(wnba, usual):
    assert set(usual["game_id"]) == set(wnba.games.loc[wnba.games["date"] == DAY, "game_id"])
    teams = usual.groupby("team")
    assert teams["predicted_minutes"].sum().between(199.9, 203).all()
    assert teams["actual_minutes"].sum().tolist() == pytest.approx([200] * len(teams))
    assert (teams["likely_starter"].sum() == 5).all()
    assert usual.loc[WILSON, ["opponent", "venue", "likely_starter"]].tolist() == ["IND", "home", True]
    assert usual.loc[WILSON, "over_chance"] > 0.5


def test_nothing_of_that_night_or_later_is_used(wnba):
    text = f"team,player,status\nLVA,Chelsea Gray,questionable\nIND,{WILSON},probable"
    tables = [players(season, text, games=["IND@LVA"]) for season in (wnba, only(wnba, wnba.games["date"] < DAY))]
    full, blind = (table.reset_index().set_index(["team", "player"])["predicted_seconds"] for table in tables)
    pd.testing.assert_series_equal(full[full > 0], blind[blind > 0], atol=1)
    assert tables[1]["actual_seconds"].isna().all()


def test_a_status_is_a_chance_and_the_user_overrules_it(wnba):
    def asked(status, **news):
        row = players(wnba, f"{WILSON} {status}", team="LVA", news=forecast.read_news(wnba, **news)).loc[WILSON]
        return row["status"], row["play_chance"]

    assert asked("out") == ("Out", 0)
    assert asked("questionable") == ("Questionable", pytest.approx(0.6, abs=0.05))
    assert asked("out", with_=[WILSON]) == ("In, chosen", pytest.approx(1, abs=0.04))
    assert asked("probable", chances=[f"{WILSON}=0.3"]) == ("30%, chosen", pytest.approx(0.3, abs=0.05))


def test_a_regular_who_missed_games_is_fit_with_a_report_and_in_doubt_without(nba):
    def jokic(text):
        return players(nba, text, "2024-11-22", team="DEN").loc["Nikola Jokić"]

    without, whole = jokic("Aaron Gordon"), jokic("team,player,status\nDEN,Aaron Gordon,Out")
    assert without["status"] == "Missed last 3"
    assert 0.1 < without["play_chance"] < 0.8
    assert whole["status"] == "Not listed"
    assert whole["play_chance"] > 0.9


def test_a_player_listed_under_a_team_plays_for_it_alone_with_her_history(wnba):
    rows = players(wnba, f"team,player,status\nIND,{WILSON},Available", team="LVA").loc[WILSON].set_index("team")
    assert rows.loc["IND", "predicted_minutes"] > 20
    assert rows.loc["LVA", ["status", "predicted_minutes"]].tolist() == ["With Indiana Fever", 0]


def test_the_reports_games_are_on_a_slate_that_the_season_lacks(wnba):
    text = "09/25/2024 07:00 (ET) SEA@LVA Las Vegas Aces Wilson, A'ja Out Injury/Illness - Ankle"
    games = forecast.slate(wnba, "2024-09-25", report=read(wnba, text), by="game")
    assert games["team"].tolist() == ["SEA", "LVA"]
    assert games["predicted_margin"].sum() == pytest.approx(0)
    assert games["win_chance"].sum() == pytest.approx(1)


def test_the_opening_night(wnba):
    today, early = date(2024, 6, 20), wnba.games["date"] < "2024-06-10"
    so_far = only(wnba, early)
    scheduled = replace(so_far, schedule=wnba.games.loc[~early, list(wnba.schedule.columns)])
    assert opening_night(scheduled, today) == When("2024-06-20")
    assert opening_night(scheduled, date(2030, 1, 1)) == When("2024-06-10")
    assert opening_night(so_far, today) == When("2024-06-10")
    middle = opening_night(wnba, today).date
    assert "2024-06-20" < middle < "2024-08-20"
    assert (wnba.games["date"] == middle).sum() >= 4
    assert opening_night(halves(ROUTINE), today) == When()
    assert len(forecast.slate(scheduled, "2024-06-10", by="game")) == 2 * (wnba.games["date"] == "2024-06-10").sum()


def test_the_scouting_of_a_plain_rotation_finds_it():
    days = [f"2025-01-{day:02}" for day in range(1, 16)]
    tonight = night.open_slate(halves(*[ROUTINE] * 15, dates=days), "2025-01-20")
    (game,) = tonight.fixtures()
    sides = tonight.forecast(game)
    fives = night.likely_fives(sides).groupby("role")["player"].agg(lambda names: "".join(sorted(names)))
    assert fives["Starters"] == "ABCDE"
    assert set("BCDE") < set(fives["Closers"])
    assert night.habits(sides)["habit"].tolist() == ["The records have no fouls.", "The records have no scores."]


def test_scouting_says_when_a_star_sits_and_who_is_on_then(nba):
    tonight = night.open_slate(nba, "2025-01-23")
    sides = tonight.forecast(tonight.game_of("DEN", tonight.fixtures()))
    rests = night.star_rests(sides).query("player == 'Nikola Jokić'")
    assert {"Q2", "Q4"} <= {word for when in rests["when"] for word in when.split()}
    assert 6 <= rests["minutes"].sum() <= 14
    assert not rests["own_five"].str.contains("Jokić").any()
    assert rests["other_five"].str.count(",").eq(4).all()
    first = night.unit_meetings(sides).iloc[0]
    assert "Sabonis" in first["unit"]
    assert "Jokić" in first["opponent_unit"]
    assert first["opponent_rating"] > 0


def test_the_commands(cli, tmp_path, wnba):
    out, report = tmp_path / "out.csv", tmp_path / "report.txt"
    report.write_text("Caitlin Clark - doubtful\nNo One")

    def run(command, *more):
        outcome = cli(command, "wnba-2024", "--date", DAY, "--out", out, *more)
        assert outcome.status == 0, outcome.err
        return outcome.out, pd.read_csv(out)

    said, table = run("slate", "--report", report, "--without", "Collier", "--game", "IND@LVA", "--game", "MIN@NYL")
    assert "'No One': Not taken" in said
    minutes = table.set_index("player")["predicted_minutes"]
    assert minutes["Caitlin Clark"] < 1
    assert minutes["Napheesa Collier"] == 0
    assert (table["predicted_seconds"] == table["predicted_seconds"].round(2)).all()
    for by, column in {"lineup": "players", "minute": "on_court", "report": "meaning"}.items():
        assert run("slate", "--team", "LVA", "--by", by, "--report", report)[1][column].notna().all()
    margins = run("slate", "--team", "LVA", "--margin", "-9", "--without", "Caitlin Clark", "--by", "game")[1]
    assert margins.set_index("team")["predicted_margin"].to_dict() == {"IND": 9, "LVA": -9}
    change = run("scout", "--team", "LVA", "--with", "Collier", "--table", "change")[1]
    hers = change[change["player_id"].astype(str).str.startswith(find_player(wnba, "Collier"))].set_index("team")
    assert hers.loc["MIN", "minutes_after"] == hers.loc["LVA", "minutes_before"] == 0
    assert hers.loc["MIN", "worth_points"] < 0 < hers.loc["LVA", "worth_points"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--date", "2 July"], "not a date"),
        (["--date", "2024-12-25"], "no game on 2024-12-25"),
        (["--game", "LVA"], "AWAY@HOME"),
        (["--game", "LVA@LVA"], "can't play itself"),
        (["--game", "LVA@SEA", "--game", "NYL@LVA"], "LVA is in two"),
        (["--with", "Jewell Loyd"], "name his team"),
        (["--report", "missing.pdf"], "no such file"),
    ],
)
def test_the_command_refuses_with_the_cause(cli, tmp_path, options, cause):
    outcome = cli("slate", "wnba-2024", "--date", DAY, "--out", tmp_path / "out.csv", *options)
    assert outcome.status == 1
    assert cause in outcome.err


def test_a_report_of_another_date_is_refused(wnba):
    with pytest.raises(ValueError, match="is for 2024-07-03, not for 2024-07-02"):
        players(wnba, f"date,player,status\n2024-07-03,{WILSON},Out")
