import gzip
import io
import tarfile
import zipfile

import pytest

from lineups.importing import File, import_files
from scrapers import files
from tests import render, simulator
from tests.reading import imported, refusal

GAMES = {f"games/{game.game_id}.csv": render.v2_csv(game).encode() for game in simulator.season(3)}
HEADER = render.v2_csv(simulator.simulate()).splitlines(True)[0]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


PACKERS = {
    "zip": zipped,
    **{f"tar.{kind}": lambda members, kind=kind: tarred(members, kind) for kind in ("", "gz", "bz2", "xz")},
    "nested": lambda members: zipped({"inner.tar.gz": tarred(members, "gz")}),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_archives_are_read_without_their_clutter_and_a_bad_file_costs_no_other(kind):
    result = imported(PACKERS[kind]({"__MACOSX/._x": b"\0", ".DS_Store": b"\0", "notes.txt": b"hello", **GAMES}))
    assert len(result.season.games) == 3
    assert [refused.name.split("/")[-1] for refused in result.refused] == ["notes.txt"]


def test_folders_compressed_files_missing_paths_and_progress(tmp_path):
    (tmp_path / "games").mkdir()
    for name, data in GAMES.items():
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(data))
    shares = []
    result = import_files([tmp_path / "games", tmp_path / "absent.csv"], progress=shares.append)
    assert len(result.season.games) == 3
    assert result.refused == [("absent.csv", "there is no such file")]
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("kind", PACKERS)
def test_a_cut_archive_is_named(kind):
    data = PACKERS[kind](GAMES)
    assert any("cut off" in refused.cause for refused in imported(data[: len(data) * 2 // 3]).refused)


def test_a_tar_cut_between_two_files_is_named():
    data = tarred(GAMES)
    result = imported(data[: data.index(b"games/0023000003")])
    assert len(result.season.games) == 2
    assert "cut off" in result.refused[0].cause


def test_a_workbook_and_an_archive_too_deep():
    assert "save it as .xlsx or CSV" in refusal(zipped({"[Content_Types].xml": b""}))
    data = b"hello"
    for _ in range(5):
        data = zipped({"inner.zip": data})
    assert "too many other archives" in refusal(data)


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: gzip.compress(b"".join(members.values()))])
def test_a_file_past_the_limit(pack, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", files.MB)
    assert "larger than 1 MB" in refusal(pack({"big.csv": bytes(2 * files.MB)}))


@pytest.mark.parametrize(
    ("limit", "value", "words"), [("MAX_FILES", 2, "more than 2 files"), ("MAX_UNPACKED_BYTES", 9, "unpack")]
)
def test_the_limits_of_one_import(limit, value, words, monkeypatch):
    monkeypatch.setattr(files, limit, value)
    assert words in refusal(zipped(GAMES))
    assert words in import_files([File(name, data) for name, data in GAMES.items()]).refused[0].cause
    assert words in imported(tarred(GAMES)).refused[0].cause


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n" * 3_000_001 + "x", "3,000,000 rows"),
        ("[" + "[]," * 3_000_001, "3,000,000 rows"),
        ("<p>" * 7_000_000, "limit for a web page"),
        (HEADER + "".join(f"{number},1,1\n" for number in range(30_001)), "30,000 games"),
        (HEADER + "".join(f"23000001,{number},1\n" for number in range(5_001)), "5,000 rows"),
    ],
    ids=["lines", "lists", "page", "games", "events"],
)
def test_the_limits_within_a_file(text, words):
    assert words in refusal(text)
