"""The selectors that pages share, in the sidebar."""

import streamlit as st

from lineups import library
from lineups.library.priors import NONE, prior_name
from lineups.season import Season
from lineups.season.games import main_team
from lineups.ui import page, url
from lineups.ui.cache import cached

# No stored season can have this name, which is also the upload's key in the visitor's own state.
UPLOAD = "(your upload)"


def season() -> Season:
    """The chosen season: a stored one, or this visitor's upload. One that can't be opened ends the page."""
    name = season_choice()
    with page.refusals():
        return opened(name)


def season_choice() -> str:
    names = [UPLOAD, *library.season_files()] if UPLOAD in st.session_state else list(library.season_files())
    with st.sidebar:
        name = st.session_state["season_name"] = url.select("Season", "season", names, library.default_season())
    return name


def opened(name: str) -> Season:
    """The upload or a stored season, by its name in the list of seasons."""
    season: Season = st.session_state[UPLOAD] if name == UPLOAD else stored(name)
    return season


def season_name() -> str:
    """The name of the season that `season` gave, for naming files."""
    return str(st.session_state["season_name"]).strip("()")


def team(season: Season, among: list[str] | None = None) -> str:
    """The chosen team, of the season's or of those in `among`. One team's season opens on that team."""
    teams, own = among or season.teams, main_team(season)
    with st.sidebar:
        return url.select("Team", "team", teams, own if own in teams else None)


def prior(season: Season) -> tuple[str | None, Season | None]:
    """The earlier season to start from, and its name. By default it is the league's year before, if there is one."""
    names = [NONE, *(name for name in library.season_files() if name != st.session_state["season_name"])]
    usual = prior_name(season.games)
    with st.sidebar:
        about = "Players start from what they did in this season."
        name = url.select("Start from", "prior", names, usual if usual in names else NONE, help=about)
    with page.refusals():
        return (None, None) if name == NONE else (name, stored(name))


def stored(name: str) -> Season:
    """A season of the library, read again only when its file changes."""
    if not (path := library.season_files().get(name)):
        raise ValueError(f"the season {name} has been removed")
    status = path.stat()
    return _load(name, (str(path), status.st_mtime_ns, status.st_size))


@cached(entries=6)
def _load(name: str, version: tuple[str, int, int]) -> Season:
    return library.load(name)
