"""The staging area: a visitor's files and settings, which live in their own state and nowhere else.

The upload box only hands files over and is then drawn anew, so what is staged never depends on a widget.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from lineups import importing
from lineups.importing import File, Imported, Lengths
from lineups.season import Season
from lineups.ui import lists, text, url
from lineups.ui.pick import UPLOAD
from scrapers.files import MB
from scrapers.game import Move

MAX_STAGED_BYTES = 1_000 * MB
FILES_LISTED = 8


@dataclass
class Staging:
    """`imported` is what the files, settings, merges and corrections make. It is made again when `stale`."""

    files: list[File] = field(default_factory=list)
    lengths: Lengths = field(default_factory=Lengths)
    day_first: bool | None = None
    mix: bool = False
    merges: pd.DataFrame | None = None
    corrections: list[Move] = field(default_factory=list)
    simulated: bool = False
    imported: Imported = field(default_factory=lambda: Imported(None))
    problem: str = ""
    stale: bool = False


def staging() -> Staging:
    staged: Staging = st.session_state.setdefault("staging", Staging())
    return staged


def box() -> None:
    """The upload box, whose files move to the staging area as they come."""
    # The count that renews the box is in the link. A restarted server has lost its state, and would otherwise not
    # know the box that the browser still shows.
    drawn = st.query_params.get("uploads", "")
    count = int(drawn) if drawn.isdecimal() and len(drawn) < 9 else 0
    label = "Play-by-play, schedules, rosters or transactions, or a .zip or .tar archive of them"
    if uploaded := st.file_uploader(label, accept_multiple_files=True, key=f"upload_box_{count}"):
        st.query_params["uploads"] = str(count + 1)
        stage([File(file.name, file.getvalue()) for file in uploaded])
        st.rerun()


def stage(files: list[File], *, simulated: bool = False) -> None:
    """Add files. Real ones take the place of the simulated game, and a file that comes again is staged once, last."""
    staged = staging()
    if staged.simulated:
        empty()
    # Of two copies of a game the later counts, so an earlier version of a file must move behind the others.
    new = dict.fromkeys(files)
    files = [*(file for file in staged.files if file not in new), *new]
    if sum(len(file.data) for file in files) > MAX_STAGED_BYTES:
        staged.problem = f"at most {MAX_STAGED_BYTES // MB:,} MB can be staged; save or drop some files first"
    else:
        staged.files, staged.simulated, staged.stale = files, simulated, True


def empty() -> None:
    """Drop every file, and what was said of their names and rosters. The settings stay."""
    staged = staging()
    staged.files, staged.merges, staged.corrections, staged.problem = [], None, [], ""
    staged.simulated = staged.stale = False
    _hold(Imported(None))


def set_to(**settings: object) -> None:
    """Change `lengths`, `day_first` or `mix`. What is staged is then read again."""
    staged = staging()
    for name, value in settings.items():
        if getattr(staged, name) != value:
            setattr(staged, name, value)
            staged.stale = True


def mend(staged: Staging, change: Callable[[Season], Season]) -> None:
    """Merge names in the staged season, or tell them apart. That holds when it is read again, and is saved with it.

    It doesn't call Streamlit, so that a button can't be stopped halfway through it. Follow it with `share`.
    """
    if not staged.imported.season:
        raise ValueError("no game is staged")
    season = change(staged.imported.season)
    staged.merges, staged.imported = season.merges, replace(staged.imported, season=season)
    # Two that were merged can be parted only by reading their files again.
    staged.stale = not season.merges["same"].iloc[-1]


def correct(staged: Staging, corrections: Callable[[Season], tuple[list[Move], list[str]]]) -> list[str]:
    """Correct the staged season's rosters, as `mend` does its names. Returns what to tell the visitor."""
    if not staged.imported.season:
        raise ValueError("no season is staged")
    moves, said = corrections(staged.imported.season)
    staged.corrections, staged.imported = [*staged.corrections, *moves], importing.corrected(staged.imported, moves)
    return said


def share() -> None:
    """Offer every page the staged season as it is now."""
    _hold(staging().imported)


def read() -> Imported:
    """What the staged files hold, read now if they or the settings have changed."""
    staged = staging()
    if staged.stale:
        bar, shown = st.progress(0, "Reading…"), 0

        def progress(done: float) -> None:
            nonlocal shown
            if int(done * 100) > shown:
                shown = int(done * 100)
                bar.progress(shown, f"Reading… {shown}%" if shown < 100 else "Putting the season together…")

        try:
            imported = importing.import_files(
                staged.files,
                None,
                staged.lengths,
                progress,
                day_first=staged.day_first,
                mix=staged.mix,
                merges=staged.merges,
            )
            imported, staged.problem = importing.corrected(imported, staged.corrections), ""
        except ValueError as error:
            imported, staged.problem = Imported(None), str(error)
        _hold(imported)
        url.put("team", [])  # the team that was being looked at may be a mere opponent here
        url.put("roster_date", [])
        if imported.season:
            url.put("season", [UPLOAD])
        bar.empty()
        staged.stale = False
    return staged.imported


def list_files() -> None:
    """Each staged file, with a way to drop it."""
    files = staging().files
    labels = [f"{file.name} ({len(file.data) / 1000:,.0f} kB)" if len(file.data) > 999 else file.name for file in files]
    key = f"staged {len(files)}"
    if len(files) > FILES_LISTED:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            places = range(len(files))
            chosen = lists.several(
                text.count(len(files), "file"), places, format_func=labels.__getitem__, key=key, width=420
            )
            dropped = [files[place] for place in chosen]
            st.button(f"Drop {text.count(len(chosen), 'file')}", on_click=_drop, args=(dropped,), disabled=not chosen)
        return
    for place, (file, label) in enumerate(zip(files, labels, strict=True)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/description: {text.markdown(label)}", width="content")
            st.button(
                "Drop", f"{key} {place}", on_click=_drop, args=([file],), type="tertiary", icon=":material/close:"
            )


def _drop(files: list[File]) -> None:
    staged = staging()
    staged.files, staged.stale = [file for file in staged.files if file not in files], True
    if not staged.files:
        empty()


def _hold(imported: Imported) -> None:
    """Keep a report and its season, which every page then offers."""
    staging().imported = imported
    if imported.season:
        st.session_state[UPLOAD] = imported.season
    elif st.session_state.pop(UPLOAD, None) and st.session_state["url_accepted"].get("season") == [UPLOAD]:
        url.put("season", [])
