"""A season's ratings beside its import: python -m benchmarks.ratings DATA

DATA holds `seasons/` and `schedules/`, as data/README.md lists them. Times are CPU seconds, the best of three runs.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lineups import ratings, rotations
from lineups.importing import import_files
from lineups.library.storage import read_season, write_season
from lineups.season import Season
from lineups.season.calendar import game_days


def seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "benchmark.season")

        def import_and_store() -> None:
            season = import_files([data / "seasons/nba-2024-25-v2.tar.xz", data / "schedules/nba-2024-25.csv"]).season
            assert season
            write_season(season, stored)

        importing = seconds(import_and_store)
        season = read_season(stored)

    def afresh() -> Season:
        """The same tables, with nothing remembered about them."""
        return replace(season)

    def whole_table(fresh: Season) -> None:
        ratings.player_ratings(fresh, ratings.rate(fresh))

    rated, middle = ratings.rate(season), max(game_days(season).values()) // 2
    jobs: dict[str, Callable[[], object]] = {
        "Rate all players, with intervals": lambda: whole_table(afresh()),
        "Rate them again as of another day": lambda: ratings.rate_before(season, middle),
        "Rank the league's fives, with four factors": lambda: rotations.league_combinations(afresh(), ratings=rated),
    }
    print(f"{'Import and store nba-2024-25':44} {importing:6.2f} s")
    for label, job in jobs.items():
        taken = seconds(job)
        print(f"{label:44} {taken:6.2f} s {taken / importing:6.3f} of the import", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
