"""What every format becomes: a `Game` of `Event`s, and what the reconstruction makes of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from functools import lru_cache, partial
from typing import Any, NamedTuple

MAX_PERIODS = 20
MAX_EVENTS = 5000
MAX_GAMES_LISTED = 20
MAX_PLAYERS_OF_A_TEAM = 300
MAX_MOVES = 100_000  # in one file; ten years of the NBA's transactions are 9,000
LEAGUE_OF_PREFIX = {"00": "nba", "10": "wnba", "20": "g-league"} | dict.fromkeys(("13", "14", "15", "16"), "summer")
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


FREE_THROWS = (Kind.FREE_THROW, Kind.TECHNICAL_FREE_THROW)
# These can name a coach, or a player on the bench.
CAN_NAME_THE_BENCH = (Kind.TECHNICAL, Kind.EJECTION, Kind.STOPPAGE)


class Stat(StrEnum):
    """What a box score counts."""

    MADE_TWO = auto()
    MISSED_TWO = auto()
    MADE_THREE = auto()
    MISSED_THREE = auto()
    MADE_FREE_THROW = auto()
    MISSED_FREE_THROW = auto()
    EXTRA_POINT = auto()  # each point after the first, of a G League free throw that is worth two or three
    OFFENSIVE_REBOUND = auto()
    DEFENSIVE_REBOUND = auto()
    ASSIST = auto()
    STEAL = auto()
    BLOCK = auto()
    TURNOVER = auto()
    FOUL = auto()  # one that counts towards fouling out


TWOS, THREES = (Stat.MADE_TWO, Stat.MISSED_TWO), (Stat.MADE_THREE, Stat.MISSED_THREE)
# A rebound that the feed calls neither offensive nor defensive. The shot before it tells.
REBOUND = "rebound"
# The kind of credit that says that a player was ejected.
EJECTION = "ejection"
Count = tuple[str, str]  # a player's id, or "" for the whole team, and a `Stat` or `REBOUND`


class MoveSource(StrEnum):
    """How it is known that a player joined or left a team."""

    SIGNING = "signing"
    TRADE = "trade"
    WAIVER = "waiver"
    ROSTER = "roster"
    UNDATED_ROSTER = "undated roster"  # it holds only after all the stored games
    BOX_SCORE = "box score"
    CORRECTION = "correction"


TRANSACTIONS = (MoveSource.SIGNING, MoveSource.TRADE, MoveSource.WAIVER)


class Place(NamedTuple):
    """Where a shot was taken, in tenths of a foot from the basket. `None` is not recorded."""

    distance: int | None = None
    x: int | None = None  # to the right, for one who faces the basket
    y: int | None = None  # out towards the middle of the court


UNKNOWN_PLACE = Place()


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
    place: Place = UNKNOWN_PLACE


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

    def is_over(self, period: int, time: float, score: tuple[int, int] | None) -> bool:
        """Whether a game has ended at this moment. Without a score, it is taken to need no overtime."""
        return period >= self.periods and time == self.end(period) and not (score and score[0] == score[1])


SHORT_QUARTERS = Rules(4, 600)
HALVES = Rules(2, 1200)
SHORTEST_HALF = 16 * 60  # where a table doesn't say, a period this long is taken for a half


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

    def mark(self, reason: str, applies: bool = True) -> None:
        """Add one reason to those that it has or, if that no longer applies, take it away."""
        others = [other for other in self.reason.split("; ") if other not in ("", reason)]
        self.reason = "; ".join([*others, reason] if applies else others)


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
    # A shot's `Place`
    distance: int | None = None
    x: int | None = None
    y: int | None = None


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
    box: "list[BoxLine]" = field(default_factory=list)  # the file's own box score
    did_not_play: "list[BoxLine]" = field(default_factory=list)  # those whom a box score lists without time
    team_names: dict[str, str] = field(default_factory=dict)  # by code, where the feed gives them
    records_breaks: bool = False  # whether the feed has the substitutions between periods
    whole_minutes: bool = False  # whether the feed's clock has no seconds
    unfinished: bool = False
    origin: object = None  # one object for all the games of one file, or of one stored season

    def __getstate__(self) -> dict[str, Any]:
        """Columns pass between processes several times as fast as named tuples."""
        return vars(self) | {name: list(zip(*vars(self)[name], strict=True)) for name in ("plays", "credits")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, kind in (("plays", Play), ("credits", Credit)):
            state[name] = list(map(partial(tuple.__new__, kind), zip(*state[name], strict=True)))
        vars(self).update(state)

    @property
    def recorded(self) -> set[str]:
        """The one team or the two whose stints it has."""
        return {self.stints[0].team, self.stints[-1].team}

    @property
    def shot_detail(self) -> int:
        """2 if its shots' places were recorded, 1 if only their distances, and otherwise 0."""
        places = any(credit.x is not None for credit in self.credits)
        return places + any(credit.distance is not None for credit in self.credits)

    def opponent(self, team: str) -> str:
        return self.home if team == self.away else self.away

    def score_for(self, team: str) -> tuple[int, int] | None:
        """The final score with this team's points first."""
        return self.final_score[::-1] if self.final_score and team != self.away else self.final_score


class BoxLine(NamedTuple):
    player_id: str
    name: str
    team: str
    seconds: float
    starter: bool


class Result(NamedTuple):
    """What tells a game from all others where no file has its id."""

    away: str
    home: str
    score: tuple[int, int]


class Box(NamedTuple):
    """A box score, or only its heading: evidence about a game, not a game."""

    game_id: str
    lines: list[BoxLine]
    date: str | None = None
    result: Result | None = None
    game_type: str = ""


class Fixture(NamedTuple):
    """A schedule's row. Teams are empty where it names none."""

    game_id: str
    date: str
    home: str = ""
    away: str = ""
    game_type: str = ""  # where the schedule says it
    neutral: bool = False


class Move(NamedTuple):
    """A player's joining or leaving a team, or his line on its roster. A season's `rosters` has the first eight."""

    date: str  # empty on an undated roster
    team: str
    player_id: str  # empty where he has only a name
    name: str
    change: str
    source: str
    contract: str = ""
    position: str = ""
    league: str = ""  # where the file tells it
    origin: object = None  # one object for all the moves of one file


class Refused(NamedTuple):
    """A file, or one game in it, that was not read."""

    name: str
    cause: str


class Note(NamedTuple):
    """Something that the user should know of a file that was read."""

    text: str


class Part(NamedTuple):
    """Some of a game's rows, whose others may be in another table. `whole` makes the game of them all."""

    game_id: str
    rows: list[Any]
    whole: Callable[[str, list[Any]], Game]


Found = Game | Part | Box | Fixture | Move | Note | Refused


@lru_cache(maxsize=1 << 14)
def is_league_id(game_id: str) -> bool:
    """Whether this is an id of the NBA or one of its leagues: league, kind of game, season, number."""
    # The G League's are drawn narrowly, since a date such as 2015031513 begins as they do.
    return re.fullmatch(r"[01]0[1-6]\d{7}|(1[3-6]|20)[2-6][0-3]\d00\d{3}", game_id) is not None


def league_of(game_id: str) -> str:
    return LEAGUE_OF_PREFIX.get(game_id[:2], "other")


def year_in_id(game_id: str) -> int:
    """The year in which a league id's season began. The id has its last two digits, and the NBA began in 1946."""
    return 1946 + (int(game_id[3:5]) - 46) % 100


def game_type_of(game_id: str) -> str:
    """The kind of game in a league id. All-star games, cup finals and summer leagues are other."""
    league, kind = league_of(game_id), game_id[2]
    if league == "summer":
        return "other"
    if kind == "5" and league == "nba":
        return "playoffs"  # the play-in, where the other leagues have a cup
    return {"1": "preseason", "2": "regular", "4": "playoffs"}.get(kind, "other")


def listed(game_ids: list[str]) -> str:
    """Some games for a sentence, such as "game 7" or "2 games: 7, 9". Of many, only the first are named."""
    if len(game_ids) == 1:
        return f"game {game_ids[0]}"
    more = " and more" if len(game_ids) > MAX_GAMES_LISTED else ""
    return f"{len(game_ids):,} games: {', '.join(game_ids[:MAX_GAMES_LISTED])}{more}"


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
        game.events = [_with_ids(event, new_ids) for event in game.events]
        game.box = [line._replace(player_id=new_ids.get(line.player_id, line.player_id)) for line in game.box]


def _with_ids(event: Event, new_ids: dict[str, str]) -> Event:
    return event._replace(
        players=tuple(new_ids.get(key, key) for key in event.players),
        entering=tuple(new_ids.get(key, key) for key in event.entering),
        counts=tuple((new_ids.get(key, key), stat) for key, stat in event.counts),
    )
