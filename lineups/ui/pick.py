"""The selectors that pages share, in the sidebar."""

import re
from collections import Counter
from pathlib import Path

import streamlit as st

from lineups import library
from lineups.library.priors import NONE, prior_name
from lineups.season import Season, labels
from lineups.season.games import main_team
from lineups.ui import cache, page, text, url
from lineups.ui.cache import cached

# No stored season can have this name, which is also the upload's key in the visitor's own state.
UPLOAD = "(your upload)"
LEAGUES = {"nba": "NBA", "wnba": "WNBA", "nbl": "NBL", "euroleague": "Euroleague", "eurocup": "EuroCup"}


def season() -> Season:
    """The chosen season: a stored one, or this visitor's upload. One that can't be opened ends the page."""
    name = season_choice()
    with page.refusals():
        return opened(name)


def season_choice() -> str:
    names = [UPLOAD, *library.season_files()] if UPLOAD in st.session_state else list(library.season_files())
    with st.sidebar:
        name = url.select("Season", "season", names, library.default_season(), format_func=_titles(names).get)
    st.session_state["season_name"] = name
    return name


def opened(name: str) -> Season:
    """The upload or a stored season, by its name in the list of seasons."""
    season: Season = st.session_state[UPLOAD] if name == UPLOAD else stored(name)
    st.session_state["team_names"] = labels.team_names(season)  # for `grids`
    return season


def season_name() -> str:
    """The name of the season that `season` gave, for naming files."""
    return str(st.session_state["season_name"]).strip("()")


def is_upload() -> bool:
    """Whether `season` gave the visitor's upload."""
    return bool(st.session_state["season_name"] == UPLOAD)


def season_title(name: str | None = None) -> str:
    """A season's name as people write it, such as "NBA 2024-25". By default it is the one that `season` gave."""
    name = name or str(st.session_state["season_name"])
    found = re.fullmatch(r"([a-z]+)-(\d{4}(?:-\d\d)?)", name)
    if found and found[1] in LEAGUES:
        return f"{LEAGUES[found[1]]} {found[2]}"
    return {UPLOAD: "Your upload", NONE: "No earlier season"}.get(name, name)


def _titles(names: list[str]) -> dict[str, str]:
    """Streamlit tells options apart by their labels, so two seasons with one title keep their names."""
    uses = Counter(map(season_title, names))
    return {name: season_title(name) if uses[season_title(name)] == 1 else name for name in names}


def team_title(season: Season, code: str) -> str:
    """A team's name, as Markdown."""
    return text.markdown(labels.team_name(season, code))


def team(season: Season, among: list[str] | None = None) -> str:
    """The chosen team, of the season's or of those in `among`. One team's season opens on that team."""
    with st.sidebar:
        return url.select("Team", "team", teams_in_order(season, among), format_func=labels.team_names(season).get)


def teams_in_order(season: Season, among: list[str] | None = None) -> list[str]:
    """By name, but for the team whose season it is. The first is the one that pages open on."""
    names, own = labels.team_names(season), main_team(season)
    return sorted(among or season.teams, key=lambda code: (code != own, names[code]))


def prior(season: Season) -> tuple[str | None, Season | None]:
    """The earlier season to start from, and its name. By default it is the league's year before, if there is one."""
    names = [NONE, *(name for name in library.season_files() if name != st.session_state["season_name"])]
    usual = _usual_prior(season, library_version())
    with st.sidebar:
        about = "Players start from what they did in this season."
        default = usual if usual in names else NONE
        name = url.select("Start from", "prior", names, default, format_func=_titles(names).get, help=about)
    with page.refusals():
        return (None, None) if name == NONE else (name, stored(name))


def stored(name: str) -> Season:
    """A season of the library, read again only when its file changes."""
    if not (path := library.season_files().get(name)):
        raise ValueError(f"the season {name} has been removed")
    return _load(name, _version(path))


def library_version() -> tuple[tuple[str, int, int], ...]:
    """Changes when any season of the library does. It is for the keys of results that read them all."""
    return tuple(map(_version, library.season_files().values()))


def _version(path: Path) -> tuple[str, int, int]:
    status = path.stat()
    return str(path), status.st_mtime_ns, status.st_size


@cached(entries=32)
def _usual_prior(season: Season, library_version: object) -> str | None:
    """Finding it opens every season's file, so it is found again only when one of them changes."""
    return prior_name(season.games)


@cached(entries=12)
def _load(name: str, version: tuple[str, int, int]) -> Season:
    return cache.admit(library.load(name))
