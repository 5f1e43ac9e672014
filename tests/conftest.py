import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real seasons and official records. Tests that need it are skipped without it."""
    folder = os.environ.get("LINEUPS_TEST_DATA")
    if not folder:
        pytest.skip("LINEUPS_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty library of its own."""
    monkeypatch.setenv("LINEUPS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
