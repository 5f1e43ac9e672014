"""Lines for a player to pass, on his minutes or his counts, and the names that people give those counts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scrapers.text.tables import key

# Each count, and what else it is called, without case, spaces or punctuation.
STATS = {
    "minutes": ("min", "mins", "minute", "mp"),
    "points": ("pts", "point", "pt"),
    "reb": ("rebounds", "rebound", "rebs", "trb"),
    "ast": ("assists", "assist", "asts"),
    "fg3m": ("threes", "three", "3pm", "3pt", "3p", "3ptm", "threesmade", "madethrees", "made3ptshot"),
    "stl": ("steals", "steal"),
    "blk": ("blocks", "block"),
    "tov": ("turnovers", "turnover", "to"),
    "oreb": ("offensiverebounds", "orb"),
    "dreb": ("defensiverebounds", "drb"),
    "fgm": ("fieldgoals", "fieldgoalsmade", "fg"),
    "fga": ("fieldgoalattempts", "fieldgoalsattempted"),
    "fg3a": ("3pa", "threesattempted"),
    "ftm": ("freethrows", "freethrowsmade", "ft"),
    "fta": ("freethrowattempts", "freethrowsattempted"),
    "pf": ("fouls", "foul"),
    "double_double": ("dd", "doubledoubles"),
    "triple_double": ("td", "tripledoubles"),
    "fantasy": ("fantasypoints", "fpts"),
}
_BY_SPELLING = {key(spelling): name for name, others in STATS.items() for spelling in (name, *others)}
SUMS = {"pra": "points+reb+ast", "pr": "points+reb", "pa": "points+ast", "ra": "reb+ast", "stocks": "stl+blk"}


class Bet(NamedTuple):
    """A line for one player to pass, by id, or for everyone."""

    on: str  # one of `STATS`, or a sum such as "points+reb+ast"
    line: float
    player: str | None = None


# Minutes, for everyone or by player id; or any bets.
Line = float | Mapping[str, float] | Sequence[Bet] | None


def bets_of(line: Line) -> list[Bet]:
    if isinstance(line, Mapping):
        return [Bet("minutes", minutes, player) for player, minutes in line.items()]
    if isinstance(line, Sequence):
        return [bet._replace(on=read_sum(bet.on)) for bet in line]
    return [] if line is None else [Bet("minutes", line)]


def read_stat(text: str) -> str:
    if key(text) not in _BY_SPELLING:
        raise ValueError(f"{text[:40]!r} is not one of the counts: {', '.join(STATS)}")
    return _BY_SPELLING[key(text)]


def read_sum(text: str) -> str:
    """Such as "points+reb+ast" from "PTS + REB + AST" or "PRA"."""
    return SUMS.get(key(text)) or "+".join(map(read_stat, text.split("+")))


def is_sum(text: str) -> bool:
    return key(text) in SUMS or all(key(part) in _BY_SPELLING for part in text.split("+"))
