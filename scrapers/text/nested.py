"""JSON whose fields are checked as they are read, so that a missing or odd one is refused by name."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scrapers.game import Refusal
from scrapers.text.tables import Table, cell_text, from_records
from scrapers.text.values import whole

MAX_COLUMNS = 1000


@dataclass(frozen=True, slots=True)
class Json:
    """A value, and the name of the field that held it."""

    value: Any
    name: str = "content"

    def __getitem__(self, name: str) -> "Json":
        field = self.get(name)
        if field.value is None:
            raise Refusal(f"it is damaged: the field {name} is missing")
        return field

    def get(self, name: str) -> "Json":
        """A field that may be missing. Then it is false, has no items or fields, and its text is empty."""
        return Json(self._as(dict).get(name), name)

    def fields(self) -> list["Json"]:
        return [Json(value, name) for name, value in self._as(dict).items()]

    def __iter__(self) -> Iterator["Json"]:
        return (Json(item, self.name) for item in self._as(list))

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def first(self) -> "Json":
        for item in self:
            return item
        raise Refusal(f"it is damaged: the field {self.name} is empty")

    @property
    def text(self) -> str:
        if isinstance(self.value, list | dict):
            raise self._odd()
        return cell_text(self.value).strip()

    @property
    def whole(self) -> int:
        try:
            return whole(self.text)
        except Refusal as refusal:
            raise self._odd() from refusal

    def table(self) -> Table:
        """A list of objects as rows, with a column for each of their fields."""
        rows = [item._as(dict) for item in self]
        header = list(dict.fromkeys(name for row in rows for name in row))
        if len(header) > MAX_COLUMNS:
            raise Refusal(f"it has more than {MAX_COLUMNS:,} columns, the limit for one table")
        return from_records(header, (map(row.get, header) for row in rows))

    def _as(self, kind: type) -> Any:
        if isinstance(self.value, kind):
            return self.value
        if self.value:
            raise self._odd()
        return kind()  # PHP, for one, writes an empty object as []

    def _odd(self) -> Refusal:
        return Refusal(f"it is damaged: the field {self.name} has an odd value")


def parse_json(text: str) -> Json:
    """One JSON value, or a list of those that follow one another, as in JSON Lines."""
    decoder, values = json.JSONDecoder(), []
    at = len(text) - len(text.lstrip())
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            while text[at : at + 1].isspace():
                at += 1
    except (ValueError, RecursionError) as error:
        raise Refusal(f"its JSON is cut off or damaged ({error})") from error
    return Json(values[0] if len(values) == 1 else values)
