"""A list as people type it: whole names, with or without a status and a team, perhaps under headings."""

import re
from typing import NamedTuple

from scrapers.injuries.entries import FILLERS, LETTERS, STATUS, Entry, Known, Listing, checked, status_in, unknown_words
from scrapers.text.names import joined_suffixes

LONGEST_NAME = 5  # words
BETWEEN_CELLS = r"[,;:|\t()\[\]\"]| [-–—]+ |[–—]"
NEXT_HEADING = re.compile(rf"(?:{STATUS.pattern})\s*:\s*$", re.IGNORECASE)  # as in "Out: A. Probable: B"
# An unclear line that is not about one player, but about those under it.
OTHER_HEADING = re.compile(r":\W*$|\b(?:start|play|lineup|return)", re.IGNORECASE)
NUMBERING = re.compile(r"^\W*\d{1,3}[.)]")
LONGEST_SHOWN, LONGEST_WORD = 200, 40  # characters
WORD = re.compile(r"[^\W_][\w.'’`]*")


class _Found(NamedTuple):
    start: int
    end: int
    name: str


def read_plain(text: str, known: Known) -> Listing:
    """A name alone, or with only an injury, is out. A line that is just a team, or just a status, holds for the lines
    under it.

    A team's lines end at the next empty one.
    """
    listing, team, usual, first_under = Listing(), "", None, 0
    for line in re.sub(" +", " ", text).splitlines():
        bare = line.strip(' \t:,;|"-*#•')
        if not bare:
            if len(listing.entries) > first_under:
                team = ""
        elif known.team(bare) and not known.is_player(bare):
            team, usual, first_under = known.team(bare), None, len(listing.entries)
        elif STATUS.fullmatch(bare) and not known.is_player(bare):
            usual = status_in(bare)
        elif entries := line_entries(line, known, usual):
            listing.entries += [entry._replace(team=entry.team or team) for entry in entries]
        elif team and "," not in line and (status := _status(line)):
            name = _first_cell(bare)
            unknown = _unknown(line.replace(name, ","), known, has_status=True)
            listing.entries.append(Entry(_shown(line), name, checked(status, unknown), team, unknown=tuple(unknown)))
        else:
            listing.entries.append(Entry(_shown(line), _first_cell(bare)))
            if OTHER_HEADING.search(line) and _unknown(line, known, has_status=False):
                usual = ""
            team = ""  # it may be the heading of a team that is spelt some other way
    return listing


def line_entries(line: str, known: Known, usual: str | None = None) -> list[Entry]:
    """An entry for each whole name in a line, with the status after it, else the one that leads the line."""
    line = joined_suffixes(line)
    if not (names := _names(line, known)):
        return []
    opening, shown = NUMBERING.sub("", line[: names[0].start]), _shown(line)
    tails = [line[name.end : end] for name, end in zip(names, [*(name.start for name in names[1:]), None], strict=True)]
    cells = (cell.strip() for rest in (opening, *tails) for cell in re.split(BETWEEN_CELLS, STATUS.sub(",", rest)))
    strangers = [cell for cell in cells if known.has_surname(cell) and not known.team(cell)]
    leading, leading_team, entries = _status(opening), _team(opening, known), []
    has_status = bool(leading or usual)
    unknown = _unknown(opening, known, has_status)
    for tail in tails:
        unknown += _unknown(tail, known, has_status or _status(tail) is not None)
    if leading is None and usual is None and any(_status(tail) not in (None, "Out") for tail in tails):
        leading = ""  # "A, B probable" may or may not speak of A
    if leading is None and usual is None and any(FILLERS.intersection(tail.casefold().split()) for tail in tails[:-1]):
        leading = ""  # nor does "A is out for B" say what B is
    for name, tail in zip(names, tails, strict=True):
        heading = NEXT_HEADING.search(tail)
        own = _status(tail[: heading.start()] if heading else tail)
        status = checked(next(one for one in (own, leading, usual, "Out") if one is not None), unknown)
        his = shown if len(line) <= LONGEST_SHOWN else _shown(name.name + tail)
        entries.append(Entry(his, name.name, status, _team(tail, known) or leading_team, unknown=tuple(unknown[:3])))
        leading = status_in(heading[0]) if heading else leading
    return entries + [Entry(shown if len(line) <= LONGEST_SHOWN else _shown(cell), cell) for cell in strangers]


def _unknown(words: str, known: Known, has_status: bool) -> list[str]:
    """The words that are not understood. A team is, as is a cell with a letter for a status or with another's name."""
    cells = re.split(f"({BETWEEN_CELLS})", words)
    for place, cell in enumerate(cells):
        name = STATUS.sub("", cell).strip()
        is_name = " " in name and name.istitle() and known.has_surname(name)
        if is_name or known.team(cell.strip()) or cell.strip().casefold() in LETTERS:
            cells[place] = ""
    text = "".join(cells)
    unknown = unknown_words(text, has_status)
    # As in "out against Miami".
    return [] if has_status and known.team(" ".join(unknown)) else unknown


def _shown(line: str) -> str:
    return " ".join(line.split())[:LONGEST_SHOWN]


def _names(line: str, known: Known) -> list[_Found]:
    """The whole names: first those written given name first, and then "Surname, Given" among the words left."""
    words, found = list(WORD.finditer(line)), []
    free = [True] * len(words)
    for is_turned in (False, True):
        for first in range(len(words)):
            for last in range(min(first + LONGEST_NAME, len(words)) - 1, first - 1, -1):
                start, end = words[first].start(), words[last].end()
                name = _name(line, start, end, is_turned) if all(free[first : last + 1]) else ""
                if name and known.is_player(name):
                    found.append(_Found(start, end, name))
                    free[first : last + 1] = [False] * (last + 1 - first)
    return sorted(found)


def _name(line: str, start: int, end: int, is_turned: bool) -> str:
    """This part of the line as a name, if it could be one."""
    part = line[start:end]
    if is_turned:
        halves = re.fullmatch(r"([^,]+),([^,]+)", part)
        # The surname opens its cell: "Walter" in "Ja'Kobe Walter, Craig" is a fragment.
        opens = not re.search(r"[^\W\d]\s*$", re.split(BETWEEN_CELLS, line[max(start - LONGEST_WORD, 0) : start])[-1])
        part = f"{halves[2].strip()} {halves[1].strip()}" if halves and opens else ""
    return "" if re.search(BETWEEN_CELLS, part) else part


def _status(words: str) -> str | None:
    """A letter such as Q counts only as a cell of its own."""
    found = {status_in(cell) for cell in re.split(BETWEEN_CELLS, words)} - {None}
    return "" if len(found) > 1 else next(iter(found), None)


def _team(words: str, known: Known) -> str:
    """A team counts only as a cell of its own: "out against Miami" doesn't move anyone there."""
    teams = {known.team(cell.strip()) for cell in re.split(BETWEEN_CELLS, words)} - {""}
    return teams.pop() if len(teams) == 1 else ""


def _first_cell(line: str) -> str:
    return re.split(BETWEEN_CELLS, STATUS.sub(",", line))[0].strip()
