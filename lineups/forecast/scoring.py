"""How wrong a forecast was."""

import numpy as np
import pandas as pd

# A main unit has at least this share of its team's time, in the training games or in those forecast.
MAIN_SHARE = 0.01


def is_main(table: pd.DataFrame) -> pd.Series:
    """Which rows of a `forecast` table are main units. They are the same for every model."""
    teams, _ = pd.factorize(table["team"])
    main = np.zeros(len(table), dtype=bool)
    for column in ("training_seconds", "actual_seconds"):
        seconds = np.nan_to_num(table[column].to_numpy(float))
        main |= (seconds > 0) & (seconds >= MAIN_SHARE * np.bincount(teams, seconds)[teams])
    return pd.Series(main, table.index)


def scores(table: pd.DataFrame) -> dict[str, float]:
    """The errors of a `forecast` table by lineup, in seconds. They are NaN if its games are not yet played.

    `rmse` is over the `units` that played in the training games or in those forecast, and a prediction for any
    other unit adds to the error. `rmse_zero` is that of predicting zero for every unit. `main_units`, `rmse_main`
    and `rmse_zero_main` are the same for the main units. `unseen_share` is the share of the time that went to
    units never seen in training.
    """
    rows = table[table["actual_seconds"].notna() & (table["lineup"] != "")]
    actual, trained = rows["actual_seconds"].to_numpy(), rows["training_seconds"].to_numpy()
    errors, main = rows["predicted_seconds"].to_numpy() - actual, is_main(rows).to_numpy()
    played = int(np.count_nonzero(actual + trained))
    return {
        "units": played,
        "rmse": _root_mean(errors, played),
        "rmse_zero": _root_mean(actual, played),
        "main_units": int(main.sum()),
        "rmse_main": _root_mean(errors[main], main.sum()),
        "rmse_zero_main": _root_mean(actual[main], main.sum()),
        "unseen_share": float(actual[trained == 0].sum() / actual.sum()) if played else np.nan,
    }


def team_scores(table: pd.DataFrame) -> pd.DataFrame:
    """`scores` with a row for each team."""
    return pd.DataFrame([{"team": team, **scores(rows)} for team, rows in table.groupby("team")])


def _root_mean(errors: np.ndarray, count: int) -> float:
    return float(np.sqrt(np.square(errors).sum() / count)) if count else np.nan
