"""What the League and Team pages share: the training games, the errors, and predicted against actual time."""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import comparison, forecast
from lineups.cache import memoize
from lineups.comparison import ZERO, Split
from lineups.forecast.evaluation.scoring import MAIN_SHARE
from lineups.season import Season, labels, team_games
from lineups.team.selection import playoff_teams
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.cache import disk_cached
from lineups.ui.evaluation import accuracy_charts

VIEWS = ["units", "players"]
# In a few words, for where a model's name appears.
GLOSSES = {
    "forecast": "Lineups' own model.",
    "halved": "The baseline to beat: half of each unit's share so far.",
    "fixed": "The paper's Markov chain: shares stay as they were.",
    "naive": "That chain before its repair: it gets stuck in one unit, or a loop of a few.",
    ZERO: "No time for any unit.",
}
# Halving leaves each player's time as it was, so for players it is the fixed chain again.
SHOWN = {"units": list(forecast.MODELS), "players": [model for model in forecast.MODELS if model != "halved"]}


@dataclass(frozen=True)
class Asked:
    """Whose time is compared, and how. With no team it is the whole league's."""

    season: Season
    prior: Season | None
    split: Split
    team: str | None


@memoize(64)
def ask(season: Season, prior: Season | None, split: Split, team: str | None) -> Asked:
    """One object for each choice, so that all visitors share the results cached on it."""
    return Asked(season, prior, split, team)


def pick_split(season: Season, only_playoffs: bool = False) -> Split:
    """The training games, in the sidebar."""
    overtime, playoffs = _choices(season)
    place = st.sidebar.container()
    with page.more_settings():
        regulation_only = overtime and not url.toggle("Count overtime games", "overtime", default=True)
        playoffs = only_playoffs or (playoffs and url.toggle("Count playoff games", "playoffs"))
    counts = games_played(season, regulation_only, playoffs)
    with place:
        half = default_split(counts).train_games
        explanation = "The models learn from each team's first games, and are tested on its later ones."
        train_games = url.slider("Training games", "train", 1, int(counts.max()), half, help=explanation)
    return Split(train_games, regulation_only, playoffs)


def pick_team_and_split(season: Season) -> tuple[str, Split]:
    """The team and its training games. A team with no game among those that count ends the page."""
    team = pick.team(season)
    split = pick_split(season, only_playoffs=team in playoff_teams(season))
    if team not in games_played(season, split.regulation_only, split.playoffs):
        page.empty(f"{pick.team_title(season, team)} has no game that counts with these settings.")
    count = games_played(season, split.regulation_only, split.playoffs)[team]
    return team, split._replace(train_games=min(split.train_games, int(count)))


def pick_view(split: Split, later: str | None, *more: str) -> tuple[str, Split]:
    """Units, players or one of `more` views, and whether to predict the `later` games, if any, or the first."""
    names = {"later": later, "training": "Training games"}
    view = url.switch("Show", "by", [*VIEWS, *more], format_func=str.capitalize, label_visibility="collapsed")
    games = "later" if later else "training"
    if later and view in VIEWS:
        with page.more_settings():
            games = url.switch("Predict", "predict", names, format_func=names.get)
    return view, split._replace(on_training=games == "training")


@memoize(16)
def _choices(season: Season) -> tuple[bool, bool]:
    """Whether leaving out overtime games, and adding the playoffs, would each leave other games to work with."""
    games = team_games(season)
    overtime = games["periods"] > games["regulation_periods"]
    return bool(overtime.any() and not overtime.all()), len(team_games(season, playoffs=True)) > len(games)


@memoize(32)
def games_played(season: Season, regulation_only: bool, playoffs: bool) -> pd.Series:
    return team_games(season, regulation_only=regulation_only, playoffs=playoffs).groupby("team").size()


def default_split(games: pd.Series) -> Split:
    """Half of a typical team's games. In one team's season, its opponents are not typical."""
    typical = games.max() if games.max() > games.sum() / 4 else games.median()
    return Split(max(int(typical) // 2, 1))


@disk_cached(24)
def compared(asked: Asked, view: str) -> pd.DataFrame:
    by = "lineup" if view == "units" else "player"
    return comparison.compare(asked.season, asked.split, asked.team, by, asked.prior)


@memoize(128)
def errors(asked: Asked, view: str) -> pd.DataFrame:
    """A row for each model, by its name."""
    table = compared(asked, view)
    return (comparison.errors(table) if view == "units" else comparison.player_errors(table)).set_index("model")


@memoize(16)
def team_errors(asked: Asked, view: str) -> pd.DataFrame:
    table = compared(asked, view)
    table = comparison.team_errors(table) if view == "units" else comparison.team_player_errors(table)
    table.insert(1, "team_name", table["team"].map(labels.team_names(asked.season)))
    return table.sort_values("team_name", ignore_index=True)


@memoize(64)
def scatter(asked: Asked, view: str, model: str) -> go.Figure:
    draw = accuracy_charts.units_scatter if view == "units" else accuracy_charts.players_scatter
    return draw(asked.season, compared(asked, view), model)


def verdict(asked: Asked, view: str) -> str:
    """How far off the forecast was, beside the strongest simple rule: the end of a sentence, in Markdown."""
    table = errors(asked, view)
    if view == "units":
        own, rule = table["rmse"][["forecast", "halved"]] / 60
        what, name, measure = "a five-player unit's total time", "the best simple rule", " (RMSE)"
    else:
        own, rule = table["mae_minutes"][["forecast", "fixed"]]
        what, name, measure = "a player's minutes a game", "the average so far", ""
    beside = f"as did {name}"
    if rule and round(100 * own / rule) != 100:
        beside = f"**{abs(1 - own / rule):.0%} {'less' if own < rule else 'more'}** than {name}"
    return f"typically missed {what} by **{own:.1f} minutes**{measure}, {beside}."


def show_errors(asked: Asked, view: str) -> None:
    """A card for each model."""
    table = errors(asked, view)
    with st.container(horizontal=True, key="cards"):
        for model in [*SHOWN[view], ZERO] if view == "units" else SHOWN[view]:
            row = table.loc[model].to_dict()
            label = "Error of predicting zero" if model == ZERO else f"{model.capitalize()} error"
            about = comparison.NOTES[ZERO] if model == ZERO else forecast.MODELS[model].about
            with st.container(border=True, height="stretch", gap="xxsmall"):
                if view == "units":
                    st.metric(label, text.minutes(row["rmse"]), help=about)
                    figures = f"RMSE {row['rmse']:,.0f} s  \nMain units {text.minutes(row['rmse_main'])}"
                    st.caption(f"{GLOSSES.get(model, about)}  \n{figures}")
                else:
                    st.metric(label, text.minutes(60 * row["mae_minutes"]), help=about)
                    st.caption(GLOSSES.get(model, about))
    first = table.iloc[0]
    if view == "units":
        st.caption(
            f"The typical miss (RMSE) in a unit's total time, over {text.count(int(first['units']), 'unit')}. Lower is "
            f"better. Tiny units flatter it, so it is also given for the {first['main_units']:,.0f} **main units**: "
            f"those with {MAIN_SHARE:.0%} or more of their team's time, in training or later."
        )
    else:
        st.caption(
            f"The mean miss in minutes a game, over {text.count(int(first['players']), 'player')}. Lower is better. "
            "A game missed counts as no time, so injuries and trades are part of it."
        )


def show_scatters(asked: Asked, view: str) -> None:
    """The forecast beside another model, on the same axes."""
    others = [model for model in SHOWN[view] if model != "forecast"]
    with page.more_settings():
        other = url.select("Set the forecast beside", "beside", others, format_func=str.capitalize)
    for place, (column, model) in enumerate(zip(st.columns(2), ("forecast", other), strict=True)):
        chart, about = scatter(asked, view, model), f"{model}: predicted against actual minutes"
        with column:
            if asked.team:
                charts.show(chart, f"scatter-{place}", about)
            elif mark := charts.clicked(chart, f"scatter-{place}", about):
                page.go("Team", team=chart.data[mark["curve_number"]].meta[mark["point_index"]])
    marks = "Each mark is a player."
    if view == "units":
        marks = (
            "Each mark is a unit, or several in one place. Large ones are main units. The axes stretch small values."
        )
    click = "" if asked.team else " Click one to open its team."
    beyond = " Triangles lie beyond the top of the chart." if other == "naive" else ""
    st.caption(f"{marks} On the diagonal the prediction was right; above it, too high.{beyond}{click}")


def hidden(table: pd.DataFrame, view: str) -> list[str]:
    """The table's columns for the models that this view doesn't show."""
    prefixes = tuple(f"{model}_" for model in forecast.MODELS if model not in SHOWN[view])
    return [column for column in table.columns if column.startswith(prefixes)]


def offer_workbook(asked: Asked, name: str) -> None:
    def sheets() -> dict[str, pd.DataFrame]:
        return comparison.sheets(compared(asked, "units"), compared(asked, "players"), asked.split)

    grids.download_workbook(sheets, "errors", name, "All of it as a workbook (Excel)")
