"""ESPN's plays, which its summaries and hoopR's and wehoop's tables share."""

import re
from typing import NamedTuple

from scrapers.formats import counts, places
from scrapers.formats.common import kind_from_words, paired, with_technical_free_throws
from scrapers.game import FREE_THROWS, UNKNOWN_PLACE, Event, Game, Kind, Place, Stat
from scrapers.leagues import WITH_NBA_THREE_POINT_LINE
from scrapers.text.values import clocks, number, whole

GAME_TYPES = {1: "preseason", 2: "regular", 3: "playoffs", 5: "playoffs"}
SHOWPIECE = re.compile(r"all-star|rising stars|(cup|in-season tournament)\W+(championship|final)\b", re.IGNORECASE)
# College feeds give these rows of their own.
PLAIN_STATS = {"steal": Stat.STEAL, "block shot": Stat.BLOCK}
THREE_POINT_FEET, NBA_THREE_POINT_FEET = 23, 24  # from the basket, as the text rounds them
CORNER_FEET = 22  # from the basket to the three-point line in a corner
MIDDLE = 25  # feet from the side line to the basket


class Play(NamedTuple):
    period: str
    clock: str
    type: str
    text: str
    team: str
    first: str
    second: str
    third: str
    shooting: bool
    scoring: bool
    value: str
    x: str  # feet from the side line
    y: str  # feet out from the basket
    score: tuple[int, int] | None


def player_id(athlete: str) -> str:
    return f"espn:{whole(athlete)}" if athlete else ""


def add_events(game: Game, plays: list[Play]) -> None:
    clock = clocks(play.clock for play in plays)
    events = paired(_without_repeats([_event(play, clock[play.clock], game) for play in plays]))
    if game.league.startswith("college"):
        events, game.records_breaks = with_technical_free_throws(events, 2), True
    game.events += events


def _without_repeats(events: list[Event]) -> list[Event]:
    """A basket can be entered twice. The second leaves the score as it was, and without it the points add up."""
    scores = [event.score for event in events]
    unrepeated = [
        event
        for event, before in zip(events, [None, *scores], strict=False)
        if not (event.points and event.score and event.score == before)
    ]
    final = max(map(sum, filter(None, scores)), default=0)
    return unrepeated if sum(event.points for event in unrepeated) == final else events


def kind_of(play: Play) -> Kind:
    if play.type.lower() in PLAIN_STATS:
        return Kind.ON_COURT
    kind = kind_from_words(play.type.replace("FreeThrow", " Free Throw"))
    return Kind.SHOT if play.shooting and kind not in FREE_THROWS else kind


def _event(play: Play, clock: float, game: Game) -> Event:
    kind, words = kind_of(play), play.text.lower()
    named, points = tuple(filter(None, (play.first, play.second, play.third))), 0
    # A coach can be named too.
    first, second = (key if key in game.players else "" for key in (play.first, play.second))
    entering: tuple[str, ...] = ()
    counted: counts.Counts = ()
    if kind is Kind.SUBSTITUTION:
        if "subbing out" not in words and not words.endswith("exits the game"):
            entering, named = (play.first,) if play.first else (), (play.second,) if play.second else ()
    elif kind is Kind.SHOT:
        value = _value(play, game.league)
        points = value if play.scoring else 0
        if "heave" in play.type.lower() and not play.scoring:
            first = ""  # it counts against the team alone
        counted = counts.shot(first, value, play.scoring, second if play.scoring or "block" in words else "")
    elif kind in FREE_THROWS:
        # Some made ones have a value of 0, and in the G League one can be worth more.
        points = min(max(whole(play.value or "0"), 1), 3) if play.scoring else 0
        counted = counts.free_throw(first, points)
    elif kind is Kind.TURNOVER and play.type.lower() != "no turnover":
        counted = counts.turnover(first, second if "steal" in words else "")
    elif kind is Kind.FOUL and play.type.lower() != "no foul":
        counted = counts.each(Stat.FOUL, first, second if "double" in play.type.lower() else "")
    elif "rebound" in play.type.lower():
        counted = counts.rebound(first, play.type)
    elif play.type.lower() in PLAIN_STATS:
        counted = counts.each(PLAIN_STATS[play.type.lower()], first)
    place = _place(play) if kind is Kind.SHOT else UNKNOWN_PLACE
    return Event(whole(play.period), clock, kind, play.team, named, points, entering, play.score, counted, place)


def _value(play: Play, league: str) -> int:
    """What a shot is worth. A miss often has no value, and its text does not always say."""
    if (stated := whole(play.value or "0")) in (2, 3):
        return stated
    if said := re.search(r"(two|three) point", play.text.lower()):
        return 3 if said[1] == "three" else 2
    if "heave" in play.type.lower():
        return 3
    line = NBA_THREE_POINT_FEET if league in WITH_NBA_THREE_POINT_LINE else THREE_POINT_FEET
    place = _place(play)
    written = re.search(r"(\d{1,3})-foot", play.text)
    feet = int(written[1]) if written else round((place.distance or 0) / 10)
    return 3 if feet >= line or min(feet, abs(place.x or 0) / 10) >= CORNER_FEET else 2


def _place(play: Play) -> Place:
    """A shot that was not charted has coordinates far off the court, or those of the basket."""
    place = places.at(number(play.x) - MIDDLE, number(play.y)) if play.x and play.y else UNKNOWN_PLACE
    return place if place.distance or not places.FEET.search(play.text) else places.from_words(play.text)
