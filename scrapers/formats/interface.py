"""What every format is given, and what it provides."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeGuard

from scrapers.containers import Document
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Found
from scrapers.text.tables import Table


class Context(NamedTuple):
    """What is known of a document from outside it."""

    lengths: Lengths
    day_first: bool | None = None
    unfinished: bool = False  # whether the game is wanted as far as it has gone
    path: str = ""  # the file's name, after that of its folder
    part: str = ""  # the name of its sheet, or of its table in a JSON file
    in_workbook: bool = False


class Format(NamedTuple):
    """`read` returns `None` for a document of another format, and raises `Refusal` for a bad one of its own."""

    name: str
    give: str  # what to upload, in a user's words
    read: Callable[[Document, Context], Iterable[Found] | None]
    columns: frozenset[str] = frozenset()  # those that it needs, if it is a table


def is_table_with(document: Document, columns: frozenset[str]) -> TypeGuard[Table]:
    return isinstance(document, Table) and columns.issubset(document.keys)
