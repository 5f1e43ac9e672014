"""The league's own report, as text. Its lines can break anywhere, so it is read as one stream of words.

The date, the match-up and the team stand only on a group's first row. A row is "Surname Jr., Given Status Reason".
"""

import re

from scrapers.injuries.entries import STATUSES, Entry, Known, Listing, Matchup
from scrapers.injuries.plain import line_entries
from scrapers.teams import NAMES, OTHER_NAMES, code_of_team
from scrapers.text.names import PARTICLES, joined_suffixes
from scrapers.text.values import dates

TEAMS = {"".join(name.split()): name for name in [*OTHER_NAMES, *NAMES["nba"].values(), *NAMES["wnba"].values()]}
STATUS = rf"\b(?:{'|'.join(STATUSES)})\b"
WORD = r"[^\W\d][\w.'’`-]{0,30}"
SUFFIX = r"(?:\s+(?:Jr\.?|Sr\.?|II|III|IV))?"
MATCHUP = r"\b(?P<away>[A-Z]{2,4})\s?@\s?(?P<home>[A-Z]{2,4})\b"
MARK = re.compile(
    "|".join(
        [
            r"(?P<date>\b\d\d?/\d\d?/\d{4})",
            MATCHUP,
            "(?P<team>{})".format("|".join(r"\s*".join(map(re.escape, name.split())) for name in TEAMS.values())),
            r"(?P<missing>NOT\s*YET\s*SUBMITTED)",
            rf"(?<![\w.'’`-])(?P<surname>{WORD}{SUFFIX}),\s*(?P<given>(?:{WORD}\s+){{1,3}}?)(?P<status>{STATUS})",
        ]
    )
)
TITLES_AND_TIMES = re.compile(
    r"Injury\s*Report:\s*[\d/]+\s*[\d:]+\s*[AP]M|Page\s*\d+\s*of\s*\d+|\d\d?:\d\d\s*\(ET\)"
    r"|Game\s*Date\s*Game\s*Time\s*Matchup\s*Team\s*Player\s*Name\s*Current\s*Status\s*Reason"
)
SIGNS = re.compile(rf"Injury\s*Report:\s*\d|NOT\s*YET\s*SUBMITTED|{STATUS}\s+(?:Injury/Illness|G\s*League|Not\s*With)")


def is_official(text: str) -> bool:
    rows = any(mark["status"] or mark["missing"] for mark in MARK.finditer(text))
    has_teams = any(mark["team"] or mark["home"] for mark in MARK.finditer(text))
    return rows and bool(SIGNS.search(text) or (has_teams and re.search(MATCHUP, text)))


def read_official(text: str, known: Known) -> Listing:
    text = re.sub(r"(?<=[^\W\d])-\s+(?=[^\W\d])", "-", joined_suffixes(TITLES_AND_TIMES.sub("\n", text)))
    marks = list(MARK.finditer(text))
    listing, missing = Listing(), set()
    date, team, sides = "", "", set[tuple[str, str]]()
    listing.entries += _strays(text[: marks[0].start()], known)
    for place, mark in enumerate(marks):
        before = text[marks[place - 1].end() if place else 0 : mark.start()]
        after = text[mark.end() : marks[place + 1].start() if place + 1 < len(marks) else None]
        if mark["date"]:
            date, team = dates([mark["date"]], day_first=False)[mark["date"]], ""
        elif mark["home"]:
            # A team with nobody to report has no rows. That is sure only once the next team or game begins.
            listing.submitted |= sides
            away, home = (known.team(mark[side]) or mark[side] for side in ("away", "home"))
            listing.games.append(Matchup(date, away, home))
            team, sides = "", {(date, away), (date, home)}
        elif mark["team"]:
            name = TEAMS["".join(mark["team"].split())]
            team = known.team(name) or code_of_team(name)
            listing.submitted |= {(date, game.away) for game in listing.games[-1:] if game.home == team}
        elif mark["missing"]:
            missing.add((date, team))
        else:
            surname, given = _surname(mark, before, known), " ".join(mark["given"].split())
            line = " ".join(f"{surname}, {given} {mark['status']} {after}".split())
            listing.entries.append(Entry(line, f"{given} {surname}", mark["status"], team, date))
            listing.submitted.add((date, team))
        listing.entries += [entry._replace(date=date) for entry in _strays(after, known)]
    listing.submitted = {(date, team) for date, team in listing.submitted - missing if team}
    return listing


def _surname(row: re.Match[str], before: str, known: Known) -> str:
    """Nothing parts a surname of several words from the reason before it, so the longest known name is taken."""
    surname, words = " ".join(row["surname"].split()), before.split()[-2:]
    longer = [" ".join([*words[start:], surname]) for start in range(len(words))]
    for option in [*longer, surname]:
        if known.is_player(f"{row['given']} {option}"):
            return option
    return longer[-1] if words and words[-1].lower() in PARTICLES else surname


def _strays(between: str, known: Known) -> list[Entry]:
    """What lies between rows is a reason, unless it has a status: a line typed in, or a row that came apart."""
    entries = []
    for line in between.splitlines():
        if found := line_entries(line, known):
            entries += found
        elif re.search(STATUS, line):
            entries.append(Entry(" ".join(line.split())))
    return entries
