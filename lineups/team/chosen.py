"""What a user has chosen for teams on nights, one choice at a time, so that each can go without the others."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lineups.season import Season
from lineups.team.requests import Requests, check

# How each kind reads, with the player's name and the value.
WORDS = {
    "out": "{} out",
    "in": "{} playing",
    "joins": "{} joining",
    "starts": "{} starting",
    "closes": "{} closing",
    "longest": "{} at no more than {} minutes at a stretch",
    "chance": "a chance of {1} for {0}",
    "=": "{} at {} minutes",
    "<=": "{} at no more than {} minutes",
    ">=": "{} at no less than {} minutes",
    "named": "the name {1}",  # of a player with no game in the season
}
LIMITS = ("=", "<=", ">=")
# A player has at most one choice from each of these groups of kinds.
ONE_OF = ({"out", "in", "chance"}, {"=", "<="}, {"=", ">="})
MOST_MINUTES = 100
STATUSES = {"As expected": "", "Playing": "in", "Out": "out"}


class Choice(NamedTuple):
    team: str
    night: str
    kind: str
    player: str
    value: str = ""

    def __str__(self) -> str:
        return shlex.join(self if self.value else self[:-1])


def read_choice(text: str) -> Choice:
    """A choice from its `str`. Raises `ValueError` for anything else."""
    parts = shlex.split(text)
    if len(parts) not in (4, 5) or parts[2] not in WORDS:
        raise ValueError(f"{text!r} is no choice")
    choice = Choice(*parts)
    if choice.kind in (*LIMITS, "chance", "longest") and not 0 <= float(choice.value) <= MOST_MINUTES:
        raise ValueError(f"{choice.value} is out of range")
    return choice


def as_row(choices: Iterable[Choice]) -> dict[str, Any]:
    """One player's choices as the cells of his row in a table. A chance is a percentage."""
    values = {choice.kind: choice.value for choice in choices}

    def number(*kinds: str, scale: int = 1) -> float | None:
        return next((round(scale * float(values[kind]), 4) for kind in kinds if kind in values), None)

    return {
        "status": next((status for status, kind in STATUSES.items() if kind in values), next(iter(STATUSES))),
        "starts": "starts" in values,
        "closes": "closes" in values,
        "least": number("=", ">="),
        "most": number("=", "<="),
        "longest": number("longest"),
        "chance": number("chance", scale=100),
    }


def from_row(team: str, night: str, player: str, row: Mapping[str, Any]) -> list[Choice]:
    """The choices in an `as_row`, in the order of its cells."""
    is_pinned = row["least"] == row["most"]
    kinds = {"least": "=" if is_pinned else ">=", "most": "=" if is_pinned else "<=", "longest": "longest"}
    found = []
    for column, value in row.items():
        if column == "status" and STATUSES.get(value):
            found.append((STATUSES[value], ""))
        elif column in ("starts", "closes") and value:
            found.append((column, ""))
        elif column in kinds and value is not None:
            found.append((kinds[column], f"{value:g}"))
        elif column == "chance" and value is not None:
            found.append((column, f"{value / 100:g}"))
    return [Choice(team, night, kind, player, value) for kind, value in dict.fromkeys(found)]


def as_requests(choices: Iterable[Choice]) -> dict[str, Requests]:
    """One night's choices as the requests of each team that has any."""
    choices = list(choices)
    return {team: _requests([one for one in choices if one.team == team]) for team in {one.team for one in choices}}


def settled(choices: Iterable[Choice], season: Season, known: Mapping[str, str]) -> tuple[list[Choice], list[str]]:
    """One night's choices that can hold together, and in words each one that can't. A later one beats an earlier.

    `known` has the names of the players that the season, its rosters and its prior know.
    """
    choices = list(dict.fromkeys(choices))
    names = {choice.player: choice.value for choice in choices if choice.kind == "named"} | dict(known)
    valid: list[Choice] = []
    gone = []
    for choice in reversed(choices):
        try:
            if choice.team not in season.all_teams:
                raise ValueError("this season has no such team")
            _check(choice, valid, names)
            valid.insert(0, choice)
        except ValueError as error:
            words = WORDS[choice.kind].format(names.get(choice.player, choice.player), choice.value)
            gone.append(f"{words} for {choice.team} no longer applies: {error}")
    in_use = {choice.player for choice in valid if choice.kind != "named"}
    return [choice for choice in valid if choice.player in in_use], gone


def _check(choice: Choice, later: list[Choice], names: Mapping[str, str]) -> None:
    if choice.player not in names:
        raise ValueError("this season has no such player")
    his = [other for other in later if other.player == choice.player]
    own = [other for other in later if other.team == choice.team]
    if any({choice.kind, other.kind} <= group for other in his if other in own for group in ONE_OF):
        raise ValueError("a later choice replaces it")
    for other in his:
        if other.team != choice.team and _requests([other]).named_in and choice.kind != "named":
            raise ValueError(f"by your choice, the player plays for {other.team} that night")
    check(_requests([choice, *own]), names)


def _requests(choices: list[Choice]) -> Requests:
    def players(*kinds: str) -> frozenset[str]:
        return frozenset(choice.player for choice in choices if choice.kind in kinds)

    def values(kind: str) -> dict[str, float]:
        return {choice.player: float(choice.value) for choice in choices if choice.kind == kind}

    return Requests(
        out=players("out"),
        playing=players("in"),
        moves={choice.player: choice.team for choice in choices if choice.kind == "joins"},
        starters=players("starts"),
        closers=players("closes"),
        longest=values("longest"),
        pins=values("="),
        caps=values("<="),
        floors=values(">="),
        chances=values("chance"),
        signings={choice.player: choice.value for choice in choices if choice.kind == "named"},
    )
