"""The Euroleague's and the EuroCup's JSON: PlaybyPlay, and the Header and Boxscore that may come with it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts
from scrapers.formats.common import (
    ISO_DATE,
    NO_PLAYS,
    commonest,
    date_in,
    given_name_first,
    made_up_id,
    paired,
    with_technical_free_throws,
)
from scrapers.formats.interface import Context, Format
from scrapers.game import SHORT_QUARTERS, Box, BoxLine, Event, Found, Game, Kind, Player, Refusal, Result, Stat
from scrapers.text.nested import Json
from scrapers.text.tables import records
from scrapers.text.values import dates, seconds, whole


class Row(NamedTuple):
    play_type: str
    code_team: str
    player_id: str
    player: str
    minute: str
    marker_time: str
    points_a: str
    points_b: str


QUARTERS = ("FirstQuarter", "SecondQuarter", "ThirdQuarter", "ForthQuarter")
# What each kind of shot is worth, and whether it was made. The last five are in older seasons.
SHOTS = {
    "2FGM": (2, True),
    "2FGA": (2, False),
    "3FGM": (3, True),
    "3FGA": (3, False),
    "LAYUPMD": (2, True),
    "DUNK": (2, True),
    "LAYUPATT": (2, False),
    "2FGAB": (2, False),
    "3FGAB": (3, False),
}
PLAYS: dict[str, tuple[Kind, Stat | None]] = {
    "FTM": (Kind.FREE_THROW, Stat.MADE_FREE_THROW),
    "FTA": (Kind.FREE_THROW, Stat.MISSED_FREE_THROW),
    "O": (Kind.ON_COURT, Stat.OFFENSIVE_REBOUND),
    "D": (Kind.ON_COURT, Stat.DEFENSIVE_REBOUND),
    "AS": (Kind.ON_COURT, Stat.ASSIST),
    "ST": (Kind.ON_COURT, Stat.STEAL),
    "FV": (Kind.ON_COURT, Stat.BLOCK),
    "TO": (Kind.TURNOVER, Stat.TURNOVER),
    **dict.fromkeys(("CM", "OF", "CMU", "CMD"), (Kind.FOUL, Stat.FOUL)),
    **dict.fromkeys(("CMT", "CMTI"), (Kind.TECHNICAL, Stat.FOUL)),
    **dict.fromkeys(("C", "B"), (Kind.TECHNICAL, None)),  # the coach's and the bench's
    **dict.fromkeys(("RV", "AG", "TPOFF"), (Kind.ON_COURT, None)),  # fouled, blocked, in the opening jump
    **dict.fromkeys(("IN", "OUT"), (Kind.SUBSTITUTION, None)),
    **dict.fromkeys(("EP", "EG"), (Kind.END, None)),
}
KIND_OF_FILE = re.compile(r"play.?by.?play|pbp|header|box.?score|\(\d+\)|\.json.*", re.IGNORECASE)
PLAYOFFS = re.compile(r"PLAY.?OFF|PLAY.?IN|FINAL", re.IGNORECASE)


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"FirstQuarter": _, "CodeTeamA": _}):
            return [_game(document, context.path)]
        case Json({"CodeTeamA": _, "Date": _}):
            return [_header(document)]
        case Json({"Stats": [{"PlayersStats": _}, {"PlayersStats": _}]}):
            return [_box(document)]
    return None


def _game(feed: Json, path: str) -> Game:
    home, away = feed["CodeTeamA"].text, feed["CodeTeamB"].text
    rows = list(_rows(feed))
    if not rows:
        raise Refusal(NO_PLAYS)
    acting = [row for _, row in rows if row.player and _player_id(row.player_id)]
    teams = commonest((_player_id(row.player_id), row.code_team) for row in acting)
    names = {_player_id(row.player_id): row.player for row in acting}
    players = {key: Player(given_name_first(name), teams[key]) for key, name in names.items()}
    game = Game("", FORMAT.name, away, home, players, date=date_in(path), league="euroleague", rules=SHORT_QUARTERS)
    game.team_names = {home: feed.get("TeamA").text, away: feed.get("TeamB").text}
    game.records_breaks = True
    events: list[Event] = []
    for period, row in rows:
        if "-" in row.marker_time or row.play_type in ("EP", "EG"):  # a shot at the buzzer can read 00:-1
            clock = 0.0
        elif row.marker_time:  # a row from the period before can keep its seconds, as 10:53
            clock = min(seconds(row.marker_time), game.rules.length(period))
        else:  # a period's first row has no clock
            clock = events[-1].clock if events and events[-1].period == period else game.rules.length(period)
        events.append(_event(row, period, clock, players))
    game.events = with_technical_free_throws(paired(events), 1)
    game.game_id = _id_in(path) or made_up_id(game)
    return game


def _rows(feed: Json) -> Iterator[tuple[int, Row]]:
    """Each row with its period. All overtimes share one list, where the minute of the game tells them apart."""
    for period, quarter in enumerate(QUARTERS, 1):
        yield from ((period, row) for row in records(feed.get(quarter).table(), Row))
    period = len(QUARTERS) + 1
    for row in records(feed.get("ExtraTime").table(), Row):
        if row.play_type not in ("EP", "EG"):  # these carry the next minute
            period = max(period, len(QUARTERS) + 1 + (whole(row.minute) - 41) // 5)
        yield period, row


def _id_in(path: str) -> str:
    """No file holds the game's id, so it is the number in the name of the file or, failing that, of its folder."""
    file = PurePosixPath(path)
    name = ISO_DATE.sub("", KIND_OF_FILE.sub("", file.name)).strip(" _-.")
    if re.search(r"\d", name):
        return name
    return file.parent.name if re.fullmatch(r"[A-Za-z]*[ _-]?\d+(_\d+)?", file.parent.name) else ""


def _player_id(code: str) -> str:
    """Coaches and benches have codes such as CO_A."""
    return f"euroleague:{code}" if code and "_" not in code else ""


def _event(row: Row, period: int, clock: float, players: dict[str, Player]) -> Event:
    player = _player_id(row.player_id)
    team = players[player].team if player in players else row.code_team
    event = Event(period, clock, Kind.STOPPAGE, team, (player,) if player else ())
    if row.points_a or row.points_b:
        event = event._replace(score=(whole(row.points_b or "0"), whole(row.points_a or "0")))
    if row.play_type in SHOTS:
        value, made = SHOTS[row.play_type]
        return event._replace(kind=Kind.SHOT, points=value if made else 0, counts=counts.shot(player, value, made))
    kind, stat = PLAYS.get(row.play_type, (Kind.STOPPAGE, None))
    if row.play_type == "IN":
        return event._replace(kind=kind, players=(), entering=event.players)
    counted = ((player, stat),) if stat and (player or stat is not Stat.FOUL) else ()
    return event._replace(kind=kind, points=int(stat is Stat.MADE_FREE_THROW), counts=counted)


def _header(header: Json) -> Box:
    day = header["Date"].text
    if not day:
        raise Refusal("it is a Header without a date")
    score = header["ScoreB"].whole, header["ScoreA"].whole
    game_type = "playoffs" if PLAYOFFS.search(header.get("Phase").text) else "regular"
    home, away = header["CodeTeamA"].text, header["CodeTeamB"].text
    return Box("", [], dates([day], day_first=True)[day], Result(away, home, score), game_type)


def _box(box: Json) -> Box:
    lines, totals = [], []
    for side in box["Stats"]:
        team = side["PlayersStats"].first["Team"].text
        totals.append((team, side["totr"]["Points"].whole))
        for line in side["PlayersStats"]:
            minutes = line.get("Minutes").text
            played = seconds(minutes) if ":" in minutes else 0.0  # or it says DNP
            name, starter = given_name_first(line["Player"].text), bool(line.get("IsStarter"))
            lines.append(BoxLine(_player_id(line["Player_ID"].text), name, team, played, starter))
    (home, home_points), (away, away_points) = totals
    return Box("", lines, result=Result(away, home, (away_points, home_points)))


FORMAT = Format("Euroleague and EuroCup", "Each game's PlaybyPlay JSON, with or without its Header and Boxscore", read)
