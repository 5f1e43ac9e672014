"""stats.nba.com's PlayByPlayV3, alone or from a game page."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts, places
from scrapers.formats.common import (
    NO_PLAYS,
    commonest,
    each_game,
    free_throw_points,
    league_id_in,
    league_name,
    with_game_id,
)
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import (
    CAN_NAME_THE_BENCH,
    FREE_THROWS,
    UNKNOWN_PLACE,
    Event,
    Found,
    Game,
    Kind,
    Player,
    Refusal,
    Stat,
)
from scrapers.leagues import league_game
from scrapers.text.names import could_be, id_from_name, parse
from scrapers.text.nested import Json
from scrapers.text.tables import Table, records, required
from scrapers.text.values import clocks, whole


class Row(NamedTuple):
    game_id: str
    action_number: str
    period: str
    clock: str
    action_type: str
    sub_type: str
    description: str
    location: str
    team_tricode: str
    person_id: str
    player_name: str
    player_name_i: str = ""
    score_away: str = ""
    score_home: str = ""
    x_legacy: str = ""
    y_legacy: str = ""


KINDS = {
    "made shot": Kind.SHOT,
    "missed shot": Kind.SHOT,
    "heave": Kind.SHOT,
    "free throw": Kind.FREE_THROW,
    "turnover": Kind.TURNOVER,
    "foul": Kind.FOUL,
    "substitution": Kind.SUBSTITUTION,
    "ejection": Kind.EJECTION,
    "rebound": Kind.ON_COURT,
    "jump ball": Kind.ON_COURT,
    "violation": Kind.ON_COURT,
    "": Kind.ON_COURT,  # steals and blocks
}
SIDES = {"h": "home", "v": "away"}
TECHNICAL = re.compile(r"tech|3 second|flop|taunt|delay|unsport|illegal def", re.IGNORECASE)
SUBSTITUTION = re.compile(r"SUB: (.*?) ?FOR (.*)", re.IGNORECASE)
# How the descriptions call a player, which is not always his `playerName`.
CALLED = re.compile(r"SUB: .* FOR (.+)|(?:MISS )?(.+?) (?:\d+' |REBOUND|Free Throw|STEAL|BLOCK|[A-Z.]+FOUL)")
ASSIST = re.compile(r"\(([^()]+) (\d+) AST\)")
JUMP = re.compile(r"vs\. (.+?): Tip to ?(.*)")
DOUBLE_FOUL = re.compile(r"PF\), (.+?) \(\d+ PF\)")


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"gameId": _, "actions": list()}):
            return read_actions(document["gameId"].text, document["actions"], {})
    if not is_table_with(document, FORMAT.columns):
        return None
    return _games(with_game_id(document, league_id_in(context.path)), {})


def read_actions(game_id: str, actions: Json, roster: Mapping[str, Player]) -> Iterator[Found]:
    if not actions:
        raise Refusal(NO_PLAYS)
    return _games(with_game_id(actions.table(), game_id), roster)


def _games(table: Table, roster: Mapping[str, Player]) -> Iterator[Found]:
    return each_game(records(table, Row), lambda game_id, rows: _game(game_id, rows, dict(roster)))


class Roster:
    """A game's players, and what its descriptions call each."""

    def __init__(self, players: dict[str, Player], rows: list[Row], sides: dict[str, str]) -> None:
        self.players, self.teams = players, list(sides.values())
        self.labels: dict[str, set[str]] = {}
        self._meanings: dict[tuple[str, str], tuple[str, ...]] = {}
        for row in rows:
            if row.team_tricode and row.player_name and _kind(row.action_type, row.sub_type) not in CAN_NAME_THE_BENCH:
                player_id = str(whole(row.person_id))
                if player_id not in players:
                    name = league_name(player_id, row.player_name_i or row.player_name)
                    players[player_id] = Player(name, _team(row, sides))
                labels = self.labels.setdefault(player_id, {row.player_name})
                if called := CALLED.match(row.description):
                    labels.add(called[1] or called[2])

    def add(self, label: str, team: str) -> str:
        """Take in a substitute who does nothing else in this game. The team's other games may yet say who he is."""
        player_id = id_from_name(label, team, within_team=True)
        self.players[player_id] = Player(label, team)
        self._meanings.clear()
        return player_id

    def called(self, label: str, team: str) -> tuple[str, ...]:
        """Everyone that a description's label could mean, in one team or, without one, in both."""
        if (label, team) not in self._meanings:
            name = parse(label)
            own = [key for key, player in self.players.items() if team in ("", player.team)]
            exact = [key for key in own if any(parse(known) == name for known in self.labels.get(key, ()))]
            # The descriptions keep suffixes, so "Jackson" is not someone they call "Jackson Jr.".
            close = (
                key
                for key in own
                if could_be(label, self.players[key].name)
                and name.suffix in {parse(known).suffix for known in self.labels.get(key, [label])}
            )
            self._meanings[label, team] = tuple(exact or close)
        return self._meanings[label, team]

    def only(self, label: str, team: str) -> str:
        """The player whom a label means, if it can mean no other."""
        options = self.called(label, team)
        return options[0] if len(options) == 1 else ""

    def opponent(self, team: str) -> str:
        return next((other for other in self.teams if other != team), "")


def _game(game_id: str, rows: list[Row], players: dict[str, Player]) -> Game:
    rows = list(dict.fromkeys(rows))
    located = ((SIDES.get(row.location.lower()), row.team_tricode.upper()) for row in rows if row.team_tricode)
    sides = commonest((side, team) for side, team in located if side)
    roster, clock = Roster(players, rows, sides), clocks(row.clock for row in rows)
    events = [_event(row, clock[row.clock], _team(row, sides), roster) for row in rows]
    return league_game(game_id, FORMAT.name, sides, players, events)


def _team(row: Row, sides: dict[str, str]) -> str:
    code = row.team_tricode.upper()
    return code if code in sides.values() else sides.get(SIDES.get(row.location.lower(), ""), code)


def _event(row: Row, clock: float, team: str, roster: Roster) -> Event:
    kind, action, description = _kind(row.action_type, row.sub_type), row.action_type.lower(), row.description
    player = str(whole(row.person_id or "0"))
    player = player if player in roster.players else ""
    points, others = 0, []
    entering: tuple[str, ...] = ()
    counted: counts.Counts = ()
    if kind is Kind.SHOT:
        value = 3 if "3PT" in description.upper() or action == "heave" else 2
        made = action == "made shot"
        if made:
            points, assist = value, ASSIST.search(description)
            others = [_passer(assist[1], player, team, roster)] if assist else []
        counted = counts.shot(player, value, made, *others)
    elif action == "rebound":
        counted = counts.rebound(player)
    elif kind in FREE_THROWS:
        points = free_throw_points(description.upper())
        counted = counts.free_throw(player, points)
    elif kind is Kind.FOUL:
        double = DOUBLE_FOUL.search(description)
        counted = counts.each(Stat.FOUL, player, roster.only(double[1], roster.opponent(team)) if double else "")
    elif kind is Kind.TURNOVER:
        counted = counts.turnover(player)
    elif not action:
        stats = (stat for word, stat in (("STEAL", Stat.STEAL), ("BLOCK", Stat.BLOCK)) if word in description.upper())
        counted = tuple((player, stat) for stat in stats if player)
    elif jump := JUMP.search(description):
        others = [roster.only(jump[1], roster.opponent(team)), roster.only(jump[2], "")]
    elif kind is Kind.SUBSTITUTION and (swap := SUBSTITUTION.match(description)) and swap[1]:
        entering = tuple(key for key in roster.called(swap[1], team) if key != player) or (roster.add(swap[1], team),)
    score = (whole(row.score_away), whole(row.score_home)) if row.score_away and row.score_home else None
    named, score = tuple(filter(None, (player, *others))), score if score != (0, 0) else None
    place = places.from_league(row.x_legacy, row.y_legacy, description) if kind is Kind.SHOT else UNKNOWN_PLACE
    return Event(whole(row.period), clock, kind, team, named, points, entering, score, counted, place)


def _passer(label: str, scorer: str, team: str, roster: Roster) -> str:
    options = [key for key in roster.called(label, team) if key != scorer]
    return options[0] if len(options) == 1 else ""


@lru_cache(maxsize=1 << 10)
def _kind(action_type: str, sub_type: str) -> Kind:
    action = action_type.lower()
    if action == "period" and sub_type.lower() == "end":
        return Kind.END
    kind = KINDS.get(action, Kind.STOPPAGE)
    if kind in (Kind.FOUL, Kind.FREE_THROW) and TECHNICAL.search(sub_type):
        return Kind.TECHNICAL if kind is Kind.FOUL else Kind.TECHNICAL_FREE_THROW
    return kind


FORMAT = Format("PlayByPlayV3", "stats.nba.com's or nba_api's JSON, or its table", read, required(Row) - {"gameid"})
