"""Every change to the user's seasons, and its undoing and redoing.

Whatever replaces a season's file first keeps a copy of it in the `history`. Writers hold a lock.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from lineups.library import history, results
from lineups.library.folders import NAME, home, own_file, season_files
from lineups.library.history import Direction, Step
from lineups.library.opening import load
from lineups.library.storage import UnreadableSeason, partial_file, season_bytes, write_file
from lineups.season import Season

MAX_UNDO_STEPS = 10
OUTSIDE = "a change made outside Lineups"


def update(
    name: str, change: Callable[[Season | None], Season | None], what: str = "a change", *, continuing: bool = False
) -> None:
    """Store what `change` makes of the season, which is `None` if it is new. To change nothing leaves no step.

    With `continuing` it is a part of the last change, if that was of the same kind, and is undone with it.
    """
    with _locked(name) as path:
        held = load(name) if name in season_files() else None
        season = change(held)
        if not season or (held and all(table.equals(held.tables[key]) for key, table in season.tables.items())):
            return
        data, steps = season_bytes(season), history.steps(name, "undo")
        # If anything else has touched the season meanwhile, this is a step of its own.
        continuing = continuing and not history.steps(name, "redo")
        if continuing and steps and (steps[-1].what, steps[-1].replaces) == (what, history.checksum(_content(path))):
            write_file(path, data)
            steps[-1].path.rename(steps[-1]._replace(replaces=history.checksum(data)).path)
        else:
            _change(name, what, data)


def remove(name: str, *, for_good: bool = False) -> None:
    """Remove one of the user's seasons. If it added to a bundled season, that one shows again.

    `for_good` also deletes every copy, even of a season that was removed before. It needs no room on the disk.
    """
    with _locked(name) as path:
        has_copies = history.folder(name).exists() or partial_file(path).exists()
        if not path.exists() and not (for_good and has_copies):
            raise ValueError(f"{name!r} is not one of your seasons, and bundled ones can't be removed")
        if for_good:
            _delete_copies(name)
            path.unlink(missing_ok=True)
        else:
            _change(name, history.REMOVAL, None)


def undo(name: str, expected: Step | None = None) -> Step:
    """Restore a season as it was before its last change, and return that change. Again, it goes further back.

    Someone who was shown the change that they undo passes it as `expected`, in case another has come since.
    """
    return _restore(name, "undo", expected)


def redo(name: str, expected: Step | None = None) -> Step:
    """Restore a season as it was before the last `undo`, and return the change that this makes again."""
    return _restore(name, "redo", expected)


def forget(name: str) -> None:
    """Delete every copy of a season for good, and with them the dashboard's disk cache."""
    with _locked(name):
        _delete_copies(name)


def last_changes(direction: Direction = "undo") -> list[Step]:
    """What `undo`, or `redo`, would do next in each season, removed ones included. The latest comes first."""
    names = [folder.name for folder in home().glob(".undo/*") if NAME.fullmatch(folder.name)]
    last = [steps[-1] for name in names if (steps := history.steps(name, direction))]
    return sorted(last, key=lambda step: step.when, reverse=True)


@contextmanager
def _locked(name: str) -> Iterator[Path]:
    path = own_file(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / ".lock"):
        _refuse_twin(name)
        yield path


def _refuse_twin(name: str) -> None:
    """Some file systems ignore letter case, and there the one name would reach the other's file."""
    files = season_files()
    if name not in files and (twin := next((other for other in files if other.lower() == name.lower()), None)):
        raise ValueError(f"there is already a season {twin!r}; use that spelling or another name")


def _change(name: str, what: str, data: bytes | None) -> None:
    """Make a new change. What could be redone doesn't include it, and so is set aside."""
    _replace(name, data, "undo", what)
    for step in history.steps(name, "redo"):
        if step.holds == history.NO_FILE:
            step.path.unlink()
        else:
            history.set_aside(step)
    for step in history.steps(name, "undo")[:-MAX_UNDO_STEPS]:
        step.path.unlink()


def _restore(name: str, direction: Direction, expected: Step | None) -> Step:
    """Take the next step in a direction, and leave one that leads back."""
    with _locked(name) as path:
        if not (steps := history.steps(name, direction)):
            aside = history.aside_folder(name)
            hint = f". Copies of it that were set aside are in {aside}" if aside.exists() else ""
            raise ValueError(f"there is no change to {name!r} to {direction}{hint}")
        step = steps[-1]
        if expected and expected != step:
            raise ValueError(f"{name} has changed since, so nothing was {direction}ne")
        try:
            data = history.read(step)
        except UnreadableSeason as error:
            further = f". The next {direction} goes past it" if len(steps) > 1 else ""
            moved = _skip(steps)
            raise ValueError(
                f"{name} was left as it is: the copy needed to {direction} {step.what} is damaged or of a newer "
                f"version. That copy is now {moved}{further}"
            ) from error
        what = step.what
        # The file is still the one that the step holds if its change was killed halfway.
        if step.holds and history.checksum(_content(path)) not in (step.replaces, step.holds) and OUTSIDE not in what:
            what += f" and {OUTSIDE}" if direction == "undo" else f" over {OUTSIDE}"
        _replace(name, data, "redo" if direction == "undo" else "undo", what)
        step.path.unlink()
        return step._replace(what=what)


def _skip(steps: list[Step]) -> Path:
    """Set the last step aside, and return where. The step before it then stands for both changes."""
    last = steps[-1]
    if len(steps) > 1:
        following = steps[-2]
        joined = following._replace(what="several changes")
        if following.holds:
            joined = joined._replace(replaces=last.replaces or following.replaces)
        following.path.rename(joined.path)
    return history.set_aside(last)


def _replace(name: str, data: bytes | None, way_back: Direction, what: str) -> None:
    """Replace the season's file, or with `None` remove it, once a copy is kept."""
    path = own_file(name)
    step = history.add(name, way_back, what, _content(path), data)
    try:
        if data is None:
            path.unlink(missing_ok=True)
        else:
            write_file(path, data)
    except OSError:  # such as a full disk, which left the season as it was
        step.path.unlink()
        raise


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _delete_copies(name: str) -> None:
    if history.folder(name).exists():
        shutil.rmtree(history.folder(name))
    partial_file(own_file(name)).unlink(missing_ok=True)
    results.clear()
