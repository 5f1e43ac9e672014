"""BigDataBall's table: a row for each event, with the ten players on court."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts, places
from scrapers.formats.common import commonest, each_game, kind_from_words, stated_five
from scrapers.formats.interface import Context, Format, is_table_with
from scrapers.game import FREE_THROWS, Event, Found, Game, Kind, Player, Refusal, Stat, league_of
from scrapers.leagues import league_game
from scrapers.teams import team_code
from scrapers.text.names import id_from_name
from scrapers.text.tables import records, required
from scrapers.text.values import clocks, date_reader, league_game_id, whole

SIDES = ("away", "home")


class Row(NamedTuple):
    game_id: str
    date: str
    period: str
    remaining_time: str
    away_score: str
    home_score: str
    team: str
    event_type: str
    player: str
    a1: str
    a2: str
    a3: str
    a4: str
    a5: str
    h1: str
    h2: str
    h3: str
    h4: str
    h5: str
    play_id: str = ""
    type: str = ""
    description: str = ""
    assist: str = ""
    block: str = ""
    steal: str = ""
    original_x: str = ""  # the league's own coordinates
    original_y: str = ""

    def five(self, side: str) -> set[str]:
        if side == "away":
            return {self.a1, self.a2, self.a3, self.a4, self.a5} - {""}
        return {self.h1, self.h2, self.h3, self.h4, self.h5} - {""}


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if not is_table_with(document, FORMAT.columns):
        return None
    rows = list(records(document, Row))
    date_of = date_reader((row.date for row in rows), None, usual=False)
    # Without these columns, a box score would show 0 for what was never recorded.
    counted = {"description", "assist", "block", "steal"}.issubset(document.keys)
    return each_game(
        rows,
        lambda game_id, group: _game(game_id, group, date_of, counted),
        lambda label: league_game_id(label.strip('="')),  # some seasons write ="0021500001" to keep the zeros
    )


def _game(game_id: str, rows: list[Row], date_of: Callable[[str], str], counted: bool) -> Game:
    league = league_of(game_id)
    rows = list(dict.fromkeys(rows)) if counted else rows
    acting = ((side, row.team) for row in rows for side in SIDES if row.team and row.player in row.five(side))
    sides = commonest((side, team_code(team, league)) for side, team in acting)
    if missing := set(SIDES) - set(sides):
        raise Refusal(f"no event names the {min(missing)} team")
    names = {side: {name for row in rows for name in row.five(side)} for side in SIDES}
    namesakes = names["away"] & names["home"]
    ids = {
        sides[side]: {name: id_from_name(name, sides[side], name in namesakes) for name in sorted(names[side])}
        for side in SIDES
    }
    players = {key: Player(name, team) for team, own in ids.items() for name, key in own.items()}
    events: list[Event] = []
    clock = clocks(row.remaining_time for row in rows)
    on_court: dict[tuple[int, str], set[str]] = {}
    before = (0, 0)
    for row in rows:
        period, time = whole(row.period), clock[row.remaining_time]
        for side in SIDES:
            now = {ids[sides[side]].get(name, "") for name in row.five(side)}
            if len(now) == 5 and now != on_court.get((period, side)):
                events += stated_five(period, time, sides[side], on_court.get((period, side)), now)
                on_court[period, side] = now
        score = (whole(row.away_score), whole(row.home_score)) if row.away_score and row.home_score else before
        kind, team = kind_from_words(f"{row.event_type} {row.type}"), team_code(row.team, league)
        if kind is Kind.SUBSTITUTION or row.event_type.lower().startswith("sub"):
            continue
        gained = [(sides[side], new - old) for side, new, old in zip(SIDES, score, before, strict=True) if new > old]
        team, points = gained[0] if len(gained) == 1 else (team, 0)
        event = Event(period, time, kind, team, points=points, score=score)
        if kind is Kind.SHOT:
            event = event._replace(place=places.from_league(row.original_x, row.original_y, row.description))
        events.append(event._replace(counts=_counts(row, event, ids)) if counted else event)
        before = max(score[0], before[0]), max(score[1], before[1])
    game = league_game(game_id, FORMAT.name, sides, players, events)
    game.date = date_of(rows[0].date) if rows[0].date else None
    return game


def _counts(row: Row, event: Event, ids: dict[str, dict[str, str]]) -> counts.Counts:
    own = ids.get(event.team, {})
    rivals = next((names for team, names in ids.items() if team != event.team), {})
    player = own.get(row.player) or rivals.get(row.player, "")
    if event.kind is Kind.SHOT:
        value = event.points or (3 if "3PT" in f"{row.type} {row.description}".upper() else 2)
        other = own.get(row.assist, "") if event.points else rivals.get(row.block, "")
        return counts.shot(player, value, bool(event.points), other)
    if event.kind in FREE_THROWS:
        return counts.free_throw(player, min(event.points, 1))
    if event.kind is Kind.TURNOVER:
        return counts.turnover(player, rivals.get(row.steal, ""))
    if event.kind is Kind.FOUL:
        return counts.each(Stat.FOUL, player)
    return counts.rebound(player, row.type) if row.event_type.lower() == "rebound" else ()


FORMAT = Format("BigDataBall", "Its play-by-play table", read, required(Row))
