"""Every model's forecast side by side, against what happened."""

from typing import Any, NamedTuple

import pandas as pd

from lineups import forecast
from lineups.forecast import DEFAULT_MODEL, MODELS
from lineups.season import Season
from lineups.team import Filter, select

KEYS = {"lineup": ["team", "lineup", "players", "games"], "player": ["team", "player_id", "player", "games"]}
ZERO = "zero"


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


def compare(season: Season, split: Split, team: str | None = None, by: str = "lineup") -> pd.DataFrame:
    """The table of `forecast.forecast`, with a column `<model>_seconds` for each model in place of the prediction."""
    if team:  # a league's split may ask for more games than this team has
        games = select(season, team, split.keep).games
        split = split._replace(train_games=min(split.train_games, len(games)))
    rows = forecast.forecast(season, team, model=list(MODELS), by=by, **split._asdict())
    predicted = {f"{model}_seconds": rows["predicted_seconds"].where(rows["model"] == model) for model in MODELS}
    table = rows[[*KEYS[by], "training_seconds", "actual_seconds"]].assign(**predicted)
    return table.groupby(KEYS[by], sort=False).first().fillna(dict.fromkeys(predicted, 0.0)).reset_index()


def errors(units: pd.DataFrame) -> pd.DataFrame:
    """`forecast.scores` of a `compare` table, with a row for each model and one for predicting zero."""
    scored = {model: forecast.scores(units.assign(predicted_seconds=units[f"{model}_seconds"])) for model in MODELS}
    common = scored[DEFAULT_MODEL]
    scored[ZERO] = common | {"rmse": common["rmse_zero"], "rmse_main": common["rmse_zero_main"]}
    table = pd.DataFrame([{"model": model, **scores} for model, scores in scored.items()])
    return table.drop(columns=["rmse_zero", "rmse_zero_main"])


def team_errors(units: pd.DataFrame) -> pd.DataFrame:
    """For each team with test games, `errors` over all units: in minutes, as `<model>_rmse_minutes`."""
    units = units[units["actual_seconds"].notna() & (units["lineup"] != "")]
    actual, trained = units["actual_seconds"], units["training_seconds"]
    squares = {model: (units[f"{model}_seconds"] - actual) ** 2 for model in MODELS} | {ZERO: actual**2}
    parts = {"units": actual + trained > 0, "all": actual, "unseen": actual.where(trained == 0), **squares}
    sums = pd.DataFrame(parts).groupby(units["team"]).sum()
    rmse = {f"{model}_rmse_minutes": (sums[model] / sums["units"]) ** 0.5 / 60 for model in squares}
    games, unseen = units.groupby("team")["games"].first(), sums["unseen"] / sums["all"]
    return pd.DataFrame({"games": games, "units": sums["units"], "unseen_share": unseen, **rmse}).reset_index()


def per_game(table: pd.DataFrame) -> pd.DataFrame:
    """A `compare` table with minutes a game added: `actual_minutes`, `<model>_minutes` and `<model>_error`.

    An error is the prediction less what happened. The most played come first.
    """
    minutes = {f"{name}_minutes": table[f"{name}_seconds"] / table["games"] / 60 for name in ("actual", *MODELS)}
    # The time that went to newcomers is in their own rows, so the row for those not yet seen has none to compare.
    minutes["actual_minutes"] = minutes["actual_minutes"].where(
        table["lineup" if "lineup" in table else "player_id"] != ""
    )
    misses = {f"{model}_error": minutes[f"{model}_minutes"] - minutes["actual_minutes"] for model in MODELS}
    order = ["team", "actual_minutes", f"{DEFAULT_MODEL}_minutes"]
    return table.assign(**minutes, **misses).sort_values(order, ascending=[True, False, False], ignore_index=True)


def workbook(season: Season, split: Split, team: str | None = None) -> dict[str, pd.DataFrame]:
    """The sheets of `export.workbook_bytes` for a team's predictions, or the league's."""
    units = compare(season, split, team)
    sheets = {"Players": per_game(compare(season, split, team, "player")), "Units": per_game(units)}
    if units["actual_seconds"].notna().any():
        sheets |= {"Errors in seconds": errors(units), "Errors by team": team_errors(units)}
    settings = pd.DataFrame({"setting": list(split._fields), "value": [str(value) for value in split]})
    return {name: sheet.round(3) for name, sheet in sheets.items()} | {"Settings": settings}
