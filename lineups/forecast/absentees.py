"""Who is out, from a pasted list."""

import re

from lineups.season import Season, find_player
from scrapers.text.names import parse


def read_absentees(season: Season, text: str) -> tuple[frozenset[str], list[str]]:
    """The players named in a pasted list, and why each other entry was passed over.

    Entries are lines, or are parted by commas. Words around a full name, such as a team or an injury, are ignored.
    """
    full = {key: f" {' '.join(parse(name).words)} " for key, name in season.players[["player_id", "name"]].to_numpy()}
    full = {key: name for key, name in full.items() if len(name.split()) > 1}

    def within(entry: str) -> set[str]:
        words = f" {' '.join(parse(entry).words)} "
        return {key for key, name in full.items() if name in words}

    found: set[str] = set()
    problems = []
    for line in text.splitlines():
        entries = [entry.strip() for entry in re.split(r"[,;]", line) if entry.strip()]
        # Injury reports write "James, LeBron".
        if (
            len(entries) == 2
            and not within(line)
            and (turned := within(f"{entries[1].split()[0]} {entries[0].split()[-1]}"))
        ):
            entries = [full[min(turned)]]
        for entry in entries:
            named = within(entry)
            try:
                found |= named if len(named) == len({full[key] for key in named}) > 0 else {find_player(season, entry)}
            except ValueError as error:
                problems.append(str(error))
    return frozenset(found), problems
