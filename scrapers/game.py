"""What every format becomes: a `Game` of `Event`s, and what the reconstruction makes of it."""

import re
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

MAX_PERIODS = 20
MAX_EVENTS = 5000
GAME_TYPES = ("regular", "playoffs", "preseason", "other")


class Refusal(ValueError):
    """A file or a game that can't be used. The message gives the cause in the user's terms."""


class Kind(IntEnum):
    SHOT = auto()
    FREE_THROW = auto()
    TECHNICAL_FREE_THROW = auto()
    TURNOVER = auto()
    FOUL = auto()
    TECHNICAL = auto()
    EJECTION = auto()
    SUBSTITUTION = auto()
    STOPPAGE = auto()  # a timeout or a review
    ON_COURT = auto()  # anything else that places players on court: a rebound, a steal, a list of starters
    SCOREBOARD = auto()  # points that the running score shows and no event explains
    END = auto()


class Stat(StrEnum):
    """What a box score counts."""

    MADE_TWO = auto()
    MISSED_TWO = auto()
    MADE_THREE = auto()
    MISSED_THREE = auto()
    MADE_FREE_THROW = auto()
    MISSED_FREE_THROW = auto()
    OFFENSIVE_REBOUND = auto()
    DEFENSIVE_REBOUND = auto()
    ASSIST = auto()
    STEAL = auto()
    BLOCK = auto()
    TURNOVER = auto()
    FOUL = auto()  # one that counts towards fouling out


# A rebound that the feed calls neither offensive nor defensive. The shot before it tells.
REBOUND = "rebound"
Count = tuple[str, str]  # a player's id, or "" for the whole team, and a `Stat` or `REBOUND`


class Event(NamedTuple):
    """One row of a feed. `clock` is the seconds left in the period.

    `players` are those it names, of either team, with the one who acts or leaves first. `entering` is who comes
    on, or everyone that the feed could mean. `score` is the running score, away then home. `counts` is what it
    adds to the box score.
    """

    period: int
    clock: float
    kind: Kind
    team: str = ""
    players: tuple[str, ...] = ()
    points: int = 0
    entering: tuple[str, ...] = ()
    score: tuple[int, int] | None = None
    counts: tuple[Count, ...] = ()


class Player(NamedTuple):
    name: str
    team: str


class Rules(NamedTuple):
    """How long a game is."""

    periods: int = 4
    period_seconds: int = 720
    overtime_seconds: int = 300

    def length(self, period: int) -> int:
        return self.period_seconds if period <= self.periods else self.overtime_seconds

    def end(self, period: int) -> int:
        """Seconds from the opening tip to the end of `period`."""
        return min(period, self.periods) * self.period_seconds + max(period - self.periods, 0) * self.overtime_seconds


SHORT_QUARTERS = Rules(4, 600)


@dataclass(slots=True)
class Stint:
    """An unbroken spell of one unit within a period. `None` is not recorded; `reason` says why it is inferred."""

    team: str
    period: int
    start: float
    end: float
    five: frozenset[str]
    points_for: int | None = None
    points_against: int | None = None
    possessions_for: int | None = None
    possessions_against: int | None = None
    reason: str = ""


class Play(NamedTuple):
    """A score, a possession's end or both, with the numbers of the two teams' stints that it counts for."""

    period: int
    time: float
    team: str
    points: int
    possession: int
    stint: int
    opponent_stint: int


class Credit(NamedTuple):
    """One count for one player, or for his team, with the numbers of the two teams' stints that it counts for."""

    period: int
    time: float
    team: str
    player_id: str
    kind: str
    stint: int
    opponent_stint: int


@dataclass
class Game:
    """One game. A feed fills `events`; a table that states the fives outright fills `stints`."""

    game_id: str
    source: str
    away: str
    home: str
    players: dict[str, Player]
    events: list[Event] = field(default_factory=list)
    date: str | None = None
    game_type: str = "regular"
    league: str = "nba"
    rules: Rules = Rules()  # noqa: RUF009 (a named tuple can't change)
    final_score: tuple[int, int] | None = None
    venue_known: bool = True
    stints: list[Stint] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)
    credits: list[Credit] = field(default_factory=list)
    foul_limit: int | None = None
    file: str = ""
    box_gap: float | None = None
    origin: object = None  # one object for all the games of one file, or of one stored season

    @property
    def recorded(self) -> set[str]:
        """The one team or the two whose stints it has."""
        return {self.stints[0].team, self.stints[-1].team}


class BoxLine(NamedTuple):
    player_id: str
    name: str
    team: str
    seconds: float
    starter: bool


class Box(NamedTuple):
    """A box score: evidence about a game, not a game."""

    game_id: str
    lines: list[BoxLine]
    date: str | None = None


class Fixture(NamedTuple):
    """A schedule's row. Teams are empty where it names none."""

    game_id: str
    date: str
    home: str = ""
    away: str = ""


class Refused(NamedTuple):
    """A file, or one game in it, that was not read."""

    name: str
    cause: str


Found = Game | Box | Fixture | Refused


def is_league_id(game_id: str) -> bool:
    """Whether this is the NBA's or the WNBA's own id: league, kind of game, season, number."""
    return re.fullmatch(r"[01]0[1-6]\d{7}", game_id) is not None


def game_type_of(game_id: str) -> str:
    """The kind of game in a league id. The play-in counts as playoffs; all-star games and cup finals are other."""
    return {"1": "preseason", "2": "regular", "4": "playoffs", "5": "playoffs"}.get(game_id[2], "other")


def league_rules(league: str, year: int) -> Rules:
    if league != "wnba":
        return Rules()
    return Rules(2, 1200) if year < 2006 else SHORT_QUARTERS


def foul_limit(game: Game) -> int:
    """The personal foul that puts a player out: the sixth in the NBA's leagues and in 48 minutes, else the fifth."""
    if game.league in ("nba", "wnba") or game.rules.end(game.rules.periods) >= 48 * 60:
        return 6
    return 5


def league_game(
    game_id: str, source: str, sides: dict[str, str], players: dict[str, Player], events: list[Event]
) -> Game:
    """A game under the league's id, which tells its league, type and length. `sides` maps away and home to teams."""
    if len(set(sides.values())) != 2:
        raise Refusal("it does not show two teams playing")
    league = "wnba" if game_id.startswith("10") else "nba"
    year = 1946 + (int(game_id[3:5]) - 46) % 100
    game = Game(game_id, source, sides["away"], sides["home"], players, events, league=league)
    game.game_type, game.rules = game_type_of(game_id), league_rules(league, year)
    if events and max(event.clock for event in events) <= SHORT_QUARTERS.period_seconds:
        game.rules = SHORT_QUARTERS  # as in summer leagues
    return game


def rename_players(game: Game, new_ids: dict[str, str]) -> None:
    """Give some of a reconstructed game's players other ids, in place."""
    if any(old != new for old, new in new_ids.items()):
        players = {new: game.players[old] for old, new in new_ids.items() if old in game.players}
        game.players = {key: player for key, player in game.players.items() if key not in new_ids} | players
        for stint in game.stints:
            stint.five = frozenset(new_ids.get(key, key) for key in stint.five)
        game.credits = [
            credit._replace(player_id=new_ids[credit.player_id]) if credit.player_id in new_ids else credit
            for credit in game.credits
        ]
