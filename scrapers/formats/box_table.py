"""BoxScoreTraditionalV3's table of players, saved as CSV."""

from collections import Counter
from collections.abc import Iterator

from scrapers.formats.common import each_game
from scrapers.game import Box, BoxLine, Found
from scrapers.text.tables import Row, Table, select
from scrapers.text.values import clocks, whole

COLUMNS = ("gameid", "teamtricode", "personid", "firstname", "familyname", "minutes")
REQUIRED = set(COLUMNS)


def read(table: Table) -> Iterator[Found]:
    return each_game(select(table, COLUMNS), _box)


def _box(game_id: str, rows: list[Row]) -> Box:
    seconds = clocks(row[5] or "0" for row in rows)
    listed: Counter[str] = Counter()
    lines = []
    for _, team, person, first, last, minutes in dict.fromkeys(rows):
        listed[team] += 1  # starters come first
        name = f"{first} {last}".strip()
        lines.append(BoxLine(str(whole(person)), name, team.upper(), seconds[minutes or "0"], listed[team] <= 5))
    return Box(game_id, lines)
