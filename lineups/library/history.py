"""The copies of a season's file that undo and redo restore.

They lie in `.undo/NAME/` and `.undo/NAME/redo/`, as `NUMBER DESCRIPTION.HOLDS-REPLACES`. The last two are checksums:
of the copy, and of the season's file that it is meant to replace. Copies made by earlier versions have neither.
Copies that can no longer be restored in turn move to `.undo/NAME/set-aside/`, and stay there.
"""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from lineups.library.folders import SUFFIX, home
from lineups.library.storage import UnreadableSeason, read_season, write_file

Direction = Literal["undo", "redo"]
REMOVAL = "the removal of the season"
NO_FILE = "none"  # in place of a checksum, where the user had no such season. The copy is then empty.
_COPY = re.compile(r"(\d+) (.*?)(?:\.(none|[0-9a-f]{16})-(none|[0-9a-f]{16}))?")


class Step(NamedTuple):
    """A change that can be undone or redone, and when it was last made or undone. `what` reads well after "undo"."""

    season: str
    number: int
    what: str
    when: datetime
    direction: Direction
    holds: str | None
    replaces: str | None

    @property
    def path(self) -> Path:
        checksums = f".{self.holds}-{self.replaces}" if self.holds else ""
        return folder(self.season, self.direction) / f"{self.number} {self.what}{checksums}"


def folder(name: str, direction: Direction = "undo") -> Path:
    return home() / ".undo" / name / ("redo" if direction == "redo" else "")


def aside_folder(name: str) -> Path:
    return folder(name) / "set-aside"


def checksum(data: bytes | None) -> str:
    return NO_FILE if data is None else hashlib.sha256(data).hexdigest()[:16]


def steps(name: str, direction: Direction) -> list[Step]:
    """A season's steps in one direction. The next to be taken is last."""
    found = []
    for copy in folder(name, direction).glob("[0-9]* *"):
        if parts := _COPY.fullmatch(copy.name):
            with suppress(FileNotFoundError):  # a reader has no lock, and the step may have just been taken
                when = datetime.fromtimestamp(copy.stat().st_mtime)
                found.append(Step(name, int(parts[1]), parts[2], when, direction, parts[3], parts[4]))
    return sorted(found, key=lambda step: step.number)


def add(name: str, direction: Direction, what: str, old: bytes | None, new: bytes | None) -> Step:
    """Keep a copy of the `old` file, which is about to give way to the `new`, and return its step."""
    number = max((step.number for step in steps(name, direction)), default=0) + 1
    step = Step(name, number, what, datetime.now(), direction, checksum(old), checksum(new))
    step.path.parent.mkdir(parents=True, exist_ok=True)
    write_file(step.path, old or b"", step.path.with_name(".partial"))
    return step


def read(step: Step) -> bytes | None:
    """The file that a step restores, or `None` if there was no file. Raises `UnreadableSeason` for a damaged copy."""
    data = step.path.read_bytes()
    if step.holds:
        whole = checksum(data) == step.holds if data else step.holds in (NO_FILE, checksum(b""))
    elif data:
        read_season(step.path)
        whole = True
    else:
        # Without a checksum, only the step before shows whether there can have been no season.
        before = [other for other in steps(step.season, step.direction) if other.number == step.number - 1]
        whole = step.what != REMOVAL and all(other.what == REMOVAL for other in before)
    if not whole:
        raise UnreadableSeason(f"{step.path} is damaged")
    return data if data or step.holds == checksum(b"") else None


def set_aside(step: Step) -> Path:
    """Move a step's copy out of the history, under a name that a season could have, and return where it is now."""
    paths = (aside_folder(step.season) / f"{step.when:%Y-%m-%d %H.%M.%S} {number}{SUFFIX}" for number in count(1))
    path = next(path for path in paths if not path.exists())
    path.parent.mkdir(exist_ok=True)
    return step.path.replace(path)
