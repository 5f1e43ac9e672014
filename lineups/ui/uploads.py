"""A visitor's upload, which lives in their own state and nowhere else."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import pandas as pd
import streamlit as st

from lineups import importing
from lineups.importing import File, Fixture, Imported, Lengths
from lineups.season import Season
from lineups.ui import text, url
from lineups.ui.cache import cached
from lineups.ui.pick import UPLOAD

SLIPS_SHOWN = 10


def held() -> Season | None:
    return st.session_state.get(UPLOAD)


def report() -> Imported | None:
    """What came of the files that were read last."""
    return st.session_state.get("upload_report")


def fixtures() -> list[Fixture]:
    """The games of any schedule among those files."""
    return imported.fixtures if (imported := report()) else []


def box(lengths: Lengths) -> None:
    """The upload box. The upload is what it holds now, added to what came before the box was last drawn empty."""
    state = st.session_state
    files = st.file_uploader(
        "Play-by-play files, or a .zip or .tar archive of them",
        accept_multiple_files=True,
        key=f"upload_box_{state.get('upload_boxes', 0)}",
        on_change=read_again,
    )
    if state.get("upload_unread"):
        _read([File(file.name, file.getvalue()) for file in files], lengths, into=state.get("upload_earlier"))
        state["upload_unread"] = False
    if refusal := state.get("upload_refusal"):
        st.error(text.markdown(text.sentence(refusal)), icon=":material/error:")
    if not files:
        state["upload_earlier"] = held()


def read_again() -> None:
    st.session_state["upload_unread"] = True


def try_sample(sample: File) -> None:
    discard()
    _keep(importing.import_files([sample]))


def offer_merging(season: Season, place: str, merge: Callable[[str, str], None]) -> None:
    """A question and a button for each likely typing slip. `place` tells one such list from another."""
    for team, slip_id, slip, keep_id, keep in slips(season).head(SLIPS_SHOWN).to_numpy():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(text.markdown(f"{team}: is “{slip}” a typing slip for “{keep}”?"))
            st.button("Merge them", f"{place} {team} {slip_id} {keep_id}", on_click=merge, args=(slip_id, keep_id))


@cached(entries=8)
def slips(season: Season) -> pd.DataFrame:
    return importing.likely_slips(season)


def merge(slip_id: str, keep_id: str) -> None:
    st.session_state.setdefault("upload_merges", []).append((slip_id, keep_id))
    st.session_state[UPLOAD] = _merged(st.session_state[UPLOAD])


def _merged(season: Season) -> Season:
    """The visitor's merges hold when the box is read again, unless new games show a pair to be two players."""
    for pair in st.session_state.get("upload_merges", []):
        if set(pair) <= season.names.keys():
            with suppress(ValueError):
                season = importing.merge_players(season, *pair)
    return season


def discard() -> None:
    """Forget the upload, and empty the box by drawing a new one."""
    _keep(None)
    st.session_state["upload_earlier"], st.session_state["upload_merges"] = None, []
    st.session_state["upload_boxes"] = st.session_state.get("upload_boxes", 0) + 1


def _read(files: Sequence[File], lengths: Lengths, into: Season | None) -> None:
    bar, shown = st.progress(0, "Reading…"), 0

    def progress(done: float) -> None:
        nonlocal shown
        if int(done * 100) > shown:
            shown = int(done * 100)
            bar.progress(shown, f"Reading… {shown}%" if shown < 100 else "Putting the season together…")

    try:
        _keep(importing.import_files(files, into, lengths, progress))
    except ValueError as error:  # what was held before stays
        st.session_state["upload_report"], st.session_state["upload_refusal"] = None, str(error)
    bar.empty()


def _keep(imported: Imported | None) -> None:
    """Hold a report and its season, which every page then shows."""
    st.session_state["upload_report"], st.session_state["upload_refusal"] = imported, None
    if imported and imported.season:
        st.session_state[UPLOAD] = _merged(imported.season)
        url.put("season", [UPLOAD])
    elif st.session_state.pop(UPLOAD, None):
        url.put("season", [])
