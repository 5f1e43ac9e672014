"""Forecasts beside those of version 0.2.0: python -m benchmarks.forecasts DATA CHECKOUT

DATA holds `available/`, and CHECKOUT is a folder with that version. Times are wall seconds, so the machine should be
idle. Those of commands include start-up, but not the one compilation of the game loop.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SEASON = "nba-2024-25"
COMMAND = "from lineups.cli import main; main()"
# The median of three ten-game nights, after one that opens the season.
SLATES = f"""
import statistics, time
from lineups import use_one_thread
use_one_thread()
from lineups import forecast, library
season, times = library.load("{SEASON}"), []
counts = season.games["date"].value_counts().sort_index()
for date in counts.index[counts == 10][4:8]:
    began = time.perf_counter()
    forecast.slate(season, date)
    times.append(time.perf_counter() - began)
print(statistics.median(times[1:]))
"""


def run(folder: Path, program: str, *arguments: object) -> tuple[float, float, str]:
    """The seconds, the peak megabytes and the output of a Python program."""
    with tempfile.TemporaryDirectory() as home:
        began, settings = time.perf_counter(), os.environ | {"LINEUPS_HOME": home, "PYTHONPATH": str(folder)}
        command = [sys.executable, "-c", program, *map(str, arguments)]
        with subprocess.Popen(command, env=settings, cwd=home, stdout=subprocess.PIPE, text=True) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / 1000, output


def main(data: Path, checkout: Path) -> None:
    ours, theirs = (float(run(folder, SLATES)[2]) for folder in (ROOT, checkout))
    print(f"A ten-game slate in a running process: {ours:.2f} s, against {theirs:.2f} s: {ours / theirs:.2f}")
    backtest = ["backtest", SEASON, "--available", data / "available" / f"{SEASON}.csv.gz", "--out", "out.csv"]
    (ours, memory, _), (theirs, *_) = (run(folder, COMMAND, *backtest, "--by", "player") for folder in (ROOT, checkout))
    print(
        f"A league's backtest by player: {ours:.0f} s and {memory:.0f} MB, against {theirs:.0f} s: {ours / theirs:.2f}"
    )
    seconds, memory, _ = run(ROOT, COMMAND, *backtest, "--by", "possession")
    print(f"By possession: {seconds:.0f} s and {memory:.0f} MB, or {seconds / theirs:.2f} of that version's by player")


if __name__ == "__main__":
    main(*(Path(folder).resolve() for folder in sys.argv[1:]))
