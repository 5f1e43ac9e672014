from typing import Any

import pandas as pd
import streamlit as st

from lineups import forecast
from lineups.season import labels
from lineups.ui import charts, grids, next_game, page, pick, text, url

UNITS_SHOWN = 15


def player_columns(players: pd.DataFrame) -> dict[str, Any]:
    gain = grids.signed("Gain", help="Over the forecast with every recent player fit and no limits.")
    return {
        "player": grids.text("Player"),
        "predicted_minutes": grids.decimal("Forecast"),
        "low_minutes": grids.decimal("Low", help="Minutes fall from Low to High in about 8 games of 10."),
        "high_minutes": grids.decimal("High"),
        **({"gain_minutes": gain} if players["gain_minutes"].round(1).any() else {}),
        **actual,
    }


def show_players(players: pd.DataFrame) -> None:
    shown = players[players["can_play"] | (players["actual_minutes"] > 0)]
    charts.show(next_game.minutes_chart(shown), "minutes", "Each player's forecast minutes, with an 80% interval")
    if len(gaining := players[players["gain_minutes"] >= 1].nlargest(4, "gain_minutes")):
        gains = (
            f"{text.markdown(name)} **{text.signed(gain)}**"
            for name, gain in gaining[["player", "gain_minutes"]].values
        )
        st.markdown(f"Who gains, in minutes over full strength: {', '.join(gains)}.")
    grids.show(
        players[players["can_play"] | (players["gain_minutes"] < 0) | (players["actual_minutes"] > 0)],
        f"{name} {team} players",
        player_columns(players),
        height="content",
    )


def show_units(units: pd.DataFrame) -> None:
    named = units[units["lineup"] != ""]
    top = named.head(UNITS_SHOWN)
    if past:
        top = named.loc[top.index.union(named.nlargest(3, "actual_minutes").index)]
    columns = {
        "unit": grids.text("Unit"),
        "predicted_minutes": grids.decimal("Forecast"),
        **actual,
        "new": grids.flag("New", help="These five have not played together."),
    }
    top = top.assign(new=~top["seen"], unit=top["lineup"].map(labels.short_units(season, team, top["lineup"])))
    st.dataframe(top[list(columns)], hide_index=True, column_config=columns, height="content")
    unseen = units.loc[~units["seen"], "predicted_seconds"].sum()
    st.caption(f"The likeliest units, in minutes. In all, {text.minutes(unseen)} should go to units not yet seen.")
    grids.download(units, f"{name} {team} units")


def sheets(game: forecast.NextGame) -> dict[str, pd.DataFrame]:
    return {"Players": game.players.round(2), "Units": game.units.round(2)}


page.start("Next game", "Given who is out, how many minutes will each player get, and in which units?")
season = pick.season()
team, game_id = next_game.pick_game(season)
_, prior = pick.prior(season)
has_league = len(season.teams) > 1
absentees = next_game.pick_absentees(season) if has_league else frozenset()
name, past = f"{pick.season_name()} {game_id or 'next game'}", game_id is not None

asking, answer = st.columns([2, 3], gap="medium")
with asking:
    news = next_game.pick_roles(season, team, next_game.pick_players(season, team, game_id, absentees))

actual = {"actual_minutes": grids.decimal("Actual")} if past else {}
views = ["players", "units"]
with answer, page.refusals():
    st.subheader(f"Forecast for {text.markdown(team)}", anchor=False)
    view = url.switch("Show", "tonight", views, format_func=str.capitalize, label_visibility="collapsed")
    game = next_game.tonight(season, team, game_id, news, prior)
    if view == "players":
        show_players(game.players)
    else:
        show_units(game.units)
    with st.container(horizontal=True):
        grids.download_workbook(lambda: sheets(game), f"{name} {team}", "The team's workbook (Excel)")
