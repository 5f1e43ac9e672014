"""Next game's fantasy scoring and salary file."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from lineups.cache import memoize
from lineups.forecast import night
from lineups.forecast.night.fantasy import Salaries
from lineups.forecast.one_game.slates import Slate
from lineups.game.box import DRAFTKINGS, SITES, Scoring
from lineups.season import Season
from lineups.ui import file_box, grids, page, text, url
from scrapers.files import File

OWN = "own"
TITLES = {key: scoring.name for key, scoring in SITES.items()} | {OWN: "Your own"}


class Contest(NamedTuple):
    scoring: Scoring
    salaries: Salaries | None


def pick_contest(season: Season) -> Contest:
    """The scoring, which by default is that of the salary file's site."""
    with st.popover("Fantasy", icon=":material/payments:", key="fantasy"):
        choice = st.container()
        file = file_box.hold("Salary file", "salaries", help="As DraftKings or FanDuel export it.")
        salaries, scoring, problem = None, DRAFTKINGS, None
        try:
            salaries = _salaries(season, file) if file else None
        except ValueError as error:
            problem = error
        with choice:
            usual = (salaries.scoring if salaries else DRAFTKINGS).name.lower()
            site = url.switch("Scoring", "scoring", TITLES, usual, format_func=TITLES.get)
        if site != OWN:
            scoring = SITES[site]
        elif table := file_box.hold("Your scoring", "scoring", help="A table with the columns stat and value."):
            try:
                scoring = night.read_scoring(table)
            except ValueError as error:
                problem = error
        if problem:
            page.refuse(problem)
    return Contest(scoring, salaries)


def priced(tonight: Slate, players: pd.DataFrame, salaries: Salaries, name: str) -> pd.DataFrame | None:
    """The salary file's players, which are offered as a download. It says whom it leaves out."""
    try:
        table, unmatched = night.with_salaries(tonight, players, salaries)
    except ValueError as error:
        page.refuse(error)
        return None
    grids.download(table, "projected-box", f"{name} with salaries", "Projections with ids and salaries (CSV)")
    st.markdown(f"The **Download** menu has {text.count(len(table), 'player')} with the site's ids and salaries.")
    if unmatched:
        st.warning(text.markdown(f"Left out, since their teams have nobody of just that name: {', '.join(unmatched)}."))
    return table


@memoize(4)
def _salaries(season: Season, file: File) -> Salaries:
    return night.read_salaries(file)
