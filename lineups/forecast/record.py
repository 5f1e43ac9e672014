"""The track record: how each game's forecast compared with simple baselines."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lineups.forecast.history import History, Lists, histories
from lineups.forecast.model import predict_game
from lineups.forecast.parameters import shipped
from lineups.season import Season

SUMS = [
    *("games", "units_forecast", "units_fixed", "units_zero"),
    *("players", "players_forecast", "players_last_five", "held", "width"),
]


def track_record(
    season: Season, team: str | None = None, *, available: Lists | None = None, playoffs: bool = False
) -> pd.DataFrame:
    """A row for each team's game but its first, with errors in seconds, summed so that any rows can be pooled.

    `units_*` are the squared errors of the forecast, the fixed model and predicting zero. `players_*` are the absolute
    errors of the forecast and of the mean of the last five games, over `players`: those listed as `available`, or
    else those who played in any of the team's last five games. `held` counts their intervals that held, and `width`
    adds up their widths.
    """
    rows = [row for history in histories(season, team, playoffs=playoffs, lists=available) for row in _games(history)]
    return pd.DataFrame(rows, columns=["team", "game_id", "date", "number", *SUMS])


def record_summary(record: pd.DataFrame) -> dict[str, float]:
    """Rows of `track_record`, pooled: the forecast's errors, the baselines', their ratios, and the intervals."""
    figures = _figures(record[SUMS].sum().to_frame().T)
    return {name: float(figures[name].iloc[0]) for name in figures.columns}


def record_trend(record: pd.DataFrame, window: int) -> pd.DataFrame:
    """The figures of `record_summary` by game `number`, each over the last `window` games."""
    return _figures(record.groupby("number")[SUMS].sum().rolling(window, min_periods=1).sum()).reset_index()


def _figures(sums: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "units_minutes": (sums["units_forecast"] / sums["games"]) ** 0.5 / 60,
            "units_fixed_minutes": (sums["units_fixed"] / sums["games"]) ** 0.5 / 60,
            "units_zero_minutes": (sums["units_zero"] / sums["games"]) ** 0.5 / 60,
            "units_over_fixed": (sums["units_forecast"] / sums["units_fixed"]) ** 0.5,
            "mae_minutes": sums["players_forecast"] / sums["players"] / 60,
            "mae_last_five_minutes": sums["players_last_five"] / sums["players"] / 60,
            "players_over_last_five": sums["players_forecast"] / sums["players_last_five"],
            "coverage": sums["held"] / sums["players"],
            "width_minutes": sums["width"] / sums["players"] / 60,
        }
    )


def _games(history: History) -> Iterator[tuple[object, ...]]:
    unit_seconds, seconds = (shares * history.lengths[:, None] for shares in (history.unit_shares, history.shares))
    for game, labels in enumerate(history.games[["team", "game_id", "date", "number"]].to_numpy()):
        if not (played := history.played_before(history.days[game])):
            continue
        prediction, total = predict_game(shipped(), history, game), history.regulation_seconds[game]
        actual = history.seconds("lineup", slice(game, game + 1))
        units = (prediction.units.keys() | actual.keys()) - {""}
        # The fixed chain's equilibrium is the share of the time so far, so no chain needs solving.
        fixed = unit_seconds[:played].sum(axis=0) / history.lengths[:played].sum() * total

        if listed := history.could_play[game]:
            columns = [history.players.index(key) for key in sorted(listed)]
            last_five = [seconds[:played][history.listed[:played, column], column][-5:] for column in columns]
        else:
            columns = np.flatnonzero(seconds[:played][-5:].any(axis=0)).tolist()
            last_five = list(seconds[:played][-5:, columns].T)
        usual = np.array([games.sum() / max(len(games), 1) for games in last_five])
        expected, low, high = np.array([prediction.players[history.players[column]] for column in columns]).T * total
        real = seconds[game, columns]
        yield (
            *labels,
            1,
            sum((prediction.units.get(unit, 0) * total - actual.get(unit, 0)) ** 2 for unit in sorted(units)),
            np.square(fixed - unit_seconds[game]).sum(),
            np.square(unit_seconds[game]).sum(),
            len(columns),
            np.abs(expected - real).sum(),
            np.abs(usual - real).sum(),
            np.count_nonzero((low <= real) & (real <= high)),
            (high - low).sum(),
        )
