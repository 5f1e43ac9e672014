"""Where each game of a season came from, and where we had to work out who was on court."""

import streamlit as st

from lineups import quality
from lineups.season import Season
from lineups.season.games import HOW_TO_DATE
from lineups.ui import grids, pick, text, url


def show(season: Season) -> None:
    games = quality.game_quality(season)
    doubtful = games[games["reason"] != ""].sort_values("inferred_seconds", ascending=False)
    checked = games["box_gap"].dropna()

    with st.container(horizontal=True, key="cards"):
        st.metric("Games", f"{len(games):,}", border=True)
        st.metric("With inferred time", f"{len(doubtful):,}", border=True)
        st.metric("Time inferred", f"{quality.inferred_share(season):.3%}", border=True)
        if len(checked):
            st.metric(
                "Box scores matched", f"{(checked <= 1).sum():,} of {len(checked):,}", border=True, help="To a second."
            )
    st.caption(
        "Time is **inferred** where the source is silent or contradicts itself. We then take the five that agrees with "
        "most of the evidence. That time counts on every page. To settle it, import the game with its box score."
    )
    if undated := int(games["date"].isna().sum()):
        st.info(f"There is no date for {text.count(undated, 'game')}. Those go in order of id. {HOW_TO_DATE}")

    if len(doubtful) and url.toggle("Only games with inferred time", "doubtful", default=True):
        games = doubtful
    games = games.assign(inferred_minutes=games["inferred_seconds"] / 60)
    grids.show(games, "quality", f"{pick.season_name()} data quality")

    if len(doubtful):
        st.markdown("**Inferred stints**")
        grids.show(quality.inferred_stints(season), "inferred-stints", f"{pick.season_name()} inferred stints")
