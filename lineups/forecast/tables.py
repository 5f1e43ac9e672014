"""Forecasts as tables, beside what really happened."""

import numpy as np
import pandas as pd

from lineups import markov
from lineups.chains import TeamChains, first_games, fit_chains, games_by_team
from lineups.forecast.horizon import games_left
from lineups.season import Season, unit_names

MODELS = ("fixed", "naive")
DEFAULT_MODEL = MODELS[0]


def forecast(
    season: Season,
    team: str | None = None,
    *,
    model: str = DEFAULT_MODEL,
    by: str = "lineup",
    train_games: int | None = None,
    horizon: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
    on_training: bool = False,
) -> pd.DataFrame:
    """Seconds for each unit, or each player, in the `horizon` games after a team's first `train_games`.

    Columns: `team`, `lineup` and `players` (or `player_id` and `player`), `predicted_seconds`, `actual_seconds`
    (missing unless all those games are in the data), `training_seconds`, and `games`, the number forecast.
    `on_training` predicts the training games themselves, as the paper's Figure 1 does.
    """
    if model not in MODELS:
        raise ValueError(f"there is no model {model!r}; there are {', '.join(MODELS)}")
    if by not in ("lineup", "player"):
        raise ValueError(f"a forecast is by lineup or by player, not by {by!r}")
    if horizon is not None and horizon < 1:
        raise ValueError("the horizon is at least one game")
    parts = []
    for name, games in games_by_team(season, team, regulation_only=regulation_only, playoffs=playoffs).items():
        stints = season.stints[season.stints["team"] == name]
        chains = fit_chains(stints, first_games(games, train_games))
        later = chains.games if on_training else games.iloc[len(chains.games) :].iloc[:horizon]
        count = len(later) if on_training else horizon or len(later) or games_left(season, name)
        trained = _seconds(chains.stints)
        total = trained.sum() if on_training else count * chains.game_seconds
        part = pd.DataFrame(
            {
                "predicted_seconds": pd.Series(_shares(chains, model) * total, index=chains.naive.states),
                "actual_seconds": _seconds(
                    stints[stints["game_id"].isin(later["game_id"] if len(later) == count else [])]
                ),
                "training_seconds": trained,
            }
        ).fillna(0.0)
        if len(later) < count:
            part["actual_seconds"] = np.nan
        parts.append(part.rename_axis("lineup").reset_index().assign(team=name, games=count))
    rows = pd.concat(parts)
    seconds = ["predicted_seconds", "actual_seconds", "training_seconds"]
    if by == "player":
        rows = rows.assign(player_id=rows["lineup"].str.split("|")).explode("player_id")
        rows = rows.groupby(["team", "player_id", "games"], as_index=False)[seconds].sum(min_count=1)
        keys, rows = ["player_id", "player"], rows.assign(player=rows["player_id"].map(season.names))
    else:
        keys, rows = (
            ["lineup", "players"],
            rows.assign(players=rows["lineup"].map(unit_names(season, rows["lineup"].tolist()))),
        )
    rows = rows.sort_values(["team", "predicted_seconds", keys[0]], ascending=[True, False, True], ignore_index=True)
    return rows[["team", *keys, *seconds, "games"]]


def model_chain(
    season: Season,
    team: str,
    *,
    model: str = DEFAULT_MODEL,
    train_games: int | None = None,
    regulation_only: bool = False,
    playoffs: bool = False,
) -> markov.Repair:
    """The repair that turns the team's naive chain into this model's chain. The naive model has none."""
    if model not in MODELS or model == "naive":
        raise ValueError(f"the model {model!r} has no repaired chain")
    (games,) = games_by_team(season, team, regulation_only=regulation_only, playoffs=playoffs).values()
    return fit_chains(season.stints, first_games(games, train_games)).repair


def _shares(chains: TeamChains, model: str) -> np.ndarray:
    return markov.equilibrium(chains.naive if model == "naive" else chains.fixed, chains.starts)


def _seconds(stints: pd.DataFrame) -> pd.Series:
    seconds = (stints["end"] - stints["start"]).groupby(stints["lineup"]).sum()
    return seconds[seconds > 0]
