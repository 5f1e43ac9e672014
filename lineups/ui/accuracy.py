"""What the League and Team pages share: the training games, the errors, and predicted against actual time."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import comparison, forecast, labels
from lineups.comparison import ZERO, Split
from lineups.forecast import MODELS
from lineups.season import Season, team_games
from lineups.ui import charts, page, pick, text, url
from lineups.ui.cache import cached

EXPLAINED = {
    "forecast": "Learns from other seasons how rotations change, and weighs recent games most.",
    "fixed": "The paper's model: each unit keeps the share of time that it had in the training games.",
    "naive": "Repeats the training games' substitutions for ever, and so gets stuck in a unit that only ended games.",
    ZERO: "Predicts no time for any unit. A model that can't beat this is of no use.",
}
SYMBOLS = {"forecast": "circle", "fixed": "diamond", "naive": "x"}
# Small units closer together than one part in this many of an axis hide one another, so one dot stands for them.
DOTS_ACROSS = 90


def pick_split(season: Season) -> Split:
    """The training games, in the sidebar."""
    overtime, playoffs = _choices(season)
    with st.sidebar:
        place = st.container()
        regulation_only = overtime and not url.toggle("Count overtime games", "overtime", default=True)
        playoffs = playoffs and url.toggle("Count playoff games", "playoffs")
    counts = games_played(season, regulation_only, playoffs)
    with place:
        half = default_split(counts).train_games
        explanation = "The models learn from each team's first games, and are tested on its later ones."
        train_games = url.slider("Training games", "train", 1, int(counts.max()), half, help=explanation)
    return Split(train_games, regulation_only, playoffs)


def pick_team_and_split(season: Season) -> tuple[str, Split]:
    """The team and its training games. A team with no game among those that count ends the page."""
    team, split = pick.team(season), pick_split(season)
    if team not in games_played(season, split.regulation_only, split.playoffs):
        page.empty(f"{text.markdown(team)} has no regular-season game that counts with these settings.")
    return team, split


def pick_games(split: Split, later: str) -> Split:
    """Whether to predict the later games or the training games."""
    names = {"later": later, "training": "Training games"}
    return split._replace(on_training=url.switch("Predict", "predict", names, format_func=names.get) == "training")


@cached(entries=16)
def _choices(season: Season) -> tuple[bool, bool]:
    """Whether leaving out overtime games, and adding the playoffs, would each leave other games to work with."""
    games = team_games(season)
    overtime = games["periods"] > games["regulation_periods"]
    return bool(overtime.any() and not overtime.all()), len(team_games(season, playoffs=True)) > len(games)


@cached(entries=32)
def games_played(season: Season, regulation_only: bool, playoffs: bool) -> pd.Series:
    return team_games(season, regulation_only=regulation_only, playoffs=playoffs).groupby("team").size()


class Results(NamedTuple):
    units: pd.DataFrame  # as `comparison.compare` gives them
    errors: pd.DataFrame
    scatters: dict[str, go.Figure]  # empty if the games are still to be played


@cached(entries=6)
def league_results(season: Season, split: Split) -> Results:
    units = comparison.compare(season, split)
    for team, own in units.groupby("team"):
        _team_units(season, split, str(team), own)
    return Results(units, comparison.errors(units), scatters(season, units))


@cached(entries=64)
def team_results(season: Season, split: Split, team: str) -> Results:
    """Its units also have minutes a game, and their short names in `unit`."""
    units = comparison.per_game(_team_units(season, split, team, None))
    names = labels.short_units(season, team, units["lineup"].tolist()) | {"": "Units not yet seen"}
    return Results(units.assign(unit=units["lineup"].map(names)), comparison.errors(units), scatters(season, units))


@cached(entries=180)
def _team_units(season: Season, split: Split, team: str, _from_league: pd.DataFrame | None) -> pd.DataFrame:
    """Streamlit leaves the last argument out of the key, so the league's forecast also serves each team's page."""
    return comparison.compare(season, split, team) if _from_league is None else _from_league


def default_split(games: pd.Series) -> Split:
    """Half of a typical team's games."""
    return Split(max(int(games.median()) // 2, 1))


def show_errors(errors: pd.DataFrame) -> None:
    """Each model's RMSE from `comparison.errors`, over all units and over the main ones."""
    for column, row in zip(st.columns(len(errors)), errors.to_dict("records"), strict=True):
        with column.container(border=True, gap=None):
            label = "Predicting zero" if row["model"] == ZERO else row["model"].capitalize()
            st.metric(label, text.minutes(row["rmse"]), help=EXPLAINED[row["model"]])
            st.caption(f"RMSE {row['rmse']:,.0f} s  \nMain units: **{text.minutes(row['rmse_main'])}**")
    first = errors.iloc[0]
    st.caption(
        f"The typical miss (RMSE) in a unit's total time, over {text.count(first['units'], 'unit')}. Lower is better. "
        f"Tiny units flatter it, so it is also given for the {first['main_units']:,} **main units**: those with "
        f"{forecast.MAIN_SHARE:.0%} or more of their team's time, in training or later."
    )


def show_scatters(figures: dict[str, go.Figure]) -> None:
    for column, (model, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        with column:
            charts.show(figure, f"scatter-{model}", f"Predicted against actual minutes of each unit, {model} model")
    st.caption(
        "Each dot is a unit, or several small ones in one place. Large dots are main units. On the diagonal the "
        "prediction was right; above it, too high. The axes stretch small values (a square-root scale)."
    )


def scatters(season: Season, units: pd.DataFrame) -> dict[str, go.Figure]:
    """For each model, predicted against actual minutes of every unit, on the same axes."""
    units = units[units["actual_seconds"].notna() & (units["lineup"] != "")]
    if units.empty:
        return {}
    main = forecast.is_main(units).to_numpy()
    minutes = {model: units[["actual_seconds", f"{model}_seconds"]].to_numpy("float32") / 60 for model in MODELS}
    top = float(max(pairs.max() for pairs in minutes.values()))
    drawn = {model: main | _first_in_its_place(pairs, top) for model, pairs in minutes.items()}
    teams, lineups = units["team"].to_numpy(), units["lineup"].to_numpy()
    hovers, named = np.full(len(units), "", dtype=object), np.any(list(drawn.values()), axis=0)
    for team in set(teams):
        own = named & (teams == team)
        names = labels.short_units(season, team, lineups[own])
        hovers[own] = [text.hover(f"{team}: {names[lineup]}") for lineup in lineups[own]]
    return {
        model: _scatter(model, minutes[model][rows], main[rows], hovers[rows], top) for model, rows in drawn.items()
    }


def _first_in_its_place(minutes: np.ndarray, top: float) -> np.ndarray:
    cells = np.round(np.sqrt(minutes / top) * DOTS_ACROSS) @ [DOTS_ACROSS + 1, 1]
    return np.isin(np.arange(len(cells)), np.unique(cells, return_index=True)[1])


def _scatter(model: str, minutes: np.ndarray, main: np.ndarray, hovers: np.ndarray, top: float) -> go.Figure:
    dots = {
        "x": np.sqrt(minutes[:, 0]),
        "y": np.sqrt(minutes[:, 1]),
        "mode": "markers",
        "marker": {
            "color": charts.MODELS[model],
            "size": np.where(main, 7, 4).astype("int8"),
            "opacity": 0.6,
            "line": {"width": 0},
        },
        "text": hovers,
        "customdata": minutes,
        "hovertemplate": "%{text}<br>Predicted %{customdata[1]:,.1f} min, actual %{customdata[0]:,.1f}<extra></extra>",
    }
    edge = np.sqrt(top) * 1.04
    diagonal = {"x": [0, edge], "y": [0, edge], "mode": "lines", "line": {"color": charts.GREY, "width": 1}}
    scale = 10 ** np.floor(np.log10(top / 2.5))
    ticks = [tick * scale for tick in (0, 0.25, 1, 2.5, 5, 10, 20) if not tick or top / 40 <= tick * scale <= top]
    axis = {
        "range": [-0.03 * edge, edge],
        "tickvals": np.sqrt(ticks).tolist(),
        "ticktext": [f"{tick:,g}" for tick in ticks],
        "zeroline": False,
    }
    return charts.figure(
        [diagonal | {"hoverinfo": "skip"}, dots],
        330,
        title={"text": model.capitalize(), "font": {"size": 15}},
        showlegend=False,
        xaxis=axis | {"title": {"text": "Actual minutes"}, "tickangle": 0},
        yaxis=axis | {"title": {"text": "Predicted minutes"}},
    )


def players_chart(players: pd.DataFrame, names: dict[str, str]) -> go.Figure:
    """Each player's actual minutes a game as a bar, and each model's prediction as a mark."""
    rows = {"y": [text.hover(names.get(key, name)) for key, name in players[["player_id", "player"]].to_numpy()]}
    hover = {"hovertemplate": "%{x:.1f} min"}
    bars = {"type": "bar", "orientation": "h", "name": "Actual", "marker": {"color": charts.GREY, "opacity": 0.4}}
    marks = [
        {
            "name": model.capitalize(),
            "x": players[f"{model}_minutes"],
            "mode": "markers",
            "marker": {"color": charts.MODELS[model], "symbol": SYMBOLS[model], "size": 9},
        }
        for model in MODELS
    ]
    traces = [bars | {"x": players["actual_minutes"]}] * bool(players["actual_minutes"].notna().any()) + marks
    return charts.figure(
        [trace | rows | hover for trace in traces],
        110 + 22 * len(players),
        hovermode="y unified",
        xaxis={"title": {"text": "Minutes a game"}, "showgrid": True},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1, "showgrid": False},
    )
