"""The Euroleague's and the EuroCup's PlaybyPlay, as JSON or as euroleague_api's table, and its Header and Boxscore."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, takewhile
from operator import itemgetter
from pathlib import PurePosixPath
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts
from scrapers.formats.common import (
    ISO_DATE,
    NO_PLAYS,
    commonest,
    date_in,
    each_game,
    given_name_first,
    made_up_id,
    paired,
    with_technical_free_throws,
)
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import SHORT_QUARTERS, Box, BoxLine, Event, Found, Game, Kind, Player, Refusal, Result, Stat
from scrapers.text.nested import Json
from scrapers.text.tables import Table, records, required
from scrapers.text.values import clocks, dates, seconds, whole
from scrapers.trust import has_whole_minutes

# These happen while the clock runs. Free throws, substitutions and the like share the time of the one before.
TAKES_TIME = (Kind.SHOT, Kind.TURNOVER, Kind.FOUL)


class Row(NamedTuple):
    gamecode: str  # only a table has this and the season
    season: str
    play_type: str
    code_team: str
    player_id: str
    player: str
    minute: str
    marker_time: str
    points_a: str
    points_b: str
    period: str = ""
    phase: str = ""
    team: str = ""
    number_of_play: str = ""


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
# A Header spells the phase out, and a table has its code.
PLAYOFFS = re.compile(r"PLAY.?OFF|PLAY.?IN|FINAL|^(PO|PI|[248F]F)$", re.IGNORECASE)


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"FirstQuarter": _, "CodeTeamA": _}):
            return [_feed_game(document, context.path)]
        case Json({"CodeTeamA": _, "Date": _}):
            return [_header(document)]
        case Json({"Stats": [{"PlayersStats": _}, {"PlayersStats": _}]}):
            return [_box(document)]
    return _table_games(document) if is_table_with(document, FORMAT.columns) else None


def _feed_game(feed: Json, path: str) -> Game:
    home, away = feed["CodeTeamA"].text, feed["CodeTeamB"].text
    rows = [
        row._replace(period=str(period))
        for period, name in enumerate((*QUARTERS, "ExtraTime"), 1)
        for row in records(feed.get(name).table(), Row)
    ]
    if not rows:
        raise Refusal(NO_PLAYS)
    game = _game(rows, away, home, played=feed.get("Live").value is False)
    game.team_names = {home: feed.get("TeamA").text, away: feed.get("TeamB").text}
    game.game_id, game.date = _id_in(path) or made_up_id(game), date_in(path)
    return game


def _table_games(table: Table) -> Iterator[Found]:
    """Game codes count from 1 in each season, so an id is made of both, as in 2023_15."""
    rows = (row._replace(gamecode=f"{row.season}_{row.gamecode}") for row in records(table, Row))
    return each_game(rows, _table_game, lambda label: "_".join(str(whole(part)) for part in label.split("_")))


def _table_game(game_id: str, rows: list[Row]) -> Game:
    if rows[0].number_of_play:  # only a row's own number tells a repeat
        rows = list(dict.fromkeys(rows))
    names = commonest((row.code_team, row.team) for row in rows if row.code_team and _player_id(row.player_id))
    # Nothing names the home team, but its baskets raise POINTS_A.
    highest = accumulate((_score(row)[1] for row in rows), max, initial=0)
    raised = Counter(row.code_team for row, before in zip(rows, highest, strict=False) if _score(row)[1] > before)
    if len(names) != 2:
        raise Refusal("it does not show two teams playing")
    away, home = sorted(names, key=lambda team: raised[team])
    # A table doesn't say whether a game is live. One with no row for a period's beginning is from before 2016-17.
    game = _game(rows, away, home, played=all(row.play_type != "BP" for row in rows))
    game.game_id, game.game_type, game.team_names = game_id, _game_type(rows[0].phase), names
    return game


def _game(rows: list[Row], away: str, home: str, played: bool) -> Game:
    """`played` says that the game is known not to be going on, since some older ones lack the row for their end."""
    acting = [row for row in rows if row.player and _player_id(row.player_id)]
    teams = commonest((_player_id(row.player_id), row.code_team) for row in acting)
    names = {_player_id(row.player_id): row.player for row in acting}
    players = {key: Player(given_name_first(name), teams[key]) for key, name in names.items()}
    game = Game("", FORMAT.name, away, home, players, league="euroleague", rules=SHORT_QUARTERS, records_breaks=True)
    shown = clocks(row.marker_time for row in rows if row.marker_time not in ("", "ND") and "-" not in row.marker_time)
    shown |= {row.marker_time: 0.0 for row in rows if "-" in row.marker_time}  # a shot at the buzzer can read 00:-1
    events: list[Event] = []
    for period, group in groupby(zip(_periods(rows), rows, strict=True), itemgetter(0)):
        own = [(_event(row, period, players), row) for _, row in group]
        stamps = [Stamp(event.kind, shown.get(row.marker_time), row.minute) for event, row in own]
        times = _period_clocks(period, stamps)
        events += [event._replace(clock=clock) for (event, _), clock in zip(own, times, strict=True)]
    if played and events[-1].kind is not Kind.END and events[-1].clock < 60:
        events.append(Event(events[-1].period, 0.0, Kind.END))
    game.events = with_technical_free_throws(paired(events), 1)
    if has_whole_minutes(event.clock for event in events):
        game.events, game.whole_minutes = _spread_over_minutes(game.events), True
        game.source += ", in whole minutes"  # which is stored, and shown with the game
    return game


def _periods(rows: list[Row]) -> Iterator[int]:
    """Each row's period. All overtimes have one number, so the minute of the game tells them apart."""
    period = 1
    for row in rows:
        stated = whole(row.period or "0")
        if 0 < stated <= len(QUARTERS):
            period = stated
        elif row.play_type not in ("EP", "EG"):  # these carry the next minute
            minute = whole(row.minute) - 1
            period = max(period, stated, 1 + (minute // 10 if minute < 40 else len(QUARTERS) + (minute - 40) // 5))
        yield period


def _score(row: Row) -> tuple[int, int]:
    return whole(row.points_b or "0"), whole(row.points_a or "0")


def _game_type(phase: str) -> str:
    return "playoffs" if PLAYOFFS.search(phase) else "regular"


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


def _event(row: Row, period: int, players: dict[str, Player]) -> Event:
    """The row's event, as yet without its clock."""
    player = _player_id(row.player_id)
    team = players[player].team if player in players else row.code_team
    event = Event(period, 0.0, Kind.STOPPAGE, team, (player,) if player else ())
    if row.points_a or row.points_b:
        event = event._replace(score=_score(row))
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
    game_type = _game_type(header.get("Phase").text)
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


FORMAT = Format(
    "Euroleague and EuroCup",
    "Each game's PlaybyPlay JSON or euroleague_api's table, with or without the Header and Boxscore",
    read,
    required(Row),
)


class Stamp(NamedTuple):
    """What a row says of its time. `shown` is its clock in seconds, if it has one, and `minute` is of the game."""

    kind: Kind
    shown: float | None
    minute: str


def _period_clocks(period: int, stamps: list[Stamp]) -> list[float]:
    """The seconds left at each of a period's rows."""
    length = SHORT_QUARTERS.length(period)
    shown = [stamp.shown for stamp in stamps if stamp.shown is not None]
    # Until 2014-15 most of the EuroCup's clocks read 10:ss all through a period.
    lacks_minutes = 2 * sum(clock >= length for clock in shown) > len(shown)
    clocks: list[float] = []
    for kind, clock, minute in stamps:
        if kind is Kind.END:
            clock = 0.0
        elif clock is None:  # a period's first row has none, and a few others read ND
            clock = clocks[-1] if clocks else length
        elif lacks_minutes and clock >= length:
            clock = SHORT_QUARTERS.end(period) - 60 * whole(minute) + clock % 60
        # A row from the period before can keep its seconds, as 10:53.
        clocks.append(max(min(clock, length), 0.0))
    # Changes between periods come before any play, but can be stamped with the end of the first minute.
    for at, _ in enumerate(takewhile(lambda stamp: stamp.kind in (Kind.SUBSTITUTION, Kind.STOPPAGE), stamps)):
        if clocks[at] == length - 60:
            clocks[at] = length
    return clocks


def _spread_over_minutes(events: list[Event]) -> list[Event]:
    """The events of a feed that drops the clock's seconds, with each minute's plays spaced evenly through it."""
    spread: list[Event] = []
    for (period, clock), group in groupby(events, lambda event: (event.period, event.clock)):
        minute = list(group)
        if clock < SHORT_QUARTERS.length(period):
            steps = list(accumulate(int(event.kind in TAKES_TIME) for event in minute))
            minute = [
                event if event.kind is Kind.END else event._replace(clock=clock + _seconds_left(step, steps[-1]))
                for event, step in zip(minute, steps, strict=True)
            ]
        spread += minute
    return spread


def _seconds_left(step: int, steps: int) -> int:
    """What is left of a minute at the play with this number, of so many."""
    return min(round(60 * (1 - step / (steps + 1))), 59)
