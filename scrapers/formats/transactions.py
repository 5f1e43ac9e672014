"""The NBA's transactions: NBA_Player_Movement.json, or its table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import MAX_MOVES, Found, Move, MoveSource, Note, Refusal, Refused
from scrapers.teams import team_of_id
from scrapers.text.names import tidy
from scrapers.text.nested import Json
from scrapers.text.tables import Table, key, records, required
from scrapers.text.values import date_reader, whole


class Row(NamedTuple):
    transaction_type: str
    transaction_date: str
    transaction_description: str
    team_id: str  # the team that signs, waives or receives
    player_id: str
    player_slug: str = ""


CHANGES = {
    **dict.fromkeys(("signing", "contractconverted", "awardonwaivers"), ("joined", MoveSource.SIGNING)),
    "trade": ("joined", MoveSource.TRADE),
    "waive": ("left", MoveSource.WAIVER),
}
CONTRACTS = {"10-day contract": "ten-day", "two-way contract": "two-way", "rookie scale contract": "rookie"}
DESCRIPTION = re.compile(
    r"(?:signed|waived|received|claimed|contract of) (?:(?P<position>guard|forward|center)\S* )?"
    r"(?P<name>.+?)(?: to an? (?P<contract>.+?)| from .+| off waivers)?\.?$",
    re.IGNORECASE,
)
LONGEST_DESCRIPTION = 300


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"NBA_Player_Movement": _}):
            document = document["NBA_Player_Movement"]["rows"].table()
    return _moves(document, context) if is_table_with(document, FORMAT.columns) else None


def _moves(table: Table, context: Context) -> Iterator[Found]:
    rows = list(islice(records(table, Row), MAX_MOVES + 1))
    if len(rows) > MAX_MOVES:
        raise Refusal(f"it has more than {MAX_MOVES:,} rows, the limit for transactions")
    date_of = date_reader((row.transaction_date for row in rows), context.day_first)
    causes, without_player = Counter[str](), 0
    for row in rows:
        try:
            if row.player_id and whole(row.player_id):
                yield _move(row, date_of)
            else:
                without_player += 1
        except Refusal as refusal:
            causes[str(refusal)] += 1
    if without_player:
        yield Note(f"rows for draft picks or cash name no player, and were left out: {without_player:,}")
    if causes:
        yield Refused(f"{causes.total():,} of its {len(rows):,} transactions", next(iter(causes)))


def _move(row: Row, date_of: Callable[[str], str]) -> Move:
    if key(row.transaction_type) not in CHANGES:
        raise Refusal(f"{row.transaction_type[:40]!r} is not a kind of transaction that Lineups knows")
    change, source = CHANGES[key(row.transaction_type)]
    league, team = team_of_id(whole(row.team_id))
    described = DESCRIPTION.search(tidy(row.transaction_description[:LONGEST_DESCRIPTION]))
    parts = described.groupdict("") if described else {}
    player_id = str(whole(row.player_id))
    name = parts.get("name") or row.player_slug.replace("-", " ").title() or player_id
    if name.endswith((" Jr", " Sr")):  # its full stop ended the sentence too
        name += "."
    contract, position = CONTRACTS.get(parts.get("contract", "").lower(), ""), parts.get("position", "").lower()
    return Move(date_of(row.transaction_date), team, player_id, name, change, source, contract, position, league)


FORMAT = Format("Transactions", "The NBA's NBA_Player_Movement.json, or its table", read, required(Row))
