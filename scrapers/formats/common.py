"""Steps that several formats share."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import PurePosixPath

from scrapers.game import MAX_EVENTS, Event, Found, Game, Kind, Refusal, Refused, is_league_id
from scrapers.text.names import with_accents
from scrapers.text.tables import Record, Table
from scrapers.text.values import league_game_id

MAX_GAMES = 30_000
NO_PLAYS = "it has no play-by-play; the game may not have been played yet"
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
SCORE = re.compile(r"(\d{1,3}) ?[-–:] ?(\d{1,3})")


def each_game(
    rows: Iterable[Record],
    read_game: Callable[[str, list[Record]], Found],
    read_id: Callable[[str], str] = league_game_id,
) -> Iterator[Found]:
    """Read the games of a table whose first field is the game. A bad one costs none of the others."""
    groups: dict[str, list[Record]] = {}
    for label, group in _by_first_column(rows).items():
        try:
            groups.setdefault(read_id(label), []).extend(group)
        except Refusal as refusal:
            # A total or a note under the table fills a cell or two, and is no game.
            if any(sum(map(bool, row)) > 2 for row in group):
                yield Refused("", str(refusal))
    for game_id in list(groups):
        try:
            if len(groups[game_id]) > MAX_EVENTS:
                raise Refusal(f"it has more than {MAX_EVENTS:,} rows, the limit for one game")
            yield read_game(game_id, groups.pop(game_id))
        except Refusal as refusal:
            yield Refused(f"game {game_id}", str(refusal))


def _by_first_column(rows: Iterable[Record]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = defaultdict(list)
    for label, run in groupby(rows, itemgetter(0)):
        groups[label] += run
        if len(groups) > MAX_GAMES:
            raise Refusal(f"it has more than {MAX_GAMES:,} games, the limit for one file")
    return groups


def with_game_id(table: Table, game_id: str) -> Table:
    """The table, with a column for the game if it has none."""
    if "gameid" in table.keys:
        return table
    return Table(["game_id", *table.header], ([game_id, *row] for row in table.rows))


def league_id_in(path: str) -> str:
    """The league's id in a file's name, if any."""
    # Without its zeros, an id that starts 20 could as well be a date.
    numbers = re.findall(r"(?<!\d)(?:\d{10}|(?!20)\d{8})(?!\d)", PurePosixPath(path).name)
    return next(filter(is_league_id, (digits.zfill(10) for digits in numbers)), "")


def date_in(path: str) -> str | None:
    """The date in a file's name, if it has one such as 2025-01-31."""
    match = ISO_DATE.search(PurePosixPath(path).name)
    with suppress(ValueError):
        return date.fromisoformat(match[0]).isoformat() if match else None
    return None


def made_up_id(game: Game) -> str:
    """An id for a game that has none: its teams, and a mark of its opening events, which a later copy repeats."""
    opening = [(event.clock, event.team, event.points) for event in game.events if event.points][:10]
    return f"{game.away}-{game.home}-{zlib.crc32(repr(opening).encode()):08x}"


def commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each first value, the second that most often goes with it. One stray row then changes nothing."""
    votes = Counter(pairs)
    chosen = dict.fromkeys((first for first, _ in votes), "")
    for (first, second), _ in reversed(votes.most_common()):
        chosen[first] = second
    return chosen


def given_name_first(name: str) -> str:
    """A name that a feed writes as `SURNAME, GIVEN`, in the usual order and letter case."""
    surname, _, given = (part.strip() for part in name.partition(","))
    words = f"{given.replace(',', ' ')} {surname}".split()
    if name.isupper():
        words = [
            word if re.fullmatch(r"II|III|IV|.J|(?!JR|SR|ST)[B-DF-HJ-NP-TV-XZ]{2}", word) else word.title()
            for word in words
        ]
        words = [re.sub(r"^Mc(\w)", lambda match: f"Mc{match[1].upper()}", word) for word in words]
    return " ".join(words)


def free_throw_points(description: str) -> int:
    """The points of a free throw that the league describes. In the G League one can be worth two or three."""
    # Not every missed free throw says MISS, but every made one gives the player's points.
    if "PTS)" not in description:
        return 0
    if " 3PT" in description:
        return 3
    return 2 if " 2PT" in description else 1


def value_from_words(words: str) -> int:
    """What a shot or a free throw that a site describes in English is worth."""
    if "free throw" in words:
        return 1
    return 3 if "3-pt" in words or "3-point" in words else 2


@lru_cache(maxsize=1 << 14)
def running_score(text: str) -> tuple[int, int] | None:
    match = SCORE.fullmatch(text)
    return (int(match[1]), int(match[2])) if match else None


def league_name(player_id: str, short_name: str) -> str:
    """A player's full name from the list that ships with nba_api, or else the feed's short one.

    The list lacks some accents that the feeds have.
    """
    return with_accents(_league_names().get(player_id, short_name), short_name)


@cache
def _league_names() -> dict[str, str]:
    from nba_api.stats.static import players  # slow to import, and most formats have no need of it

    return {str(player["id"]): player["full_name"] for player in players.get_players() + players.get_wnba_players()}


def paired(events: Iterable[Event]) -> list[Event]:
    """Join a feed's separate rows for leaving and entering into whole substitutions."""
    joined: list[Event] = []
    waiting: dict[tuple[int, float, str, bool], list[int]] = {}
    for event in events:
        if event.kind is Kind.SUBSTITUTION and bool(event.players) != bool(event.entering):
            moment = event.period, event.clock, event.team
            if halves := waiting.get((*moment, not event.players)):
                half = joined[at := halves.pop(0)]
                joined[at] = half._replace(
                    players=half.players or event.players, entering=half.entering or event.entering
                )
                continue
            waiting.setdefault((*moment, bool(event.players)), []).append(len(joined))
        joined.append(event)
    return joined


def with_technical_free_throws(events: Iterable[Event], shots: int) -> list[Event]:
    """For a feed that doesn't mark them: the other team's next `shots` free throws after a technical foul."""
    marked, offender, owed = [], "", 0
    for event in events:
        if event.kind is Kind.TECHNICAL:
            offender, owed = event.team, shots
        elif event.kind in (Kind.SHOT, Kind.TURNOVER, Kind.FOUL):
            owed = 0
        elif event.kind is Kind.FREE_THROW and owed and event.team != offender:
            event, owed = event._replace(kind=Kind.TECHNICAL_FREE_THROW), owed - 1
        marked.append(event)
    return marked


def stated_five(period: int, clock: float, team: str, before: set[str] | None, now: set[str]) -> list[Event]:
    """The events for a source that lists who is on court. `before` is `None` at the start of a period."""
    if before is None:
        return [Event(period, clock, Kind.ON_COURT, team, tuple(sorted(now)))]
    swap = Event(period, clock, Kind.SUBSTITUTION, team)
    leaving = [swap._replace(players=(player,)) for player in sorted(before - now)]
    return paired(leaving + [swap._replace(entering=(player,)) for player in sorted(now - before)])


@lru_cache(maxsize=1 << 12)
def kind_from_words(text: str) -> Kind:
    """The kind of an event that a site describes in English, given without the players' names."""
    return next((kind for words, kind in _WORDS if words.search(text)), Kind.STOPPAGE)


_WORDS = [
    (re.compile(pattern, re.IGNORECASE), kind)
    for pattern, kind in {
        r"^end (of|period|game)": Kind.END,
        r"enters the game|^substitution": Kind.SUBSTITUTION,
        r"eject": Kind.EJECTION,
        r"technical free throw|free throw\W+technical": Kind.TECHNICAL_FREE_THROW,
        r"free throw": Kind.FREE_THROW,
        r"turnover|steals the ball|^traveling": Kind.TURNOVER,
        r"\btech|\bt\.foul|illegal defense|defensive (three|3).second|def 3 sec|taunting|flopping": Kind.TECHNICAL,
        r"foul|^offensive charge": Kind.FOUL,
        r"delay of game": Kind.STOPPAGE,
        r"rebound|jump ?ball|violation|kick|goaltending|starting lineup": Kind.ON_COURT,
        r"\b(makes|misses|dunks|blocks|shot|miss)\b": Kind.SHOT,
    }.items()
]
