"""The list of pages, and how each one begins and gives up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import Page

from lineups.library import APP_FOLDER
from lineups.ui import downloads, text, url, window

SECTIONS = {
    "": ["League", "Team"],
    "Game night": ["Next game", "Game", "Planner", "Track record"],
    "The season": ["Rotations", "Lineups", "Players", "Outlook"],
    "Data and tools": ["Your data", "Chain lab"],
}
HOME = "League"
# Streamlit has no settings for these. A browser test checks that it still has the elements that they name.
STYLE = """<style>
[data-testid=stMainBlockContainer] {padding: 4rem clamp(1rem, 3vw, 4rem)}
table.plain {width: 100%; border-collapse: collapse; font-size: 0.92rem; font-variant-numeric: tabular-nums}
table.plain th {font-weight: 400; opacity: 0.65}
table.plain :is(th, td) {text-align: left; padding: 0.12rem 0.6rem 0.12rem 0; vertical-align: top}
table.plain td {border-top: 1px solid rgba(138, 143, 152, 0.25)}
table.plain .strong td:first-child {font-weight: 600}
.sides {display: grid; grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr)); gap: 0.8rem 2rem}
.sides p {font-size: 0.85rem; opacity: 0.75; margin: 0.3rem 0 0}
.sides td:not(:first-child) {white-space: nowrap}
.sides > div {min-width: 0; overflow-x: auto}
@media (max-width: 500px) {.sides table.plain {font-size: 0.75rem}
    .sides table.plain :is(th, td) {padding-right: 0.25rem}}
/* Without a mouse these never hide, and would cover the labels next to them. */
@media (hover: none) {[data-testid=stElementToolbar], .modebar {display: none !important}}
.st-key-window {position: absolute}
.st-key-cards > div {flex: 1 1 9.5rem}
</style>"""


class View(NamedTuple):
    """One of the things that a page can show."""

    title: str
    show: Callable[..., None]


def path(title: str) -> str:
    """A page's name in links, and its script's in `pages/`."""
    return title.lower().replace(" ", "_")


def script(title: str) -> str:
    return str(APP_FOLDER / "pages" / f"{path(title)}.py")


def navigation() -> Page:
    """Draw the menu, and return the page that the visitor asked for."""
    menu = {
        section: [
            st.Page(script(title), title=title, url_path="home" if title == HOME else None, default=title == HOME)
            for title in titles
        ]
        for section, titles in SECTIONS.items()
    }
    # Streamlit serves the default page only at the root. This gives it a link by name, like the others.
    menu[""].append(st.Page(script(HOME), title=HOME, visibility="hidden"))
    current = st.navigation(menu, position="top")
    st.session_state["has_menu"] = True
    return current


def start(title: str, answers: str = "") -> None:
    """Every page's first call. `answers` says in plain words what the page is for."""
    if "has_menu" not in st.session_state:
        # A fresh server runs a linked page without app.py, until it has once seen a menu.
        navigation()
        st.rerun()
    st.set_page_config(page_title=f"{title} · Lineups", page_icon="🏀", layout="wide")
    st.html(STYLE)
    window.watch()
    st.session_state["more_settings"] = None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        downloads.begin(st.container(width="content"))
    if answers:
        st.caption(answers)
    url.begin(title, notices=st.container())
    if news := st.session_state.pop("news", None):
        url.notice("  \n".join(map(text.markdown, news)))


def more_settings() -> DeltaGenerator:
    """The one place for the controls that few need. It stands in the sidebar where it is first asked for."""
    if st.session_state["more_settings"] is None:
        st.session_state["more_settings"] = st.sidebar.expander("More settings", key="more-settings")
    place: DeltaGenerator = st.session_state["more_settings"]
    return place


def tell_next(sentences: list[str]) -> None:
    """Have the next page that is drawn say this, once."""
    st.session_state["news"] = sentences


def link(title: str, label: str, **selections: str) -> None:
    """A link to another page. It keeps the visitor's selections, but for those given here."""
    st.page_link(script(title), label=label, icon=":material/arrow_forward:", query_params=selections)


def go(title: str, **selections: str) -> NoReturn:
    """Leave for another page, as by `link`."""
    st.switch_page(script(title), query_params=selections)


def empty(message: str) -> NoReturn:
    """End a page that has nothing to show. `message` is Markdown that says why, and what to do about it."""
    st.info(message, icon=":material/info:")
    st.stop()


def refuse(error: ValueError) -> None:
    st.error(text.markdown(text.sentence(str(error))), icon=":material/error:")


@contextmanager
def refusals() -> Iterator[None]:
    """Around a page's work: show a spinner if it is slow, and end the page with the message of a `ValueError`."""
    try:
        with st.spinner("Working it out…", show_time=True):
            yield
    except ValueError as error:
        refuse(error)
        st.stop()
