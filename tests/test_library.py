import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from lineups import export, library
from lineups.library import storage
from lineups.season import find_player, team_games
from tests import render, simulator
from tests.reading import season_of, stints_of, surname

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def game_files(tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(4)]
    for path, game in zip(paths, simulator.season(4), strict=True):
        path.write_text(render.v2_csv(game))
    return paths


def test_import_adds_games_and_names_each_refusal(cli, game_files, tmp_path):
    (tmp_path / "empty.csv").touch()
    assert cli("import", *game_files[:2], "--name", "mine").status == 0
    outcome = cli("import", tmp_path / "empty.csv", *game_files[1:], "--name", "mine")
    assert (outcome.status, outcome.err.strip()) == (1, "Refused empty.csv: it is empty.")
    assert len(library.load("mine").games) == 4
    assert ["mine", "imported", "4", "2"] in [line.split() for line in cli("seasons").out.splitlines()]


@pytest.mark.parametrize("name", ["../outside", "/tmp/x", "a/b", "a\\b", "..", "", ".hidden", "a\n", "x" * 99])
def test_a_name_stays_inside_the_library(cli, game_files, name, home):
    assert "can't name a season" in cli("import", game_files[0], "--name", name).err
    assert "there is no season" in cli("stints", name, "--out", home / "x.csv").err
    assert not list(home.parent.rglob("*.season"))


def test_bundled_seasons():
    assert list(library.season_files()) == ["nba-2014-15", "nba-2015-16", "nba-2024-25", "nba-2025-26", "wnba-2024"]
    assert library.default_season() == "nba-2025-26"
    assert sum(path.stat().st_size for path in library.season_files().values()) < 30_000_000
    assert library.catalogue().games.tolist() == [1230, 1230, 1230, 1230, 240]


def test_adding_to_a_bundled_season_leaves_it_to_come_back(cli, game_files):
    cli("import", game_files[0], "--name", "wnba-2024", "--mix")
    assert len(library.load("wnba-2024").games) == 241
    library.remove("wnba-2024")
    assert len(library.load("wnba-2024").games) == 240
    with pytest.raises(ValueError, match="can't be removed"):
        library.remove("wnba-2024")


def newer(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("format.json", json.dumps({"version": storage.FORMAT_VERSION + 1}))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda d: d[:-99], "damaged"),
        (lambda d: d[:999] + b"x" + d[1000:], "damaged"),
        (lambda d: b"", "damaged"),
        (newer, "newer"),
    ],
)
def test_an_unreadable_season_is_explained_and_never_overwritten(cli, game_files, home, spoil, words):
    home.mkdir()
    spoilt = spoil((STORED / "version-1.season").read_bytes())
    (home / "bad.season").write_bytes(spoilt)
    outcome = cli("import", game_files[0], "--name", "bad")
    assert outcome.status == 1
    assert words in outcome.err
    assert (home / "bad.season").read_bytes() == spoilt
    listing = cli("seasons")
    assert words in listing.err
    assert "wnba-2024" in listing.out


def flipped(data, place, bit):
    return data[:place] + bytes([data[place] ^ 1 << bit]) + data[place + 1 :]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_flipped_bit_of_the_zip_directory_is_harmless_or_reported(tmp_path, monkeypatch, version):
    # Equal bytes make equal tables, so each is parsed once, and the tables are compared as they are read.
    monkeypatch.setattr(storage, "_table", cache(storage._table))
    monkeypatch.setattr(storage, "validated", lambda tables: {name: table.shape for name, table in tables.items()})
    stored, path = STORED / f"version-{version}.season", tmp_path / "flipped.season"
    data, whole, games = stored.read_bytes(), storage.read_season(stored), storage.read_games(stored)
    for place in range(data.index(b"PK\x01\x02"), len(data)):
        for bit in range(8):
            path.write_bytes(flipped(data, place, bit))
            with suppress(storage.UnreadableSeason):
                assert storage.read_season(path) == whole, (place, bit)
            with suppress(storage.UnreadableSeason):
                assert storage.read_games(path).shape == games.shape, (place, bit)


def test_a_season_with_a_flipped_bit_is_named_and_the_others_are_listed(cli, home):
    home.mkdir()
    data = (STORED / "version-2.season").read_bytes()
    (home / "lost.season").write_bytes(flipped(data, data.rindex(b"events.parquet"), 0))
    (home / "packed.season").write_bytes(flipped(data, data.index(b"PK\x01\x02") + 10, 3))  # stored becomes deflated
    listing = cli("seasons")
    assert "lost is damaged" in listing.err
    assert "packed is damaged" in listing.err
    assert "wnba-2024" in listing.out


def test_version_1_opens_whole(home):
    home.mkdir()
    shutil.copy(STORED / "version-1.season", home / "old.season")
    season = library.load("old")
    assert [len(table) for table in (season.games, season.players, season.stints, season.plays)] == [2, 20, 53, 247]
    assert season.stints.points_for.sum() == 226
    assert season.stints.query("team == 'RED'").points_for.isna().all()


def test_version_2_opens_whole():
    season = storage.read_season(STORED / "version-2.season")
    assert {name: len(table) for name, table in season.tables.items()} == {
        "games": 4,
        "players": 27,
        "stints": 53,
        "plays": 226,
        "events": 347,
        "team_names": 1,
        "schedule": 2,
        "rosters": 0,
        "merges": 2,
    }
    assert season.games.foul_limit.max() == 6
    assert season.merges.same.tolist() == [True, False]
    assert season.schedule.away.isna().tolist() == [False, True]


def test_version_3_opens_whole():
    season = storage.read_season(STORED / "version-3.season")
    older = storage.read_season(STORED / "version-2.season")
    assert [name for name, table in season.tables.items() if not table.equals(older.tables[name])] == ["rosters"]
    assert season.rosters.groupby(["source", "change"]).size().to_dict() == {
        ("correction", "left"): 1,
        ("roster", "listed"): 5,
        ("signing", "joined"): 1,
        ("undated roster", "joined"): 1,
    }
    assert season.rosters.contract.dropna().tolist() == ["ten-day"]
    assert season.rosters.position.dropna().tolist() == ["guard"]


def run_import(path, prelude=""):
    code = f"{prelude}\nfrom lineups.cli import main\nmain()"
    return subprocess.Popen([sys.executable, "-c", code, "import", path, "--name", "mine"], env=os.environ)


def test_imports_at_once_lose_no_game(game_files):
    assert [process.wait() for process in [run_import(path) for path in game_files]] == [0] * 4
    assert len(library.load("mine").games) == 4


@pytest.mark.parametrize("step", ["zipfile.ZipFile.close", "os.fsync", "pathlib.Path.replace"])
def test_an_import_killed_while_writing_leaves_the_season_whole(cli, game_files, step):
    cli("import", game_files[0], "--name", "mine")
    die = f"""
import os, pathlib, zipfile
real = {step}
{step} = lambda *a: real(*a) if getattr(a[0], 'mode', '') == 'r' else os._exit(9)
"""
    assert run_import(game_files[1], die).wait() == 9
    assert len(library.load("mine").games) == 1
    assert cli("import", game_files[1], "--name", "mine").status == 0
    assert len(library.load("mine").games) == 2


HOSTILE = {"Guard Alfa": '=HYPERLINK("x")', "Wing Bravo": "+1 <img onerror=x>", "Forward Charlie": "'=Ünal, @x"}


def hostile_table():
    records = render.plain_records(simulator.simulate(), ["BOS"])
    return render.as_csv(
        [{key: HOSTILE.get(value, value) for key, value in row.items()} | {"team": "-BOS"} for row in records]
    )


@pytest.mark.parametrize("name", [*render.FORMATS, "hostile"])
def test_the_stints_export_imports_again_unchanged(name):
    text = render.FORMATS[name](simulator.simulate(overtimes=1)) if name in render.FORMATS else hostile_table()
    exported = export.csv_bytes(export.stint_table(season_of(text)))
    assert export.csv_bytes(export.stint_table(season_of(exported))) == exported


def test_the_required_columns_of_the_export_are_enough():
    game = simulator.simulate(overtimes=1)
    table = export.stint_table(season_of(render.v2_csv(game))).iloc[:, :11]
    assert stints_of(season_of(table.to_csv())) == game.true_stints(surname)


def test_exports_keep_text_as_text():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-2+3", "{=1+1}", "Jokić"], "net": [-1.5, 2, 3, 4, 5]})
    assert (
        export.csv_bytes(table).decode() == "\ufeff'=name,net\n'=1+1,-1.5\n'@x,2.0\n'-2+3,3.0\n{=1+1},4.0\nJokić,5.0\n"
    )
    sheet = openpyxl.load_workbook(io.BytesIO(export.workbook_bytes({"Units": table}))).active
    assert [cell.data_type for cell in sheet["A"]] == ["s"] * 6


def test_models_use_the_regular_season_unless_there_is_none():
    games = [simulator.simulate(n, number=n, overtimes=n == 2) for n in range(1, 5)]
    games[2].game_id, games[3].game_id = "0043000101", "0013000001"
    season = season_of(*map(render.v2_csv, games), render.schedule_csv(games))
    counts = [len(team_games(season, **options)) for options in ({}, {"playoffs": True}, {"regulation_only": True})]
    assert counts == [4, 6, 2]
    assert len(team_games(season_of(render.v2_csv(games[2])))) == 2


def test_a_player_is_found_by_name_surname_or_id():
    season = library.load("nba-2024-25")
    assert {find_player(season, text) for text in ("nikola jokic", "Jokić", "203999")} == {"203999"}
    assert find_player(season, "Curry", "GSW") == "201939"
    with pytest.raises(ValueError, match=r"Jalen Williams.*Jaylin Williams"):
        find_player(season, "J. Williams", "OKC")


def test_remove_a_game_and_then_the_season(cli, game_files):
    cli("import", *game_files, "--name", "mine")
    assert "no game '7'" in cli("remove", "mine", "--game", "7", "--yes").err
    assert cli("remove", "mine", "--game", "0023000002", "--yes").status == 0
    assert library.load("mine").games.game_id.str[-1].tolist() == ["1", "3", "4"]
    assert cli("remove", "mine", "--yes").status == 0
    assert "mine" not in library.season_files()
