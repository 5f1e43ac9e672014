import pandas as pd
import streamlit as st

from lineups import library
from lineups.importing import File, Imported, Lengths
from lineups.season import Season
from lineups.ui import game_view, grids, page, pick, saving, server, text, uploads

SAMPLE = library.DATA_FOLDER / "sample-game.csv"
TEMPLATE = library.DATA_FOLDER / "plain-table-template.csv"
FORMATS = """
Files are recognised by their content, for the NBA and the WNBA alike. One file may hold a game or a season.

- **nba_api**: PlayByPlayV2, PlayByPlayV3 and GameRotation as JSON or CSV, and liveData JSON.
- **Saved web pages**: play-by-play from Basketball-Reference, NBA.com, WNBA.com or STATS.
- **ESPN**'s summary JSON, **BigDataBall**'s CSV, and the CSV of `lineups stints`.
- **A schedule or a game log** beside them gives dates, and **box scores** settle doubts.
"""
PLAIN_TABLE = """
For any level of the game. Write a row at the start of each period and each time your five changes, with names or
shirt numbers. The opponent, the venue, the score and the other team's rows are optional.
"""


def pick_lengths() -> Lengths:
    st.markdown(PLAIN_TABLE)
    st.download_button("Download the template", TEMPLATE.read_bytes(), TEMPLATE.name, "text/csv", on_click="ignore")
    kinds, guess, again = {4: "Quarters", 2: "Halves"}, "As the table shows", uploads.read_again
    left, middle, right = st.columns(3)
    return Lengths(
        left.selectbox("Played in", list(kinds), None, kinds.__getitem__, placeholder=guess, on_change=again),
        middle.number_input("Minutes in a period", 1, 59, None, placeholder=guess, on_change=again),
        right.number_input("Minutes in an overtime", 1, 59, None, placeholder=guess, on_change=again),
    )


def show_report(report: Imported) -> None:
    if report.games_read:
        st.success(f"Read {text.count(report.games_read, 'game')}.", icon=":material/check:")
    for note in report.notes:
        st.markdown(text.markdown(note))
    if report.refused:
        name, cause = report.refused[0]
        more = f" So were {len(report.refused) - 1:,} more, listed below." * (len(report.refused) > 1)
        st.warning(text.markdown(f"{name} was refused: {cause}.{more}"), icon=":material/warning:")
    if len(report.refused) > 1:
        columns = {"name": grids.text("File"), "cause": grids.text("Why it was refused")}
        grids.show(pd.DataFrame(report.refused), "refused files", columns)


def show_upload(season: Season) -> None:
    st.subheader("Your upload", anchor=False)
    st.markdown(
        f"{text.count(len(season.games), 'game')}, {text.count(len(season.teams), 'team')} and "
        f"{text.count(len(season.players), 'player')}. Every page now shows it, until you close or reload this tab."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for title in ("Rotations", "Lineups", "Planner", "Data quality"):
            page.link(title, title, season=pick.UPLOAD)
        st.button("Discard the upload", on_click=uploads.discard, icon=":material/delete:", type="tertiary")
    uploads.offer_merging(season, "upload", uploads.merge)
    if server.visitor_is_owner():
        saving.offer_saving(season)
    if len(season.games) == 1:
        game_view.show_game(season, season.games["game_id"].iloc[0], season.teams[0])


page.start("Your data", "Bring your own games, from one to a whole season. Nobody else sees what you upload.")
box_place = st.container()
with st.expander("Which files work"):
    st.markdown(FORMATS)
with st.expander("Keep your own records in a plain table"):
    lengths = pick_lengths()
with box_place:
    uploads.box(lengths)

if report := uploads.report():
    show_report(report)
if upload := uploads.held():
    show_upload(upload)
else:
    st.button("Try a simulated game", on_click=uploads.try_sample, args=(File(SAMPLE.name, SAMPLE.read_bytes()),))
if server.visitor_is_owner():
    saving.show_saved()
