"""A visitor's upload, which lives in their own state and nowhere else."""

from collections.abc import Sequence

import streamlit as st

from lineups import importing
from lineups.importing import File, Imported, Lengths
from lineups.season import Season
from lineups.ui import text, url
from lineups.ui.pick import UPLOAD


def held() -> Season | None:
    return st.session_state.get(UPLOAD)


def report() -> Imported | None:
    """What came of the files that were read last."""
    return st.session_state.get("upload_report")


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


def merge(slip_id: str, keep_id: str) -> None:
    st.session_state[UPLOAD] = importing.merge_players(st.session_state[UPLOAD], slip_id, keep_id)


def discard() -> None:
    """Forget the upload, and empty the box by drawing a new one."""
    _keep(None)
    st.session_state["upload_earlier"] = None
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
        st.session_state[UPLOAD] = imported.season
        url.put("season", [UPLOAD])
    elif st.session_state.pop(UPLOAD, None):
        url.put("season", [])
