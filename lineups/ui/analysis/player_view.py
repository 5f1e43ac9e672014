"""One player on the Players page."""

from functools import partial

import pandas as pd
import streamlit as st

from lineups import library, ratings, rotations
from lineups.season import Season, labels
from lineups.tables import catalogue
from lineups.tables.catalogue import Query
from lineups.team import Filter
from lineups.ui import charts, grids, pick, text, url
from lineups.ui.analysis import filters, rotation_charts
from lineups.ui.cache import disk_cached

ENDS = {"net": "Net", "offence": "Offence", "defence": "Defence"}


@disk_cached(16)
def rated(season: Season, until: str | None, prior: Season | None, team: str | None = None) -> pd.DataFrame:
    """`ratings.player_ratings`. Its `attrs` have the `basis`, with a place for the prior's name."""
    found = ratings.rate(season, until, prior)
    table = ratings.player_ratings(season, found, team)
    table["team_name"] = table["team"].map(labels.team_names(season))
    table.attrs["basis"] = ratings.basis(found, "{prior}")
    return table


def show_rating(table: pd.DataFrame, player_id: str) -> None:
    """His row of `ratings.player_ratings`, as cards."""
    own = table[table["player_id"] == player_id]
    if own.empty:
        st.info("This player had played no rated game by then.")
        return
    row = own.iloc[0]
    with st.container(horizontal=True, key="cards"):
        for end, title in ENDS.items():
            with st.container(border=True):
                st.metric(title, text.signed(row[end]))
                rank = int((table[end] > row[end]).sum()) + 1
                interval = f"{text.signed(row[f'{end}_low'])} to {text.signed(row[f'{end}_high'])}"
                st.caption(f"95% interval {interval}. Number {rank} of {len(table):,}.")


def show_minutes(season: Season, player_id: str) -> None:
    """His minutes by game, his place in the rotation and his usual partners, over the whole season."""
    name = f"{pick.season_name()} {season.names[player_id]}"
    games = filters.table("player-games", Query(season, players=(player_id,)))
    if games.empty:
        st.info("This player appeared in no regular-season or playoff game.")
        return
    st.subheader("Minutes by game", anchor=False)
    st.caption(
        f"Played {text.count(len(games), 'game')} and started {games['started'].sum()}, "
        f"for {games['minutes'].mean():.1f} minutes a game."
    )
    charts.show(rotation_charts.minutes_by_game(games), "his-games", "Minutes in each game")
    grids.download(games, "player-games", f"{name} games")

    teams = games["team"].unique().tolist()
    team = games["team"].iloc[-1]
    if len(teams) > 1:
        team = url.switch("With", "with_team", teams, team, format_func=partial(pick.team_title, season))
    query = Query(season, Filter(playoffs=True), team, (player_id,))
    selection = query.selection()
    st.subheader("Place in the rotation", anchor=False)
    st.caption("The stronger the blue, the more often the player is on court in that minute, in games played.")
    shares = rotations.by_minute(selection, games_played_only=True).reindex([player_id]).fillna(0)
    charts.show(rotation_charts.minute_map(selection, shares), "his-minutes", "How often the player is on, by minute")
    grids.download(catalogue.by_name(season, shares), "by-minute", f"{name} by minute")

    st.subheader("Usual partners", anchor=False)
    st.caption("The share of the player's time, and the minutes, that each was on court too, and how the team did.")
    grids.show(filters.table("partners", query), "partners", f"{name} partners")


def show_seasons(season: Season, player_id: str) -> None:
    st.subheader("Seasons in the library", anchor=False)
    if not url.toggle("Show the ratings in every season", "seasons", help="The first time, each is opened and rated."):
        return
    with st.spinner("Rating the other seasons…"):
        table = _seasons(season, player_id, library.version())
    if table.empty:
        st.caption("This player is in no stored season of this league that can be rated.")
        return
    table = table.assign(season=table["season"].map(pick.season_title))
    grids.show(table, "player-seasons", f"{season.names[player_id]} seasons", hide=["player"])


@disk_cached(32)
def _seasons(season: Season, player_id: str, library_version: object) -> pd.DataFrame:
    table = catalogue.table("player-seasons", Query(season, players=(player_id,)))
    if len(table):
        table["team_name"] = [labels.team_name(season, team) for team in table["team"]]
    return table
