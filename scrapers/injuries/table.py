"""A table with a header: a column of players, and any of status, team, date and match-up."""

import re
from contextlib import suppress
from typing import NamedTuple

from scrapers.game import Refusal
from scrapers.injuries.entries import LETTERS, Entry, Known, Listing, Matchup, checked, status_in, unknown_words
from scrapers.injuries.official import MATCHUP
from scrapers.text.names import given_first
from scrapers.text.tables import Table, key, select
from scrapers.text.values import date_reader, dates


class Row(NamedTuple):
    name: str
    id: str
    status: str
    team: str
    date: str
    matchup: str
    reason: str


HEADINGS = {
    "name": ("playername", "player", "name", "fullname", "athlete"),
    "id": ("playerid", "personid", "id"),
    "status": ("currentstatus", "status", "injurystatus", "gamestatus", "designation", "availability"),
    "team": ("team", "teamname", "teamabbreviation", "tm"),
    "date": ("gamedate", "date"),
    "matchup": ("matchup", "game"),
    "reason": ("reason", "injury", "comment", "description", "notes"),
}
PASSED_OVER = ("page", "pos", "position", "gametime", "time", "updated", "number", "no", "index")


def is_header(cells: list[str]) -> bool:
    keys = set(map(key, cells))
    found = {column for column, headings in HEADINGS.items() if keys.intersection(headings)}
    return len(found) > 1 and bool(found & {"name", "id"})


def read_rows(table: Table, known: Known) -> Listing:
    """Without a column of statuses, everyone is out. An empty date or team is that of the row above, as in the PDF."""
    keys = table.keys
    columns = [next((heading for heading in HEADINGS[field] if heading in keys), field) for field in Row._fields]
    others = [heading for heading in keys if heading and heading not in [*columns, *PASSED_OVER]]
    cells = [(Row._make(row[: len(columns)]), row[len(columns) :]) for row in select(table, [*columns, *others])]
    # A row with one cell and no player is a footnote, such as the fence around a table copied from a chat.
    rows = [(row, rest) for row, rest in cells if row.name or row.id or sum(map(bool, row)) > 1]
    written = [row.date for row, _ in rows]
    date_of = date_reader(written, None, usual=False if "currentstatus" in keys else _is_day_first(written, known))
    has_statuses = not set(HEADINGS["status"]).isdisjoint(keys)
    listing, date, team = Listing(), "", ""
    for row, rest in rows:
        date = date_of(row.date) if row.date else date
        team = (known.team(row.team) or row.team) if row.team else team
        if game := re.fullmatch(MATCHUP, row.matchup):
            listing.games.append(Matchup(date, *(known.team(code) or code for code in game.groups())))
        if not (row.name or row.id) or key(row.name) == "notyetsubmitted":
            continue
        # Without a column of statuses, any other cell may be saying one.
        said = row.status if has_statuses else ", ".join(filter(None, (row.reason, *rest)))
        status = status_in(said)
        unknown = [] if said.casefold() in LETTERS else unknown_words(said, status is not None)
        status = ("" if has_statuses else "Out") if status is None else status
        line = ", ".join(filter(None, (row.name or row.id, row.status, row.reason)))
        listing.entries.append(
            Entry(line, given_first(row.name), checked(status, unknown), team, date, row.id, tuple(unknown[:3]))
        )
        if team and has_statuses:
            listing.submitted.add((date, team))
    return listing


def _is_day_first(written: list[str], known: Known) -> bool | None:
    """Whether the day comes first, if only one way of reading these dates gives a date that is expected."""
    readings: dict[bool, set[str]] = {}
    for day_first in (False, True):
        with suppress(Refusal):
            readings[day_first] = set(dates(written, day_first).values())
    for expected in known.dates:
        if len(fitting := [order for order, found in readings.items() if not expected.isdisjoint(found)]) == 1:
            return fitting[0]
    return None
