"""Merging players' names and telling them apart, in the staged season or a saved one."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from lineups import importing, library
from lineups.cache import memoize
from lineups.season import Season, labels
from lineups.season.finding import roster_names
from lineups.ui import lists, pick, text
from lineups.ui.data import saving, uploads

SLIPS_SHOWN = 10


@memoize(8)
def slips(season: Season) -> pd.DataFrame:
    return importing.likely_slips(season)


def offer_slips(name: str, season: Season) -> None:
    """A question for each likely typing slip."""
    for team, slip_id, slip, keep_id, keep in slips(season).head(SLIPS_SHOWN).to_numpy():
        key = f"{name} {team} {slip_id} {keep_id}"
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(text.markdown(f"{labels.team_name(season, team)}: are “{slip}” and “{keep}” one player?"))
            _button(text.markdown(f"Yes, “{keep}”"), f"keep {key}", name, importing.merge_players, slip_id, keep_id)
            _button(text.markdown(f"Yes, “{slip}”"), f"slip {key}", name, importing.merge_players, keep_id, slip_id)
            _button("No, two people", f"apart {key}", name, importing.keep_apart, slip_id, keep_id)


def offer_any_two(name: str, season: Season) -> None:
    """Any two names can be merged or told apart. Below is what the season remembers."""
    names = roster_names(season) | season.names
    shown = {
        key: f"{own} ({labels.team_name(season, key.partition('@')[2])})" if "@" in key else own
        for key, own in names.items()
    }
    players, key = sorted(shown, key=shown.__getitem__), f"{name} {len(shown)}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slip = lists.one("This name", players, shown.__getitem__, index=None, key=f"slip {key}", width=260)
        keep = lists.one("Is the player spelt", players, shown.__getitem__, index=None, key=f"keep {key}", width=260)
        _button("Merge them", f"merge {key}", name, importing.merge_players, slip, keep)
        _button("They are two people", f"apart {key}", name, importing.keep_apart, slip, keep)
    st.caption("If a name is misspelt in every game, correct it in your files and import them again.")
    saving.show_notes(importing.merge_notes(season))
    merges = season.merges[season.merges["same"] & (season.merges["slip"] != season.merges["keep"])]
    with st.container(horizontal=True):
        for slip, keep in merges[["slip", "keep"]].drop_duplicates().to_numpy():
            label = text.markdown(f"Stop merging “{slip}”")
            _button(label, f"part {name} {slip} {keep}", name, importing.keep_apart, slip, keep)


def _button(
    label: str, key: str, name: str, change: Callable[[Season, str, str], Season], first: str | None, second: str | None
) -> None:
    staged, merging = uploads.staging(), change is importing.merge_players

    def mend() -> list[str]:
        said = []

        def changed(held: Season | None) -> Season:
            if not first or not second:
                raise ValueError("choose two names")
            season = held or library.load(name)
            names = roster_names(season) | season.names
            one, other = (f"“{names.get(player, player)}”" for player in (first, second))
            said.append(f"Merged {one} into {other}." if merging else f"{one} and {other} are two people from now on.")
            return change(season, first, second)

        if name == pick.UPLOAD:
            uploads.mend(staged, changed)
        else:
            library.update(name, changed, importing.MERGING if merging else importing.TELLING_APART)
        return said

    then = uploads.share if name == pick.UPLOAD else None
    saving.button(label, key, mend, then, disabled=not first or not second or first == second)
