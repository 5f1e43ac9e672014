"""The example game of the plain table's template, which people leave in above their own."""

import re
from collections import defaultdict

from scrapers.formats.plain_columns import Row
from scrapers.game import Note

LEFT_OUT = Note("the template's example game was left out")
# The period, clock, score and players' numbers of each row of data/plain-table-template.csv and .xlsx.
EXAMPLE = (
    ("1", "10:00", ("0", "0"), "12345"),
    ("1", "4:30", ("11", "8"), "12367"),
    ("2", "10:00", ("18", "17"), "45678"),
    ("2", "6:10", ("24", "26"), "12345"),
    ("3", "10:00", ("37", "33"), "12345"),
    ("3", "3:45", ("48", "45"), "12367"),
    ("4", "10:00", ("55", "50"), "45678"),
    ("4", "7:20", ("59", "57"), "12346"),
    ("4", "0:00", ("72", "68"), ""),
)
# A real game can share the rows at which periods begin and end, and the example can have lost a row or two.
MIN_ROWS = 7


def without_example(rows: list[Row]) -> list[Row]:
    """The rows that are not the example's. It is known by its times and scores, since its names get replaced."""
    places: dict[tuple[str, str, str], dict[int, int]] = defaultdict(dict)
    for place, row in enumerate(rows):
        if (number := _number_in_example(row)) is not None:
            places[row.game, row.date, row.team].setdefault(number, place)
    example = {place for found in places.values() if len(found) >= MIN_ROWS for place in found.values()}
    return [row for place, row in enumerate(rows) if place not in example]


def _number_in_example(row: Row) -> int | None:
    """Which of the example's rows this is, if any. Without scores, it must have the example's players."""
    for number, (period, clock, score, five) in enumerate(EXAMPLE):
        # A spreadsheet saves 4:30 as 04:30:00.
        if row.period == period and re.match(rf"(0?0:)?0?{clock}\b", row.clock):
            if row.team_score or row.opponent_score:
                same = (row.team_score, row.opponent_score) == score
            else:
                same = row.players == [f"Player {digit}" for digit in five]
            if same:
                return number
    return None
