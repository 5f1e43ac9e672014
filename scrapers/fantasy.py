"""A fantasy site's salary file, and a table of what each count is worth."""

import re
from collections.abc import Callable
from typing import NamedTuple

from scrapers import containers
from scrapers.files import MB
from scrapers.game import Refusal
from scrapers.text.tables import IsHeader, Table, key, select
from scrapers.text.values import number_reader, whole

# A site's largest slates have 600 rows.
MAX_BYTES, MAX_ROWS = 2 * MB, 5000
COLUMNS = (
    *("id", "name", "player", "nickname", "firstname", "lastname"),
    *("teamabbrev", "team", "position", "rosterposition", "salary"),
)


class Salary(NamedTuple):
    site_id: str
    name: str
    team: str  # as the site writes it
    position: str
    roster_position: str
    salary: int


def read_salaries(data: bytes) -> tuple[str | None, list[Salary]]:
    """The site, if its columns tell it, and its rows."""

    def is_header(cells: list[str]) -> bool:
        names = set(map(key, cells))
        return "salary" in names and not names.isdisjoint(("name", "player", "nickname", "lastname"))

    table = _table(data, is_header, "a salary file has a header with the columns Name, or Nickname, and Salary")
    names, salaries = set(map(key, table.header)), []
    for site_id, name, player, nickname, first, last, code, team, position, place, salary in select(table, COLUMNS):
        if name := name or player or nickname or f"{first} {last}".strip():
            try:
                dollars = whole(salary.replace("$", "").strip())
            except Refusal as error:
                raise Refusal(f"the salary of {name[:60]}: {error}") from error
            salaries.append(Salary(site_id, name, code or team, position, place or position, dollars))
        if len(salaries) > MAX_ROWS:
            raise Refusal(f"it has more than {MAX_ROWS:,} players, the limit for a salary file")
    if not salaries:
        raise Refusal("it names no player")
    return "DraftKings" if "teamabbrev" in names else "FanDuel" if "nickname" in names else None, salaries


def read_values(data: bytes, stat_of: Callable[[str], str]) -> dict[str, float]:
    """By `stat_of` its name, each row's value in a table with the columns stat and value."""

    def is_header(cells: list[str]) -> bool:
        names = set(map(key, cells))
        return not names.isdisjoint(("stat", "category")) and not names.isdisjoint(("value", "points"))

    table = _table(data, is_header, "a scoring table has a header with the columns stat and value")
    rows = [
        (stat or category, re.sub(r"(?i)\s*(pts?|points?)$", "", value or points))
        for stat, category, value, points in select(table, ("stat", "category", "value", "points"))
    ]
    number, values = number_reader(value for _, value in rows), {}
    for name, value in rows:
        if (stat := stat_of(name)) in values:
            raise Refusal(f"it gives {stat} twice")
        values[stat] = number(value)
    if not values:
        raise Refusal("it has no rows")
    return values


def _table(data: bytes, is_header: IsHeader, advice: str) -> Table:
    if len(data) > MAX_BYTES:
        raise Refusal(f"it is larger than {MAX_BYTES // MB} MB, the limit for such a file")
    match containers.opened(data, is_header):
        case Table() as table if is_header(list(table.header)):
            return table
        case list(sheets) if found := [sheet.table for sheet in sheets if sheet.table]:
            return found[0]
    raise Refusal(advice)
