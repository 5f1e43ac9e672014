"""The selectors that pages share, in the sidebar."""

import streamlit as st

from lineups import library
from lineups.season import Season
from lineups.ui import page, url
from lineups.ui.cache import cached

# No stored season can have this name, which is also the upload's key in the visitor's own state.
UPLOAD = "(your upload)"


def season() -> Season:
    """The chosen season: a stored one, or this visitor's upload. One that can't be opened ends the page."""
    names = [UPLOAD] * (UPLOAD in st.session_state) + list(library.season_files())
    with st.sidebar:
        name = st.session_state["season_name"] = url.select("Season", "season", names, library.default_season())
    with page.refusals():
        chosen: Season = st.session_state[UPLOAD] if name == UPLOAD else stored(name)
    return chosen


def season_name() -> str:
    """The name of the season that `season` gave, for naming files."""
    return str(st.session_state["season_name"]).strip("()")


def team(season: Season, among: list[str] | None = None) -> str:
    """The chosen team, of the season's or of those in `among`."""
    with st.sidebar:
        return url.select("Team", "team", among or season.teams)


def stored(name: str) -> Season:
    """A season of the library, read again only when its file changes."""
    path = library.season_files()[name]
    status = path.stat()
    return _load(name, (str(path), status.st_mtime_ns, status.st_size))


@cached(entries=6)
def _load(name: str, version: tuple[str, int, int]) -> Season:
    return library.load(name)
