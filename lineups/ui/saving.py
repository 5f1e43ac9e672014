"""Changing the library from the page. Only its owner may: see `server.visitor_is_owner`."""

from collections.abc import Callable

import streamlit as st

from lineups import importing, library
from lineups.importing import Imported
from lineups.season import Season, labels
from lineups.ui import pick, text, uploads, url

NOTES_SHOWN = 6
SEASONS_WITH_UNDO = 5


def act(change: Callable[[], list[str] | None]) -> None:
    """Make a change for a button, and keep its sentences or its refusal for `tell`.

    Another tab may have changed the library since the button was drawn, so any of them can be refused.
    """
    try:
        st.session_state["outcome"] = True, change() or []
    except (ValueError, OSError) as error:
        st.session_state["outcome"] = False, [text.sentence(str(error))]


def tell() -> None:
    """Say once what came of the last button."""
    worked, sentences = st.session_state.pop("outcome", (True, []))
    if sentences and worked:
        st.success(text.markdown(sentences[0]), icon=":material/check:")
        show_notes(sentences[1:])
    elif sentences:
        st.error(text.markdown(sentences[0]), icon=":material/error:")


def show_notes(notes: list[str]) -> None:
    if notes:
        with st.container(
            height=240 if len(notes) > NOTES_SHOWN or sum(map(len, notes)) > 1500 else "content", border=False
        ):
            st.markdown("\n".join(f"- {text.markdown(note)}" for note in notes))


def offer_saving() -> None:
    """A season's name, what saving to it would do, and then the button."""
    name = st.selectbox(
        "Save on this machine to the season",
        list(library.season_files()),
        None,
        placeholder="Type a new name, or choose a season to add to",
        accept_new_options=True,
        key="save_to",
        width=420,
    )
    name, plan = (name or "").strip(), None
    if name:
        try:
            library.own_file(name)
            plan = _plan(name)
        except ValueError as error:
            st.error(text.markdown(text.sentence(str(error))), icon=":material/error:")
    if plan:
        st.info(text.markdown(_intent(name, plan)), icon=":material/info:")
        if news := _news(plan):
            st.caption("Nothing is stored yet. The report of this import will read:")
            show_notes(news)
    # Save stores all that is staged or nothing, since it then empties the staging area.
    ready = bool(plan and plan.season and not plan.refused)
    st.button("Save", type="primary", disabled=not ready, on_click=act, args=(lambda: _save(name, plan),))


def offer_undoing() -> None:
    """The last change of each season that was changed lately, removed ones included."""
    steps = library.last_changes()[:SEASONS_WITH_UNDO]
    if steps:
        st.subheader("Recent changes", anchor=False)
    for step in steps:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Undo",
                f"undo {step}",
                on_click=act,
                args=(lambda step=step: importing.undo(step.season, step),),
                icon=":material/undo:",
            )
            title = text.markdown(pick.season_title(step.season))
            st.markdown(f"**{title}**: {text.markdown(step.what)}, {step.when:%Y-%m-%d %H:%M}")


def offer_removing(name: str, season: Season) -> None:
    games = season.games.fillna({"date": "no date"})
    rows = zip(games["game_id"], games["date"], labels.matchups(season.games), strict=True)
    names = {game_id: f"{game_id}: {teams}, {date}" for game_id, date, teams in rows}
    if len(names) > 1:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = f"games {name} {len(names)}"
            chosen = st.multiselect("Games to remove", names, format_func=names.__getitem__, key=key, width=420)
            label = f"Remove {text.count(len(chosen), 'game')}"
            st.button(label, disabled=not chosen, on_click=act, args=(lambda: _remove_games(name, chosen),))
    if not library.is_bundled(name):
        offer_removing_season(name)


def offer_removing_season(name: str) -> None:
    st.button(
        "Remove the whole season",
        f"remove {name}",
        on_click=act,
        args=(lambda: _remove(name),),
        icon=":material/delete:",
    )


def _plan(name: str) -> Imported:
    """What saving would do. It is worked out again only when what is staged or the season changes."""
    staged = uploads.staging()
    held = pick.stored(name) if name in library.season_files() else None
    basis, plan = st.session_state.get("save_plan", ((None, None), None))
    if basis[0] is not staged.imported or basis[1] is not held:
        with st.spinner("Comparing…"):
            plan = importing.add_imported(staged.imported, held, mix=staged.mix)
        st.session_state["save_plan"] = (staged.imported, held), plan
    assert isinstance(plan, Imported)
    return plan


def _intent(name: str, plan: Imported) -> str:
    if plan.refused:
        return (
            f"{text.count(len(plan.refused), 'staged game')} would not fit {name}. Choose another season, drop the "
            "files, or let leagues and years mix under the settings above."
        )
    if not plan.season:
        return "There is no game to make a season of. Choose a season that you have."
    if name not in library.season_files():
        return f"Save will make a new season, {name}, with {text.count(plan.games_added, 'game')}."
    replaced = sum(change.outcome == "replaced" for change in plan.changes)
    intent = f"Save will add {text.count(plan.games_added, 'game')} to {name} and replace {replaced:,}."
    if library.is_bundled(name):
        intent += " That season is bundled: your copy will stand in for it on every page until you remove the copy."
    return intent


def _news(plan: Imported) -> list[str]:
    """What the staging area has not said already."""
    told = uploads.staging().imported.notes
    return [f"{name}: {cause}." for name, cause in plan.refused] or [note for note in plan.notes if note not in told]


def _save(name: str, plan: Imported | None) -> list[str]:
    staged = uploads.staging()

    def add(held: Season | None) -> Imported:
        imported = importing.add_imported(staged.imported, held, mix=staged.mix)
        effects = [(own.games_added, own.changes, own.refused) for own in (imported, plan) if own]
        if not imported.season or effects[0] != effects[-1]:
            raise ValueError(f"{name} has changed since, so nothing was saved. See what Save will do now")
        return imported

    imported = importing.store(name, add)
    notes = [f"Saved. {name} now has {text.count(len(pick.stored(name).games), 'game')}.", *_news(imported)]
    uploads.empty()
    st.session_state.pop("save_plan", None)
    url.put("season", [name])
    return notes


def _remove_games(name: str, game_ids: list[str]) -> list[str]:
    importing.remove_games(name, game_ids)
    return [f"Removed {', '.join(f'“{game_id}”' for game_id in game_ids)} from {name}."]


def _remove(name: str) -> list[str]:
    library.remove(name)
    url.put("season", [])
    return [f"Removed {name}."]
