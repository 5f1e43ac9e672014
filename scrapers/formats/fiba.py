"""FIBA LiveStats' `data.json`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

from scrapers.containers import Document
from scrapers.formats import counts, places
from scrapers.formats.common import NO_PLAYS, date_in, made_up_id, paired, with_technical_free_throws
from scrapers.formats.interface import Context, Format
from scrapers.game import BoxLine, Event, Found, Game, Kind, Place, Player, Refusal, Rules, Stat
from scrapers.text.names import id_from_name, tidy
from scrapers.text.nested import Json
from scrapers.text.tables import records
from scrapers.text.values import is_true, number, seconds, whole


class Row(NamedTuple):
    action_number: str
    period: str
    period_type: str
    gt: str  # the clock
    tno: str  # the team's number, 1 for home
    pno: str  # the player's number, in this game only
    action_type: str
    sub_type: str
    success: str
    s1: str
    s2: str


class Mark(NamedTuple):
    """A shot on the chart. The first five fields tell its row, even in older files, which number no actions."""

    action_number: str
    per: str
    pno: str
    action_type: str
    r: str  # its success
    x: str  # percent of the court's length
    y: str  # percent of its width


LENGTH, WIDTH, BASE_LINE_TO_BASKET = 91.86, 49.21, 5.17  # FIBA's court, in feet
HOME, AWAY = "1", "2"
SHOTS = {"2pt": 2, "3pt": 3}
PLAIN_STATS = {"assist": Stat.ASSIST, "steal": Stat.STEAL, "block": Stat.BLOCK}
KINDS = {
    **dict.fromkeys(SHOTS, Kind.SHOT),
    **dict.fromkeys((*PLAIN_STATS, "rebound", "foulon", "jumpball"), Kind.ON_COURT),
    "freethrow": Kind.FREE_THROW,
    "turnover": Kind.TURNOVER,
    "foul": Kind.FOUL,
    "substitution": Kind.SUBSTITUTION,
}
# These can be given to someone on the bench.
TECHNICAL = re.compile(r"technical|disqualifying", re.IGNORECASE)


def read(document: Document, context: Context) -> Iterable[Found] | None:
    match document:
        case Json({"tm": {"1": _, "2": _}, "pbp": _}):
            return [_game(document, context.path)]
    return None


def _game(feed: Json, path: str) -> Game:
    if not feed.get("pbp"):
        raise Refusal(NO_PLAYS)
    sides = {number: feed["tm"][number] for number in (HOME, AWAY)}
    names = {number: tidy(side.get("name").text) for number, side in sides.items()}
    teams = {number: tidy(side.get("code").text) for number, side in sides.items()}
    if len(set(teams.values()) - {""}) < 2:
        teams = names
    game = Game("", FORMAT.name, teams[AWAY], teams[HOME], {}, date=date_in(path), league="fiba", rules=_rules(feed))
    game.team_names, game.records_breaks = {teams[number]: names[number] for number in sides}, True
    ids: dict[tuple[str, str], str] = {}
    for tno, side in sides.items():
        ids |= {(tno, pno): key for pno, key in _add_players(game, teams[tno], side["pl"]).items()}
    rows = _oldest_first(list(records(feed["pbp"].table(), Row)), game.rules)
    events = [_event(row, game.rules, teams.get(row.tno, ""), ids.get((row.tno, row.pno), "")) for row in rows]
    charted = {number: _chart(side.get("shot")) for number, side in sides.items()}
    for at, row in enumerate(rows):
        if waiting := charted.get(row.tno, {}).get(
            (row.action_number, row.period, row.pno, row.action_type, row.success)
        ):
            events[at] = events[at]._replace(place=waiting.pop(0))
    game.events += with_technical_free_throws(paired(events), 1)
    game.final_score = sides[AWAY]["score"].whole, sides[HOME]["score"].whole
    game.game_id = _id_in(path) or made_up_id(game)
    return game


def _chart(shots: Json) -> dict[tuple[str, ...], list[Place]]:
    """One team's shots, in order, under the fields that tell their rows."""
    marks = [mark for mark in records(shots.table(), Mark) if mark.x and mark.y]
    # A heave is nearer the wrong basket, so the period's other shots tell which way the team plays.
    periods = {mark.per for mark in marks}
    middles = {per: median(number(mark.x) for mark in marks if mark.per == per) for per in periods}
    found: dict[tuple[str, ...], list[Place]] = defaultdict(list)
    for mark in marks:
        along, across = number(mark.x) / 100, number(mark.y) / 100 - 0.5
        if middles[mark.per] > 50:
            along, across = 1 - along, -across
        found[mark[:5]].append(places.at(across * WIDTH, along * LENGTH - BASE_LINE_TO_BASKET))
    return found


def _oldest_first(rows: list[Row], rules: Rules) -> list[Row]:
    """The actions in order of play, each once. Older files don't number them, and there equal rows are two actions."""
    if all(row.action_number for row in rows):
        rows = list(dict.fromkeys(rows))
        return rows[::-1] if whole(rows[0].action_number) > whole(rows[-1].action_number) else rows
    first, last = ((_period(row, rules), -seconds(row.gt)) for row in (rows[0], rows[-1]))
    return rows[::-1] if first >= last else rows


def _period(row: Row, rules: Rules) -> int:
    period = whole(row.period)
    # Most files count overtimes from 1 again.
    return period + rules.periods if row.period_type.upper() == "OVERTIME" and period <= rules.periods else period


def _rules(feed: Json) -> Rules:
    periods, regular, overtime = (
        feed.get(name) for name in ("periodsMax", "periodLengthREGULAR", "periodLengthOVERTIME")
    )
    return Rules(
        periods.whole if periods else 4,
        60 * (regular.whole if regular else 10),
        60 * (overtime.whole if overtime else 5),
    )


def _id_in(path: str) -> str:
    """The game's number is in the name of the file, or of its folder as it is on the site."""
    file = PurePosixPath(path)
    number = re.search(r"(?<!\d)\d{5,7}(?!\d)", file.name) or re.fullmatch(r"\d{5,7}", file.parent.name)
    return number[0] if number else ""


def _add_players(game: Game, team: str, listed: Json) -> dict[str, str]:
    """Fill in one team's players, box score and starters, and return their ids by number."""
    entries = listed.fields()
    names = {entry.name: _name(entry) for entry in entries}
    shared = Counter(id_from_name(name, team) for name in names.values())
    ids = {}
    for entry in entries:
        name = names[entry.name]
        if shared[id_from_name(name, team)] > 1:
            name = f"{name} #{entry.get('shirtNumber').text or entry.name}"
        ids[entry.name] = key = id_from_name(name, team, within_team=True)
        game.players[key] = Player(name, team)
        minutes = entry.get("sMinutes").text
        played = seconds(minutes) if re.fullmatch(r"\d+:\d\d", minutes) else 0.0
        game.box.append(BoxLine(key, name, team, played, is_true(entry.get("starter").text)))
    starters = tuple(line.player_id for line in game.box if line.starter and line.team == team)
    game.events.append(Event(1, game.rules.period_seconds, Kind.ON_COURT, team, starters))
    return ids


def _name(entry: Json) -> str:
    for given, family in (("internationalFirstName", "internationalFamilyName"), ("firstName", "familyName")):
        if entry.get(family).text:
            return f"{entry.get(given).text} {entry.get(family).text}".strip()
    return entry.get("name").text or f"#{entry.get('shirtNumber').text}"


def _event(row: Row, rules: Rules, team: str, player: str) -> Event:
    period = _period(row, rules)
    kind, made, points = KINDS.get(row.action_type, Kind.STOPPAGE), is_true(row.success), 0
    counted: counts.Counts = ()
    if kind is Kind.SHOT:
        points = SHOTS[row.action_type] if made else 0
        counted = counts.shot(player, SHOTS[row.action_type], made)
    elif kind is Kind.FREE_THROW:
        points = int(made)
        counted = counts.free_throw(player, points)
    elif kind is Kind.FOUL:
        kind = Kind.TECHNICAL if TECHNICAL.search(row.sub_type) else Kind.FOUL
        counted = counts.each(Stat.FOUL, player)
    elif kind is Kind.TURNOVER:
        counted = counts.turnover(player)
    elif row.action_type == "rebound":
        counted = counts.rebound(player, row.sub_type)
    elif row.action_type in PLAIN_STATS:
        counted = counts.each(PLAIN_STATS[row.action_type], player)
    elif row.action_type in ("period", "game") and row.sub_type == "end":
        kind = Kind.END
    score = (whole(row.s2), whole(row.s1)) if row.s1 and row.s2 else None
    event = Event(period, seconds(row.gt), kind, team, (player,) if player else (), points, (), score, counted)
    if kind is Kind.SUBSTITUTION and row.sub_type == "in":
        return event._replace(players=(), entering=event.players)
    return event


FORMAT = Format("FIBA LiveStats", "Each game's data.json", read)
