"""The offer to get the current season, which only the machine's owner sees."""

from datetime import date

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups import library
from lineups.importing import fetching, season_files
from lineups.season import Season
from lineups.season.calendar import league_and_year
from lineups.ui import page, pick, text
from lineups.ui.server import visitor_is_owner


def offer(shown: Season, place: DeltaGenerator) -> None:
    """One button, if the library lacks some of the current season of the league that is shown. It ends on the slate."""
    league = league_and_year(shown.games, shown.schedule, shown.rosters)[0]
    if league not in ("nba", "wnba") or not visitor_is_owner():
        return
    season = fetching.choose_season(league, None, None, date.today())
    if not season_files.is_behind(season, date.today()):
        return
    name = fetching.season_name(season)
    verb = "Update" if name in library.season_files() else "Get"
    about = "Downloads the current season's games, schedule and rosters from sportsdataverse."
    if not place.button(f"{verb} {pick.season_title(name)}", help=about, type="primary", icon=":material/download:"):
        return
    bar = st.progress(0.0, f"Getting {pick.season_title(name)}…")

    def progress(done: float) -> None:
        bar.progress(min(done, 1.0), "Downloading…" if done < 0.5 else "Working out who was on court…")

    try:
        fetched = season_files.fetch(season, name, season_files.Wanted(playoffs=True), progress)
    except (ValueError, OSError) as error:
        bar.error(text.markdown(text.sentence(str(error))), icon=":material/error:")
        return
    refused = [f"{text.count(len(fetched.refused), 'game')} could not be read."] if fetched.refused else []
    page.tell_next([*filter(None, [fetched.stopped]), *fetched.notes, *refused])
    page.go("Next game", season=name)
