import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import comparison
from lineups.comparison import Split
from lineups.forecast import MODELS
from lineups.season import Season, labels
from lineups.ui import accuracy, accuracy_charts, chain_views, charts, grids, page, pick, text, url
from lineups.ui.cache import cached


@cached(entries=64)
def player_results(season: Season, split: Split, team: str) -> tuple[pd.DataFrame, go.Figure]:
    players = comparison.per_game(comparison.compare(season, split, team, by="player"))
    return players, accuracy_charts.players_chart(players, labels.short_names(season, team))


page.start("Team", "How many minutes were predicted for one team's units and players, and how many did they play?")
season = pick.season()
team, split = accuracy.pick_team_and_split(season)
name = f"{pick.season_name()} {team}"

has_later = accuracy.games_played(season, split.regulation_only, split.playoffs)[team] > split.train_games
with st.container(horizontal=True, gap="medium"):
    views = ["units", "players", "chain"]
    view = url.switch("Show", "by", views, format_func=str.capitalize, label_visibility="collapsed")
    if view != "chain":
        split = accuracy.pick_games(split, "Later games" if has_later else "Games to come")
if view == "chain":
    chain_views.show(season, team, split, name)
    st.stop()
with page.refusals():
    units, errors, figures = accuracy.team_results(season, split, team)

games = f"**{text.markdown(team)}** over {text.count(units['games'].iloc[0], 'game')}"
if split.on_training:
    st.markdown(f"{games} that the models learnt from. This shows how they fit, not how well they forecast.")
elif has_later:
    unseen = text.percent(errors["unseen_share"].iloc[0])
    st.markdown(f"{games} after the training games. **{unseen}** of that time went to units never seen in training.")
else:
    st.markdown(f"{games} still to be played, so there is no error to show yet.")

minutes = {f"{model}_minutes": grids.decimal(model.capitalize()) for model in MODELS}
if figures:
    misses = {f"{model}_error": grids.signed(f"{model.capitalize()} error") for model in MODELS}
    minutes = {"actual_minutes": grids.decimal("Actual"), **minutes, **misses}
legend = "Minutes a game, counting games missed." + " An error is predicted less actual." * bool(figures)

if view == "units":
    if figures:
        accuracy.show_errors(errors)
        accuracy.show_scatters(figures)
    st.subheader("Units", anchor=False)
    st.caption(legend)
    grids.show(units, f"{name} units", {"unit": grids.text("Unit", width="large"), **minutes})
else:
    players, chart = player_results(season, split, team)
    charts.show(chart, "players", "Each player's predicted and actual minutes a game")
    st.caption(legend)
    grids.show(players, f"{name} players", {"player": grids.text("Player"), **minutes})

grids.download_workbook(lambda: comparison.workbook(season, split, team), name, "The team's workbook (Excel)")
