"""Importing beside merely parsing: python -m benchmarks.importing DATA

DATA holds `seasons/`, with the archives that data/README.md lists. Times are CPU seconds in a fresh process,
and short jobs give the best of up to five runs.
"""

import multiprocessing
import resource
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from bs4 import BeautifulSoup

from lineups.importing import import_files
from lineups.library.storage import write_season


def import_and_store(paths: list[Path]) -> None:
    season = import_files(paths).season
    assert season
    with tempfile.TemporaryDirectory() as folder:
        write_season(season, Path(folder, "benchmark.season"))


def beautiful_soup(paths: list[Path]) -> None:
    for path in paths:
        BeautifulSoup(path.read_bytes(), "lxml")  # its fastest parser


def read_csv(paths: list[Path]) -> None:
    for path in paths:
        pd.read_csv(path)


def _timed(job: Callable[[list[Path]], None], paths: list[Path]) -> tuple[float, float]:
    start = time.process_time()
    job(paths)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(label: str, job: Callable[[list[Path]], None], paths: list[Path], baseline: float | None = None) -> float:
    runs: list[tuple[float, float]] = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 40:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            runs.append(pool.apply(_timed, (job, paths)))
    seconds, megabytes = min(runs)
    ratio = f"{seconds / baseline:6.2f} times the row above" if baseline else ""
    print(f"{label:44} {seconds:7.1f} s {megabytes:6.0f} MB {ratio}", flush=True)
    return seconds


def unpacked(archive: Path, folder: str) -> list[Path]:
    with tarfile.open(archive) as tar:
        tar.extractall(Path(folder, archive.name), filter="data")
    return sorted(Path(folder, archive.name).iterdir())


def ten_seasons(files: list[Path], folder: str) -> list[Path]:
    """One season's games under the ids of ten years."""
    copies = []
    for year in range(10):
        for path in files:
            game_id = path.stem.zfill(10)
            copies.append(Path(folder, f"{year}-{path.name}"))
            copies[-1].write_bytes(path.read_bytes().replace(game_id.encode(), f"0021{year}{game_id[5:]}".encode()))
    return copies


def main(data: Path) -> None:
    pages, feed = (data / "seasons" / f"{name}.tar.xz" for name in ("nba-2014-15-html", "nba-2024-25-v2"))
    with tempfile.TemporaryDirectory() as folder:
        parsing = measure("BeautifulSoup, 1,230 unpacked STATS pages", beautiful_soup, unpacked(pages, folder))
        measure("Import their archive", import_and_store, [pages], parsing)
        files = unpacked(feed, folder)
        parsing = measure("pandas.read_csv, 1,230 unpacked V2 files", read_csv, files)
        one = measure("Import the same files", import_and_store, files, parsing)
        measure("Import ten such seasons", import_and_store, ten_seasons(files, folder), one)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
