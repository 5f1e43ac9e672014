"""A table with a header: a column of players, and any of status, team, date and match-up."""

import re
from typing import NamedTuple

from scrapers.injuries.entries import Entry, Known, Listing, Matchup, given_first, status_in
from scrapers.injuries.official import MATCHUP
from scrapers.text.tables import Table, key, select
from scrapers.text.values import date_reader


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


def is_header(cells: list[str]) -> bool:
    keys = set(map(key, cells))
    found = {column for column, headings in HEADINGS.items() if keys.intersection(headings)}
    return len(found) > 1 and bool(found & {"name", "id"})


def read_rows(table: Table, known: Known) -> Listing:
    """Without a column of statuses, everyone is out. An empty date or team is that of the row above, as in the PDF."""
    keys = table.keys
    columns = [next((heading for heading in HEADINGS[field] if heading in keys), field) for field in Row._fields]
    # A row with one cell and no player is a footnote, such as the fence around a table copied from a chat.
    rows = [row for row in map(Row._make, select(table, columns)) if row.name or row.id or sum(map(bool, row)) > 1]
    date_of = date_reader([row.date for row in rows], None, usual=False if "currentstatus" in keys else None)
    has_statuses = not set(HEADINGS["status"]).isdisjoint(keys)
    listing, date, team = Listing(), "", ""
    for row in rows:
        date = date_of(row.date) if row.date else date
        team = (known.team(row.team) or row.team) if row.team else team
        if game := re.fullmatch(MATCHUP, row.matchup):
            listing.games.append(Matchup(date, *(known.team(code) or code for code in game.groups())))
        if not (row.name or row.id) or key(row.name) == "notyetsubmitted":
            continue
        status = (status_in(row.status) or "") if has_statuses else "Out"
        line = ", ".join(filter(None, (row.name or row.id, row.status, row.reason)))
        listing.entries.append(Entry(line, given_first(row.name), status, team, date, row.id))
        if team and has_statuses:
            listing.submitted.add((date, team))
    return listing
