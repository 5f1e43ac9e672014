import gc
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from lineups.cli import main
from lineups.tables.columns import Table

MODELS = {"", "forecast", "halved", "fixed", "naive", "zero"}  # what the manual says that MODEL stands for


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def pytest_collection_finish():
    """The modules live as long as the run, so spare the collector from searching them."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real seasons and official records. Tests that need it are skipped without it."""
    folder = os.environ.get("LINEUPS_TEST_DATA")
    if not folder:
        pytest.skip("LINEUPS_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty library of its own, and none can reach the league."""
    monkeypatch.setenv("LINEUPS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LINEUPS_STATS_URL", "no-network-in-tests")
    monkeypatch.setenv("LINEUPS_LIVE_URL", "no-network-in-tests")
    monkeypatch.setenv("LINEUPS_SEASONS_URL", "no-network-in-tests")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def every_column_written_is_described(monkeypatch):
    """Each column of each file that a test's commands and pages make has a meaning, and so is in the manual."""
    unknown, rounded = set(), Table.rounded

    def note(table, frame):
        for name in map(str, frame.columns):
            column = table.column(name)
            if not (column and column.meaning and column.model in MODELS):
                unknown.add(f"{table.title or table.like}: {name}")
        return rounded(table, frame)

    monkeypatch.setattr(Table, "rounded", note)
    yield
    assert not unknown, "describe these in lineups/tables/columns.toml"


@pytest.fixture
def few_games(monkeypatch):
    """For tests of pages, which need a forecast but not an exact one."""
    monkeypatch.setenv("LINEUPS_SIMULATIONS", "100")


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `lineups` with some arguments, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lineups", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
