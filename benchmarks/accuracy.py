"""The forecast's errors over the baselines' on the bundled seasons: python -m benchmarks.accuracy DATA

DATA holds `available/`, with a file of who could play for some of the seasons.
"""

import sys
from pathlib import Path

import pandas as pd

from lineups import forecast, library
from lineups.season import Season
from lineups.team.history import Lists

FIRST_SCORED_GAME = 21


def next_games(season: Season, lists: Lists | None) -> dict[str, float]:
    record = forecast.track_record(season, available=lists)
    listed = [lists is None or key in lists for key in zip(record["game_id"], record["team"], strict=True)]
    return forecast.record_summary(record[listed].query(f"number >= {FIRST_SCORED_GAME}"))


def figures(name: str, data: Path) -> dict[str, float]:
    season, row = library.load(name), {}
    for label, games in zip(("half", "three quarters"), (20, 30) if name.startswith("wnba") else (40, 60), strict=True):
        options = {"train_games": games, "regulation_only": True}
        ours, fixed = (
            forecast.scores(forecast.forecast(season, model=model, **options)) for model in ("forecast", "fixed")
        )
        row[f"Units after {label}, over fixed"] = ours["rmse"] / fixed["rmse"]
        row[f"Units after {label}, over zero"] = ours["rmse"] / ours["rmse_zero"]
        players = forecast.forecast(season, by="player", **options).query("player_id != ''")
        players = players[players["predicted_seconds"] >= 180 * players["games"]]
        held = players["actual_seconds"].between(players["low_seconds"], players["high_seconds"])
        row[f"Intervals held after {label}"] = held.mean()
    blind = next_games(season, None)
    row |= {"Next game, units over fixed": blind["units_over_fixed"], "Next game, intervals held": blind["coverage"]}
    if (file := data / "available" / f"{name}.csv.gz").exists():
        told = next_games(season, forecast.read_available(season, file))
        names = ("units_over_fixed", "players_over_last_five", "mae_minutes", "coverage", "width_minutes")
        row |= {f"Knowing who could play, {key}": told[key] for key in names}
    return row


if __name__ == "__main__":
    bundled = filter(library.is_bundled, library.season_files())
    print(pd.DataFrame({name: figures(name, Path(sys.argv[1])) for name in bundled}).round(3).to_string(na_rep=""))
