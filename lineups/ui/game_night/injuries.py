"""The visitor's injury reports. Like an upload, they stay in the server's memory for one browser tab."""

from functools import partial

import streamlit as st

from lineups.cache import memoize
from lineups.forecast.one_game.report import NO_REPORT, Report, read_report
from lineups.minutes.context import League
from lineups.season import Season
from lineups.season.nights import When, date_range
from lineups.ui import file_box, grids, text, url
from scrapers.files import MB, File
from scrapers.injuries.reading import MAX_BYTES, MAX_CHARACTERS

IN_LINK = "reported"
PASTED = "the pasted text"
EXAMPLE = "Murray, Jamal Questionable\nPaul George - Probable\nJayson Tatum"


def report(league: League, night: When) -> Report:
    """What the visitor has given for a night: a file, and then pasted text, which prevails over it."""
    files = tuple(file for kind in ("file", "text") if (file := _given().get((night.name, kind))))
    try:
        return _read(league, files, night.date) if files else NO_REPORT
    except ValueError:  # it was read for another season, and `edit` says why it fails for this one
        return NO_REPORT


def say_which(used: Report, night: When) -> None:
    """Say which report the page rests on. The link notes that there was one, so that a reload tells of its loss."""
    noted = url.held(IN_LINK)
    given = sorted({name for name, _ in _given()})
    url.put(IN_LINK, sorted({*noted, *given}))
    if night.name in noted and night.name not in given:
        lost = "The injury report for this date is gone, since it is kept only until the page is reloaded."
        st.warning(f"{lost} **This uses none.** Give it again under *Injury report*.", icon=":material/warning:")
    else:
        st.caption(text.markdown(used.note))


def edit(league: League, night: When) -> None:
    """Draw the boxes for a night's report, and every line of it with what it was taken to mean."""
    given, state = _given(), st.session_state
    file, pasted = given.get((night.name, "file")), given.get((night.name, "text"))

    def paste() -> None:
        typed = state["report-text"]
        _take(league, night, "text", File(PASTED, typed.encode()) if typed.strip() else None)

    left, right = st.columns(2)
    with left:
        take, about = partial(_take, league, night, "file"), "The league's PDF, text, CSV or Excel."
        file_box.draw("The report as a file", "report", take, help=about, max_upload_size=MAX_BYTES // MB)
        if file:
            label = f"Remove {text.markdown(file.name)}"
            st.button(label, on_click=_take, args=(league, night, "file", None), icon=":material/close:")
    with right:
        state["report-text"] = pasted.data.decode() if pasted else ""
        about = "The report's text, a table, or whole names. A name alone is out."
        st.text_area(
            "Or paste it", key="report-text", on_change=paste, placeholder=EXAMPLE, help=about, max_chars=MAX_CHARACTERS
        )
    if problem := state.pop("report_problem", None):
        st.error(text.markdown(problem), icon=":material/error:")
    try:
        _show_lines(_read(league, tuple(filter(None, (file, pasted))), night.date), night)
    except ValueError as error:
        st.error(text.markdown(text.sentence(f"the report is not used: {error}")), icon=":material/error:")


def _show_lines(read: Report, night: When) -> None:
    if not read.lines:
        return
    lines = read.table(night)
    doubts = lines.loc[lines["in_doubt"], ["line", "meaning"]].to_numpy()
    if len(doubts):
        items = (f"- “{text.markdown(line[:70])}”: {text.markdown(text.sentence(why))}" for line, why in doubts[:5])
        st.warning("\n".join([f"Check {text.count(len(doubts), 'line')}:", *items]), icon=":material/warning:")
    st.caption(
        f"Lines that count for this date: {lines['chance'].count():,} of {len(lines):,}. "
        "To overrule one, use **Your choices** for that team."
    )
    grids.show(lines, "report", "report", height=min(36 * len(lines) + 36, 250), offer=False)
    grids.download(lines, "report", f"{night.name} injury report", "The report's lines as read (CSV)")


def _take(league: League, night: When, kind: str, file: File | None) -> None:
    """Keep a report for the dates that it names, or else for this night, and go to its first if this is not one."""
    given = _given()
    try:
        dates = _read(league, (file,), night.date).dates if file else []
    except ValueError as error:
        st.session_state["report_problem"] = text.sentence(f"could not read {error}")
        return
    if dates and night.date and not _covers(league.season, dates[0]):
        st.session_state["report_problem"] = f"That report is for {dates[0]}. It is kept: choose that date's season."
    nights_named = dates if dates and night.date else [night.name]
    if night.name in nights_named and (old := given.get((night.name, kind))):
        for key in [key for key, held in given.items() if held is old]:
            del given[key]
            url.put(IN_LINK, [name for name in url.held(IN_LINK) if name != key[0]])
    if file:
        given.update({(name, kind): file for name in nights_named})
    if night.name not in nights_named:
        url.put("date", [nights_named[0]])


def _covers(season: Season, date: str) -> bool:
    first, last = date_range(season)
    return first.isoformat() <= date <= last.isoformat()


def _given() -> dict[tuple[str, str], File]:
    """By the night's name, and by "file" or "text"."""
    given: dict[tuple[str, str], File] = st.session_state.setdefault("reports", {})
    return given


@memoize(32)
def _read(league: League, files: tuple[File, ...], date: str | None) -> Report:
    return read_report(league.season, *files, prior=league.prior, date=date)
