"""The `<bbgame>` XML that college stats crews produce with StatCrew, Genius or StatBroadcast."""

import re
from collections import Counter
from collections.abc import Iterable

from lxml import etree

from scrapers.containers import Document, Markup
from scrapers.formats import counts
from scrapers.formats.common import date_in, given_name_first, made_up_id, paired, with_technical_free_throws
from scrapers.formats.interface import Context, Format
from scrapers.game import BoxLine, Event, Found, Game, Kind, Player, Refusal, Rules, Stat
from scrapers.text.names import id_from_name, tidy
from scrapers.text.values import date_reader, is_true, number, seconds, whole

Element = etree._Element

PLAIN_STATS = {"ASSIST": Stat.ASSIST, "STEAL": Stat.STEAL, "BLOCK": Stat.BLOCK}
KINDS = {
    **dict.fromkeys(("GOOD", "MISS"), Kind.SHOT),
    **dict.fromkeys((*PLAIN_STATS, "REBOUND"), Kind.ON_COURT),
    "TURNOVER": Kind.TURNOVER,
    "FOUL": Kind.FOUL,
    "SUB": Kind.SUBSTITUTION,
}
WHOLE_TEAM = ("TM", "TEAM", "")
# Crews write "Texas A&M" unescaped. Escaping it also leaves no entity to expand.
BARE_AMPERSAND = re.compile(r"&(?!(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if not isinstance(document, Markup) or not (start := re.search(r"<bbgame[\s>]", document.text[:5000])):
        return None
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, encoding="utf-8")
    text = BARE_AMPERSAND.sub("&amp;", document.text[start.start() :])
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise Refusal(f"its XML is cut off or damaged ({error})") from error
    return [_game(root, context)]


def _child(parent: Element, path: str) -> Element:
    if (child := parent.find(path)) is None:
        raise Refusal(f"it is damaged: it has no {path}")
    return child


def _text(element: Element | None, name: str, default: str = "") -> str:
    return (element.get(name, "").strip() if element is not None else "") or default


def _game(root: Element, context: Context) -> Game:
    venue, sides = _child(root, "venue"), {side: _child(root, f"team[@vh='{side}']") for side in "VH"}
    if root.find("plays/period/play") is None:
        raise Refusal("it is a box score without play-by-play; ask the stats crew for the XML with plays, and use that")
    names = {side: tidy(_text(team, "name", _text(team, "id"))) for side, team in sides.items()}
    teams = {side: tidy(_text(team, "id", names[side])).upper() for side, team in sides.items()}
    if teams["V"] == teams["H"]:
        teams = names
    game = Game("", FORMAT.name, teams["V"], teams["H"], {}, team_names={teams[side]: names[side] for side in sides})
    _describe(game, venue, root.find(".//rules"), context)
    ids = {side: _add_players(game, teams[side], team) for side, team in sides.items()}
    status, periods = root.find("status"), root.findall("plays/period")
    game.unfinished = not is_true(_text(status, "complete", "Y"))
    events = []
    for period in periods:
        number_ = whole(_text(period, "number"))
        events += [_event(play, number_, teams, ids) for play in period.iterfind("play")]
        if not game.unfinished or period is not periods[-1] or _text(status, "clock") == "00:00":
            events.append(Event(number_, 0.0, Kind.END))
    game.events += with_technical_free_throws(paired(events), 2)
    # Older files leave out the changes between periods.
    swaps = (event for event in events if event.kind is Kind.SUBSTITUTION and event.period > 1)
    game.records_breaks = any(swap.clock == game.rules.length(swap.period) for swap in swaps)
    away, home = (_text(team.find("linescore"), "score") for team in sides.values())
    game.final_score = (whole(away), whole(home)) if away and home and not game.unfinished else None
    # Different games can share a `gameid`.
    game.game_id = _text(venue, "sbid") or made_up_id(game)
    return game


def _describe(game: Game, venue: Element, rules: Element | None, context: Context) -> None:
    day = _text(venue, "date")
    game.date = date_reader([day], None, usual=False)(day) if day else date_in(context.path)
    minutes, overtime = number(_text(rules, "minutes", "20")), number(_text(rules, "minutesot", "5"))
    game.rules = Rules(whole(_text(rules, "prds", "2")), round(minutes * 60), round(overtime * 60))
    game.foul_limit = whole(_text(rules, "fouls", "5")) or None
    gender = _text(venue, "gender", "M" if game.rules.periods == 2 else "W").upper()
    game.league = "college-men" if gender.startswith("M") else "college-women"
    game.game_type = "playoffs" if is_true(_text(venue, "postseason")) else "regular"
    game.venue_known = not is_true(_text(venue, "neutralgame"))


def _add_players(game: Game, team: str, listed: Element) -> dict[str, str]:
    """Fill in one team's players, box score and starters, and return their ids by shirt number."""
    entries = [entry for entry in listed.iterfind("player") if _text(entry, "uni").upper() not in WHOLE_TEAM]
    names = [given_name_first(_text(entry, "name", _text(entry, "checkname"))) for entry in entries]
    shared = Counter(id_from_name(name, team) for name in names)
    ids = {}
    for entry, name in zip(entries, names, strict=True):
        shirt = _text(entry, "uni")
        if not name or shared[id_from_name(name, team)] > 1:
            name = f"{name} #{shirt}".strip()
        key = id_from_name(name, team, within_team=True)
        if shirt not in ids or is_true(_text(entry, "gp")):
            ids[shirt] = key
        game.players[key] = Player(name, team)
        minutes = _text(entry.find("stats"), "min", "0").rstrip("+-") or "0"
        played = seconds(minutes) if ":" in minutes else number(minutes) * 60
        game.box.append(BoxLine(key, name, team, played, is_true(_text(entry, "gs"))))
    starters = tuple(line.player_id for line in game.box if line.starter and line.team == team)
    game.events.append(Event(1, game.rules.period_seconds, Kind.ON_COURT, team, starters))
    return ids


def _event(play: Element, period: int, teams: dict[str, str], ids: dict[str, dict[str, str]]) -> Event:
    side, action, detail = (_text(play, name).upper() for name in ("vh", "action", "type"))
    player = ids.get(side, {}).get(_text(play, "uni"), "")
    kind, made, points = KINDS.get(action, Kind.STOPPAGE), action == "GOOD", 0
    counted: counts.Counts = ()
    if kind is Kind.SHOT and detail == "FT":
        kind, points = Kind.FREE_THROW, int(made)
        counted = counts.free_throw(player, points)
    elif kind is Kind.SHOT:
        value = 3 if detail == "3PTR" else 2
        points = value if made else 0
        counted = counts.shot(player, value, made)
    elif kind is Kind.FOUL:
        kind = Kind.TECHNICAL if detail.startswith("TECH") else Kind.FOUL
        counted = counts.each(Stat.FOUL, player)
    elif kind is Kind.TURNOVER:
        counted = counts.turnover(player)
    elif action == "REBOUND":
        counted = counts.rebound(player, f"{detail} {_text(play, 'desc')}")
    elif action in PLAIN_STATS:
        counted = counts.each(PLAIN_STATS[action], player)
    away, home = _text(play, "vscore"), _text(play, "hscore")
    score = (whole(away), whole(home)) if away and home else None
    clock, named = seconds(_text(play, "time")), (player,) if player else ()
    event = Event(period, clock, kind, teams.get(side, ""), named, points, (), score, counted)
    return event._replace(players=(), entering=named) if kind is Kind.SUBSTITUTION and detail == "IN" else event


FORMAT = Format("College XML", "The stats crew's XML of each game, from StatCrew, Genius or StatBroadcast", read)
