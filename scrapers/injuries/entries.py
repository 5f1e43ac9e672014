"""What every kind of report is read into, and the words for a status."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from scrapers.teams import team_key

STATUSES = ("Out", "Doubtful", "Questionable", "Probable", "Available")
NOT = r"(?:not|won't|isn't|can't|will not)"
WORDS = {
    "Out": rf"out|inactive|suspended|unavailable|{NOT} (?:be )?(?:available|active|fit|playing|play)",
    "Doubtful": rf"doubtful|(?:unlikely|{NOT} (?:expected|likely)) to play",
    "Questionable": "questionable|ques|gtd|dtd|game[- ]time decision|day[- ]to[- ]day",
    "Probable": "probable|prob|(?:expected|likely) to play",
    "Available": r"available|active|fit|healthy|cleared|playing|will play|starting|will start|in(?=\W*$)",
}
STATUS = re.compile("|".join(rf"(?P<{status}>\b(?:{words})\b)" for status, words in WORDS.items()), re.IGNORECASE)
LETTERS = {"o": "Out", "d": "Doubtful", "q": "Questionable", "p": "Probable"}


class Known(NamedTuple):
    """What a reader must know of the season, since only that tells where a name begins and ends."""

    is_player: Callable[[str], bool]  # of a whole name, given name first
    has_surname: Callable[[str], bool]  # whether some words end as a player's name does
    teams: Mapping[str, str]  # codes, by the `team_key` of each way to write a team
    dates: Sequence[Set[str]] = ()  # the ISO dates that a report may be for, the likeliest first

    def team(self, text: str) -> str:
        return self.teams.get(team_key(text), "") if text else ""


class Entry(NamedTuple):
    """One line about one player. Whatever it doesn't say, or says unclearly, is empty."""

    line: str
    name: str = ""  # given name first
    status: str = ""
    team: str = ""
    date: str = ""
    player_id: str = ""
    unknown: tuple[str, ...] = ()  # the words that were not understood


class Matchup(NamedTuple):
    date: str
    away: str
    home: str


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    games: list[Matchup] = field(default_factory=list)
    submitted: set[tuple[str, str]] = field(default_factory=set)  # each date and team whose whole report this has


def status_in(text: str) -> str | None:
    """The status that some words give: `None` if they give none, and empty if they give two, or deny one."""
    text = text.replace("’", "'")
    if letter := LETTERS.get(text.strip(" ()[]-–—:,;\t").lower()):
        return letter
    found = {str(match.lastgroup) for match in STATUS.finditer(text)}
    if not found:
        return None
    is_denied = re.search(rf"\b(?:{NOT}|no longer) (?:ruled |be )?(?:out|doubtful|questionable|probable)\b", text, re.I)
    return found.pop() if len(found) == 1 and not is_denied else ""


def given_first(name: str) -> str:
    """Jaren Jackson Jr., from "Jackson Jr., Jaren" or as it stands."""
    surname, _, given = joined_suffixes(name).partition(",")
    return " ".join(f"{given} {surname}".split())


def joined_suffixes(text: str) -> str:
    """The text with one space, and no comma, before each Jr. or III."""
    return re.sub(r"(?:, ?|(?<=[a-z]))(Jr|Sr|II|III|IV)\b", r" \1", text)
