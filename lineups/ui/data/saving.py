"""Changing the library from the page. Only its owner may: see `server.visitor_is_owner`."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from lineups import importing, library
from lineups.importing import Imported
from lineups.season import Season, labels
from lineups.ui import lists, page, pick, text, url
from lineups.ui.data import uploads

NOTES_SHOWN = 6
SEASONS_WITH_UNDO = 5
DOUBLE_CLICK_SECONDS = 0.5
# On a busy machine the second click comes later. But nobody aims at a button this soon after it was drawn.
AIMING_SECONDS = 0.35
# A second click can redraw the page just after the first was answered, so the answer stays this long.
TOLD_SECONDS = 4.0


@dataclass
class Clicks:
    """How many of a visitor's clicks were acted on, and what came of the last.

    On a second click Streamlit starts another thread, and stops the first at its next call to Streamlit, even one that
    only reads the session's state. So the two threads share this plain object, and take turns by its lock.
    """

    lock: threading.Lock = field(default_factory=threading.Lock)
    count: int = 0
    clicked_at: float = float("-inf")
    answered_at: float | None = float("-inf")  # when the page was drawn after it; None until then
    key: str = ""  # of the button
    worked: bool = True
    sentences: list[str] = field(default_factory=list)
    then: Callable[[], None] | None = None
    told_at: float | None = None


def button(
    label: str, key: str, change: Callable[[], list[str]] = list, then: Callable[[], None] | None = None, **more: Any
) -> None:
    """A button that makes a change once, however often it is clicked. Further keywords go to Streamlit.

    `change` must not call Streamlit. It returns sentences for `tell`, or refuses, as when another tab has changed the
    library. `then` brings the visitor's state up to date after a change, and may run twice. A button with only `then`
    is safe from the second half of a double click on another.
    """
    clicks = _clicks()
    drawn_at = clicks.count

    def act() -> None:
        now = time.monotonic()
        with clicks.lock:
            clicks.told_at = None
            # A second click finds the old button, or on a quick page a new one in its place.
            is_aimed = clicks.answered_at is None or now - clicks.answered_at > AIMING_SECONDS
            if drawn_at != clicks.count or now - clicks.clicked_at < DOUBLE_CLICK_SECONDS or not is_aimed:
                return
            clicks.answered_at = None
            clicks.count, clicks.clicked_at, clicks.key = clicks.count + 1, now, key
            try:
                clicks.worked, clicks.sentences, clicks.then = True, change(), then
            except (ValueError, OSError) as error:
                clicks.worked, clicks.sentences, clicks.then = False, [text.sentence(str(error))], None

    st.button(label, f"{key} {drawn_at}", on_click=act, **more)
    if key == clicks.key and (above := st.session_state.pop("told_above", None)):
        above.empty()
        _say(clicks.worked, clicks.sentences)


def tell() -> None:
    """Finish the last button's work and say what came of it. Call it before reading the staging area or the library.

    If that button is still on the page, it takes the message to its own side.
    """
    clicks = _clicks()
    st.session_state.pop("told_above", None)
    with clicks.lock:
        if clicks.told_at is None:
            if clicks.then:
                clicks.then()
            clicks.told_at = time.monotonic()
        elif time.monotonic() - clicks.told_at > TOLD_SECONDS:
            return
        worked, sentences = clicks.worked, clicks.sentences
    above = st.session_state["told_above"] = st.empty()
    with above.container():
        _say(worked, sentences)


def remind() -> None:
    """End the page with this. A message whose button has gone may be above the top of the window."""
    clicks = _clicks()
    if st.session_state.pop("told_above", None) and clicks.sentences:
        st.toast(text.markdown(clicks.sentences[0]))
    if clicks.answered_at is None:
        clicks.answered_at = time.monotonic()


def _say(worked: bool, sentences: list[str]) -> None:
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
            st.markdown("\n".join(f"- {text.markdown(text.with_team_names(note))}" for note in notes))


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
            page.refuse(error)
    if plan:
        st.info(text.markdown(_intent(name, plan)), icon=":material/info:")
        if news := _news(uploads.staging(), plan):
            st.caption("Nothing is stored yet. The report of this import will read:")
            show_notes(news)
    # Save stores all that is staged or nothing, since it then empties the staging area.
    ready = bool(plan and plan.season and not plan.refused)
    save = partial(_save, uploads.staging(), name, plan)
    button("Save", "save", save, partial(_show_saved, name), type="primary", disabled=not ready)


def offer_undoing() -> None:
    """What can be undone and redone in each season that was changed lately, removed ones included."""
    steps = [*library.last_changes("undo"), *library.last_changes("redo")]
    latest_first = sorted(steps, key=lambda step: step.when, reverse=True)
    seasons = list(dict.fromkeys(step.season for step in latest_first))[:SEASONS_WITH_UNDO]
    if steps:
        st.subheader("Recent changes", anchor=False)
    for step in (step for name in seasons for step in steps if step.season == name):
        restore, when = (importing.undo, "") if step.direction == "undo" else (importing.redo, "undone ")
        with st.container(horizontal=True, vertical_alignment="center"):
            change = partial(restore, step.season, step)
            button(step.direction.capitalize(), str(step), change, icon=f":material/{step.direction}:")
            title = text.markdown(pick.season_title(step.season))
            st.markdown(f"**{title}**: {text.markdown(step.what)}, {when}{step.when:%Y-%m-%d %H:%M}")


def offer_removing(name: str, season: Season) -> None:
    games = season.games.fillna({"date": "no date"})
    rows = zip(games["game_id"], games["date"], map(text.with_team_names, labels.matchups(season.games)), strict=True)
    names = {game_id: f"{game_id}: {teams}, {date}" for game_id, date, teams in rows}
    if len(names) > 1:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = f"games {name} {len(names)}"
            chosen = lists.several("Games to remove", names, format_func=names.__getitem__, key=key, width=420)
            label = f"Remove {text.count(len(chosen), 'game')}"
            button(label, f"remove {key}", partial(_remove_games, name, chosen), disabled=not chosen)
    if not library.is_bundled(name):
        offer_removing_season(name)


def offer_removing_season(name: str) -> None:
    leave = partial(url.put, "season", [])
    button("Remove the whole season", f"remove {name}", partial(_remove, name), leave, icon=":material/delete:")


def _clicks() -> Clicks:
    clicks: Clicks = st.session_state.setdefault("clicks", Clicks())
    return clicks


def _plan(name: str) -> Imported:
    """What saving would do. It is worked out again only when what is staged or the season changes."""
    staged = uploads.staging()
    held = library.shared(name) if name in library.season_files() else None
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
        return "There is no game or team to make a season of. Choose a season that you have."
    if name not in library.season_files():
        moves = len(plan.season.rosters)
        rosters = f" and {text.count(moves, 'change')} of roster" if moves else ""
        return f"Save will make a new season, {name}, with {text.count(plan.games_added, 'game')}{rosters}."
    replaced = len({change.game_id for change in plan.changes if change.outcome == "replaced"})
    intent = f"Save will add {text.count(plan.games_added, 'game')} to {name} and replace {replaced:,}."
    if importing.changed_merge_notes(library.shared(name), plan.season):
        intent += " It will also change what the season remembers of names."
    if not plan.season.rosters.equals(library.shared(name).rosters):
        intent += " It will also change its rosters."
    if library.is_bundled(name):
        intent += " That season is bundled: your copy will stand in for it on every page until you remove the copy."
    return intent


def _news(staged: uploads.Staging, plan: Imported) -> list[str]:
    """What the staging area has not said already."""
    told = staged.imported.notes
    return [f"{name}: {cause}." for name, cause in plan.refused] or [note for note in plan.notes if note not in told]


def _save(staged: uploads.Staging, name: str, plan: Imported | None) -> list[str]:
    def add(held: Season | None) -> Imported:
        imported = importing.add_imported(staged.imported, held, mix=staged.mix)
        effects = [(own.games_added, own.changes, own.refused, own.notes) for own in (imported, plan) if own]
        if not imported.season or effects[0] != effects[-1]:
            raise ValueError(f"{name} has changed since, so nothing was saved. See what Save will do now")
        return imported

    imported = importing.store(name, add)
    games = len(imported.season.games) if imported.season else 0
    return [f"Saved. {name} now has {text.count(games, 'game')}.", *_news(staged, imported)]


def _show_saved(name: str) -> None:
    uploads.empty()
    st.session_state.pop("save_plan", None)
    url.put("season", [name])


def _remove_games(name: str, game_ids: list[str]) -> list[str]:
    importing.remove_games(name, game_ids)
    return [f"Removed {', '.join(f'“{game_id}”' for game_id in game_ids)} from {name}."]


def _remove(name: str) -> list[str]:
    library.remove(name)
    return [f"Removed {name}."]
