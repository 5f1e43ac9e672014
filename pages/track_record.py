import pandas as pd
import streamlit as st

from lineups import forecast
from lineups.season import Season, team_games
from lineups.team.history import Lists
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.cache import cached
from lineups.ui.track_record import trend_chart
from scrapers.files import File

WINDOW = 10
BLUE = charts.MODELS["forecast"]


@cached(entries=4)
def lists(season: Season, file: File | None) -> Lists | None:
    return forecast.read_available(season, file) if file else None


@cached(entries=128, spinner="Forecasting each game from the games before it…")
def team_record(season: Season, team: str, file: File | None, prior: Season | None) -> pd.DataFrame:
    return forecast.track_record(season, team, available=lists(season, file), playoffs=True, prior=prior)


def league_record() -> pd.DataFrame:
    bar, records = st.empty(), []
    for done, each in enumerate(teams):
        bar.progress(done / len(teams), f"Forecasting every game of {text.count(len(teams), 'team')}…")
        records.append(team_record(season, each, file, prior))
    bar.empty()
    return pd.concat(records, ignore_index=True)


def against(ratio: float, baseline: str) -> str:
    return f"**{text.percent(abs(1 - ratio))} {'less' if ratio <= 1 else 'more'}** than {baseline}"


page.start("Track record", "Had you forecast each game from the games before it, how wrong would you have been?")
season = pick.season()
teams = sorted(team_games(season, playoffs=True)["team"].unique())
team = pick.team(season, teams)
_, prior = pick.prior(season)
with st.sidebar:
    upload = st.file_uploader(
        "Who could play (optional)", help="A CSV file with game_id, team and player_id, for each game."
    )
file = File(upload.name, upload.getvalue()) if upload else None

whole = len(teams) > 1 and (
    url.switch("Show", "record", ["team", "league"], format_func=str.capitalize, label_visibility="collapsed")
    == "league"
)
with page.refusals():
    record = league_record() if whole else team_record(season, team, file, prior)
if record.empty:
    page.empty("A track record needs a second game to forecast. Add later games under **Your data**.")

summary, trend = forecast.record_summary(record), forecast.record_trend(record, WINDOW)
knowing = "knowing who could play, where your file says" if file else "**not knowing who was out**"
st.markdown(f"**{'The league' if whole else text.markdown(team)}**: {text.count(len(record), 'forecast')}, {knowing}.")

players, units, intervals = st.columns(3, border=True)
with players:
    st.metric(
        "Miss for a player",
        text.minutes(60 * summary["mae_minutes"]),
        help="The mean absolute error, among recent players.",
    )
    st.caption(against(summary["players_over_last_five"], "by the mean of the last five games"))
    lines = {"mae_minutes": ("Forecast", BLUE), "mae_last_five_minutes": ("Last five games", charts.BASELINE)}
    charts.show(trend_chart(trend, lines, "Minutes", ".1f"), "players", "The error for players through the season")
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
    charts.show(trend_chart(trend, lines, "Minutes", ".1f"), "units", "The error for units through the season")
with intervals:
    st.metric("80% intervals that held", text.percent(summary["coverage"]))
    st.caption(f"**{text.minutes(60 * summary['width_minutes'])}** wide on average")
    chart = trend_chart(trend, {"coverage": ("Held", BLUE)}, "Share of players", ".0%", mark=0.8)
    charts.show(chart, "intervals", "How often the intervals held through the season")
st.caption(
    f"Each point covers the last {WINDOW} games. Lower errors are better, and intervals should hold 80% of the time."
)

name = f"{pick.season_name()} {'league' if whole else team}"
with st.container(horizontal=True):
    grids.download(trend, f"{name} track record", "These lines (CSV)")
    grids.download(record, f"{name} errors by game", "Every game's errors (CSV)")
