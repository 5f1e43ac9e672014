"""Changing the library from the page. Only its owner may: see `server.visitor_is_owner`."""

from functools import partial

import streamlit as st

from lineups import importing, library
from lineups.season import Season, labels
from lineups.ui import page, pick, text, uploads, url

CHOSEN = "saved_season"


def offer_saving(season: Season) -> None:
    with st.form("save"), st.container(horizontal=True, vertical_alignment="bottom"):
        explanation = "A new name makes a new season. The name of a season that you have adds these games to it."
        name = st.text_input("Keep it on this machine as the season", help=explanation).strip()
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with page.refusals(), st.spinner("Saving…"):
            notes = _add(name, season)
        url.put("season", [name])
        st.session_state[CHOSEN] = name
        games = text.count(len(pick.stored(name).games), "game")
        st.success(f"Saved. {text.markdown(name)} now has {games}.", icon=":material/check:")
        told = report.notes if (report := uploads.report()) else []
        if len(uploads.slips(pick.stored(name))):
            notes.append("Some names look like typing slips. You can merge them under Your saved seasons, below.")
        for note in (note for note in notes if note not in told):
            st.markdown(text.markdown(note))


def show_saved() -> None:
    """One of the owner's seasons at a time, with what can be mended in it."""
    own = [name for name in library.season_files() if not library.is_bundled(name)]
    if not own:
        return
    st.subheader("Your saved seasons", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox("Saved season", own, key=CHOSEN, label_visibility="collapsed", width=280)
        with st.popover("Remove", key=f"remove {name}"):
            st.markdown(f"This deletes the games that you saved in {text.markdown(name)}, for good.")
            st.button("Delete them", f"delete {name}", on_click=library.remove, args=(name,), type="primary")
    with page.refusals():
        season = pick.stored(name)
    undated = season.games["game_id"][season.games["date"].isna()]
    lacking = f", {len(undated):,} with no date" if len(undated) else ""
    st.markdown(f"{text.count(len(season.games), 'game')}{lacking}.")
    datable = int(undated.isin([fixture.game_id for fixture in uploads.fixtures()]).sum())
    if datable and st.button(f"Date {text.count(datable, 'game')} from the uploaded schedule"):
        _add(name, None)
        st.rerun()
    uploads.offer_merging(season, "saved", partial(_merge, name))
    if len(season.games) > 1:
        _offer_removing_games(name, season)


def _offer_removing_games(name: str, season: Season) -> None:
    games = season.games.fillna({"date": "no date"})
    rows = zip(games["game_id"], games["date"], labels.matchups(season.games), strict=True)
    names = {game_id: f"{game_id}: {teams}, {date}" for game_id, date, teams in rows}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Games to remove", names, format_func=names.__getitem__, key=f"games {name}", width=420)
        if st.button(f"Delete {text.count(len(chosen), 'game')} for good", disabled=not chosen):
            with page.refusals():
                library.update(name, lambda held: held and importing.without_games(held, chosen))
            st.rerun()


def _add(name: str, season: Season | None) -> list[str]:
    """Store the games and the uploaded schedule's dates, and give the import's notes."""
    notes = []

    def change(held: Season | None) -> Season | None:
        imported = importing.add_season(season, held, uploads.fixtures())
        notes.extend(imported.notes)
        return imported.season

    library.update(name, change)
    return notes


def _merge(name: str, slip_id: str, keep_id: str) -> None:
    library.update(name, lambda held: held and importing.merge_players(held, slip_id, keep_id))
