import pickle
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from lineups import library
from lineups.library import opening, results
from lineups.ui import cache
from scrapers.files import File
from tests.reading import season_of
from tests.ui import seasons


@pytest.fixture
def asked():
    return []


@pytest.fixture
def costly(asked):
    @cache.disk_cached(4)
    def costly(season, setting=None):
        asked.append(setting)
        time.sleep(0.05)
        return season.stints

    return costly


@pytest.fixture
def stored(home):
    library.update("ours", lambda _: season_of(seasons.partly_scored()))
    return library.shared("ours")


def restart():
    vars(library.shared("ours")).pop("_caches")


def test_a_crowd_waits_for_one_computation_which_outlives_the_server(costly, asked, stored):
    with ThreadPoolExecutor(10) as crowd:
        list(crowd.map(costly, [stored] * 10))
    restart()
    pd.testing.assert_frame_equal(costly(stored), stored.stints)
    assert asked == [None]
    costly(stored, (1, "a"))
    assert len(asked) == 2


def test_an_upload_never_reaches_the_disk(costly, stored, home):
    costly(season_of(seasons.no_substitutions()))
    costly(stored, File("available.csv", b"game_id,team,player_id"))
    assert not (home / ".results").exists()


def test_another_version_of_the_models_computes_anew(costly, asked, stored, monkeypatch):
    costly(stored)
    restart()
    monkeypatch.setattr(results, "model_version", lambda: "refitted")
    costly(stored)
    assert len(asked) == 2


def test_a_damaged_result_is_computed_anew_and_mended(costly, asked, stored, home):
    costly(stored)
    (file,) = home.glob(".results/*")
    file.write_bytes(file.read_bytes().replace(b"Us", b"Ux"))
    for _ in range(2):
        restart()
        pd.testing.assert_frame_equal(costly(stored), stored.stints)
    assert len(asked) == 2


def test_a_folder_that_cannot_be_written_costs_only_time(costly, stored, home):
    (home / ".results").write_text("a file in the folder's place")
    assert costly(stored).equals(stored.stints)


def test_the_disk_is_bounded_and_the_oldest_go(costly, asked, stored, home, monkeypatch):
    costly(stored, 0)
    (file,) = home.glob(".results/*")
    monkeypatch.setattr(results, "MAX_BYTES", 2.5 * file.stat().st_size)
    for setting in (1, 2, 3):
        costly(stored, setting)
    assert len(list(home.glob(".results/*"))) == 2
    assert not file.exists()


def test_memory_is_freed_when_the_open_seasons_grow_too_large(costly, monkeypatch):
    for name in "abc":
        library.update(name, lambda _: season_of(seasons.partly_scored()))
    first = weakref.ref(library.shared("a"))
    costly(first())
    library.shared("b")
    monkeypatch.setattr(opening, "MAX_SHARED_BYTES", 1)
    library.shared("c")
    assert first() is None


def test_a_season_with_cached_results_can_be_pickled(costly, stored):
    costly(stored)
    assert pickle.loads(pickle.dumps(stored)).digest == stored.digest


def test_a_hosted_dashboard_asks_for_one_thread_before_numpy_loads(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    script = """
import os, sys, streamlit.web.cli, lineups.ui
print(os.environ["OPENBLAS_NUM_THREADS"], "numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1", "False"]
