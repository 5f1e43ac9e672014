"""The track record: how each game's forecast compared with simple baselines."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lineups.forecast.asking import open_league
from lineups.forecast.backtests import PastGame, Progress, past_games
from lineups.forecast.models import MODELS
from lineups.forecast.one_game import GameForecast
from lineups.season import Season
from lineups.team.history import Lists

BASELINES = ("halved", "fixed")
SUMS = [
    "games",
    *(f"units_{model}" for model in ("forecast", *BASELINES, "zero")),
    *("players", "players_forecast", "players_last_five", "held", "width"),
]


def track_record(
    season: Season,
    team: str | None = None,
    *,
    available: Lists | None = None,
    playoffs: bool = False,
    prior: Season | None = None,
    progress: Progress = lambda done: None,
) -> pd.DataFrame:
    """A row for each team's game but its first, with errors in seconds, summed so that any rows can be pooled.

    `units_*` are the squared errors of the forecast, the baselines and predicting zero. `players_*` are the absolute
    errors of the forecast's median and of the mean of the last five games, over `players`: those listed as
    `available`, or else those who played in any of the team's last five games. `held` counts their intervals that
    held, and `width` adds up their widths.
    """
    league, teams = open_league(season, team, False, playoffs, prior, available)
    rows = [_errors(game) for game in past_games(league, teams, progress) if game.question.played]
    table = pd.DataFrame(rows, columns=["team", "game_id", "date", "number", *SUMS])
    return table.sort_values("team", kind="stable", ignore_index=True)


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
            "units_halved_minutes": (sums["units_halved"] / sums["games"]) ** 0.5 / 60,
            "units_fixed_minutes": (sums["units_fixed"] / sums["games"]) ** 0.5 / 60,
            "units_zero_minutes": (sums["units_zero"] / sums["games"]) ** 0.5 / 60,
            "units_over_halved": (sums["units_forecast"] / sums["units_halved"]) ** 0.5,
            "units_over_fixed": (sums["units_forecast"] / sums["units_fixed"]) ** 0.5,
            "mae_minutes": sums["players_forecast"] / sums["players"] / 60,
            "mae_last_five_minutes": sums["players_last_five"] / sums["players"] / 60,
            "players_over_last_five": sums["players_forecast"] / sums["players_last_five"],
            "coverage": sums["held"] / sums["players"],
            "width_minutes": sums["width"] / sums["players"] / 60,
        }
    )


def _errors(game: PastGame) -> dict[str, object]:
    question, forecast = game.question, GameForecast(game.question, game.setting)
    row = {"team": question.team, "game_id": game.game_id, "date": game.date, "number": game.row + 1, "games": 1}
    actual = game.actual_seconds("lineup")
    answers = {name: MODELS[name].predict(question, "lineup", game.setting) for name in BASELINES}
    for name, units in (answers | {"forecast": forecast.columns("lineup")}).items():
        predicted = dict(zip(units["lineup"], units["predicted_seconds"], strict=True))
        misses = [predicted.get(unit, 0) - actual.get(unit, 0) for unit in predicted | actual if unit]
        row[f"units_{name}"] = np.square(misses).sum()
    last_five = dict(_last_five(game))
    players = pd.DataFrame(forecast.columns("player")).set_index("player_id").loc[list(last_five)]
    real = pd.Series(game.actual_seconds("player")).reindex(players.index, fill_value=0)
    return row | {
        "units_zero": np.square(list(actual.values())).sum(),
        "players": len(players),
        "players_forecast": (players["median_seconds"] - real).abs().sum(),
        "players_last_five": (pd.Series(last_five) - real).abs().sum(),
        "held": real.between(players["low_seconds"], players["high_seconds"]).sum(),
        "width": (players["high_seconds"] - players["low_seconds"]).sum(),
    }


def _last_five(game: PastGame) -> Iterator[tuple[str, float]]:
    """Each player who counts, with his mean seconds in the last five games: those that he could play in, if known."""
    question = game.question
    history, listed = question.league.history(question.team), question.requests.playing
    seconds = (history.shares * history.lengths[:, None])[: question.played]
    for column, key in enumerate(history.players):
        games = seconds[history.listed[: question.played, column], column] if listed else seconds[:, column]
        if key in listed or (not listed and games[-5:].any()):
            yield key, games[-5:].sum() / max(len(games[-5:]), 1)
