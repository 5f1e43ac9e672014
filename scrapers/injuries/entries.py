"""What every kind of report is read into, and the words that a line may have. Any other word makes it unclear."""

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
# They say why a player is listed, and so a name with only these beside it is out.
REASONS = frozenset(
    """
    abdomen abdominal achilles acl adductor ankle arm bicep biceps bone calf cartilage chest chin collarbone core disc
    ear elbow eye face facial fascia femur fibula finger foot forearm glute groin hamstring hand head heel hip index
    jaw joint knee kneecap labrum lcl leg ligament lumbar mcl meniscus midfoot mouth muscle nasal neck nerve nose
    oblique patella patellar pcl pectoral pelvic pelvis pinky plantar quad quadriceps rib ribs shin shoulder soleus
    spine tailbone tendon thigh thumb tibia toe tooth tricep triceps ucl wrist left right lower upper low high big
    great middle ring bilateral medial lateral mild severe broken bruise bruised concussion contusion cramp cramps
    discomfort dislocated dislocation effusion fracture fractured hernia hyperextension impingement inflammation
    injured injuries injury irritation laceration pain procedure reaction reconditioning reconstruction recovery rehab
    repair rupture ruptured sore soreness spasm spasms sprain sprained stiffness strain strained stress subluxation
    surgery swelling tear tightness torn ill illness flu sick migraine covid protocol protocols health safety
    conditioning load maintenance management rest personal family reasons bereavement pregnancy maternity suspension
    trade pending assignment g league two way report list and pg sg sf pf c f
    """.split()  # noqa: SIM905
)
MEDICAL = re.compile(r"\w+(?:itis|osis|opathy|ectomy|oscopy)")
# They only make a sentence of a status. Without one, they leave it unsaid whether he plays.
FILLERS = frozenset(
    """
    a again against an are as at back be been due for game has her his indefinitely is listed now officially remains
    ruled season still the to today tonight v vs was will with
    monday tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
DURATION = re.compile(r"\b\d{1,2}(?:-\d{1,2})?\+? (?:day|game|week|month)s?\b", re.IGNORECASE)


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


def unknown_words(text: str, has_status: bool) -> list[str]:
    """The words of `text` that are no status and no reason. With a status, those that join them up are known too."""
    text = STATUS.sub(" ", text.replace("’", "'"))
    words = re.findall(r"[^\W_]+|[?%]", (DURATION.sub(" ", text) if has_status else text).casefold())
    # "Back" alone is as likely a return as an injury.
    is_injury = "back" in words and ("(back" in text.casefold() or not REASONS.isdisjoint(words))
    joining = FILLERS if has_status else {"back"} if is_injury else set()
    return [word for word in words if not (word in REASONS or word in joining or MEDICAL.fullmatch(word))]


def checked(status: str, unknown: list[str]) -> str:
    """The status that stands beside unknown words. One that takes a player's minutes away doesn't."""
    return "" if unknown and status in ("Out", "Doubtful") else status
