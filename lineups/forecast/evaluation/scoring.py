"""How wrong a forecast was. `score` does every sum, for any long table and any grouping."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

# A main unit has at least this share of its team's time, in the training games or in those forecast.
MAIN_SHARE = 0.01


def score(table: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """The errors of a `forecast` or `backtest` table, with a row for each group.

    `rows` counts those scored, and `played` those with any time, in training or later. `squared_seconds`,
    `zero_squared_seconds` (for predicting zero), `miss_seconds` (of the median where there is one), `held` and
    `width_seconds` are sums, which can be pooled. `rmse_seconds` and `rmse_zero_seconds` are over those `played`.
    `mae_seconds` is a game. `held_share`, `below_share` and `above_share` are of the 80% intervals, and
    `unseen_share` is the share of the time that went to those with none in training.

    table: has `predicted_seconds` and `actual_seconds`. Rows with no id, or that are not `scored`, are left out.
    by: the columns to group by, such as ["team"] or ["model", "date"]. By default there is one group.
    """
    ids = table["lineup" if "lineup" in table else "player_id"]
    rows = table[table["actual_seconds"].notna() & (ids != "") & table.get("scored", True)]
    actual, missing = rows["actual_seconds"], pd.Series(np.nan, rows.index)
    low, high, trained = (rows.get(f"{name}_seconds", missing) for name in ("low", "high", "training"))
    miss = (rows.get("median_seconds", rows["predicted_seconds"]) - actual).abs()
    terms = {
        "rows": 1,
        "played": (actual > 0) | (trained > 0),
        "squared_seconds": (rows["predicted_seconds"] - actual) ** 2,
        "zero_squared_seconds": actual**2,
        "miss_seconds": miss,
        "held": actual.between(low, high),
        "width_seconds": high - low,
        "a_game": miss / rows.get("games", 1),
        "below": actual < low,
        "above": actual > high,
        "actual": actual,
        "unseen": actual.where(trained == 0),
    }
    groups = [rows[key] for key in by] or [pd.Series(pd.Categorical([0] * len(rows), [0]), rows.index)]
    sums = pd.DataFrame(terms).groupby(groups, sort=False, observed=bool(by), dropna=False).sum()
    count, played = (sums[name].where(sums[name] > 0) for name in ("rows", "played"))
    figures = sums.loc[:, :"width_seconds"].assign(
        rmse_seconds=np.sqrt(sums["squared_seconds"] / played),
        rmse_zero_seconds=np.sqrt(sums["zero_squared_seconds"] / played),
        mae_seconds=sums["a_game"] / count,
        held_share=sums["held"] / count,
        below_share=sums["below"] / count,
        above_share=sums["above"] / count,
        unseen_share=sums["unseen"] / sums["actual"],
    )
    return figures.reset_index(drop=not by)


def scores(table: pd.DataFrame) -> dict[str, float]:
    """The errors of a `forecast` table by lineup, in seconds. They are NaN if its games are not yet played.

    `rmse` is over the `units` that played in the training games or in those forecast, and a prediction for any
    other unit adds to the error. `rmse_zero` is that of predicting zero for every unit. `main_units`, `rmse_main`
    and `rmse_zero_main` are the same for the main units. `unseen_share` is the share of the time that went to
    units never seen in training.
    """
    (every,), (main,) = (score(rows).to_dict("records") for rows in (table, table[is_main(table)]))
    return {
        "units": every["played"],
        "rmse": every["rmse_seconds"],
        "rmse_zero": every["rmse_zero_seconds"],
        "main_units": main["played"],
        "rmse_main": main["rmse_seconds"],
        "rmse_zero_main": main["rmse_zero_seconds"],
        "unseen_share": every["unseen_share"],
    }


def is_main(table: pd.DataFrame) -> pd.Series:
    """Which rows of a `forecast` table are main units. They are the same for every model."""
    teams, _ = pd.factorize(table["team"])
    main = np.zeros(len(table), dtype=bool)
    for column in ("training_seconds", "actual_seconds"):
        seconds = np.nan_to_num(table[column].to_numpy(float))
        main |= (seconds > 0) & (seconds >= MAIN_SHARE * np.bincount(teams, seconds)[teams])
    return pd.Series(main, table.index)
