"""The plain table's columns, the other names that people give them, and the template's example rows."""

import re
from collections import defaultdict
from typing import NamedTuple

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


class Row(NamedTuple):
    game: str
    team: str
    period: str
    clock: str
    player1: str
    player2: str
    player3: str
    player4: str
    player5: str
    date: str = ""
    opponent: str = ""
    venue: str = ""
    game_type: str = ""
    score: str = ""
    team_score: str = ""
    opponent_score: str = ""
    possessions: str = ""
    opponent_possessions: str = ""

    @property
    def players(self) -> list[str]:
        return [name for name in (self.player1, self.player2, self.player3, self.player4, self.player5) if name]


OTHER_SPELLINGS = {
    **dict.fromkeys(("gameid", "gameno", "gamenumber", "match"), "game"),
    **dict.fromkeys(("quarter", "half", "qtr"), "period"),
    **dict.fromkeys(("time", "timeleft", "timeremaining", "gameclock"), "clock"),
    **dict.fromkeys(("scorefor", "pointsfor", "ourscore", "teampoints", "us"), "teamscore"),
    **dict.fromkeys(
        ("scoreagainst", "pointsagainst", "oppscore", "theirscore", "opponentpoints", "them"), "opponentscore"
    ),
    **dict.fromkeys(("poss", "teampossessions", "possessionsfor", "ourpossessions"), "possessions"),
    **dict.fromkeys(("oppposs", "opppossessions", "possessionsagainst", "theirpossessions"), "opponentpossessions"),
    "gamedate": "date",
    **dict.fromkeys(("opp", "opponents", "opposition", "vs"), "opponent"),
    "homeaway": "venue",
    "runningscore": "score",
    **{f"p{place}": f"player{place}" for place in range(1, 6)},
}


def standard(keys: list[str]) -> list[str]:
    present = set(keys)
    return [name if OTHER_SPELLINGS.get(name) in present else OTHER_SPELLINGS.get(name, name) for name in keys]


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
