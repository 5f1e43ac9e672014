"""The track record: how each game's forecast compared with what happened, and with simple baselines."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.cache import memoize
from lineups.forecast.evaluation.backtests import PastGame, past_games, played
from lineups.forecast.evaluation.scoring import score
from lineups.forecast.models import DEFAULT_MODEL, MODELS
from lineups.forecast.rows import Columns, stacked
from lineups.game.box import DRAFTKINGS, HEADLINES, real_box
from lineups.minutes.context import League
from lineups.minutes.margins import form_margin
from lineups.ratings import win_chance
from lineups.season import Season
from lineups.season.games import seconds_played
from lineups.season.units import members
from lineups.team.careers import career_before
from lineups.team.history import Lists

BASELINES = ("halved", "fixed")
SUMS = [
    "games",
    *(f"units_{model}_squared_seconds" for model in ("forecast", *BASELINES, "zero")),
    *("players", "players_forecast_miss_seconds", "players_last_five_miss_seconds", "players_held", "width_seconds"),
]
GAME_COLUMNS = [
    "team",
    "game_id",
    "date",
    "number",
    "opponent",
    "listed",
    "win_chance",
    "form_win_chance",
    "won",
    *SUMS,
]
TIMES = ("predicted", "median", "low", "high")
PLAYER_COLUMNS = [
    *("team", "game_id", "date", "number", "opponent", "moment", "player_id", "player", "scored"),
    *(f"{time}_minutes" for time in ("actual", *TIMES, "last_five", "line")),
    *("play_chance", "start_chance", "over_chance", "started"),
]
BOX_COLUMNS = [
    column
    for name in HEADLINES
    for column in (name, f"{name}_low", f"{name}_high", f"actual_{name}", f"last_ten_{name}")
]
PROJECTIONS = dict(zip(HEADLINES, ("Points", "Rebounds", "Assists", "Fantasy points"), strict=True))
BEFORE_THE_TIP = "Before the tip"
MOMENTS = {"Half-time": 0.5, "After three quarters": 0.75}  # as shares of regulation
TREND_GAMES = 10
GAMES_AT_ONCE = 100  # a game has a thousand rows of units, so they are scored in parts
GAME = ["team", "game_id"]
FIFTHS = ["0–20%", "20–40%", "40–60%", "60–80%", "80–100%"]


class LookBack(NamedTuple):
    """The table of `track_record`, and a row for each player and game.

    A player's row has his forecast, the mean of his last five games and what he played, in minutes. It is `scored` if
    he was listed as available or, without a list, played in one of those games. His line is the half-minute nearest to
    that mean.
    """

    games: pd.DataFrame
    players: pd.DataFrame


def look_back(season: Season, team: str | None = None, **options: Any) -> LookBack:
    """Every game but each team's first, forecast from the games of earlier dates. Arguments are `track_record`'s."""
    games: list[dict[str, Any]] = []
    players, units = [], []

    def read(past: PastGame) -> dict[str, Columns]:
        """Note all but the units, and return each model's. The simulated games are large, and can then go."""
        players.append(_player_rows(past, BEFORE_THE_TIP))
        games.append(_about(past) | past.game.result(past.side) | _by_form(past))
        return {model: past.columns(MODELS[model], "lineup") for model in (DEFAULT_MODEL, *BASELINES)}

    remaining = map(read, played(_after_the_first(past_games(season, team, **options))))
    while batch := list(islice(remaining, GAMES_AT_ONCE)):
        units.append(_unit_sums(batch))
    rows = _player_table(players, [*PLAYER_COLUMNS, *BOX_COLUMNS])
    if not games:
        return LookBack(pd.DataFrame(columns=GAME_COLUMNS), rows)
    table = pd.DataFrame(games).assign(won=lambda games: (games["actual_margin"] > 0).astype(float))
    table["won"] = table["won"].mask(table["actual_margin"].isna())
    forecast, last_five = _player_scores(rows, GAME)
    sums = pd.concat(units).assign(
        players=forecast["rows"],
        players_forecast_miss_seconds=forecast["miss_seconds"],
        players_last_five_miss_seconds=last_five["miss_seconds"],
        players_held=forecast["held"],
        width_seconds=forecast["width_seconds"],
    )
    return LookBack(_table(table.join(sums.fillna(0), on=GAME), GAME_COLUMNS), rows)


def in_game_record(season: Season, team: str | None = None, **options: Any) -> pd.DataFrame:
    """The players' rows of `look_back` at each of `MOMENTS`. Minutes, those of the last five too, are what remained."""
    games = (
        past.at(share * past.side.context.game_seconds)
        for past in _after_the_first(past_games(season, team, **options))
        for share in MOMENTS.values()
    )
    players = [_player_rows(past, moment) for past, moment in zip(played(games), cycle(MOMENTS))]
    return _player_table(players, PLAYER_COLUMNS).drop(columns=["line_minutes", "over_chance", "start_chance"])


def track_record(season: Season, team: str | None = None, **options: Any) -> pd.DataFrame:
    """A row for each team's game but its first, with errors in seconds, summed so that any rows can be pooled.

    Players are scored if they are listed as `available`, or else if they played in any of the team's last five games.

    season, team, options: `available`, `playoffs`, `prior` and `progress`, as for `backtest`.
    """
    return look_back(season, team, **options).games


def player_errors(players: pd.DataFrame) -> pd.DataFrame:
    """Players' scored rows, pooled by `moment`: the median's miss, that of the last five games, and the intervals."""
    forecast, last_five = _player_scores(players, ["moment"])
    table = (
        pd.DataFrame({"mae_minutes": forecast["mae_seconds"], "mae_last_five_minutes": last_five["mae_seconds"]}) / 60
    )
    table = table.join(forecast[["held_share", "below_share", "above_share"]])
    width = forecast["width_seconds"] / forecast["rows"] / 60
    return table.assign(width_minutes=width, forecasts=forecast["rows"]).reset_index()


def projection_errors(record: LookBack) -> pd.DataFrame:
    """For each count of a box score, and for the chance of winning, the forecast's `error` beside a baseline's.

    A count's is the RMSE, and its baseline the player's last ten games. That of winning is the Brier score, and its
    baseline the teams' form and the venue.
    """
    rows, games = [], record.games.dropna(subset="won")
    for name, title in PROJECTIONS.items():
        players = record.players[record.players["scored"]].dropna(subset=[name, f"actual_{name}", f"last_ten_{name}"])
        actual = players[f"actual_{name}"].astype(float)
        errors = (((players[column] - actual) ** 2).mean() ** 0.5 for column in (name, f"last_ten_{name}"))
        held = actual.between(players[f"{name}_low"], players[f"{name}_high"]).mean()
        rows.append((title, *errors, "The last ten games", held, len(players)))
    scores = (((games[column] - games["won"]) ** 2).mean() for column in ("win_chance", "form_win_chance"))
    rows.append(("Winning", *scores, "Form and home court", np.nan, len(games)))
    table = pd.DataFrame(rows, columns=["projection", "error", "baseline_error", "baseline", "held_share", "forecasts"])
    return table[table["forecasts"] > 0].assign(over_baseline=table["error"] / table["baseline_error"])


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
    """The forecast's errors in minutes, the baselines', their ratios, and how the intervals held.

    record: any rows of `track_record`, which are pooled.
    """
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


def _after_the_first(games: Iterable[PastGame]) -> Iterator[PastGame]:
    """A team's first game has no baselines."""
    return (past for past in games if past.side.context.played)


def _player_table(parts: list[Columns], columns: list[str]) -> pd.DataFrame:
    if not parts:
        return _table(pd.DataFrame(), columns)
    rows = stacked(parts)
    minutes = {f"{time}_minutes": rows[f"{time}_seconds"] / 60 for time in ("actual", *TIMES)}
    return _table(rows[rows["is_shown"]].assign(**minutes), columns)


def _table(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    table = rows.reindex(columns=columns).sort_values("team", kind="stable", ignore_index=True)
    return table.astype(dict.fromkeys(table.filter(["listed", "scored", "started"]), bool))


def _about(past: PastGame) -> dict[str, Any]:
    about = {"number": past.number, "listed": past.side.context.requests.complete, "games": 1}
    return past.game.about(past.side) | about


def _by_form(past: PastGame) -> dict[str, float]:
    side = past.side
    rival = next((context for context in side.matchup.contexts if context is not side.context), None)
    margin = form_margin(side.context, rival, side.venue)
    return {"form_win_chance": win_chance(margin, side.context.game_seconds / 60)}


def _unit_sums(games: list[dict[str, Columns]]) -> pd.DataFrame:
    """By team and game, each model's squared errors, and those of predicting zero."""
    sums = {}
    for model in (DEFAULT_MODEL, *BASELINES):
        scored = score(stacked([units[model] for units in games]), GAME)
        sums[f"units_{model}_squared_seconds"] = scored.set_index(GAME)["squared_seconds"]
    return pd.DataFrame(sums).assign(units_zero_squared_seconds=scored.set_index(GAME)["zero_squared_seconds"])


def _player_scores(players: pd.DataFrame, by: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`score` of the forecast, and of the mean of the last five games."""
    seconds = (
        players.filter(like="_minutes").astype(float).rename(columns=lambda name: name.replace("minutes", "seconds"))
    )
    rows = players[[*by, "player_id", "scored"]].join(60 * seconds)
    return score(rows, by).set_index(by), score(rows.assign(median_seconds=rows["last_five_seconds"]), by).set_index(by)


def _player_rows(past: PastGame, moment: str) -> Columns:
    """A row for each player. It `is_shown` if he is scored or played."""
    context = past.side.context
    actual = past.game.actual_seconds(past.side, "player") or {}
    history, listed = context.league.history(context.team), context.requests.playing
    last_five, last_ten, scored = {}, {}, set(listed)
    for column, key in enumerate(history.players):
        could_play = np.flatnonzero(history.listed[: context.played, column])
        earlier = could_play if listed else np.arange(context.played)
        games = earlier[-5:]
        if len(could_play):
            last_ten[key] = _boxes(context.league, context.team)[earlier[-10:], column].mean(axis=0)
            last_five[key] = (
                np.mean([_played(context.league, context.team, row, past.side.state.time).get(key, 0) for row in games])
                / 60
            )
        elif key in listed or key in actual:
            last_five[key] = _last_five_elsewhere(past, key)
        if not listed and history.shares[games, column].any():
            scored.add(key)
    lines = {key: np.floor(minutes) + 0.5 for key, minutes in last_five.items()}
    rows = past.columns(MODELS[DEFAULT_MODEL], "box" if moment == BEFORE_THE_TIP else "player", lines)
    ids, names, starters = rows["player_id"], past.side.names, members(history.units[history.openers[past.number - 1]])
    baseline = np.array([last_five.get(key, np.nan) for key in ids])
    boxes = np.array([last_ten.get(key, np.full(len(HEADLINES), np.nan)) for key in ids])
    return {
        **rows,
        **_about(past),
        **{f"last_ten_{name}": column for name, column in zip(HEADLINES, boxes.T, strict=True)},
        "moment": moment,
        "player": [names.get(key, key) for key in ids],
        "is_shown": np.isin(ids, [*scored, *actual]),
        "scored": np.isin(ids, list(scored)) & ~np.isnan(baseline),
        "last_five_minutes": baseline,
        "line_minutes": np.floor(baseline) + 0.5,
        "started": np.isin(ids, starters),
    }


@memoize()
def _boxes(league: League, team: str) -> Floats:
    """[game, player, headline] in the team's `History`. They are NaN in a game without a box score."""
    players, games = league.history(team).players, league.games(team).games["game_id"]
    boxes = (real_box(league.season, game_id, team, 0, DRAFTKINGS) for game_id in games)
    return np.array(
        [[[box[name].get(key, 0) if box else np.nan for name in HEADLINES] for key in players] for box in boxes]
    )


@memoize()
def _played(league: League, team: str, row: int, time: float) -> dict[str, float]:
    """Each player's seconds after `time` in one of a team's games, counted from 0."""
    return seconds_played(league.season, league.games(team).games["game_id"].iloc[row], team, "player", time)


def _last_five_elsewhere(past: PastGame, player: str) -> float:
    """A newcomer's mean minutes in his last five games for any team, this season or last, for the time that remains."""
    context = past.side.context
    careers = (context.league.rosters.prior_career(player), career_before(context.league.season, player, context.day))
    shares = np.concatenate([career.shares for career in careers])[-5:]
    return float(shares.mean() * (context.game_seconds - past.side.state.time) / 60) if len(shares) else np.nan
