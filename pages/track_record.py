from collections.abc import Callable
from typing import TypeVar

import pandas as pd
import streamlit as st

from lineups import forecast
from lineups.cache import memoize
from lineups.forecast.evaluation import record
from lineups.forecast.evaluation.record import TREND_GAMES, LookBack, coverage
from lineups.season import Season, team_games
from lineups.season.games import main_team
from lineups.team.history import Lists
from lineups.ui import charts, file_box, grids, page, pick, text, url
from lineups.ui.cache import disk_cached
from lineups.ui.evaluation import record_charts
from scrapers.files import File

BLUE = charts.MODELS["forecast"]
T = TypeVar("T")


@memoize(4)
def lists(season: Season, file: File | None) -> Lists | None:
    return forecast.read_available(season, file) if file else None


@memoize(4)
def look_back(season: Season, team: str, file: File | None, prior: Season | None) -> LookBack:
    return record.look_back(season, team, available=lists(season, file), playoffs=True, prior=prior)


@disk_cached(256)
def part_of_record(season: Season, team: str, file: File | None, prior: Season | None, part: int) -> pd.DataFrame:
    return look_back(season, team, file, prior)[part]


def team_record(season: Season, team: str, file: File | None, prior: Season | None) -> LookBack:
    return LookBack(*(part_of_record(season, team, file, prior, part) for part in range(2)))


@disk_cached(128)
def in_game_record(season: Season, team: str, file: File | None, prior: Season | None) -> pd.DataFrame:
    return record.in_game_record(season, team, available=lists(season, file), playoffs=True, prior=prior)


def each_team(compute: Callable[[Season, str, File | None, Season | None], T]) -> list[T]:
    """The chosen team's record, or every team's, with a bar that says how far that has got."""
    if not whole:
        return [compute(season, team, file, prior)]
    bar, records = st.empty(), []
    for done, each in enumerate(teams):
        bar.progress(done / len(teams), f"Team {done + 1} of {len(teams)}. A league takes a minute or two, once.")
        records.append(compute(season, each, file, prior))
    bar.empty()
    return records


def looked_back() -> LookBack:
    games, players = zip(*each_team(team_record), strict=True)
    past = LookBack(pd.concat(games, ignore_index=True), pd.concat(players, ignore_index=True))
    describe(past.games)
    return past


def describe(rows: pd.DataFrame) -> None:
    if rows.empty:
        page.empty("A track record needs a second game to forecast. Add later games under **Your data**.")
    available, count = lists(season, file), len(rows[["game_id", "team"]].drop_duplicates())
    knowing = f". {coverage(rows, available)}" if available else ", **not knowing who was out**."
    who = "The league" if whole else pick.team_title(season, team)
    st.markdown(f"**{who}**: {text.count(count, 'forecast')}{knowing}")


def against(ratio: float, baseline: str) -> str:
    return f"**{text.percent(abs(1 - ratio))} {'less' if ratio <= 1 else 'more'}** than {baseline}"


def show_misses(errors: pd.Series, last_five: str = "by the mean of the last five games") -> None:
    """A row of `player_errors`."""
    left, right = st.columns(2, border=True)
    left.metric("Miss in a game", text.minutes(60 * errors["mae_minutes"]), help="The median's mean absolute error.")
    if errors["mae_last_five_minutes"]:
        baseline = f"{last_five} ({text.minutes(60 * errors['mae_last_five_minutes'])})"
        left.caption(against(errors["mae_minutes"] / errors["mae_last_five_minutes"], baseline))
    right.metric("80% intervals that held", text.percent(errors["held_share"]))
    right.caption(
        f"{errors['below_share']:.0%} fell below and {errors['above_share']:.0%} above. "
        f"They were {text.minutes(60 * errors['width_minutes'])} wide."
    )


def show_before() -> None:
    games = looked_back().games
    summary, trend = forecast.record_summary(games), record.record_trend(games, TREND_GAMES)
    players, units, intervals = st.columns(3, border=True)
    with players:
        st.metric(
            "Miss for a player",
            text.minutes(60 * summary["mae_minutes"]),
            help="The mean absolute error, among recent players.",
        )
        st.caption(against(summary["players_over_last_five"], "by the mean of the last five games"))
        lines = {"mae_minutes": ("Forecast", BLUE), "mae_last_five_minutes": ("Last five games", charts.BASELINE)}
        charts.show(
            record_charts.trend_chart(trend, lines, "Minutes", ".1f"),
            "players",
            "The error for players through the season",
        )
    with units:
        st.metric(
            "Miss for a game's units",
            text.minutes(60 * summary["units_minutes"]),
            help="The root of a game's summed squared errors, over all units.",
        )
        st.caption(
            against(summary["units_over_halved"], "by the halved model")
            + ", and "
            + against(summary["units_over_fixed"], "by the paper's fixed one")
        )
        lines = {
            "units_minutes": ("Forecast", BLUE),
            "units_halved_minutes": ("Halved", charts.MODELS["halved"]),
            "units_fixed_minutes": ("Fixed", charts.MODELS["fixed"]),
        }
        charts.show(
            record_charts.trend_chart(trend, lines, "Minutes", ".1f"), "units", "The error for units through the season"
        )
    with intervals:
        st.metric("80% intervals that held", text.percent(summary["coverage"]))
        st.caption(f"**{text.minutes(60 * summary['width_minutes'])}** wide on average")
        chart = record_charts.trend_chart(trend, {"coverage": ("Held", BLUE)}, "Share of players", ".0%", mark=0.8)
        charts.show(chart, "intervals", "How often the intervals held through the season")
    st.caption(
        f"Each point covers the last {TREND_GAMES} games. "
        "Lower errors are better, and intervals should hold 80% of the time."
    )
    grids.download(trend, "record-trend", f"{name} track record", "The lines of these charts (CSV)")
    grids.download(games, "record-games", f"{name} errors by game", "Every game's errors (CSV)")


def show_player() -> None:
    rows = looked_back().players
    busiest = rows[rows["scored"]].groupby(["player_id", "player"])["actual_minutes"].sum().sort_values(ascending=False)
    names = dict(busiest.index.tolist())
    rows = rows[rows["player_id"] == url.select("Player", "whose", names, format_func=names.get, width=300)]
    show_misses(record.player_errors(rows).iloc[0])
    charts.show(record_charts.player_chart(rows), "player", "One player's forecast and actual minutes, by game")
    grids.show(rows[::-1], "record-players", f"{name} {rows['player'].iloc[0]} track record")
    st.caption(
        "The forecast is the median. Without a file of who could play, a player's first game for the team, or after "
        "missing five or more, is shown but not scored."
    )


def show_during() -> None:
    rows = pd.concat(each_team(in_game_record), ignore_index=True)
    describe(rows)
    errors = record.player_errors(rows)
    for _, row in errors.iterrows():
        st.subheader(f"Minutes left: {row['moment'].lower()}", anchor=False)
        show_misses(row, "by the mean from then on in the last five games")
    grids.download(errors, "record-in-game", f"{name} in-game errors", "These figures (CSV)")
    grids.download(rows, "record-in-game-players", f"{name} in-game forecasts", "Every forecast (CSV)")


def show_projections() -> None:
    table = record.projection_errors(looked_back())
    grids.plain(table, "record-projections")
    st.caption(
        "A count's error is the root mean square error in one player's game, with a game missed counted as nothing. "
        "That of winning is the Brier score. A ratio below 1 beats the baseline."
    )
    grids.download(table, "record-projections", f"{name} projection errors")


def show_chances() -> None:
    table = record.calibration(looked_back())
    left, right = st.columns(2)
    with left:
        charts.show(
            record_charts.calibration_chart(table), "chances", "Chances given, against how often they came true"
        )
        st.caption(
            "Chances that are right lie on the diagonal. Each player's line is the half-minute nearest to the mean of "
            "the last five games. A point with few forecasts strays by luck."
        )
    with right:
        grids.show(table, "record-calibration", f"{name} calibration", height=420)


VIEWS = {
    "before": page.View("Before", show_before),
    "player": page.View("One player", show_player),
    "during": page.View("During", show_during),
    "projections": page.View("Projections", show_projections),
    "chances": page.View("Chances", show_chances),
}

page.start("Track record", "Had you forecast each game from the games before it, how wrong would you have been?")
season = pick.season()
teams = sorted(team_games(season, playoffs=True)["team"].unique())
team = pick.team(season, teams)
_, prior = pick.prior(season)
with page.more_settings():
    file = file_box.hold(
        "Who could play (optional)",
        f"available {pick.season_name()}",
        help="A CSV file with game_id, team and player_id, for each game.",
    )
with st.container(horizontal=True, gap="medium"):
    view = url.switch("Show", "past", VIEWS, format_func=lambda key: VIEWS[key].title, label_visibility="collapsed")
    whole = len(teams) > 1 and not main_team(season) and view != "player"
    if whole:
        scope = url.switch(
            "For", "record", ["team", "league"], format_func=str.capitalize, label_visibility="collapsed"
        )
        whole = scope == "league"
name = f"{pick.season_name()} {'league' if whole else team}"
with page.refusals():
    VIEWS[view].show()
