"""Every model's forecast side by side, against what happened."""

from typing import Any, NamedTuple

import pandas as pd

from lineups import forecast
from lineups.forecast.evaluation.scoring import MAIN_SHARE, is_main, score
from lineups.forecast.models import DEFAULT_MODEL, MODELS
from lineups.library.priors import USUAL, Prior
from lineups.season import Season
from lineups.team import Filter, select

KEYS = {"lineup": ["team", "lineup", "players", "games"], "player": ["team", "player_id", "player", "games"]}
ZERO = "zero"
NOTES = {
    ZERO: "Predicts no time for any unit. A model that can't beat this is of no use.",
    "_seconds": "Total time over the games predicted, or over the training games.",
    "_a_game": "Games missed count as no time. An error is predicted less actual.",
    "scored": "The row counts in the errors. Those not yet seen, and games not yet played, don't.",
    "played": "The unit played in training or later. An RMSE sums the scored rows, and divides by these.",
    "main": f"The unit has {MAIN_SHARE:.0%} or more of its team's time, in training or later.",
    "unseen_share": "The share of the time that went to units never seen in training.",
}


class Split(NamedTuple):
    """Which of a team's games the models learn from. They are tested on the later ones, unless `on_training`."""

    train_games: int
    regulation_only: bool = False
    playoffs: bool = False
    on_training: bool = False

    @property
    def keep(self) -> Filter:
        return Filter(playoffs=self.playoffs, regulation_only=self.regulation_only)

    @property
    def training(self) -> dict[str, Any]:
        """The keywords that choose the training games."""
        return {"train_games": self.train_games, "regulation_only": self.regulation_only, "playoffs": self.playoffs}


def compare(
    season: Season, split: Split, team: str | None = None, by: str = "lineup", prior: Prior = USUAL
) -> pd.DataFrame:
    """The table of `forecast.forecast`, with a column `<model>_seconds` for each model in place of the prediction.

    `scored` marks the rows that `errors` count. The row for those not yet seen is not among them, and has no actual
    time, since theirs is in their own rows. Units also have `played`, in training or later, and `main`.

    split: which games the models learn from.
    season, team, by, prior: as for `forecast.forecast`.
    """
    if team:  # a league's split may ask for more games than this team has
        games = select(season, team, split.keep).games
        split = split._replace(train_games=min(split.train_games, len(games)))
    rows = forecast.forecast(season, team, model=list(MODELS), by=by, prior=prior, **split._asdict())
    predicted = {f"{model}_seconds": rows["predicted_seconds"].where(rows["model"] == model) for model in MODELS}
    table = rows[[*KEYS[by], "training_seconds", "actual_seconds"]].assign(**predicted)
    table = table.groupby(KEYS[by], sort=False).first().fillna(dict.fromkeys(predicted, 0.0)).reset_index()
    table["actual_seconds"] = table["actual_seconds"].where(table[KEYS[by][1]] != "")
    table["scored"] = table["actual_seconds"].notna()
    if by == "lineup":
        table["played"] = table["actual_seconds"].fillna(0) + table["training_seconds"] > 0
        table["main"] = is_main(table) & table["scored"]
    return table


def errors(units: pd.DataFrame) -> pd.DataFrame:
    """`forecast.scores` of a `compare` table, with a row for each model and one for predicting zero."""
    table = pd.DataFrame([{"model": model, **forecast.scores(_of_model(units, model))} for model in (*MODELS, ZERO)])
    return table.drop(columns=["rmse_zero", "rmse_zero_main"])


def team_errors(units: pd.DataFrame) -> pd.DataFrame:
    """For each team with test games, `errors` over all units: in minutes, as `<model>_rmse_minutes`."""
    return _by_team(units, "rmse", {"played": "units", "unseen_share": "unseen_share"}, [*MODELS, ZERO])


def player_errors(players: pd.DataFrame) -> pd.DataFrame:
    """For each model, the mean absolute error in a player's minutes a game, from a `compare` table by player."""
    scored = pd.concat([score(_of_model(players, model)) for model in MODELS], ignore_index=True)
    return pd.DataFrame({"model": list(MODELS), "players": scored["rows"], "mae_minutes": scored["mae_seconds"] / 60})


def team_player_errors(players: pd.DataFrame) -> pd.DataFrame:
    """For each team with test games, `player_errors`, as `<model>_mae_minutes`."""
    return _by_team(players, "mae", {"rows": "players"}, list(MODELS))


def _by_team(table: pd.DataFrame, error: str, shared: dict[str, str], models: list[str]) -> pd.DataFrame:
    """Each model's `error` in minutes, after the figures of `score` that all models share, under new names."""
    scored = {model: score(_of_model(table, model), ["team", "games"]) for model in models}
    first = scored[DEFAULT_MODEL][["team", "games", *shared]].rename(columns=shared)
    return first.assign(**{f"{model}_{error}_minutes": rows[f"{error}_seconds"] / 60 for model, rows in scored.items()})


def _of_model(table: pd.DataFrame, model: str) -> pd.DataFrame:
    return table.assign(predicted_seconds=0.0 if model == ZERO else table[f"{model}_seconds"])


def per_game(table: pd.DataFrame) -> pd.DataFrame:
    """A `compare` table with `actual_minutes_a_game`, `<model>_minutes_a_game` and `<model>_error_minutes_a_game`.

    An error is the prediction less what happened. The most played come first.
    """
    minutes = {name: table[f"{name}_seconds"] / table["games"] / 60 for name in ("actual", *MODELS)}
    minutes |= {f"{model}_error": minutes[model] - minutes["actual"] for model in MODELS}
    table = table.join(pd.DataFrame(minutes).add_suffix("_minutes_a_game"))
    order = ["team", "actual_minutes_a_game", f"{DEFAULT_MODEL}_minutes_a_game"]
    return table.sort_values(order, ascending=[True, False, False], ignore_index=True)


def sheets(units: pd.DataFrame, players: pd.DataFrame, split: Split) -> dict[str, pd.DataFrame]:
    """The sheets of `export.workbook_bytes`, from the `compare` tables by unit and by player."""
    tables = {"Players": _names_first(per_game(players), "player"), "Units": _names_first(per_game(units), "players")}
    if units["scored"].any():
        seconds = errors(units).rename(columns={"rmse": "rmse_seconds", "rmse_main": "rmse_main_seconds"})
        minutes = player_errors(players).rename(columns={"mae_minutes": "player_mae_minutes"})
        tables["Errors"] = seconds.merge(minutes, how="left").astype({"players": "Int64"})
        tables["Errors by team"] = team_errors(units).merge(team_player_errors(players))
    about = {setting: str(value) for setting, value in split._asdict().items()}
    about |= {name: model.about for name, model in MODELS.items()} | NOTES
    tables["About"] = pd.DataFrame({"term": list(about), "meaning": list(about.values())})
    return tables


def _names_first(table: pd.DataFrame, name: str) -> pd.DataFrame:
    front = [name, "team", *table.columns[table.columns.str.endswith("_a_game")]]
    return table[[*front, *table.columns.drop(front)]]
