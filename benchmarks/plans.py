"""`python -m benchmarks.plans`: how closely `lineups plan` meets its targets, for every team of a season.

The minutes come from the command's CSV files alone, by a matrix exponential that the planner doesn't use.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import expm
from typer.testing import CliRunner

from lineups import library
from lineups.cli import app

SEASON = "nba-2024-25"


def minutes_in_a_game(units, rates, start, game_seconds: float = 2880) -> pd.Series:
    """Each player's minutes: the integral of start·exp(Qt) is a row of the exponential of a larger matrix."""
    larger = np.zeros((len(units) + 1,) * 2)
    larger[0, 1:], larger[1:, 1:] = start, rates
    seconds = pd.DataFrame({"player": [unit.split("|") for unit in units], "time": expm(larger * game_seconds)[0, 1:]})
    return seconds.explode("player").groupby("player")["time"].sum() / 60


def run(team: str, *requests: str) -> tuple[pd.Series, dict]:
    """A plan's minutes by player, and what else its files say."""
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.csv") for name in ("out", "rates", "habits", "sheet")}
        options = [f"--{name}={path}" for name, path in files.items()]
        began = time.process_time()
        CliRunner().invoke(app, ["plan", SEASON, "--team", team, *requests, *options], catch_exceptions=False)
        seconds = time.process_time() - began
        units, rates, habits, sheet = (pd.read_csv(path, index_col=0) for path in files.values())
    minutes = minutes_in_a_game(rates.index, rates.to_numpy(), units["start_share"][rates.index])
    on_sheet = sheet.assign(player=sheet["lineup"].str.split("|")).explode("player").groupby("player")["minutes"].sum()
    return minutes, {
        "never_left": int((np.diag(rates) == 0).sum()),
        "habits": len(habits),
        "sheet_miss": on_sheet.sub(minutes, fill_value=0).abs().max(),
        "cpu_seconds": seconds,
    }


def main() -> None:
    rows = []
    for team in library.load(SEASON).teams:
        before, facts = run(team)
        rows.append({"plan": "no requests", **facts})
        busiest, fewer = before.idxmax(), before.max() - 6
        for name, requests, wanted in (
            ("six minutes fewer", ("--minutes", f"{busiest}={fewer}"), fewer),
            ("ruled out", ("--without", busiest), 0),
        ):
            minutes, facts = run(team, *requests)
            rows.append({"plan": name, "miss": abs(minutes.get(busiest, 0) - wanted), **facts})
    summary = pd.DataFrame(rows).groupby("plan", sort=False).agg(["median", "max"])
    print(summary.T.to_string(float_format="{:.3g}".format, na_rep=""))


if __name__ == "__main__":
    main()
