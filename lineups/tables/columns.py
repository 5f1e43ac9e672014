"""The label, unit and meaning of every column, as `columns.toml` gives them."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

# The decimals that a page shows of each unit. A share runs from 0 to 1, and is shown as a percentage.
DECIMALS = {"count": 0, "seconds": 0, "minutes": 1, "points": 1, "rating": 1, "percent": 1, "share": 1, "ratio": 2}
# A figure is a number written as text, such as 5-12 or 31:04. A number of any size is shown to five digits.
UNITS = {*DECIMALS, "text", "figure", "flag", "number"}
# The columns that are derived from a column X: their name, label, unit if it differs, and meaning.
FAMILIES = [
    ("X_percentile", "", "count", "The figure's place in the league, from 0 to 100."),
    ("X_off", "{} off", None, "The same figure with the player off court."),
    ("opponent_X", "Opp. {}", None, "The same for the opponents."),
    ("league_X", "{}, other teams", None, "The same for the other teams."),
]
TWINS = {"minutes": "seconds", "seconds": "minutes"}


@dataclass(frozen=True)
class Column:
    """One line of `columns.toml`, whose head explains the fields. `model` is set where the name has MODEL."""

    label: str = ""
    unit: str = "text"
    meaning: str = ""
    signed: bool = False
    decimals: int | None = None
    width: int | None = None
    model: str = ""

    @property
    def is_number(self) -> bool:
        return self.unit in DECIMALS or self.unit == "number"

    @property
    def format(self) -> str:
        """The format of a number, as Python's `format` takes it."""
        if self.unit == "number":
            return f".{self.decimals or 5}g"
        decimals = DECIMALS[self.unit] if self.decimals is None else self.decimals
        return f"{'+' * self.signed},.{decimals}{'%' if self.unit == 'share' else 'f'}"


@dataclass(frozen=True)
class Table:
    """One section of `columns.toml`, whose head explains the fields. `lines` has its columns' lines, in order."""

    lines: dict[str, dict[str, Any]]
    title: str = ""
    chapter: str = ""
    about: str = ""
    like: str = "common"
    exact: bool = False

    def column(self, name: str) -> Column | None:
        """A column's description, or None if it has none."""
        return self._listed(name) or self._derived(name) or self._listed("OTHERS")

    def shown(self, frame: pd.DataFrame, hide: Collection[str] = (), **fields: Any) -> dict[str, Column]:
        """The columns that a page shows, in order: those with a label that the frame has, unless they are empty.

        frame: the rows to show.
        hide: the names of columns to leave out.
        fields: values for the fields in labels, such as `line` in "Over {line:g}".
        """
        lines, columns = self.lines or TABLES[self.like].lines, {}
        if list(lines) == ["OTHERS"] and lines["OTHERS"].get("label"):  # each column goes by its own name
            return {str(name): Column(str(name)) for name in frame}
        for line in lines:
            names = [name for name in frame if _model(line, str(name)) and name not in lines] or [line]
            for name in map(str, names):
                column = self.column(name)
                if column and column.label and name in frame and name not in hide and not _is_empty(frame[name]):
                    columns[name] = replace(column, label=column.label.format(model=column.model.title(), **fields))
        return columns

    def shares(self, frame: pd.DataFrame) -> list[str]:
        """The names of the frame's columns that run from 0 to 1."""
        return [str(name) for name in frame if (self.column(str(name)) or Column()).unit == "share"]

    def rounded(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame as a file has it: shares to four decimals, so that they add up, and other numbers to two."""
        if self.exact:
            return frame
        shares = self.shares(frame)
        return frame.round({name: 4 if name in shares else 2 for name in frame.select_dtypes(float).columns})

    def _listed(self, name: str) -> Column | None:
        """From this table's line for the column, over that of the table that it is like."""
        inherited = TABLES[self.like]._listed(name) if self.like else None
        if name in self.lines:
            return replace(inherited or self._derived(name) or Column(), model="", **self.lines[name])
        for line in self.lines:
            if not inherited and (model := _model(line, name)):
                return replace(self._listed(line) or Column(), model=model)
        return inherited

    def _derived(self, name: str) -> Column | None:
        for pattern, label, unit, meaning in FAMILIES:
            match = re.fullmatch(pattern.replace("X", "(.+)"), name)
            if match and (base := self._listed(match[1]) or self._derived(match[1])):
                label, meaning = label.format(base.label), f"{base.meaning} {meaning}"
                return replace(base, label=label, unit=unit or base.unit, meaning=meaning)
        stem, _, unit = name.rpartition("_")
        twin = f"{stem}_{TWINS.get(unit)}"
        # A line that has no unit may itself be a twin, and looking it up would lead back here.
        if "unit" in self.lines.get(twin, {}):
            return Column(unit=unit, meaning=self.lines[twin].get("meaning", ""), signed=self.lines[twin]["signed"])
        return TABLES[self.like]._derived(name) if self.like else None


def rounded(frame: pd.DataFrame, table: str) -> pd.DataFrame:
    """The frame with the digits that its file has.

    frame: the rows to write.
    table: the name of its section in `columns.toml`.
    """
    return TABLES[table].rounded(frame)


def _model(line: str, name: str) -> str:
    """The model that a column is for, if its name fits a line such as MODEL_seconds."""
    match = "MODEL" in line and re.fullmatch(line.replace("MODEL", "([a-z0-9]+)"), name)
    return match[1] if match else ""


def _is_empty(values: pd.Series) -> bool:
    return len(values) > 0 and bool((values.isna() | values.isin([""])).all())


def _table(section: dict[str, Any]) -> Table:
    lines = {name: line for name, line in section.items() if isinstance(line, dict)}
    for line in lines.values():
        if "unit" in line:
            line |= {"signed": line["unit"].startswith("signed "), "unit": line["unit"].removeprefix("signed ")}
    return Table(lines, **{key: value for key, value in section.items() if key not in lines})


_SECTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TABLES = {name: _table(section) for name, section in _SECTIONS.items()}
