"""Slates from the league's injury reports: `python -m benchmarks.slates REPORTS SEASON...`.

`REPORTS` is a folder of the PDFs, with the date in each name. A season is a name in the library or a `.season` file.
Each night is forecast from earlier dates, with its report and without. The players scored are the same for both:
those who played in the game, or in one of their team's five before it.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from lineups import forecast, library, rotations
from lineups.forecast import night
from lineups.library.storage import read_season
from lineups.season import Season, team_games

PLAYER_GAME = ["game_id", "team", "player_id"]
TIMES = [f"{time}_minutes" for time in ("predicted", "median", "low", "high")]


def scored(season: Season) -> pd.DataFrame:
    """A row for each player who counts in a game, with his minutes, and his mean in the team's last five."""
    games = team_games(season, playoffs=True)[["game_id", "team", "number", "date"]]
    played = rotations.box_scores(season)[[*PLAYER_GAME, "seconds"]].merge(games)
    parts = []
    for team, rows in played.groupby("team"):
        minutes = rows.pivot_table("seconds", "number", "player_id", fill_value=0) / 60
        table = pd.DataFrame({"actual": minutes.stack(), "last_five": minutes.shift().rolling(5, 1).mean().stack()})
        parts.append(table[table.any(axis=1)].reset_index().assign(team=team))
    return pd.concat(parts).merge(games)


def errors(rows: pd.DataFrame, games: pd.DataFrame) -> dict[str, float]:
    actual, low, high = rows["actual"], rows["low_minutes"], rows["high_minutes"]
    return {
        "MAE": (rows["median_minutes"] - actual).abs().mean(),
        "RMSE": np.sqrt(((rows["predicted_minutes"] - actual) ** 2).mean()),
        "held": actual.between(low, high).mean(),
        "width": (high - low).mean(),
        "margin RMSE": np.sqrt(((games["predicted_margin"] - games["actual_margin"]) ** 2).mean()),
    }


def measure(season: Season, reports: dict[str, Path]) -> pd.DataFrame:
    dates = sorted(reports.keys() & set(season.games["date"]))
    truth, results = scored(season).query("date in @dates"), {}
    for name, is_told in (("with the report", True), ("without", False)):
        players, games = [], []
        for date in dates:
            report = forecast.read_report(season, *([reports[date]] if is_told else []))
            tonight = night.open_slate(season, date, report)
            for game in (game for game in tonight.fixtures() if game.played):
                players.append(tonight.forecast(game).table())
                games.append(tonight.forecast(game).table("game"))
        rows = truth.merge(pd.concat(players)[[*PLAYER_GAME, *TIMES]], how="left").fillna(0)
        results[name] = errors(rows, pd.concat(games))
    misses = truth["last_five"].fillna(0) - truth["actual"]
    results["last five games"] = {"MAE": misses.abs().mean(), "RMSE": np.sqrt((misses**2).mean())}
    print(f"{len(dates)} nights, {truth['game_id'].nunique()} games, {len(truth):,} players' games. Minutes:")
    return pd.DataFrame(results).T


if __name__ == "__main__":
    folder, *names = sys.argv[1:]
    found = {re.findall(r"\d{4}-\d\d-\d\d", path.name)[0]: path for path in sorted(Path(folder).glob("*.pdf"))}
    for name in names:
        print(name)
        print(measure(read_season(Path(name)) if name.endswith(".season") else library.load(name), found).round(2))
