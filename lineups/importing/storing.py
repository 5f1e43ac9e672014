"""Imports and mending that reach the library. Each is one change, which `library.undo` takes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lineups import library
from lineups.importing.adding import without_games
from lineups.importing.names import keep_apart, merge_players
from lineups.importing.report import Imported, count
from lineups.library.storage import UnreadableSeason
from lineups.season import Season, find_player, has_player

MERGING, TELLING_APART = "a merge of names", "telling two names apart"


def store(name: str, add: Callable[[Season | None], Imported], *, continuing: bool = False) -> Imported:
    """Store what `add` makes of the season of this name, and return its report."""
    outcomes = []

    def change(held: Season | None) -> Season | None:
        outcomes.append(add(held))
        return outcomes[0].season

    library.update(name, change, "an import", continuing=continuing)
    return outcomes[0]


def remove_games(name: str, game_ids: Sequence[str]) -> None:
    what = f"the removal of {count(len(set(game_ids)), 'game')}"
    library.update(name, lambda held: without_games(held or library.load(name), game_ids), what)


def mend_names(name: str, merges: Sequence[tuple[str, str]], different: Sequence[tuple[str, str]] = ()) -> None:
    """Merge each pair's first player into its second, and keep the `different` apart. Players are names or ids."""

    def change(held: Season | None) -> Season:
        season = held or library.load(name)
        for slip, keep in merges:
            season = merge_players(season, find_player(season, slip), find_player(season, keep))
        for first, second in different:
            season = keep_apart(season, first, second)
        return season

    library.update(name, change, MERGING if merges else TELLING_APART)


def undo(name: str, expected: library.Step | None = None) -> list[str]:
    """Take back a season's last change, and say in sentences what that did."""
    before, step = _games(name), library.undo(name, expected)
    return [f"Undid {step.what} ({step.when:%Y-%m-%d %H:%M}).", *_restored(name, before)]


def redo(name: str, expected: library.Step | None = None) -> list[str]:
    """Take back a season's last undo, and say in sentences what that did."""
    before, step = _games(name), library.redo(name, expected)
    return [f"Redid {step.what} (undone {step.when:%Y-%m-%d %H:%M}).", *_restored(name, before)]


def _restored(name: str, before: dict[str, None] | None) -> list[str]:
    """Sentences on what a season holds now, and which games differ from `before`."""
    after = _games(name)
    if after is None:
        return [f"{name} is as it was then, and can't be opened: it is damaged, or of a newer version."]
    notes = [f"{name} now has {count(len(after), 'game')}." if after else f"There is no season {name} now."]
    if before is None:
        return [*notes, "The file that this replaced could not be opened. A copy of it is kept."]
    for verb, first, second in (("Gone", before, after), ("Back", after, before)):
        if games := [f"“{game_id}”" for game_id in first if game_id not in second]:
            notes.append(f"{verb}: {', '.join(games)}.")
    return notes


def _games(name: str) -> dict[str, None] | None:
    """A season's ids in order: empty if there is no such season, and `None` if it can't be opened."""
    try:
        return dict.fromkeys(library.load(name).games["game_id"]) if name in library.season_files() else {}
    except UnreadableSeason:
        return None


def merged(imported: Imported, merges: Sequence[tuple[str, str]]) -> Imported:
    """An import with pairs of names merged. One that is merged or mended already is only noted."""
    season, notes = imported.season, []
    for slip, keep in merges:
        # Once the slip is gone, no name that is merely like it may be merged in its place.
        if season and has_player(season, slip) and find_player(season, slip) != find_player(season, keep):
            season = merge_players(season, find_player(season, slip), find_player(season, keep))
            notes.append(f"Merged {slip} into {keep}. The season remembers it.")
        else:
            notes.append(f"Nobody else is named {slip!r}, so there was nothing to merge.")
    return replace(imported, season=season, notes=imported.notes + notes)
