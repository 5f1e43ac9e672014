"""Table III and Figures 1 to 3: NBA teams' chains, from the games that ended without overtime."""

import pandas as pd

from lineups.forecast import forecast, scores
from lineups.forecast.chains import repair_table
from lineups.paper import printed
from lineups.paper.simulated import Progress
from lineups.season import Season

# Each figure's training games. Figure 1 trains on all games, and predicts those same games.
FIGURES = {1: None, 2: 40, 3: 60}
MODELS = ("naive", "fixed")


def table_three(season: Season, progress: Progress = iter) -> pd.DataFrame:
    """For each team, the rates that could change (Dim), those that did (NNZ), and the constraint violation (CV)."""
    measures = ["dimension", "changed", "violation"]
    ours = pd.concat(
        repair_table(season, train_games=games, regulation_only=True).assign(train_games=games)
        for games in progress([40, 60])
    )
    in_print = pd.DataFrame(
        [(team, games, *row) for team, rows in printed.SPARSITY.items() for games, row in rows.items()],
        columns=["team", "train_games", *(f"{measure}_printed" for measure in measures)],
    )
    columns = ["team", "train_games", *(measure + end for measure in measures for end in ("", "_printed"))]
    return ours.merge(in_print, how="left")[columns]


def figure_points(season: Season, progress: Progress = iter) -> pd.DataFrame:
    """Predicted and actual seconds of each unit, for each `figure` and `model`."""
    return pd.concat(
        forecast(season, model=model, train_games=games, regulation_only=True, on_training=games is None).assign(
            figure=figure, model=model
        )
        for figure, games, model in progress([(*figure, model) for figure in FIGURES.items() for model in MODELS])
    ).reset_index(drop=True)


def figure_errors(points: pd.DataFrame) -> pd.DataFrame:
    """The RMSE in seconds behind each panel of `figure_points`, beside that of predicting zero for every unit."""
    rows = []
    for figure, games in FIGURES.items():
        for model in MODELS:
            score = scores(points[(points["figure"] == figure) & (points["model"] == model)])
            in_print = printed.RMSE[games, model] if games else None
            rows.append((figure, games or "all", model, score["units"], score["rmse"], in_print, score["rmse_zero"]))
    return pd.DataFrame(rows, columns=["figure", "train_games", "model", "units", "rmse", "rmse_printed", "rmse_zero"])
