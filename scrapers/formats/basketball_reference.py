"""Basketball-Reference's play-by-play and box score pages, as a user saved them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag

from scrapers.containers import Document, Markup
from scrapers.formats import counts, places
from scrapers.formats.common import kind_from_words, running_score, value_from_words
from scrapers.formats.interface import Context, Format
from scrapers.game import FREE_THROWS, UNKNOWN_PLACE, Box, BoxLine, Event, Found, Game, Kind, Player, Refusal, Stat
from scrapers.leagues import league_rules
from scrapers.teams import code_of_team
from scrapers.text.values import dates, seconds

HEADING = re.compile(r"(?:(.*): )?(.+) (?:at|vs\.?) (.+) (Play-By-Play|Box Score), (\w+ \d+, \d{4})", re.IGNORECASE)
PLAYER_LINK = re.compile(r"/players/\w/([\w.]+)\.html")
PLAYOFFS = re.compile(r"\bGame \d|Play-In", re.IGNORECASE)
# A foul can sit in either team's column, so only these say whose player someone is.
IN_OWN_COLUMN = re.compile(r"makes|misses|enters the game|rebound by")


class Line(NamedTuple):
    """A row of the table. `words` is its text without the players, who are `(id, name)`."""

    period: int
    clock: float
    team: str
    words: str
    people: list[tuple[str, str]]
    score: tuple[int, int] | None


def read(document: Document, context: Context) -> Iterable[Found] | None:
    if isinstance(document, Markup) and "/boxscores/" in document.text and "/players/" in document.text:
        return [_page(document.text, context.unfinished)]
    return None


def _page(text: str, so_far: bool) -> Game | Box:
    page = BeautifulSoup(text, "lxml")
    heading = next(filter(None, (HEADING.match(" ".join(h1.text.split())) for h1 in page.find_all("h1"))), None)
    if not heading:
        raise Refusal("it is neither the play-by-play page nor the box score page of a game")
    occasion, away, home, page_kind, day = heading.groups()
    date = dates([day])[day]
    league = "wnba" if "/wnba/players/" in text and "/wnba/boxscores/" in text[:20_000] else "nba"
    # The Hornets of before 2002 have another code than today's.
    away, home = ("CHH" if team == "CHA" and date < "2003" else team for team in map(code_of_team, (away, home)))
    game_id = f"{date.replace('-', '')}0{home}"
    if page_kind.lower() == "box score":
        return Box(game_id, list(_box_lines(page, (away, home))), date)
    game = Game(game_id, "Basketball-Reference", away, home, {}, date=date, league=league)
    game.rules = league_rules(league, int(date[:4]))
    game.game_type = _game_type(occasion or "")
    final = [int(score.text) for score in page.select("div.scorebox div.score") if score.text.isdecimal()]
    game.final_score = (final[0], final[1]) if len(final) == 2 else None
    lines = list(_lines(page, away, home))
    game.players = _players(lines)
    game.events = [_event(line, game) for line in lines]
    # Old pages have no row for the end. Theirs is a table that closes on the final score.
    closed = "</table>" in text.rpartition(f'id="q{lines[-1].period}"')[2] if lines else False
    if closed and game.final_score and game.final_score in (line.score for line in lines):
        game.events.append(Event(lines[-1].period, 0.0, Kind.END))
    elif so_far:
        game.final_score = None
    return game


def _game_type(occasion: str) -> str:
    if PLAYOFFS.search(occasion):
        return "playoffs"
    return "other" if re.search(r"\bFinal\b|Championship|All-Star", occasion) else "regular"


def _people(cell: Tag) -> list[tuple[str, str]]:
    links = ((PLAYER_LINK.search(str(link.get("href"))), link.text.strip()) for link in cell.find_all("a"))
    return [(f"bbref:{match[1]}", name) for match, name in links if match]


def _lines(page: BeautifulSoup, away: str, home: str) -> Iterator[Line]:
    first = page.find("tr", id="q1")
    if first is None:
        raise Refusal("it is cut off before its play-by-play")
    period = 1
    for row in first.find_next_siblings("tr") or first.find_all_next("tr"):
        if start := re.fullmatch(r"q(\d+)", str(row.get("id"))):
            period = int(start[1])
        cells = row.find_all("td")
        if len(cells) < 2 or not re.match(r"\d+:\d\d", cells[0].text):
            continue
        score = next(filter(None, (running_score(cell.text.strip()) for cell in cells[2:])), None)
        for cell, team in ((cells[1], away), (cells[-1], home)) if len(cells) > 2 else ((cells[1], ""),):
            words = " ".join("".join(part for part in cell.strings if part.parent and part.parent.name != "a").split())
            if re.search("[a-z]", words):
                yield Line(period, seconds(cells[0].text.strip()), team, words, _people(cell), score)


def _players(lines: list[Line]) -> dict[str, Player]:
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    teams = {line.team for line in lines} - {""}
    for line in lines:
        if line.team and (IN_OWN_COLUMN.search(line.words) or line.words.startswith("Turnover")):
            for position, person in enumerate(line.people):
                rival = position and re.search("block by|steal by", line.words)
                votes[person].update(teams - {line.team} if rival else [line.team])
    players = {person[0]: Player(person[1], count.most_common(1)[0][0]) for person, count in votes.items() if count}
    # Two team-mates can both be "A. Williams". Their links hold two letters of each given name.
    shared = Counter(players.values())
    for player_id, player in players.items():
        if shared[player] > 1 and (given := re.search(r"([a-z]{2})\d\dw?$", player_id)):
            players[player_id] = player._replace(name=re.sub(r"^\w\.", f"{given[1].title()}.", player.name))
    return players


def _event(line: Line, game: Game) -> Event:
    kind, named = kind_from_words(line.words), tuple(player_id for player_id, _ in line.people)
    if kind is Kind.SUBSTITUTION:
        # With one link left, the words' place tells which of the two it is.
        entering, leaving = (named[:1], named[1:]) if len(named) == 2 or line.words.endswith("for") else ((), named)
        return Event(line.period, line.clock, kind, line.team, leaving, entering=entering)
    points = value_from_words(line.words) if line.words.startswith("makes") else 0
    actor = game.players.get(named[0]) if named and kind in (Kind.FOUL, Kind.TECHNICAL) else None
    team, counted = actor.team if actor else line.team, _counts(line, kind, points)
    place = places.from_words(line.words) if kind is Kind.SHOT else UNKNOWN_PLACE
    return Event(line.period, line.clock, kind, team, named, points, (), line.score, counted, place)


def _counts(line: Line, kind: Kind, points: int) -> counts.Counts:
    player, other, *_ = *(player_id for player_id, _ in line.people), "", ""
    if kind is Kind.SHOT:
        return counts.shot(player, value_from_words(line.words), bool(points), other)
    if kind in FREE_THROWS:
        return counts.free_throw(player, points)
    if kind is Kind.TURNOVER:
        return counts.turnover("", stealer=player) if "by Team" in line.words else counts.turnover(player, other)
    if kind is Kind.FOUL:
        return counts.each(Stat.FOUL, player, other if line.words.startswith("Double") else "")
    return counts.rebound(player, line.words) if "rebound" in line.words else ()


def _box_lines(page: BeautifulSoup, teams: tuple[str, str]) -> Iterator[BoxLine]:
    tables = page.find_all("table", id=re.compile(r"^(box-\w+-game-basic|\w+_basic)$"))
    if len(tables) != 2:
        raise Refusal("it is cut off before the end of its box score")
    for team, table in zip(teams, tables, strict=True):
        rows = [(people[0], row.find_all("td")) for row in table.select("tbody tr") if (people := _people(row))]
        for order, ((player_id, name), cells) in enumerate(rows):
            minutes = next((cell.text for cell in cells if re.fullmatch(r"\d+:\d\d", cell.text)), "0")
            yield BoxLine(player_id, name, team, seconds(minutes), order < 5)


FORMAT = Format("Basketball-Reference", "A saved play-by-play page, with or without its box score page", read)
