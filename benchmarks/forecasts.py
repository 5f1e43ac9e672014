"""Forecasting a season beside importing it: python -m benchmarks.forecasts DATA

DATA holds `seasons/`, `schedules/` and `available/`. Times are CPU seconds of whole commands, start-up included.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SEASON = "nba-2024-25"


def cpu_seconds(home: str, *arguments: object) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    command = [sys.executable, "-c", "from lineups.cli import main; main()", *map(str, arguments)]
    subprocess.run(command, env=os.environ | {"LINEUPS_HOME": home}, check=True, capture_output=True)
    return used() - before


def main(data: Path) -> None:
    available = ["--available", data / "available" / f"{SEASON}.csv.gz"]
    commands = {
        "Forecast the league after 40 games": ["forecast", "--train-games", 40],
        "The same with the fixed model": ["forecast", "--train-games", 40, "--model", "fixed"],
        "Backtest the league's units": ["backtest"],
        "The same, knowing who could play": ["backtest", *available],
        "Backtest its players, knowing that": ["backtest", "--by", "player", *available],
    }
    with tempfile.TemporaryDirectory() as home:
        files = data / "seasons" / f"{SEASON}-v2.tar.xz", data / "schedules" / f"{SEASON}.csv"
        importing = cpu_seconds(home, "import", *files, "--name", "timed")
        print(f"{'Import ' + SEASON:36} {importing:6.1f} s", flush=True)
        for label, (command, *options) in commands.items():
            seconds = cpu_seconds(home, command, "timed", "--out", Path(home, "out.csv"), *options)
            print(f"{label:36} {seconds:6.1f} s {seconds / importing:6.2f} times the import", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
