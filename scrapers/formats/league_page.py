"""NBA.com's and WNBA.com's game pages, and the box score that they share with liveData and BoxScoreTraditionalV3."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import playbyplay_v3
from scrapers.formats.interface import Context, Format
from scrapers.game import Box, BoxLine, Found, Game, Player, Refusal
from scrapers.text.nested import Json
from scrapers.text.values import dates, league_game_id, seconds

FINAL = "3"
SIDES = ("awayTeam", "homeTeam")


class Entry(NamedTuple):
    player_id: str
    player: Player
    starter: bool
    statistics: Json


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"game": {"homeTeam": _}, "playByPlay": {"actions": _}}):
            return _page(document["game"], document["game"], document["playByPlay"].get("actions"))
        case Json({"boxscore": _, "postGameData": {"postBoxscoreData": _, "postPlayByPlayData": _}}):
            # WNBA.com keeps the players' minutes apart from the summary, and the actions by period.
            after = document["postGameData"]
            actions = [action.value for period in after.get("postPlayByPlayData") for action in period["actions"]]
            return _page(document["boxscore"], after.get("postBoxscoreData"), Json(actions, "actions"))
        case Json({"gameId": _, "homeTeam": {"players": _}}):
            if not _is_final(document):
                raise Refusal("the game is unfinished")
            return [_box(document, _entries(document, document))]
    return None


def _is_final(summary: Json) -> bool:
    return summary.get("gameStatus").text in (FINAL, "")


def _box(summary: Json, entries: list[Entry]) -> Box:
    lines = [
        BoxLine(player_id, *player, seconds(statistics.get("minutes").text or "0"), starter)
        for player_id, player, starter, statistics in entries
        if statistics
    ]
    lines += [
        BoxLine(entry["personId"].text, _name(entry), summary[side]["teamTricode"].text, 0, False)
        for side in SIDES
        for entry in summary[side].get("inactives")
    ]
    # `gameEt` is Eastern time, whatever zone it claims.
    date = next(iter(dates([summary.get("gameEt").text[:10]]).values()), None)
    return Box(league_game_id(summary["gameId"].text), lines, date)


def _page(summary: Json, statistics: Json, actions: Json) -> Iterator[Found]:
    entries = _entries(summary, statistics)
    box = _box(summary, entries)
    played = {line.player_id for line in box.lines if line.seconds}
    roster = {entry.player_id: entry.player for entry in entries if entry.player_id in played or not played}
    for found in playbyplay_v3.read_actions(box.game_id, actions, roster):
        if isinstance(found, Game):
            found.source, found.date = "WNBA.com page" if found.league == "wnba" else "NBA.com page", box.date
            found.unfinished = not _is_final(summary)
            if not found.unfinished:
                found.final_score = summary["awayTeam"]["score"].whole, summary["homeTeam"]["score"].whole
                if played:
                    yield box
        yield found


def _entries(summary: Json, statistics: Json) -> list[Entry]:
    entries = []
    for side in SIDES:
        for order, entry in enumerate(statistics.get(side).get("players") or summary[side].get("players")):
            starter = entry.get("starter").text == "1" if entry.get("starter").text else order < 5
            player = Player(_name(entry), summary[side]["teamTricode"].text)
            entries.append(Entry(entry["personId"].text, player, starter, entry.get("statistics")))
    return entries


def _name(entry: Json) -> str:
    return f"{entry.get('firstName').text} {entry['familyName'].text}".strip()


FORMAT = Format("NBA.com and WNBA.com", "A saved game page, the JSON in it, or the JSON of a box score", read)
