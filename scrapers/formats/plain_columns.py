"""The plain table's columns, and the other names that people give them."""

from typing import NamedTuple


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
