import gzip

import pandas as pd
import pytest

from lineups import forecast, library
from lineups.season.schema import as_text, validated
from scrapers.files import File
from tests import render, simulator
from tests.reading import season_of

GAMES = simulator.season(4)
LISTED = [(game.game_id, "BOS", person.id) for game in GAMES for person in simulator.roster("BOS")[1:]]
PLAIN = "game_id,team,player_id\n" + "".join(",".join(row) + "\n" for row in LISTED)


@pytest.fixture(scope="module")
def season():
    return season_of(*map(render.v2_csv, GAMES), render.schedule_csv(GAMES))


def read(path):
    return pd.read_csv(path, dtype={"game_id": str, "player_id": str, "lineup": str}, encoding="utf-8-sig")


def test_forecast_writes_players_with_intervals(cli, tmp_path):
    news = ["--without", "Plum", "--minutes", "A'ja Wilson=30", "--with", "Caitlin Clark", "--starter", "Caitlin Clark"]
    options = ["--team", "lva", "--by", "player", "--train-games", 20, "--horizon", 2]
    assert cli("forecast", "wnba-2024", "--out", tmp_path / "f.csv", *options, *news).status == 0
    table = read(tmp_path / "f.csv").set_index("player")
    assert table.loc["Kelsey Plum", "high_seconds"] == 0
    assert table.loc["A'ja Wilson", "predicted_seconds"] == pytest.approx(3600)
    assert table.loc["Caitlin Clark", "low_seconds"] > 0


def test_each_team_has_one_row_for_units_not_yet_seen(cli, tmp_path):
    cli("forecast", "wnba-2024", "--out", tmp_path / "f.csv", "--train-games", 20)
    table = read(tmp_path / "f.csv")
    assert table.columns[:5].tolist() == ["team", "lineup", "players", "predicted_seconds", "actual_seconds"]
    assert table.loc[table["lineup"].isna(), "team"].tolist() == sorted(set(table["team"]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--team", "XXX"], "there is no team"),
        (["--team", "LVA", "--without", "Caitlin Clark"], "has not played for LVA"),
        (["--model", "fixed", "--without", "Caitlin Clark"], "use the forecast model"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(cli, tmp_path, options, message):
    outcome = cli("forecast", "wnba-2024", "--out", tmp_path / "f.csv", *options)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert message in outcome.err
    assert not (tmp_path / "f.csv").exists()


def test_a_backtest_gives_time_only_to_those_who_could_play(cli, tmp_path, season):
    library.update("made-up", lambda _: season)
    (tmp_path / "a.csv").write_text(PLAIN)
    outcome = cli(
        "backtest", "made-up", "--out", tmp_path / "b.csv", "--by", "player", "--available", tmp_path / "a.csv"
    )
    assert "4 of 8 team games" in outcome.out
    table = read(tmp_path / "b.csv").query("team == 'BOS' and predicted_seconds > 0")
    assert set(table[["game_id", "team", "player_id"]].itertuples(index=False, name=None)) == set(LISTED)


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(PLAIN.encode()),
        PLAIN.replace(",", ";").replace("\n", "\r\n\r\n").encode("utf-16"),
        (
            "Who could play\n\nPlayer ID\tTeam\tGAME_ID\n" + "".join(f"{p}.0\tbos\t{int(g)}\n" for g, _, p in LISTED)
        ).encode(),
        (PLAIN + "0021900001,LAL,2544\n").replace(LISTED[0][2], simulator.roster("BOS")[1].name).encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(season, data):
    expected = {(game.game_id, "BOS"): {row[2] for row in LISTED} for game in GAMES}
    assert forecast.read_available(season, File("list", data)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "list: "),
        ("game,player\n1,2\n", "needs a header"),
        ("game_id,team,player_id\n0021900001,LAL,2544\n", "no game of this season"),
        (PLAIN.replace("BOS", "LAL"), "'LAL' did not play"),
        (PLAIN.replace("BOS,9", "BOS,8"), "no game lists five"),
        (PLAIN + f"{GAMES[0].game_id},BOS,\n", "lacks its game, team or player"),
        (PLAIN.replace(GAMES[0].game_id, "2.3E+07"), "save the column as text"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(season, text, message):
    with pytest.raises(ValueError, match=message):
        forecast.read_available(season, File("list", text.encode()))


def test_forecast_says_who_is_doubtful(cli, tmp_path):
    command = ["forecast", "nba-2024-25", "--out", tmp_path / "f.csv", "--team", "ORL", "--train-games", 30]
    said = cli(*command).out
    assert "Paolo Banchero (25)" in said
    assert "--with PLAYER" in said
    assert "Paolo Banchero" not in cli(*command, "--with", "Paolo Banchero").out


def test_a_team_with_only_playoff_games_is_pointed_to_the_option(cli, tmp_path, season):
    last = season.games["game_id"].iloc[-1]
    games, stints, plays, events = (
        season.games.copy(),
        season.stints.copy(),
        season.plays.copy(),
        as_text(season.events),
    )
    games.loc[games["game_id"] == last, "game_type"] = "playoffs"
    for table, column in ((games, "home"), (games, "away"), (stints, "team"), (plays, "team"), (events, "team")):
        table.loc[(table["game_id"] == last) & (table[column] == "BOS"), column] = "NEW"
    tables = {"games": games, "stints": stints, "plays": plays, "events": events}
    library.update("late", lambda _: validated(season.tables | tables))
    out = ["late", "--out", tmp_path / "f.csv"]
    for command in ("forecast", "backtest"):
        assert "only playoff games: NEW. --playoffs" in cli(command, *out).out
    assert "only playoff games" not in cli("forecast", *out, "--playoffs").out
    assert "NEW" in set(read(tmp_path / "f.csv")["team"])
    assert "NEW, from 1 of its games" in cli("plan", *out, "--team", "NEW").out
