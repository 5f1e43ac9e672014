"""Every change to the user's seasons, and its undoing.

Before a season changes, its file is copied into `.undo/NAME/` under the change's number and description. An empty
copy means that the user had no such file. Writers take turns.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from lineups.library import results
from lineups.library.folders import NAME, home, own_file, season_files
from lineups.library.opening import load
from lineups.library.storage import write_season
from lineups.season import Season

CHANGES_KEPT = 10


class Step(NamedTuple):
    """A change that can be taken back. `what` reads well after "undo"."""

    season: str
    number: int
    what: str
    when: datetime


def update(
    name: str, change: Callable[[Season | None], Season | None], what: str = "a change", *, continuing: bool = False
) -> None:
    """Store what `change` makes of the season, which is `None` if it is new. To change nothing leaves no step.

    With `continuing` it is a part of the last change, if that was of the same kind, and is undone with it.
    """
    with _turn(name) as path:
        _refuse_twin(name)
        held = load(name) if name in season_files() else None
        season = change(held)
        if not season or (held and all(table.equals(held.tables[key]) for key, table in season.tables.items())):
            return
        steps = _steps(name)
        if continuing and steps and steps[-1].what == what:
            write_season(season, path)
        else:
            with _step(name, what):
                write_season(season, path)


def remove(name: str) -> None:
    """Remove one of the user's seasons. If it added to a bundled season, that one shows again."""
    with _turn(name) as path:
        _refuse_twin(name)
        if not path.exists():
            raise ValueError(f"{name!r} is not one of your seasons, and bundled ones can't be removed")
        with _step(name, "the removal of the season"):
            path.unlink()


def undo(name: str, expected: Step | None = None) -> Step:
    """Restore a season as it was before its last change, and return that change. Again, it goes further back.

    Someone who was shown the change that they undo passes it as `expected`, in case another has come since.
    """
    with _turn(name) as path:
        _refuse_twin(name)
        if not (steps := _steps(name)):
            raise ValueError(f"there is no change to {name!r} to undo")
        if expected and expected != steps[-1]:
            raise ValueError(f"{name} has changed since, so nothing was undone")
        copy = _copy_of(steps[-1])
        if copy.stat().st_size:
            copy.replace(path)
        else:
            path.unlink(missing_ok=True)
            copy.unlink()
        return steps[-1]


def forget(name: str) -> None:
    """Delete the earlier states of a season for good, and with them the results that the dashboard keeps."""
    with _turn(name):
        for step in _steps(name):
            _copy_of(step).unlink()
    results.clear()


def last_changes() -> list[Step]:
    """What `undo` would take back in each season, removed ones included. The latest comes first."""
    names = [folder.name for folder in home().glob(".undo/*") if NAME.fullmatch(folder.name)]
    return sorted((steps[-1] for name in names if (steps := _steps(name))), key=lambda step: step.when, reverse=True)


@contextmanager
def _turn(name: str) -> Iterator[Path]:
    path = own_file(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / ".lock"):
        yield path


def _refuse_twin(name: str) -> None:
    """Some file systems ignore letter case, and there the one name would reach the other's file."""
    files = season_files()
    if name not in files and (twin := next((other for other in files if other.lower() == name.lower()), None)):
        raise ValueError(f"there is already a season {twin!r}; use that spelling or another name")


@contextmanager
def _step(name: str, what: str) -> Iterator[None]:
    """Keep the season's file as it is now, around a change to it."""
    steps, path = _steps(name), own_file(name)
    copy = _copy_of(Step(name, steps[-1].number + 1 if steps else 1, what, datetime.now()))
    copy.parent.mkdir(parents=True, exist_ok=True)
    partial = copy.with_name(".partial")
    partial.unlink(missing_ok=True)
    if path.exists():
        shutil.copyfile(path, partial)
    else:
        partial.touch()
    partial.replace(copy)
    try:
        yield
    except OSError:  # such as a full disk, which left the season as it was
        copy.unlink()
        raise
    for step in steps[: 1 - CHANGES_KEPT]:
        _copy_of(step).unlink()


def _steps(name: str) -> list[Step]:
    steps = []
    for copy in (home() / ".undo" / name).glob("[0-9]* *"):
        number, what = copy.name.split(" ", 1)
        with suppress(FileNotFoundError):  # a reader has no lock, and the step may have just been undone
            steps.append(Step(name, int(number), what, datetime.fromtimestamp(copy.stat().st_mtime)))
    return sorted(steps)


def _copy_of(step: Step) -> Path:
    return home() / ".undo" / step.season / f"{step.number} {step.what}"
