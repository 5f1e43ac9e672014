"""A table with a header: a column of players, and any of status, team, date and match-up."""

import re

from scrapers.injuries.entries import Entry, Known, Listing, Matchup, given_first, status_in
from scrapers.injuries.official import MATCHUP
from scrapers.text.tables import Table, key, select
from scrapers.text.values import date_reader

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
    columns = {name: next((one for one in headings if one in keys), "no such") for name, headings in HEADINGS.items()}
    # A row with one cell and no player is a footnote, such as the fence around a table copied from a chat.
    rows = [row for row in select(table, list(columns.values())) if any(row[:2]) or sum(map(bool, row)) > 1]
    date_of = date_reader([row[4] for row in rows], None, usual=False if "currentstatus" in keys else None)
    listing, date, team, has_statuses = Listing(), "", "", columns["status"] in keys
    for name, player_id, words, side, day, matchup, reason in rows:
        date = date_of(day) if day else date
        team = (known.team(side) or side) if side else team
        if game := re.fullmatch(MATCHUP, matchup):
            listing.games.append(Matchup(date, *(known.team(code) or code for code in game.groups())))
        if not (name or player_id) or key(name) == "notyetsubmitted":
            continue
        status = (status_in(words) or "") if has_statuses else "Out"
        line = ", ".join(filter(None, (name or player_id, words, reason)))
        listing.entries.append(Entry(line, given_first(name), status, team, date, player_id))
        if team and has_statuses:
            listing.submitted.add((date, team))
    return listing
