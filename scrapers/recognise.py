"""Which format a file is, by its content."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from scrapers.formats import (
    basketball_reference,
    bigdataball,
    box_table,
    espn,
    game_rotation,
    league_json,
    live_data,
    plain_table,
    playbyplay_v2,
    playbyplay_v3,
    schedule,
    stats_page,
    stint_table,
)
from scrapers.formats.plain_clock import Lengths
from scrapers.game import Found, Refusal
from scrapers.text.tables import Table, decode, from_records, key, read_table

TABLES = (playbyplay_v2, playbyplay_v3, game_rotation, bigdataball, stint_table, box_table)
# Enough of a format's own columns to tell that a header was meant as one of ours.
HINTS = {
    "gameid",
    "period",
    "clock",
    "eventnum",
    "lineup",
    "player1",
    "team",
    "game",
    "date",
    "description",
    "teamid",
    "personid",
}
NEXT_DATA = re.compile(r"<script[^>]{0,200}id=\"?__NEXT_DATA__\"?[^>]{0,200}>")
MAX_ROWS = 3_000_000  # a season has 600,000
MAX_PAGE_CHARACTERS = 20_000_000
SAVE_BBREF_PAGE = "it names players without ids; save the game's Basketball-Reference play-by-play page and use that"
FOREIGN = "it is not play-by-play, a rotation table, a box score or a schedule in a format that Lineups reads"


def read_file(data: bytes, lengths: Lengths) -> Iterator[Found]:
    """Everything in one file. Raises `Refusal` if it can't be read."""
    if data.startswith((b"%PDF", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"PAR1")):
        raise Refusal("it is a picture, a PDF or a binary table; use a saved web page, JSON or CSV")
    text = decode(data)
    if not data or not text or text.isspace():
        raise Refusal("it is empty")
    if len(text) > MAX_ROWS and max(text.count("\n"), text.count("\r"), text.count("[") + text.count("{")) > MAX_ROWS:
        raise Refusal(f"it has more than {MAX_ROWS:,} rows, the limit for one file")
    if re.match(r"\s*(\{\s*[\"}]|\[\s*[\[{\]])", text):
        yield from _from_json(_parse_json(text), lengths)
    elif re.match(r"\s*<", text):
        yield from _from_page(text, lengths)
    elif table := read_table(
        text, lambda cells: len(HINTS.intersection(plain_table.standard([*map(key, cells)]))) >= 2
    ):
        yield from _from_table(table, lengths)
    else:
        raise Refusal(FOREIGN)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"its JSON is cut off or damaged ({error})") from error


def _from_page(text: str, lengths: Lengths) -> Iterable[Found]:
    if len(text) > MAX_PAGE_CHARACTERS:
        raise Refusal(f"it is larger than {MAX_PAGE_CHARACTERS // 1_000_000} MB, the limit for a web page")
    if stats_page.recognises(text):
        return [stats_page.read(text)]
    if script := NEXT_DATA.search(text):
        return _from_json(_parse_json(text[script.end() :].partition("</script>")[0]), lengths)
    if basketball_reference.recognises(text):
        return [basketball_reference.read(text)]
    if "__espnfitt__" in text:
        raise Refusal("it is ESPN's web page; use the game's summary JSON")
    raise Refusal("it is a web page with no play-by-play in it, or it is cut off before the play-by-play")


def _from_json(document: Any, lengths: Lengths) -> Iterable[Found]:
    match document:
        case {"props": {"pageProps": inner}} | {"pageProps": inner}:
            return _from_json(inner, lengths)
        case {"game": {"homeTeam": _} as summary, "playByPlay": {"actions": _} as feed}:
            return league_json.read_page(summary, feed)
        case {"boxscore": summary, "postGameData": {"postBoxscoreData": box, "postPlayByPlayData": periods}}:
            return league_json.read_wnba_page(summary, box, periods)
        case {"game": {"actions": [{"orderNumber": _}, *_]} as feed}:
            return [live_data.read(feed)]
        case {"game": {"actions": _} as feed}:
            return league_json.read_actions(feed)
        case {"game": {"homeTeam": _} as summary} | {"boxScoreTraditional": summary}:
            return [league_json.read_box(summary)]
        case {"header": {"competitions": _}, "boxscore": _}:
            return [espn.read(document)]
        case {"resultSets": [{"name": "AwayTeam" | "HomeTeam", "headers": header}, *_] as teams}:
            rows = chain.from_iterable(([team["name"], *row] for row in team["rowSet"]) for team in teams)
            return _from_table(from_records(["side", *header], rows), lengths)
        case {"resultSets": [*sets]} if sets:
            largest = max(sets, key=lambda result: len(result["headers"]))
            return _from_table(from_records(largest["headers"], largest["rowSet"]), lengths)
        case {"leagueSchedule": {"gameDates": days}}:
            return schedule.read_league_schedule(days)
        case {"page": {"content": {"gamepackage": _}}}:
            raise Refusal("it is the data of ESPN's web page; use the game's summary JSON")
        case [{"cells": _}, *_]:
            raise Refusal(SAVE_BBREF_PAGE)
        case {"PlayByPlay": records} | {"LeagueGameLog": records}:
            return _from_json(records, lengths)
        case [dict(first), *_]:
            return _from_table(from_records(list(first), (map(record.get, first) for record in document)), lengths)
    raise Refusal(FOREIGN if document else "it is empty")


def _from_table(table: Table, lengths: Lengths) -> Iterable[Found]:
    keys = set(table.keys)
    for module in TABLES:
        if keys >= module.REQUIRED:
            found: Iterable[Found] = module.read(table)
            return found
    plain_keys = set(plain_table.standard(table.keys))
    if plain_keys >= plain_table.REQUIRED:
        return plain_table.read(table, lengths)
    if "eventmsgtype" in keys and "player1id" not in keys:
        raise Refusal("it is the first PlayByPlay, which has no player ids; use PlayByPlayV3 or PlayByPlayV2")
    if "remainingsecondsinperiod" in keys:
        raise Refusal(SAVE_BBREF_PAGE)
    if schedule.recognises(keys | plain_keys - {"game"}):
        return schedule.read(table)
    nearest = min([module.REQUIRED - keys for module in TABLES] + [plain_table.REQUIRED - plain_keys], key=len)
    raise Refusal(f"it lacks the column {', '.join(sorted(nearest))}" if len(nearest) <= 3 else FOREIGN)
