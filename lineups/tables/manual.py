"""The manual's lists of columns. `make docs` runs this to bring them up to date."""

from lineups.library import APP_FOLDER
from lineups.tables.columns import FAMILIES, TABLES, Table

PAGE = APP_FOLDER / "docs/downloads.md"
MARK = "<!-- `make docs` writes the rest from lineups/tables/columns.toml. -->"
HEAD = ["| Column | Unit | Meaning |", "|---|---|---|"]


def page() -> str:
    """The manual's page: its own text down to `MARK`, and then the columns of each table that has a title."""
    lines = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK, "", "## Families of columns", "", *HEAD]
    lines += [f"| `{name}` | {unit or 'as `X`'} | {meaning} |" for name, _, unit, meaning in FAMILIES]
    for table in TABLES.values():
        if table.chapter:
            lines += ["", f"## {table.chapter}"]
        if table.title:
            lines += ["", f"### {table.title}", *_section(table)]
    return "\n".join(lines) + "\n"


def _section(table: Table) -> list[str]:
    like = TABLES[table.like].title if table.like not in ("", "common") else ""
    about = f"{table.about} {f'See also *{like}*.' if like else ''}".strip()
    rows = []
    for name in table.lines:
        if (column := table.column(name)) and column.meaning:
            shown, meaning = "Any other" if name == "OTHERS" else f"`{name}`", column.meaning.replace("|", r"\|")
            rows.append(f"| {shown} | {column.unit} | {meaning} |")
    return (["", about] if about else []) + (["", *HEAD, *rows] if rows else [])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
