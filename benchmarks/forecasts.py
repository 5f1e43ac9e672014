"""Forecasting a season beside importing it: python -m benchmarks.forecasts DATA

DATA holds `seasons/`, `schedules/` and `available/`. Times are CPU seconds, and those of commands include
start-up. Set OPENBLAS_NUM_THREADS=1, as the commands do.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from lineups import forecast, library
from lineups.team import Requests

SEASON = "nba-2024-25"


def cpu_seconds(home: str, *arguments: object) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    command = [sys.executable, "-c", "from lineups.cli import main; main()", *map(str, arguments)]
    subprocess.run(command, env=os.environ | {"LINEUPS_HOME": home}, check=True, capture_output=True)
    return used() - before


def match_up() -> float:
    """Both teams' players, with the ratings' margin, in a season that is open. The median of three match-ups."""
    season, times = library.load(SEASON), []
    for team, opponent in (("ATL", "CHI"), ("DEN", "BOS"), ("OKC", "NYK"), ("LAL", "MIL")):
        began = time.process_time()
        for side in forecast.forecast_game(season, team, train_games=60, news=Requests(opponent=opponent)):
            side.players()
        times.append(time.process_time() - began)
    return median(times[1:])  # the first also sums up the season


def main(data: Path) -> None:
    available = ["--available", data / "available" / f"{SEASON}.csv.gz"]
    commands = {
        "Forecast the league after 40 games": ["forecast", "--train-games", 40],
        "Backtest the league's players, knowing who could play": ["backtest", "--by", "player", *available],
    }
    with tempfile.TemporaryDirectory() as home:
        files = data / "seasons" / f"{SEASON}-v2.tar.xz", data / "schedules" / f"{SEASON}.csv"
        importing = cpu_seconds(home, "import", *files, "--name", "timed")

        def report(label: str, seconds: float) -> None:
            print(f"{label:56} {seconds:6.2f} s {seconds / importing:6.3f} times the import", flush=True)

        report(f"Import {SEASON}", importing)
        report("A thousand games of one match-up", match_up())
        for label, (command, *options) in commands.items():
            report(label, cpu_seconds(home, command, "timed", "--out", Path(home, "out.csv"), *options))
    print(f"The largest of these commands took {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
