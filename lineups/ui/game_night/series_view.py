"""The Game page's view of a playoff series."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups.forecast.ahead.playoffs import HOME_GAMES, Series, games_so_far
from lineups.forecast.one_game.fixtures import Fixture
from lineups.forecast.one_game.slates import Slate
from lineups.season import labels
from lineups.ui import charts, grids, page, pick, text, url

LEAST_MINUTES = 3  # for a row


def show(tonight: Slate, game: Fixture, team: str, name: str) -> None:
    series = _pick(tonight, game, team)
    outcomes, rotations = series.outcomes(), series.rotations()
    names = labels.team_names(tonight.season)
    chances = outcomes.groupby("team")["chance"].sum()
    favourite, (won, lost) = str(chances.idxmax()), series.score
    standing = f"From {won}–{lost}" if won + lost else "Before the first game"
    st.markdown(
        f"**{text.markdown(names[series.team])} v {text.markdown(names[series.opponent])}**. {standing}, "
        f"{text.markdown(names[favourite])} win the series **{chances[favourite]:.0%}** of the time."
    )
    charts.show(_chart(outcomes, names, series.team), "series", "The chance of each outcome of the series")
    grids.download(outcomes, "series", f"{name} series")
    st.subheader("Playoff rotations", anchor=False)
    st.caption("Each player's means in the next game, with likely starters in bold. Your choices hold for every game.")
    rows = rotations[(rotations["player_id"] != "") & (rotations["predicted_minutes"] >= LEAST_MINUTES)]
    rows = rows.assign(range=text.ranges(rows["low_minutes"], rows["high_minutes"]))
    sides = [(names[str(side)], own, "") for side, own in rows.groupby("team", sort=False)]
    grids.cards(list(sides), "series-card", "likely_starter")
    grids.download(rotations, "projected-box", f"{name} playoff rotations")


def _pick(tonight: Slate, game: Fixture, team: str) -> Series:
    """By default it is against tonight's opponent. Home court is that of its first game, or else of tonight's."""
    names = labels.team_names(tonight.season)
    others = [side for side in pick.teams_in_order(tonight.season, tonight.league.teams) if side != team]
    if not others:
        page.empty("A series needs two teams whose players are known.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = tonight.opponent(game, team)
        opponent = url.select("Against", "against", others, usual, format_func=names.get, width=260)
        first = next(iter(games_so_far(tonight, team, opponent)), game)
        usual = first.home if {first.away, first.home} == {team, opponent} else team
        host = url.select("Home court", "court", [team, opponent], usual, format_func=names.get, width=260)
        best_of = url.switch("Best of", "best_of", HOME_GAMES, 7)
    return Series(tonight, host, opponent if host == team else team, best_of)


def _chart(outcomes: pd.DataFrame, names: dict[str, str], first: str) -> go.Figure:
    rows = [text.hover(f"{names[team]} in {games}") for team, games in outcomes[["team", "games"]].to_numpy()]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": outcomes["chance"],
        "y": rows,
        "marker": {"color": [charts.BLUE if team == first else charts.ORANGE for team in outcomes["team"]]},
        "texttemplate": "%{x:.0%}",
        "textposition": "outside",
        "hoverinfo": "skip",
    }
    xaxis = {"visible": False, "range": [0, 1.2 * outcomes["chance"].max()]}
    return charts.figure([bars], 30 + 30 * len(rows), **charts.row_layout(rows, xaxis, top=8, bottom=8))
