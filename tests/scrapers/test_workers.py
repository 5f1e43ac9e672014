import os

from scrapers import workers
from tests import render, simulator
from tests.reading import imported


def test_files_read_by_workers_give_the_same_season_and_refusals(monkeypatch):
    files = [render.v2_csv(game) for game in simulator.season(10)]
    files[4:4] = ["nothing of use", files[0][:9000]]
    alone = imported(*files)
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    shared = imported(*files)
    assert shared.season.digest == alone.season.digest
    assert shared.refused == alone.refused
    assert len(alone.refused) == 2


def test_results_keep_their_order_and_a_large_file_is_read_here():
    sizes = [workers.BATCH_BYTES + extra for extra in range(20)]
    sizes[10] = workers.LARGE_BYTES + 1
    found = list(workers.each_result(lambda size: (size, os.getpid()), sizes, int))
    assert [size for size, _ in found] == sizes
    assert [size for size, process in found if process == os.getpid()] == [sizes[10]]
