"""The selectors that pages share, in the sidebar."""

import re
from collections import Counter

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lineups import library
from lineups.library.priors import NONE, earlier_seasons, prior_name, prior_season
from lineups.season import Season, labels
from lineups.season.games import NO_GAMES, main_team
from lineups.ui import page, text, url
from scrapers.leagues import TITLES

# No stored season can have this name, which is also the upload's key in the visitor's own state.
UPLOAD = "(your upload)"


def season(*, needs_games: bool = True) -> Season:
    """The chosen season: a stored one, or this visitor's upload. One that can't be opened ends the page.

    needs_games: whether one that has no games yet ends the page too.
    """
    name = season_choice()
    with page.refusals():
        chosen = opened(name)
    if needs_games and chosen.games.empty:
        page.empty(text.sentence(NO_GAMES))
    return chosen


def season_choice() -> str:
    names = [UPLOAD, *library.season_files()] if UPLOAD in st.session_state else list(library.season_files())
    with st.sidebar:
        name = url.select("Season", "season", names, library.default_season(), format_func=_titles(names).get)
    st.session_state["season_name"] = name
    return name


def opened(name: str) -> Season:
    """The upload or a stored season, by its name in the list of seasons."""
    season: Season = st.session_state[UPLOAD] if name == UPLOAD else library.shared(name)
    text.name_teams_of(season)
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
    found = re.fullmatch(r"([a-z-]+)-(\d{4}(?:-\d\d)?)", name)
    if found and found[1] in TITLES:
        return f"{TITLES[found[1]]} {found[2]}"
    return {UPLOAD: "Your upload", NONE: "No earlier season"}.get(name, name)


def _titles(names: list[str]) -> dict[str, str]:
    """Streamlit tells options apart by their labels, so two seasons with one title keep their names."""
    uses = Counter(map(season_title, names))
    return {name: season_title(name) if uses[season_title(name)] == 1 else name for name in names}


def team_title(season: Season, code: str) -> str:
    """A team's name, as Markdown."""
    return text.markdown(labels.team_name(season, code))


def team(season: Season, among: list[str] | None = None, place: DeltaGenerator = st.sidebar) -> str:
    """The chosen team, of the season's or of those in `among`. One team's season opens on that team."""
    with place:
        return url.select("Team", "team", teams_in_order(season, among), format_func=labels.team_names(season).get)


def teams_in_order(season: Season, among: list[str] | None = None) -> list[str]:
    """By name, but for the team whose season it is. The first is the one that pages open on."""
    names, own = labels.team_names(season), main_team(season)
    return sorted(among or season.teams, key=lambda code: (code != own, names[code]))


def prior(season: Season) -> tuple[str | None, Season | None]:
    """The earlier season to start from, and its name. By default it is the league's year before, if there is one."""
    names, usual = [NONE, *earlier_seasons(season)], prior_name(season)
    if len(names) == 1:
        return None, None
    with page.more_settings():
        about = "Players start from what they did in this season."
        default = usual if usual in names else NONE
        name = url.select("Start from", "prior", names, default, format_func=_titles(names).get, help=about)
    with page.refusals():
        return (None, None) if name == NONE else (name, prior_season(season, name))
