"""The errors of forecasts of several games, over the baselines': python -m benchmarks.accuracy [SEASON]...

By default the seasons are the bundled ones. `benchmarks.game_accuracy` does the same for one game.
"""

import sys

import pandas as pd

from lineups import forecast, library
from lineups.season import team_games

# Training games, by the length of a season: about a half and three quarters of it.
CUTS = {82: (40, 60), 40: (20, 30)}


def figures(name: str) -> dict[str, float]:
    season, row = library.load(name), {}
    length = int(team_games(season).groupby("team").size().median())
    cuts = CUTS.get(length, (length // 2, 3 * length // 4))
    for label, games in zip(("half", "three quarters"), cuts, strict=True):
        options = {"train_games": games, "regulation_only": True}
        table = forecast.forecast(season, model=["forecast", "halved", "fixed"], **options)
        scores = {model: forecast.scores(rows) for model, rows in table.groupby("model")}
        ours = scores["forecast"]
        row[f"Units after {label}, over halved"] = ours["rmse"] / scores["halved"]["rmse"]
        row[f"Units after {label}, over fixed"] = ours["rmse"] / scores["fixed"]["rmse"]
        row[f"Units after {label}, over zero"] = ours["rmse"] / ours["rmse_zero"]
        players = (
            forecast.forecast(season, by="player", **options).query("player_id != ''").dropna(subset="actual_seconds")
        )
        players = players[players["predicted_seconds"] >= 180 * players["games"]]
        held = players["actual_seconds"].between(players["low_seconds"], players["high_seconds"])
        row[f"Intervals held after {label}"] = held.mean()
    return row


if __name__ == "__main__":
    names = sys.argv[1:] or filter(library.is_bundled, library.season_files())
    print(pd.DataFrame({name: figures(name) for name in names}).round(3).to_string())
