"""The track record: how each game's forecast compared with what happened, and with simple baselines."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lineups.forecast.asking import open_league
from lineups.forecast.backtests import PastGame, Progress, past_games
from lineups.forecast.models import MODELS
from lineups.forecast.one_game import GameForecast
from lineups.forecast.rows import table_of
from lineups.season import Season
from lineups.season.units import members
from lineups.team.careers import career_before
from lineups.team.history import Lists

BASELINES = ("halved", "fixed")
SUMS = [
    "games",
    *(f"units_{model}_squared_seconds" for model in ("forecast", *BASELINES, "zero")),
    *("players", "players_forecast_miss_seconds", "players_last_five_miss_seconds", "players_held", "width_seconds"),
]
GAME_COLUMNS = ["team", "game_id", "date", "number", "opponent", "listed", "win_chance", "won", *SUMS]
TIMES = ("predicted", "median", "low", "high")
PLAYER_COLUMNS = [
    *("team", "game_id", "date", "number", "opponent", "moment", "player_id", "player", "scored"),
    *(f"{time}_minutes" for time in ("actual", *TIMES, "last_five", "line")),
    *("play_chance", "start_chance", "over_chance", "started"),
]
BEFORE_THE_TIP = "Before the tip"
MOMENTS = {"Half-time": 0.5, "After three quarters": 0.75}  # as shares of regulation
TREND_GAMES = 10
FIFTHS = ["0–20%", "20–40%", "40–60%", "60–80%", "80–100%"]
# Each player's seconds after a moment, by team, moment and the game's place among the team's.
Played = dict[tuple[str, str, int], Mapping[str, float]]


class LookBack(NamedTuple):
    """The table of `track_record`, and a row for each player and game.

    A player's row has his forecast, the mean of his last five games and what he played, in minutes. It is `scored` if
    he was listed as available or, without a list, played in one of those games. His line is the half-minute nearest to
    that mean.
    """

    games: pd.DataFrame
    players: pd.DataFrame


def look_back(
    season: Season,
    team: str | None = None,
    *,
    available: Lists | None = None,
    playoffs: bool = False,
    prior: Season | None = None,
    progress: Progress = lambda done: None,
) -> LookBack:
    """Every game but each team's first, forecast from the games of earlier dates."""
    league, teams = open_league(season, team, playoffs=playoffs, prior=prior, lists=available)
    games, players = [], []
    played: Played = {}
    for game in past_games(league, teams, progress):
        forecast = GameForecast(game.context, game.setting)
        own = list(_player_rows(game, forecast, BEFORE_THE_TIP, played))
        if game.context.played:
            games.append(_about(game) | _unit_errors(game, forecast) | _player_errors(own) | _result(game, forecast))
            players += own
    return LookBack(_table(games, GAME_COLUMNS), _table(players, PLAYER_COLUMNS))


def in_game_record(
    season: Season,
    team: str | None = None,
    *,
    available: Lists | None = None,
    playoffs: bool = False,
    prior: Season | None = None,
    progress: Progress = lambda done: None,
) -> pd.DataFrame:
    """The players' rows of `look_back` at each of `MOMENTS`. Minutes, those of the last five too, are what remained."""
    league, teams = open_league(season, team, playoffs=playoffs, prior=prior, lists=available)
    players: list[dict[str, Any]] = []
    played: Played = {}
    for whole in past_games(league, teams, progress):
        for moment, share in MOMENTS.items():
            game = whole.at(share * whole.context.game_seconds)
            players += _player_rows(game, GameForecast(game.context, game.setting), moment, played)
    return _table(players, PLAYER_COLUMNS).drop(columns=["line_minutes", "over_chance", "start_chance"])


def track_record(season: Season, team: str | None = None, **options: Any) -> pd.DataFrame:
    """A row for each team's game but its first, with errors in seconds, summed so that any rows can be pooled.

    `units_*_squared_seconds` are the squared errors of the forecast, the baselines and predicting zero.
    `players_*_miss_seconds` are the absolute errors of the forecast's median and of the mean of the last five games,
    over `players`: those listed as `available`, or else those who played in any of the team's last five games.
    `players_held` counts their intervals that held, and `width_seconds` adds up their widths. `listed` says whether
    `available` had the game. The options are those of `look_back`.
    """
    return look_back(season, team, **options).games


def player_errors(players: pd.DataFrame) -> pd.DataFrame:
    """Players' scored rows, pooled by `moment`: the median's miss, that of the last five games, and the intervals."""
    rows = players[players["scored"]]
    actual = rows["actual_minutes"]
    figures = {
        "mae_minutes": (rows["median_minutes"] - actual).abs(),
        "mae_last_five_minutes": (rows["last_five_minutes"] - actual).abs(),
        "held_share": actual.between(rows["low_minutes"], rows["high_minutes"]),
        "below_share": actual < rows["low_minutes"],
        "above_share": actual > rows["high_minutes"],
        "width_minutes": rows["high_minutes"] - rows["low_minutes"],
    }
    groups = pd.DataFrame(figures).groupby(rows["moment"], sort=False)
    return groups.mean().assign(forecasts=groups.size()).reset_index()


def calibration(record: LookBack) -> pd.DataFrame:
    """For each kind of chance and each fifth of its range: the `forecasts`, their mean, and how often it happened."""
    players, games = record.players[record.players["scored"]], record.games.dropna(subset="won")
    kinds = {
        "Playing": (players["play_chance"], players["actual_minutes"] > 0),
        "Starting": (players["start_chance"], players["started"]),
        "Passing a line": (players["over_chance"], players["actual_minutes"] > players["line_minutes"]),
        "Winning": (games["win_chance"], games["won"]),
    }
    rows = pd.concat(
        pd.DataFrame({"chance_of": kind, "chance": chance.astype(float), "happened": happened.astype(float)})
        for kind, (chance, happened) in kinds.items()
    )
    rows["chance_of"] = pd.Categorical(rows["chance_of"], list(kinds))
    rows["range"] = pd.cut(rows["chance"], np.linspace(0, 1, 6).tolist(), labels=FIFTHS, include_lowest=True)
    table = rows.groupby(["chance_of", "range"], observed=True).agg(
        forecasts=("chance", "size"), mean_chance=("chance", "mean"), happened_share=("happened", "mean")
    )
    return table.reset_index().astype({"chance_of": str, "range": str})


def coverage(record: pd.DataFrame, available: Lists) -> str:
    """A sentence on how many of a record's games the lists of who could play really have."""
    games = set(zip(record["game_id"], record["team"], strict=True))
    known = len(games & available.keys())
    rest = "" if known == len(games) else " The others were forecast without knowing who was out."
    return f"The file says who could play in {known:,} of these {len(games):,} team games.{rest}"


def record_summary(record: pd.DataFrame) -> dict[str, float]:
    """Rows of `track_record`, pooled: the forecast's errors, the baselines', their ratios, and the intervals."""
    figures = _figures(record[SUMS].sum().to_frame().T)
    return {name: float(figures[name].iloc[0]) for name in figures.columns}


def record_trend(record: pd.DataFrame, window: int) -> pd.DataFrame:
    """The figures of `record_summary` by game `number`, each over the last `window` games."""
    return _figures(record.groupby("number")[SUMS].sum().rolling(window, min_periods=1).sum()).reset_index()


def _figures(sums: pd.DataFrame) -> pd.DataFrame:
    models = ("forecast", *BASELINES, "zero")
    units = {model: (sums[f"units_{model}_squared_seconds"] / sums["games"]) ** 0.5 / 60 for model in models}
    return pd.DataFrame(
        {
            "units_minutes": units["forecast"],
            **{f"units_{model}_minutes": units[model] for model in (*BASELINES, "zero")},
            **{f"units_over_{model}": units["forecast"] / units[model] for model in BASELINES},
            "mae_minutes": sums["players_forecast_miss_seconds"] / sums["players"] / 60,
            "mae_last_five_minutes": sums["players_last_five_miss_seconds"] / sums["players"] / 60,
            "players_over_last_five": sums["players_forecast_miss_seconds"] / sums["players_last_five_miss_seconds"],
            "coverage": sums["players_held"] / sums["players"],
            "width_minutes": sums["width_seconds"] / sums["players"] / 60,
        }
    )


def _table(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=columns).sort_values("team", kind="stable", ignore_index=True)
    return table.astype(dict.fromkeys(table.filter(["listed", "scored", "started"]), bool))


def _about(game: PastGame) -> dict[str, Any]:
    context = game.context
    about = {"team": context.team, "game_id": game.game_id, "date": game.date, "number": game.row + 1}
    return about | {"opponent": game.listing["opponent"], "listed": context.requests.complete, "games": 1}


def _unit_errors(game: PastGame, forecast: GameForecast) -> dict[str, float]:
    actual = game.actual_seconds("lineup")
    errors = {"units_zero_squared_seconds": float(np.square(list(actual.values())).sum())}
    answers = {name: MODELS[name].predict(game.context, "lineup", game.setting) for name in BASELINES}
    for name, units in (answers | {"forecast": forecast.columns("lineup")}).items():
        predicted = dict(zip(units["lineup"], units["predicted_seconds"], strict=True))
        misses = [predicted.get(unit, 0) - actual.get(unit, 0) for unit in predicted | actual if unit]
        errors[f"units_{name}_squared_seconds"] = np.square(misses).sum()
    return errors


def _player_errors(players: list[dict[str, Any]]) -> dict[str, float]:
    columns = [f"{time}_minutes" for time in ("actual", "median", "low", "high", "last_five")]
    scored = [[row[column] for column in columns] for row in players if row["scored"]]
    actual, median, low, high, last_five = 60 * np.reshape(scored, (-1, 5)).T
    return {
        "players": len(scored),
        "players_forecast_miss_seconds": np.abs(median - actual).sum(),
        "players_last_five_miss_seconds": np.abs(last_five - actual).sum(),
        "players_held": np.sum((low <= actual) & (actual <= high)),
        "width_seconds": (high - low).sum(),
    }


def _result(game: PastGame, forecast: GameForecast) -> dict[str, float]:
    margin = game.actual_margin
    return {"win_chance": forecast.win_chance, "won": np.nan if pd.isna(margin) else float(margin > 0)}


def _player_rows(game: PastGame, forecast: GameForecast, moment: str, played: Played) -> Iterator[dict[str, Any]]:
    """A row for each player who is scored or who played. The game is added to `played`, for those that follow it."""
    context, about = game.context, _about(game)
    actual = played[context.team, moment, game.row] = game.actual_seconds("player")
    if not context.played:
        return
    history, listed = context.league.history(context.team), context.requests.playing
    last_five, scored = {}, set(listed)
    for column, key in enumerate(history.players):
        could_play = np.flatnonzero(history.listed[: context.played, column]) if listed else np.arange(context.played)
        games = could_play[-5:]
        last_five[key] = sum(played[context.team, moment, row].get(key, 0) for row in games) / max(len(games), 1) / 60
        if not listed and history.shares[games, column].any():
            scored.add(key)
    with_team = {history.players[column] for column in np.flatnonzero(history.listed[: context.played].any(axis=0))}
    for key in (scored | actual.keys()) - with_team:
        # Before his first game for the team, his last five were for another. Without any, there is no baseline.
        last_five[key] = _last_five_elsewhere(game, key)
        if np.isnan(last_five[key]):
            scored.discard(key)
    lines = {key: np.floor(minutes) + 0.5 for key, minutes in last_five.items()}
    columns = forecast.columns("player", lines)
    forecasts = table_of(columns, "player", {"actual_seconds": actual}).to_dict("records")
    starters = members(history.units[history.openers[game.row]])
    for row in forecasts:
        if (key := row["player_id"]) in scored or key in actual:
            yield {
                **about,
                "moment": moment,
                "player_id": key,
                "player": forecast.season.names.get(key, key),
                "scored": key in scored,
                "actual_minutes": actual.get(key, 0) / 60,
                "last_five_minutes": last_five[key],
                "line_minutes": lines[key],
                "started": key in starters,
                **{f"{time}_minutes": row[f"{time}_seconds"] / 60 for time in TIMES},
                **{name: row[name] for name in ("play_chance", "start_chance", "over_chance")},
            }


def _last_five_elsewhere(game: PastGame, player: str) -> float:
    """His mean minutes in his last five games, of this season or the one before, for the time that remains."""
    context = game.context
    careers = (context.league.prior_career(player), career_before(context.league.season, player, context.day))
    shares = np.concatenate([career.shares for career in careers])[-5:]
    return float(shares.mean() * (context.game_seconds - game.setting.so_far.time) / 60) if len(shares) else np.nan
