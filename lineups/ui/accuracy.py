"""What the League and Team pages share: the training games, the errors, and predicted against actual time."""

from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import comparison, forecast
from lineups.comparison import ZERO, Split
from lineups.season import Season, labels, team_games
from lineups.ui import accuracy_charts, charts, page, pick, text, url
from lineups.ui.cache import cached

EXPLAINED = {name: model.about for name, model in forecast.MODELS.items()} | {
    ZERO: "Predicts no time for any unit. A model that can't beat this is of no use."
}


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
    count = games_played(season, split.regulation_only, split.playoffs)[team]
    return team, split._replace(train_games=min(split.train_games, int(count)))


def pick_games(split: Split, later: str) -> Split:
    """Whether to predict the later games or the training games."""
    names = {"later": later, "training": "Training games"}
    return split._replace(
        on_training=url.switch("Predict", "predict", names, format_func=names.get, label_visibility="collapsed")
        == "training"
    )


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
    figures: list[go.Figure]  # empty if the games are still to be played


@cached(entries=6)
def league_results(season: Season, split: Split) -> Results:
    units = comparison.compare(season, split)
    for team, own in units.groupby("team"):
        _team_units(season, split, str(team), own)
    return Results(units, comparison.errors(units), accuracy_charts.scatters(season, units, together=False))


@cached(entries=64)
def team_results(season: Season, split: Split, team: str) -> Results:
    """Its units also have minutes a game, and their short names in `unit`."""
    units = comparison.per_game(_team_units(season, split, team, None))
    names = labels.short_units(season, team, units["lineup"].tolist()) | {"": "Units not yet seen"}
    figures = accuracy_charts.scatters(season, units, together=True)
    return Results(units.assign(unit=units["lineup"].map(names)), comparison.errors(units), figures)


@cached(entries=180)
def _team_units(season: Season, split: Split, team: str, _from_league: pd.DataFrame | None) -> pd.DataFrame:
    """Streamlit leaves the last argument out of the key, so the league's forecast also serves each team's page."""
    return comparison.compare(season, split, team) if _from_league is None else _from_league


def default_split(games: pd.Series) -> Split:
    """Half of a typical team's games. In one team's season, its opponents are not typical."""
    typical = games.max() if games.max() > games.sum() / 4 else games.median()
    return Split(max(int(typical) // 2, 1))


def show_errors(errors: pd.DataFrame) -> None:
    """Each model's RMSE from `comparison.errors`, over all units and over the main ones."""
    with st.container(horizontal=True):
        for row in errors.to_dict("records"):
            st.metric(
                "Error of predicting zero" if row["model"] == ZERO else f"{row['model'].capitalize()} error",
                text.minutes(row["rmse"]),
                delta_description=f"RMSE {row['rmse']:,.0f} s · main units {text.minutes(row['rmse_main'])}",
                help=EXPLAINED[row["model"]],
                border=True,
            )
    first = errors.iloc[0]
    st.caption(
        f"The typical miss (RMSE) in a unit's total time, over {text.count(first['units'], 'unit')}. Lower is better. "
        f"Tiny units flatter it, so it is also given for the {first['main_units']:,} **main units**: those with "
        f"{forecast.MAIN_SHARE:.0%} or more of their team's time, in training or later."
    )


def show_scatters(figures: list[go.Figure]) -> None:
    for number, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
        with column:
            charts.show(figure, f"scatter-{number}", "Predicted against actual minutes of each unit")
    st.caption(
        "Each mark is a unit, or several in one place. Large marks are main units. On the diagonal the "
        "prediction was right; above it, too high. The axes stretch small values (a square-root scale)."
    )
