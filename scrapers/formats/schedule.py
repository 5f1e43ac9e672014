"""Schedules and the league's lists of games: the dates that play-by-play often lacks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import plain_rows
from scrapers.formats.interface import Context, Format
from scrapers.game import Fixture, Found, Refusal, Refused
from scrapers.text.nested import Json
from scrapers.text.tables import Table, from_records, records
from scrapers.text.values import date_reader, league_game_id


class Row(NamedTuple):
    game_id: str
    game_date_est: str = ""
    date: str = ""
    game_date: str = ""
    home: str = ""
    away: str = ""
    home_team_team_tricode: str = ""
    away_team_team_tricode: str = ""
    matchup: str = ""

    @property
    def day(self) -> str:
        return self.date or self.game_date_est or self.game_date


DATES = {"date", "gamedate", "gamedateest"}
PLAY_BY_PLAY = {"period", "clock", "lineup", "description", "periodnumber"}
LONGEST_TYPED_LABEL = 4


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"gameDates": list()}):
            return _fixtures(_league_schedule(document["gameDates"]), context)
        case Table() if "gameid" in document.keys and not DATES.isdisjoint(document.keys):
            if PLAY_BY_PLAY.isdisjoint(plain_rows.standard(document.keys)):
                return _fixtures(document, context)
    return None


def _fixtures(table: Table, context: Context) -> Iterator[Found]:
    rows = [row for row in dict.fromkeys(records(table, Row)) if row.game_id and row.day]
    if not rows:
        raise Refusal("the schedule has no game with a date")
    if all(len(row.game_id) <= LONGEST_TYPED_LABEL for row in rows):
        raise Refusal("a schedule dates games by the league's ids; give a plain table a date column of its own")
    date_of = date_reader((row.day for row in rows), context.day_first)
    undated: dict[str, list[str]] = {}
    for row in rows:
        home, away = row.home or row.home_team_team_tricode, row.away or row.away_team_team_tricode
        if teams := re.fullmatch(r"(\w+) (@|vs\.?) (\w+)", row.matchup):
            home, away = (teams[3], teams[1]) if teams[2] == "@" else (teams[1], teams[3])
        game_id = _game_id(row.game_id)
        try:
            yield Fixture(game_id, date_of(row.day), home.upper(), away.upper())
        except Refusal as refusal:
            undated.setdefault(str(refusal), []).append(game_id)
    yield from (Refused(f"game {', '.join(dict.fromkeys(ids))}", cause) for cause, ids in undated.items())


def _game_id(text: str) -> str:
    """The NBA's ids get their zeros back. FIBA's shorter ones and the Euroleague's stay as they are."""
    if other := re.fullmatch(r"(\d{5,7})(?:[.,]0)?|\w*[^\W\d][\w-]*", text):
        return other[1] or text
    return league_game_id(text)


def _league_schedule(days: Json) -> Table:
    """The JSON of ScheduleLeagueV2. Games whose teams are not settled yet have none."""
    rows = [
        (game["gameId"].text, game["gameDateEst"].text[:10], _code(game["homeTeam"]), _code(game["awayTeam"]))
        for day in days
        for game in day["games"]
    ]
    return from_records(["game_id", "date", "home", "away"], rows)


def _code(team: Json) -> str:
    return team.get("teamTricode").text


FORMAT = Format("Schedules", "LeagueGameLog, LeagueGameFinder, ScheduleLeagueV2, or a table of game_id and date", read)
