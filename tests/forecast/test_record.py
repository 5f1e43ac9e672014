import pandas as pd
import pytest

from lineups import forecast, rotations
from lineups.forecast.evaluation.record import (
    calibration,
    coverage,
    in_game_record,
    look_back,
    player_errors,
    record_trend,
)
from lineups.library.storage import write_season
from lineups.season import everyone_of, find_player
from tests.forecast.seasons import ROUTINE, halves, only


@pytest.fixture(scope="module")
def early(wnba):
    return only(wnba, wnba.games["date"] < "2024-06-15")


@pytest.fixture(scope="module")
def record(early):
    return look_back(early, "MIN")


def test_a_players_rows_are_the_backtests_beside_her_last_five(early, record):
    hers = record.players.query("player == 'Napheesa Collier'")
    tested = forecast.backtest(early, "MIN", by="player").query("player == 'Napheesa Collier'")
    assert hers["median_minutes"].tolist() == pytest.approx((tested["median_seconds"][1:] / 60).tolist())
    assert hers["last_five_minutes"].iloc[6] == pytest.approx(tested["actual_seconds"].iloc[2:7].mean() / 60)
    pooled, summary = player_errors(record.players).iloc[0], forecast.record_summary(record.games)
    assert pooled[["mae_minutes", "held_share"]].tolist() == pytest.approx(
        [summary["mae_minutes"], summary["coverage"]]
    )


def test_the_track_record_agrees_with_the_backtests(early, record):
    record = record.games.set_index("game_id")
    for model in ("forecast", "halved", "fixed"):
        rows = forecast.backtest(early, "MIN", model=model).query("lineup != ''")
        errors = ((rows["predicted_seconds"] - rows["actual_seconds"]) ** 2).groupby(rows["game_id"]).sum()
        assert record[f"units_{model}_squared_seconds"].to_numpy() == pytest.approx(errors[record.index].to_numpy())
    whole = record_trend(record, window=len(record)).iloc[-1].drop("number").to_dict()
    assert whole == pytest.approx(forecast.record_summary(record))


def test_calibration_counts_every_chance_once(record):
    table = calibration(record)
    counts = table.groupby("chance_of")["forecasts"].sum()
    assert counts["Winning"] == len(record.games)
    assert counts["Playing"] == counts["Starting"] == counts["Passing a line"] == record.games["players"].sum()
    starting = table.query("chance_of == 'Starting'")["happened_share"]
    assert starting.iloc[0] < 0.15
    assert starting.iloc[-1] > 0.85


def test_the_in_game_record_is_of_the_minutes_that_remained():
    rows = in_game_record(halves(*[ROUTINE] * 8)).query("number == 8").set_index(["moment", "player"])
    assert rows.loc["Half-time", "actual_minutes"][["A", "B", "F", "G"]].tolist() == [10, 20, 0, 10]
    assert rows.loc["After three quarters", "last_five_minutes"][["A", "B", "G"]].tolist() == [0, 10, 10]
    assert rows.groupby("moment")["predicted_minutes"].sum()["Half-time"] == pytest.approx(100, abs=5)


def test_it_says_how_many_games_a_list_covers(early, record):
    lists = {(game, "MIN"): frozenset(everyone_of(early, "MIN")) for game in record.games["game_id"][:3]}
    games = forecast.track_record(early, "MIN", available=lists | {("another", "SEA"): frozenset()})
    assert games["listed"].sum() == 3
    assert f"in 3 of these {len(games)} team games" in coverage(games, lists)


def test_the_command_writes_the_pages_tables(cli, home):
    home.mkdir()
    write_season(halves(*[ROUTINE] * 4), home / "ours.season")

    def table(*options):
        assert not cli("record", "ours", "--out", home / "out.csv", *options).status
        return pd.read_csv(home / "out.csv")

    assert table("--table", "players", "--player", "G")["actual_minutes"].tolist() == [10, 10, 10]
    assert table("--table", "in-game")["moment"].tolist() == ["Half-time", "After three quarters"]
    assert "Winning" not in set(table("--table", "calibration")["chance_of"])
    assert "--player goes with" in cli("record", "ours", "--player", "G", "--out", home / "out.csv").err


def test_a_first_game_for_a_team_is_set_beside_the_last_five_elsewhere(wnba):
    traded = only(wnba, wnba.games["date"].between("2024-07-01", "2024-08-19"))
    mabrey = find_player(traded, "Mabrey")
    before = rotations.player_games(traded, mabrey).query("team == 'CHI'")["minutes"].tail(5).mean()
    games = rotations.select(traded, "CON").games["game_id"]
    for lists in (None, {(games.iloc[-2], "CON"): frozenset(everyone_of(traded, "CON"))}):
        first = look_back(traded, "CON", available=lists).players.query("player_id == @mabrey").iloc[0]
        assert first["game_id"] == games.iloc[-2]
        assert first["last_five_minutes"] == pytest.approx(before)
