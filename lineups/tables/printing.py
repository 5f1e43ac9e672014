"""Tables and printed pages as HTML. All the markup is in `printing.html`, which escapes every value."""

from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from lineups.tables.columns import TABLES, Column


def render(macro: str, *arguments: Any, **keywords: Any) -> str:
    """The HTML that a macro of `printing.html` makes.

    macro: its name, such as "plain" for a table.
    arguments, keywords: what it takes. The comment above each macro lists them.
    """
    return str(getattr(_TEMPLATES.get_template("printing.html").module, macro)(*arguments, **keywords))


def _cells(frame: pd.DataFrame, table: str, fields: dict[str, Any]) -> tuple[list[str], list[list[str]]]:
    """The headings of the columns that are shown, and each row's cells as text."""
    columns = TABLES[table].shown(frame, **fields)
    rows = [[_text(row[name], column) for name, column in columns.items()] for row in frame.to_dict("records")]
    return [column.label for column in columns.values()], rows


def _text(value: Any, column: Column) -> str:
    if pd.isna(value):
        return "–"
    # With "z", a number that rounds to zero has no minus.
    return format(value, column.format.replace(",", "z,")) if column.is_number else str(value)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["cells"] = _cells
