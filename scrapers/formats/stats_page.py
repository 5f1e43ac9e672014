"""STATS LLC's play-by-play pages. They come by the thousand, so lxml reads them directly."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from scrapers.containers import Document, Markup
from scrapers.formats import counts, places
from scrapers.formats.common import kind_from_words, value_from_words
from scrapers.formats.interface import Context, Format
from scrapers.game import FREE_THROWS, Event, Found, Game, Kind, Place, Player, Refusal, Stat
from scrapers.leagues import league_rules
from scrapers.teams import team_code
from scrapers.text.names import id_from_name
from scrapers.text.values import dates, seconds, whole

# The roles of the row's own team's players. A `rival` is of the other team, and a jump ball's players of either.
OWN_SIDE = ("own", "mate", "entering")
PLAYERS_ONLY = (Kind.SUBSTITUTION, Kind.SHOT, Kind.FREE_THROW)
PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"Substitution: (?P<entering>.*?) ?in for ?(?P<own>.*?)\.?$",
        r"Starting Lineup - (?P<own>.+)",
        r"Jump Ball: (?P<either>.+?) vs\. (?P<second>.+?)(?: -- (?P<third>.+) gains possession)?\.$",
        r".*foul committed by (?P<own>.+)\.$",
        r"(?P<rival>.+) steals the ball from (?P<own>.+)\.$",
        r"(?P<rival>.+) blocks an? (?P<own>.+?)(?: (?:3-point|[a-z]{3,})\b(?!.* [A-Z]).*)?\.$",
        r"(?P<own>.+?) (?:makes|misses|dunks)\b(?:.*?\. (?P<mate>.+) with the assist)?",
        r"(?P<own>.+?) (?:with an?|is charged|kicks|ejected)\b",
    )
]
DATE = re.compile(r"[A-Z][a-z]+ \d{1,2}, \d{4}")
# The pages don't say what kind of game it is: opening and closing days, by the year in which the season ends.
REGULAR_SEASONS = {
    2008: ("2007-10-30", "2008-04-16"),
    2009: ("2008-10-28", "2009-04-16"),
    2010: ("2009-10-27", "2010-04-14"),
    2011: ("2010-10-26", "2011-04-13"),
    2012: ("2011-12-25", "2012-04-26"),
    2013: ("2012-10-30", "2013-04-17"),
    2014: ("2013-10-29", "2014-04-16"),
    2015: ("2014-10-28", "2015-04-15"),
    2016: ("2015-10-27", "2016-04-13"),
    2017: ("2016-10-25", "2017-04-12"),
    2018: ("2017-10-17", "2018-04-11"),
    2019: ("2018-10-16", "2019-04-10"),
}


class Sentence(NamedTuple):
    kind: Kind
    words: str  # without the names
    points: int
    names: tuple[tuple[str, str], ...]  # each role and name, with the one who acts first
    place: Place


class Row(NamedTuple):
    period: str
    clock: str
    team: str
    words: str
    away_score: str
    home_score: str


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if isinstance(document, Markup) and ("shsPBPRow" in document.text or "shsMorePBPRow" in document.text):
        return [_game(document.text, context.unfinished)]
    return None


def _game(text: str, so_far: bool) -> Game:
    # Building the tree is most of the time, so leave out the host site's menus and the cells' styles.
    content = re.sub(r'<td class="shs(?:Nam|Num|Tot)D">', "<td>", text[max(text.find('<div id="shsBody"'), 0) :])
    page = etree.fromstring(content.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    table = [
        Row._make([("".join(map(str, cell.itertext())) if len(cell) else cell.text or "").strip() for cell in row])
        for row in page.iter("tr")
        if len(row) == 6 and re.search("PBPRow|shsColTtlRow", row.get("class", ""))
    ]
    header = next((row for row in table if row.clock == "Time"), None)
    if header is None:
        raise Refusal("it is cut off before its play-by-play")
    league = "wnba" if re.search(r"/wnba/(pbp|boxscore)\.asp", text) else "nba"
    away, home = team_code(header.away_score, league), team_code(header.home_score, league)
    info = " ".join(str(piece) for div in page.iterfind(".//div[@class='shsGameInfo']") for piece in div.itertext())
    date = next(iter(dates(DATE.findall(info)[:1]).values()), None)
    code = re.search(r"gamecode=(\d{10})", text)
    if not code and not date:
        raise Refusal("it shows neither a date nor a game code")
    game = Game(code[1] if code else f"{date}-{away}-{home}", "STATS page", away, home, {}, date=date, league=league)
    game.date = date = date or dates([game.game_id[:8]])[game.game_id[:8]]
    game.rules, game.game_type = league_rules(league, int(date[:4])), _game_type(date, league)
    final = [cell.text or "" for cell in page.iterfind(".//td[@class='shsMastheadScore']")]
    game.final_score = (whole(final[0]), whole(final[1])) if len(final) == 2 and not so_far else None
    _add_events(game, [row for row in table if row.clock != "Time"])
    return game


def _game_type(date: str, league: str) -> str:
    year = int(date[:4]) + 1 if date[5:7] > "08" else int(date[:4])
    if league != "nba" or year not in REGULAR_SEASONS:
        return "regular"
    first, last = REGULAR_SEASONS[year]
    if date < first:
        return "preseason"
    return "playoffs" if date > last else "regular"


@lru_cache(maxsize=1 << 15)
def _sentence(text: str) -> Sentence:
    match = next(filter(None, (pattern.match(text) for pattern in PATTERNS)), None)
    names = {role: name for role, name in match.groupdict().items() if name} if match else {}
    for name in names.values():
        text = text.replace(name, "")
    points = value_from_words(text) if re.search(r"\b(makes|dunks)\b", text) else 0
    own_first = sorted(names.items(), key=lambda pair: pair[0] != "own")
    return Sentence(kind_from_words(text), text, points, tuple(own_first), places.from_words(text))


def _add_events(game: Game, rows: list[Row]) -> None:
    teams = {code: team_code(code, game.league) for code in {row.team for row in rows}}
    periods = {label: _period(label, game.rules.periods) for label in {row.period for row in rows}}
    said = [(teams[row.team], _sentence(row.words)) for row in rows]
    ids = _identify(game, said)
    for row, (team, sentence) in zip(rows, said, strict=True):
        roles = {}
        for role, name in sentence.names:
            options = ids.get(name, {})
            if len(options) == 1:
                (roles[role],) = options.values()
            elif player_id := options.get(_side(role, team, game)):
                roles[role] = player_id
        entering = (roles.pop("entering"),) if "entering" in roles else ()
        score = (whole(row.away_score), whole(row.home_score)) if row.away_score and row.home_score else None
        period, clock, named = periods[row.period], seconds(row.clock), tuple(roles.values())
        kind, points, counted = sentence.kind, sentence.points, _counts(sentence, roles)
        game.events.append(Event(period, clock, kind, team, named, points, entering, score, counted, sentence.place))


def _side(role: str, team: str, game: Game) -> str:
    """A name that both teams have goes by its part in the sentence."""
    if role == "rival":
        return game.opponent(team)
    return team if role in OWN_SIDE else ""


def _counts(sentence: Sentence, roles: dict[str, str]) -> counts.Counts:
    player, rival = roles.get("own", ""), roles.get("rival", "")
    if sentence.kind is Kind.SHOT:
        return counts.shot(player, value_from_words(sentence.words), bool(sentence.points), roles.get("mate", rival))
    if "rebound" in sentence.words:
        return counts.rebound(player, sentence.words)
    if sentence.kind in FREE_THROWS:
        return counts.free_throw(player, sentence.points)
    if sentence.kind is Kind.TURNOVER:
        return counts.turnover(player, rival)
    return counts.each(Stat.FOUL, player) if sentence.kind is Kind.FOUL else ()


def _period(label: str, regulation: int) -> int:
    overtime = re.fullmatch(r"(\d*)OT(\d*)", label)
    return regulation + int(overtime[1] or overtime[2] or 1) if overtime else whole(label)


def _identify(game: Game, said: list[tuple[str, Sentence]]) -> dict[str, dict[str, str]]:
    """Fill in the game's players, and return each name's id on each team that has a player so called."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    listed = set()
    for team, (kind, _, _, names, _) in said:
        for role, name in names:
            if role in OWN_SIDE and team in (game.away, game.home):
                votes[name][team] += 1
                # Other rows can name a whole team or a coach.
                if name not in listed and (kind in PLAYERS_ONLY or _is_full_name(name, kind)):
                    listed.add(name)
    ids: dict[str, dict[str, str]] = {}
    for name in sorted(listed):
        # Under a fifth of a name's rows are a slip of the scorer's. More are a namesake's.
        teams = [team for team, count in votes[name].items() if count * 5 > votes[name].total()]
        for team in teams:
            player_id = id_from_name(name, team, within_team=len(teams) > 1)
            game.players.setdefault(player_id, Player(name, team))
            ids.setdefault(name, {})[team] = player_id
    return ids


def _is_full_name(name: str, kind: Kind) -> bool:
    return " " in name and name != "Trail Blazers" and kind in (Kind.ON_COURT, Kind.FOUL, Kind.TURNOVER)


FORMAT = Format("STATS LLC", "A saved play-by-play page", read)
