"""Which format a file is, by its content, and what to give in its place if it is none."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from scrapers.containers import Document, Markup, Sheet, inside, opened
from scrapers.formats import FORMATS, plain_rows, rosters
from scrapers.formats.interface import Context
from scrapers.game import Found, Note, Refusal, Refused
from scrapers.text.nested import Json
from scrapers.text.tables import Table, key

# Two of these tell that a row was meant as the header of a table of ours.
HINTS = {
    *("gameid", "period", "clock", "eventnum", "lineup", "player1", "team", "game", "date", "description"),
    *("teamid", "personid", "periodnumber", "playtype", "markertime", "transactiontype"),
}
MAX_WRAPPING = 6
MAX_COLUMNS_LACKED = 3
FOREIGN = (
    "it is not play-by-play, a rotation table, a box score, a schedule or a roster in a format that Lineups reads; "
    "use the league's own feed, or copy its lineups into the plain table's template"
)
SAVE_BBREF_PAGE = "it names players without ids; save the game's Basketball-Reference play-by-play page and use that"
USE_COLLEGE_XML = "use the game's XML file from the stats crew, or ESPN's summary JSON"
OTHER_PAGES = {
    r"__espnfitt__": "it is ESPN's web page; use the game's summary JSON",
    r"stats\.ncaa\.org|NCAA Statistics": f"it is from stats.ncaa.org, whose pages are not read; {USE_COLLEGE_XML}",
    r"(?i)sidearmsports|prestosports|statbroadcast": f"it is a college's web page; {USE_COLLEGE_XML}",
    r"(?i)fibalivestats|geniussports": "it is FIBA LiveStats' web page; use the game's data.json",
    r"euroleaguebasketball\.net": "it is the Euroleague's web page; use the game's PlaybyPlay JSON",
}


def read_file(data: bytes, context: Context) -> Iterable[Found]:
    """Everything in one file. Raises `Refusal` if it can't be read."""
    content = opened(data, _is_header)
    if content is None:
        raise Refusal(FOREIGN)
    if isinstance(content, list):
        return _read_sheets(content, context)
    causes: list[str] = []
    found = _read(content, context, causes, MAX_WRAPPING)
    if found is None:
        raise Refusal(next((cause for cause in causes if cause != FOREIGN), FOREIGN))
    return found


def _is_header(cells: list[str]) -> bool:
    keys = [key(cell) for cell in cells]
    return len(HINTS.intersection(plain_rows.standard(keys))) >= 2 or rosters.is_header(keys)


def _read(document: Document, context: Context, causes: list[str], depth: int) -> Iterable[Found] | None:
    """What the first format to know the document finds in it, or else what is found in the documents that it wraps."""
    for known in FORMATS:
        if (found := known.read(document, context)) is not None:
            return found
    causes.append(_cause(document))
    if isinstance(document, Table) or not depth:
        return None
    parts = []
    for name, part in inside(document, _is_header):
        try:
            found = _read(part, context._replace(part=name), causes, depth - 1)
        except Refusal as refusal:
            found = [Refused("", str(refusal))]
        if found is not None:
            parts.append(_apart(found, ""))
    return chain.from_iterable(parts) if parts else None


def _apart(found: Iterable[Found], name: str) -> Iterator[Found]:
    """One bad part of a file costs none of the others."""
    try:
        yield from found
    except Refusal as refusal:
        yield Refused(name, str(refusal))


def _read_sheets(sheets: list[Sheet], context: Context) -> Iterator[Found]:
    """A workbook may also have notes or totals. A sheet that looks meant as games is refused, not skipped."""
    unused = []
    for name, table in sheets:
        found = _read(table, context._replace(part=name, in_workbook=True), [], 0) if table else None
        if found is not None:
            yield from _apart(found, f"sheet {name}")
        elif table and (cause := _cause(table)) != FOREIGN:
            yield Refused(f"sheet {name}", cause)
        else:
            unused.append(name)
    if len(unused) == len(sheets):
        raise Refusal(FOREIGN if sheets else "it is empty")
    if unused:
        yield Note(f"these sheets hold no games, and were not used: {', '.join(unused)}")


def _cause(document: Document) -> str:
    """Why no format knows the document."""
    match document:
        case Markup(text):
            causes = (cause for sign, cause in OTHER_PAGES.items() if re.search(sign, text))
            return next(causes, "it is a web page with no play-by-play in it, or it is cut off before the play-by-play")
        case Table():
            return _cause_for_table(document.keys)
        case Json({"page": {"content": {"gamepackage": _}}}):
            return "it is the data of ESPN's web page; use the game's summary JSON"
        case Json([{"cells": _}, *_]):
            return SAVE_BBREF_PAGE
        case Json({"Rows": [{"NUM_ANOT": _}, *_]}):
            return "it is the Euroleague's shot chart, which has no substitutions; use the game's PlaybyPlay JSON"
        case Json({"periods": [{"playStats": _}, *_]}):
            return f"it is the data of NCAA.com's page; {USE_COLLEGE_XML}"
        case Json(value) if not value:
            return "it is empty; if nba_api's get_normalized_json() wrote it, use get_json()"
    return FOREIGN


def _cause_for_table(keys: list[str]) -> str:
    if "eventmsgtype" in keys and "player1id" not in keys:
        return "it is the first PlayByPlay, which has no player ids; use PlayByPlayV3 or PlayByPlayV2"
    if "remainingsecondsinperiod" in keys:
        return SAVE_BBREF_PAGE
    if "playtype" in keys and "markertime" in keys:
        return "it lacks some columns of euroleague_api's table; use all of it, or each game's PlaybyPlay JSON"
    present = {*keys, *plain_rows.standard(keys)}
    lacked = min((known.columns - present for known in FORMATS if known.columns), key=len)
    return f"it lacks the column {', '.join(sorted(lacked))}" if 0 < len(lacked) <= MAX_COLUMNS_LACKED else FOREIGN
