import errno

import pandas as pd
import pytest

from lineups import export


def test_a_failed_export_leaves_the_old_file(cli, tmp_path, monkeypatch):
    def disk_full(table):
        yield b"the first rows"
        raise OSError(errno.ENOSPC, "No space left on device")

    out = tmp_path / "stints.csv"
    out.write_text("last week's export")
    monkeypatch.setattr(export, "_csv_parts", disk_full)
    outcome = cli("stints", "wnba-2024", "--out", out)
    assert outcome.status == 1
    assert "No space left" in outcome.err
    assert out.read_text() == "last week's export"
    assert list(tmp_path.iterdir()) == [out]


def test_an_export_follows_a_link_and_keeps_the_files_permissions(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    export.write(link, pd.DataFrame({"a": [1]}))
    assert link.is_symlink()
    assert real.read_text(encoding="utf-8-sig") == "a\n1\n"
    assert real.stat().st_mode & 0o777 == 0o600


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"no folder .*nowhere"):
        export.write(tmp_path / "nowhere" / "out.csv", b"")


def test_a_long_table_is_written_in_parts_as_one_file(monkeypatch, tmp_path):
    table = pd.DataFrame({"name": ["Jokić", "=1", "c", "d", "e"], "minutes": [1.5, None, 3, 4, 5]})
    whole = export.csv_bytes(table)
    monkeypatch.setattr(export, "ROWS_AT_ONCE", 2)
    export.write(tmp_path / "out.csv", table)
    assert (tmp_path / "out.csv").read_bytes() == whole
