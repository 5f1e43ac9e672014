"""Steps that several formats share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter

from scrapers.game import MAX_EVENTS, Event, Found, Kind, Refusal, Refused, Stat
from scrapers.text.tables import Row
from scrapers.text.values import league_game_id

MAX_GAMES = 30_000
SHOTS = {
    1: (Stat.MISSED_FREE_THROW, Stat.MADE_FREE_THROW),
    2: (Stat.MISSED_TWO, Stat.MADE_TWO),
    3: (Stat.MISSED_THREE, Stat.MADE_THREE),
}
SCORE = re.compile(r"(\d{1,3}) ?[-–:] ?(\d{1,3})")


def each_game(
    rows: Iterable[Row], read_game: Callable[[str, list[Row]], Found], read_id: Callable[[str], str] = league_game_id
) -> Iterator[Found]:
    """Read the games of a table whose first column is the game. A bad one costs none of the others."""
    groups: dict[str, list[Row]] = {}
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


def _by_first_column(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for label, run in groupby(rows, itemgetter(0)):
        groups[label] += run
        if len(groups) > MAX_GAMES:
            raise Refusal(f"it has more than {MAX_GAMES:,} games, the limit for one file")
    return groups


@lru_cache(maxsize=1 << 14)
def running_score(text: str) -> tuple[int, int] | None:
    match = SCORE.fullmatch(text)
    return (int(match[1]), int(match[2])) if match else None


def league_name(player_id: str) -> str | None:
    """A player's full name from the list that ships with nba_api, for the feeds that give only an initial."""
    return _league_names().get(player_id)


@cache
def _league_names() -> dict[str, str]:
    from nba_api.stats.static import players  # slow to import, and most formats have no need of it

    return {str(player["id"]): player["full_name"] for player in players.get_players() + players.get_wnba_players()}


def shot(value: int, made: bool) -> Stat:
    """The count for an attempt worth one, two or three points."""
    return SHOTS[value][made]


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
