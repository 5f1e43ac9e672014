"""Imports and mending that reach the library. Each is one change, which `library.undo` takes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lineups import library
from lineups.importing.adding import without_games
from lineups.importing.moves import add_moves
from lineups.importing.names import find_anyone, keep_apart, merge_players
from lineups.importing.report import Imported, count
from lineups.importing.tabulate import moves_of
from lineups.library.storage import UnreadableSeason
from lineups.season import Season, find_player, has_player
from scrapers.game import Move

MERGING, TELLING_APART = "a merge of names", "telling two names apart"


class Contents(NamedTuple):
    games: dict[str, None]  # their ids, in order
    moves: set[Move]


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
            season = merge_players(season, find_anyone(season, slip), find_anyone(season, keep))
        for first, second in different:
            season = keep_apart(season, first, second)
        return season

    library.update(name, change, MERGING if merges else TELLING_APART)


def correct_rosters(name: str, correct: Callable[[Season], tuple[list[Move], list[str]]]) -> list[str]:
    """The sentences that `correct` gives for the season of this name, once its moves are stored.

    name: the season's.
    correct: such as `team.roster_table.corrections`. It is called under the library's lock.
    """
    said = []

    def change(held: Season | None) -> Season:
        season = held or library.load(name)
        moves, sentences = correct(season)
        said.extend(sentences)
        return add_moves(season, moves)[0]

    library.update(name, change, "a correction of a roster")
    return said


def corrected(imported: Imported, moves: list[Move]) -> Imported:
    """An import with these corrections to its rosters, which are saved with it."""
    season = add_moves(imported.season, moves)[0] if imported.season and moves else imported.season
    return replace(imported, season=season, moves=[*imported.moves, *moves])


def undo(name: str, expected: library.Step | None = None) -> list[str]:
    """Take back a season's last change, and say in sentences what that did."""
    before, step = _contents(name), library.undo(name, expected)
    return [f"Undid {step.what} ({step.when:%Y-%m-%d %H:%M}).", *_restored(name, before)]


def redo(name: str, expected: library.Step | None = None) -> list[str]:
    """Take back a season's last undo, and say in sentences what that did."""
    before, step = _contents(name), library.redo(name, expected)
    return [f"Redid {step.what} (undone {step.when:%Y-%m-%d %H:%M}).", *_restored(name, before)]


def _restored(name: str, before: Contents | None) -> list[str]:
    """Sentences on what a season holds now, and which games and changes of roster differ from `before`."""
    after = _contents(name)
    if after is None:
        return [f"{name} is as it was then, and can't be opened: it is damaged, or of a newer version."]
    notes = [
        f"{name} now has {count(len(after.games), 'game')}."
        if name in library.season_files()
        else f"There is no season {name} now."
    ]
    if before is None:
        return [*notes, "The file that this replaced could not be opened. A copy of it is kept."]
    for verb, first, second in (("Gone", before, after), ("Back", after, before)):
        if games := [f"“{game_id}”" for game_id in first.games if game_id not in second.games]:
            notes.append(f"{verb}: {', '.join(games)}.")
        if moves := first.moves - second.moves:
            notes.append(f"{verb}: {count(len(moves), 'change')} of roster.")
    return notes


def _contents(name: str) -> Contents | None:
    """What a season holds: nothing if there is no such season, and `None` if it can't be opened."""
    if name not in library.season_files():
        return Contents({}, set())
    try:
        season = library.load(name)
    except UnreadableSeason:
        return None
    return Contents(dict.fromkeys(season.games["game_id"]), set(moves_of(season.rosters)))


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
