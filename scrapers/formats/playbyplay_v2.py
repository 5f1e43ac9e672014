"""stats.nba.com's PlayByPlayV2."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts, places
from scrapers.formats.common import commonest, each_game, free_throw_points, running_score
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import UNKNOWN_PLACE, Event, Found, Game, Kind, Player, Stat
from scrapers.leagues import league_game
from scrapers.text.tables import records, required
from scrapers.text.values import clocks, whole


class Row(NamedTuple):
    game_id: str
    event_num: str
    event_msg_type: str
    event_msg_action_type: str
    period: str
    pc_time_string: str
    home_description: str
    visitor_description: str
    person1_type: str
    player1_id: str
    player1_name: str
    player1_team_abbreviation: str
    person2_type: str
    player2_id: str
    player2_name: str
    player2_team_abbreviation: str
    person3_type: str
    player3_id: str
    player3_name: str
    player3_team_abbreviation: str
    score: str = ""


PEOPLE = [
    attrgetter(f"person{n}_type", f"player{n}_id", f"player{n}_name", f"player{n}_team_abbreviation") for n in (3, 2, 1)
]
MADE_SHOT, FREE_THROW, REBOUND = 1, 3, 4
KINDS = {
    MADE_SHOT: Kind.SHOT,
    2: Kind.SHOT,
    FREE_THROW: Kind.FREE_THROW,
    REBOUND: Kind.ON_COURT,
    5: Kind.TURNOVER,
    6: Kind.FOUL,
    7: Kind.ON_COURT,
    8: Kind.SUBSTITUTION,
    9: Kind.STOPPAGE,
    10: Kind.ON_COURT,
    11: Kind.EJECTION,
    13: Kind.END,
    18: Kind.STOPPAGE,
}
DOUBLE_FOUL = 10
TECHNICAL_FOULS = {11, 12, 13, 16, 17, 18, 19, 25, 30, 32}
TECHNICAL_FREE_THROWS = {16, 21, 22, 38}
PLAYER_SIDES = {4: "home", 5: "away"}
TEAM_SIDES = {2: "home", 3: "away"} | PLAYER_SIDES


def read(document: Document, context: Context) -> Iterable[Found] | None:
    return each_game(records(document, Row), _game) if is_table_with(document, FORMAT.columns) else None


def _game(game_id: str, rows: list[Row]) -> Game:
    rows = list(dict.fromkeys(rows))
    people = [
        (side, written, name, team.upper())
        for person_type, written, name, team in dict.fromkeys(person for get in PEOPLE for person in map(get, rows))
        if name and team and (side := PLAYER_SIDES.get(whole(person_type or "0")))
    ]
    sides = commonest((side, team) for side, _, _, team in people)
    # From each id as written. A team's, a coach's or a referee's gives nobody.
    ids = defaultdict(str, {written: str(whole(written)) for _, written, _, _ in people})
    players = {ids[written]: Player(name, sides[side]) for side, written, name, _ in people}
    clock = clocks(row.pc_time_string for row in rows)
    person_types = {row.person1_type for row in rows}
    teams = {text: sides.get(TEAM_SIDES.get(whole(text or "0"), ""), "") for text in person_types}
    events = []
    for row in rows:
        kind, message, action = _kind(row.event_msg_type, row.event_msg_action_type)
        if kind is None:
            continue
        first, second, third = ids[row.player1_id], ids[row.player2_id], ids[row.player3_id]
        named, points = tuple(filter(None, (first, second, third))), 0
        entering: tuple[str, ...] = ()
        counted: counts.Counts = ()
        place = UNKNOWN_PLACE
        if kind is Kind.SHOT:
            words = f"{row.home_description} {row.visitor_description}"
            value, place = 3 if "3PT" in words.upper() else 2, places.from_league_words(words.strip())
            points = value if message == MADE_SHOT else 0
            counted = counts.shot(first, value, bool(points), second if points else third)
        elif message == REBOUND:
            counted = counts.rebound(first)
        elif message == FREE_THROW:
            points = free_throw_points((row.home_description + row.visitor_description).upper())
            counted = counts.free_throw(first, points)
        elif kind is Kind.SUBSTITUTION:
            named, entering = (first,) if first else (), (second,) if second else ()
        elif kind is Kind.FOUL:
            counted = counts.each(Stat.FOUL, first, second if action == DOUBLE_FOUL else "")
        elif kind is Kind.TURNOVER:
            counted = counts.turnover(first, second)
        period, time, team = whole(row.period), clock[row.pc_time_string], teams[row.person1_type]
        score = running_score(row.score) if row.score else None
        events.append(Event(period, time, kind, team, named, points, entering, score, counted, place))
    return league_game(game_id, FORMAT.name, sides, players, events)


@lru_cache(maxsize=1 << 10)
def _kind(message_type: str, action_type: str) -> tuple[Kind | None, int, int]:
    """The kind of event, and the feed's two numbers for it."""
    message, action = whole(message_type), whole(action_type or "0")
    kind = KINDS.get(message)
    if kind is Kind.FREE_THROW and action in TECHNICAL_FREE_THROWS:
        kind = Kind.TECHNICAL_FREE_THROW
    elif kind is Kind.FOUL and action in TECHNICAL_FOULS:
        kind = Kind.TECHNICAL
    return kind, message, action


FORMAT = Format("PlayByPlayV2", "stats.nba.com's or nba_api's JSON, or its table", read, required(Row))
