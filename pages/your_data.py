from functools import partial

import pandas as pd
import streamlit as st

from lineups import library
from lineups.importing import File, Imported, Lengths
from lineups.season import Season
from lineups.ui import grids, page, pick, server, text
from lineups.ui.analysis import game_view
from lineups.ui.data import data_quality, names, rosters, saving, uploads
from scrapers.formats import FORMATS

SAMPLE = library.DATA_FOLDER / "sample-game.csv"
TEMPLATES = {"for Excel": "plain-table-template.xlsx", "as CSV": "plain-table-template.csv"}
PLAIN_TABLE = """
For any level of the game. Write a row at the start of each period and each time your five changes, with names or
shirt numbers. The opponent, the venue, the score and the other team's rows are optional.
"""


def pick_settings() -> None:
    """They are held with what is staged, and each widget starts from there, so a visit to another page keeps them."""
    staged, state = uploads.staging(), st.session_state
    for key, value in (staged.lengths._asdict() | {"day_first": staged.day_first, "mix": staged.mix}).items():
        state.setdefault(f"setting {key}", value)
    kinds, guess = {4: "Quarters", 2: "Halves"}, "As the table shows"
    left, middle, right, last = st.columns(4)
    lengths = Lengths(
        left.selectbox("Played in", list(kinds), None, kinds.__getitem__, key="setting periods", placeholder=guess),
        middle.number_input("Minutes in a period", 1, 59, None, key="setting period_minutes", placeholder=guess),
        right.number_input("Minutes in an overtime", 1, 59, None, key="setting overtime_minutes", placeholder=guess),
    )
    orders = {False: "Month first: 5 February", True: "Day first: 2 May"}
    day_first = last.selectbox(
        "A date like 2/5/2026", list(orders), None, orders.__getitem__, key="setting day_first", placeholder=guess
    )
    uploads.set_to(
        lengths=lengths,
        day_first=day_first,
        mix=st.checkbox("Let leagues and years mix in one season", key="setting mix"),
    )


def show_report(report: Imported) -> None:
    if report.games_read:
        st.success(f"Read {text.count(report.games_read, 'game')}.", icon=":material/check:")
    saving.show_notes(report.notes)
    if report.refused:
        name, cause = report.refused[0]
        more = f" So were {len(report.refused) - 1:,} more, listed below." if len(report.refused) > 1 else ""
        st.warning(
            text.markdown(text.with_team_names(f"{name} was refused: {cause}.{more}")), icon=":material/warning:"
        )
    if len(report.refused) > 1:
        grids.show(pd.DataFrame(report.refused), "refused", "refused files")


def show_staged(report: Imported) -> None:
    simulated = uploads.staging().simulated
    st.subheader("Your upload", anchor=False)
    uploads.list_files()
    season = report.season
    text.name_teams_of(season)
    show_report(report)
    if season and season.games.empty:
        st.markdown(f"No games yet, and {text.count(len(season.teams), 'team')}. Their rosters are below.")
    elif season:
        st.markdown(
            f"{text.count(len(season.games), 'game')}, {text.count(len(season.teams), 'team')} and "
            f"{text.count(len(season.players), 'player')}. Every page now shows it, until you close or reload this tab."
        )
        names.offer_slips(pick.UPLOAD, season)
    with st.container(horizontal=True, vertical_alignment="center"):
        for title in ("Rotations", "Lineups", "Planner") if season and len(season.games) else ():
            page.link(title, title, season=pick.UPLOAD)
        saving.button("Discard the upload", "discard", then=uploads.empty, icon=":material/delete:", type="tertiary")
    if simulated:
        st.caption("The simulated game is only to look at. It is never saved, and your own files take its place.")
    elif server.visitor_is_owner() and (season or report.fixtures or report.spare_boxes or report.moves):
        saving.offer_saving()


def show_season(name: str, season: Season) -> None:
    """The season that the sidebar names: how far it can be trusted, and what can be mended in it."""
    saved = name != pick.UPLOAD
    title = text.markdown(pick.season_title()) if saved else "your upload"
    if not saved and len(season.games) == 1:
        game_view.show_game(season, season.games["game_id"].iloc[0], season.teams[0])
    if not saved or server.visitor_is_owner():
        st.subheader(f"Mend {title}", anchor=False)
        if saved:
            names.offer_slips(name, season)
        with st.expander("Merge two names, or tell them apart"):
            names.offer_any_two(name, season)
        if saved:
            with st.expander("Remove games"):
                saving.offer_removing(name, season)
    st.subheader(f"Rosters of {title}", anchor=False)
    rosters.show(name, season, can_correct=not saved or server.visitor_is_owner())
    if len(season.games):
        st.subheader(f"Data quality of {title}", anchor=False)
        data_quality.show(season)


page.start(
    "Your data", "Bring your own games, mend them, and see how far they can be trusted. Nobody else sees an upload."
)
uploads.box()
with st.expander("Which files work"):
    st.markdown("Files are recognised by their content, and one may hold a game or a season.")
    st.markdown("\n".join(f"- **{known.name}.** {known.give}." for known in FORMATS))
    st.markdown("A table may be CSV, an Excel workbook, Parquet, JSON or JSON Lines.")
with st.expander("Keep your own records in a plain table"):
    st.markdown(PLAIN_TABLE)
    with st.container(horizontal=True):
        for form, file in TEMPLATES.items():
            template = (library.DATA_FOLDER / file).read_bytes()
            st.download_button(f"Download the template {form}", template, file, on_click="ignore")
with st.expander("Settings for reading"):
    pick_settings()

with st.container():
    saving.tell()
    imported = uploads.read()
    if problem := uploads.staging().problem:
        st.error(text.markdown(text.sentence(problem)), icon=":material/error:")
if uploads.staging().files:
    with st.container(border=True):
        show_staged(imported)
else:
    sample = [File(SAMPLE.name, SAMPLE.read_bytes())]
    saving.button("Try a simulated game", "simulate", then=partial(uploads.stage, sample, simulated=True))
if server.visitor_is_owner():
    saving.offer_undoing()
chosen = pick.season_choice()
try:
    shown = pick.opened(chosen)
except ValueError as error:
    page.refuse(error)
    if server.visitor_is_owner():
        saving.offer_removing_season(chosen)
else:
    show_season(chosen, shown)
saving.remind()
