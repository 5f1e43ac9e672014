import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lineups import comparison
from lineups.cache import memoize
from lineups.forecast.rows import OTHER_UNITS
from lineups.season import labels
from lineups.season.calendar import games_left
from lineups.ui import charts, grids, page, pick, text
from lineups.ui.evaluation import accuracy, accuracy_charts, chain_views


@memoize(64)
def unit_table(asked: accuracy.Asked) -> pd.DataFrame:
    units = comparison.per_game(accuracy.compared(asked, "units"))
    names = labels.short_units(asked.season, str(asked.team), units["lineup"].tolist()) | {"": OTHER_UNITS}
    return units.assign(unit=units["lineup"].map(names))


@memoize(64)
def player_table(asked: accuracy.Asked) -> tuple[pd.DataFrame, go.Figure]:
    players = comparison.per_game(accuracy.compared(asked, "players"))
    names = labels.short_names(asked.season, str(asked.team))
    return players, accuracy_charts.players_chart(players, names, accuracy.SHOWN["players"])


page.start("Team", "How many minutes were predicted for one team's units and players, and how many did they play?")
season = pick.season()
team, split = accuracy.pick_team_and_split(season)
_, prior = pick.prior(season)
name = f"{pick.season_name()} {team}"

has_later = accuracy.games_played(season, split.regulation_only, split.playoffs)[team] > split.train_games
headline = st.container()
with st.container(horizontal=True):
    for title in ("Next game", "Rotations", "Lineups"):
        page.link(title, title, team=team)
view, split = accuracy.pick_view(split, "Later games" if has_later else "Forecast", "chain")
if view == "chain":
    chain_views.show(season, team, split, name, prior)
    st.stop()
asked = accuracy.ask(season, prior, split, team)
with page.refusals():
    table, chart = (unit_table(asked), None) if view == "units" else player_table(asked)
scored = table["scored"].any()

games = f"**{pick.team_title(season, team)}** over {text.count(table['games'].iloc[0], 'game')}"
if split.on_training:
    headline.markdown(f"{games} that the models learnt from. This shows how they fit, not how well they forecast.")
elif has_later:
    words = f"{games} after the first {split.train_games}: the forecast {accuracy.verdict(asked, view)}"
    if view == "units":
        unseen = text.percent(accuracy.errors(asked, view)["unseen_share"].iloc[0])
        words += f" Units never seen before took **{unseen}** of the time."
    headline.markdown(words)
elif left := games_left(season, team):
    headline.markdown(f"{games} still to be played, so there is no error to show yet.")
else:
    over = "Its regular season is over. " if left == 0 else ""
    headline.markdown(f"**{pick.team_title(season, team)}**. {over}This is for one more game, with no error to show.")

legend = "Minutes a game, counting games missed."
if scored:
    legend += " An error is predicted less actual."
else:  # no cards say what the models are
    legend += "".join(f" **{model.capitalize()}.** {accuracy.GLOSSES.get(model, '')}" for model in accuracy.SHOWN[view])

if chart:
    charts.show(chart, "players", "Each player's predicted and actual minutes a game")
elif scored:
    accuracy.show_scatters(asked, view)
if scored:
    accuracy.show_errors(asked, view)
st.subheader(view.capitalize(), anchor=False)
st.caption(legend)
grids.show(table, "compared", f"{name} {view}", hide=accuracy.hidden(table, view))
accuracy.offer_workbook(asked, name)
