"""The leagues' liveData play-by-play: its JSON, its bare actions, or a table of them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts, places
from scrapers.formats.common import commonest, each_game, league_id_in, league_name, made_up_id, paired, with_game_id
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import CAN_NAME_THE_BENCH, UNKNOWN_PLACE, Event, Found, Game, Kind, Player, Stat, league_of
from scrapers.leagues import league_game
from scrapers.text.nested import Json
from scrapers.text.tables import records, required
from scrapers.text.values import clocks, eastern_date, league_game_id, whole


class Row(NamedTuple):
    game_id: str
    order_number: str
    period: str
    clock: str
    action_type: str
    sub_type: str
    score_away: str
    score_home: str
    team_tricode: str = ""
    team_id: str = ""
    person_id: str = ""
    player_name: str = ""
    player_name_i: str = ""
    descriptor: str = ""
    qualifiers: str = ""
    shot_result: str = ""
    assist_person_id: str = ""
    person_ids_filter: str = ""
    time_actual: str = ""
    x_legacy: str = ""
    y_legacy: str = ""
    description: str = ""


KINDS = {
    "2pt": Kind.SHOT,
    "3pt": Kind.SHOT,
    "heave": Kind.SHOT,
    "freethrow": Kind.FREE_THROW,
    "turnover": Kind.TURNOVER,
    "foul": Kind.FOUL,
    "substitution": Kind.SUBSTITUTION,
    "ejection": Kind.EJECTION,
} | dict.fromkeys(("rebound", "steal", "block", "jumpball", "violation"), Kind.ON_COURT)
POINTS = {"freethrow": 1, "2pt": 2, "3pt": 3}
PLAIN_STATS = {"steal": Stat.STEAL, "block": Stat.BLOCK}
# Bare actions have no game id to tell the league. By how its teams' ids begin, these stand in for one.
STAND_IN_IDS = {"1611661": "1022000000", "1612709": "2022000000", "": "0022000000"}


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"gameId": _, "actions": [{"orderNumber": _}, *_]}):
            table = with_game_id(document["actions"].table(), document["gameId"].text)
        case _ if is_table_with(document, FORMAT.columns):
            table = with_game_id(document, league_id_in(context.path))
        case _:
            return None
    return each_game(records(table, Row), _game, lambda label: league_game_id(label) if label else "")


def _game(game_id: str, rows: list[Row]) -> Game:
    rows = [row for _, row in sorted({whole(row.order_number): row for row in rows}.items())]
    scores = [(whole(row.score_away), whole(row.score_home)) for row in rows]
    gains = [(new[0] - old[0], new[1] - old[1]) for old, new in zip([(0, 0), *scores], scores, strict=False)]
    # Nothing names the home team, but its baskets move the home score.
    sides = commonest(
        ("away" if away > 0 else "home", row.team_tricode)
        for row, (away, home) in zip(rows, gains, strict=True)
        if row.shot_result == "Made" and (away > 0) != (home > 0)
    )
    acting = [row for row in rows if row.team_tricode and row.player_name]
    acting = [row for row in acting if _kind(row) not in CAN_NAME_THE_BENCH]
    teams = commonest((_id(row.person_id), row.team_tricode) for row in acting)
    if len(sides) == 1:  # only one team has scored so far
        others = set(teams.values()) - set(sides.values())
        sides |= {side: team for side in {"away", "home"} - set(sides) for team in others}
    names = {_id(row.person_id): row.player_name_i or row.player_name for row in acting}
    players = {key: Player(league_name(key, name), teams[key]) for key, name in names.items()}
    team_id = next((_id(row.team_id) for row in rows if row.team_id), "")
    league_id = game_id or next(stand_in for start, stand_in in STAND_IN_IDS.items() if team_id.startswith(start))
    in_g_league = league_of(league_id) == "g-league"  # where the score shows what a free throw was worth
    clock = clocks(row.clock for row in rows)
    events = [
        _event(row, clock[row.clock], score, teams, max(gain) if in_g_league else 1)
        for row, score, gain in zip(rows, scores, gains, strict=True)
    ]
    game = league_game(league_id, FORMAT.name, sides, players, paired(events))
    game.date = eastern_date(rows[0].time_actual) if "T" in rows[0].time_actual else None
    game.game_id = game_id or made_up_id(game)
    return game


def _id(text: str) -> str:
    return str(whole(text)) if text and whole(text) else ""


def _event(row: Row, clock: float, score: tuple[int, int], teams: dict[str, str], free_throw_value: int) -> Event:
    kind, player = _kind(row), _id(row.person_id)
    named = tuple(dict.fromkeys(filter(None, (player, *re.findall(r"\d+", row.person_ids_filter)))))
    points = POINTS.get(row.action_type, 0) if row.shot_result == "Made" else 0
    player = player if player in teams else ""
    counted: counts.Counts = ()
    if kind is Kind.SHOT:
        counted = counts.shot(player, POINTS.get(row.action_type, 3), bool(points), _id(row.assist_person_id))
    elif row.action_type == "freethrow":
        points = free_throw_value if points and 1 <= free_throw_value <= 3 else points
        counted = counts.free_throw(player, points)
    elif row.action_type == "rebound" and "deadball" not in row.qualifiers:
        counted = counts.rebound(player, row.sub_type)
    elif kind is Kind.TURNOVER:
        counted = counts.turnover(player)
    elif kind is Kind.FOUL:
        counted = counts.each(Stat.FOUL, player)
    elif row.action_type in PLAIN_STATS:
        counted = counts.each(PLAIN_STATS[row.action_type], player)
    place = places.from_league(row.x_legacy, row.y_legacy, row.description) if kind is Kind.SHOT else UNKNOWN_PLACE
    team = teams.get(player, row.team_tricode)
    event = Event(whole(row.period), clock, kind, team, named, points, (), score, counted, place)
    if kind is Kind.SUBSTITUTION and row.sub_type == "in":
        return event._replace(players=(), entering=named[:1])
    return event


def _kind(row: Row) -> Kind:
    if row.action_type in ("period", "game") and row.sub_type == "end":
        return Kind.END
    kind = KINDS.get(row.action_type, Kind.STOPPAGE)
    if "technical" in (row.sub_type, row.descriptor):
        return {Kind.FOUL: Kind.TECHNICAL, Kind.FREE_THROW: Kind.TECHNICAL_FREE_THROW}.get(kind, kind)
    return kind


FORMAT = Format("liveData", "Its play-by-play JSON, its bare actions, or their table", read, required(Row) - {"gameid"})
