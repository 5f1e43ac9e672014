"""What a period's events say about one team's five."""

from typing import NamedTuple

from scrapers.game import CAN_NAME_THE_BENCH, Event, Kind

Five = frozenset[str]

SHOWS_NOBODY = {*CAN_NAME_THE_BENCH, Kind.END, Kind.SUBSTITUTION}


class Sighting(NamedTuple):
    """A player shown on court by the period's event number `at`."""

    at: int
    player: str


class Swap(NamedTuple):
    """A recorded substitution. Either side may be missing, and `entering` holds all that the feed could mean."""

    at: int
    leaving: str
    entering: tuple[str, ...]

    @property
    def player(self) -> str:
        """Whom it shows on court until then, as a `Sighting` does."""
        return self.leaving


class Change(NamedTuple):
    """The five on court from event number `at` on."""

    at: int
    five: Five


class Doubt(NamedTuple):
    """A stretch of the period, by its clock, whose five is inferred. `at` is where a change was supposed."""

    since: float
    until: float
    reason: str
    at: int | None = None


def clues(events: list[Event], roster: set[str]) -> list[Sighting | Swap]:
    """One team's sightings and substitutions, in order."""
    found: list[Sighting | Swap] = []
    moving: set[tuple[float, str]] = set()
    for at, event in enumerate(events):
        if event.kind not in SHOWS_NOBODY:
            for player in event.players:
                if player in roster:
                    found.append(Sighting(at, player))
        elif event.kind is Kind.SUBSTITUTION and not roster.isdisjoint(event.players + event.entering):
            players, entering = event.players, event.entering
            leaving = next(filter(roster.__contains__, players), "")
            found.append(Swap(at, leaving, tuple(filter(roster.__contains__, entering))))
            moving.update((event.clock, player) for player in players + entering)
    # Feeds misorder rows within one clock time, so what a player does as he enters or leaves proves nothing.
    return [clue for clue in found if (events[clue.at].clock, clue.player) not in moving or isinstance(clue, Swap)]


def evident_starters(found: list[Sighting | Swap]) -> Five | None:
    """Those who act or leave before they enter, or `None` if the clues contradict each other."""
    on_court: dict[str, bool] = {}
    starters = set()
    for clue in found:
        player = clue.player
        if player not in on_court:
            starters.add(player)
        if not player or not on_court.setdefault(player, True):
            return None
        if isinstance(clue, Swap):
            if len(clue.entering) != 1 or on_court.get(clue.entering[0]):
                return None
            on_court[player], on_court[clue.entering[0]] = False, True
    return frozenset(starters) if len(starters) <= 5 else None


def follow(starters: Five, found: list[Sighting | Swap]) -> list[Change]:
    """The fives that consistent clues lead through."""
    changes = [Change(0, starters)]
    for clue in found:
        if isinstance(clue, Swap):
            changes.append(Change(clue.at, changes[-1].five - {clue.leaving} | set(clue.entering)))
    return changes


def named_in(found: list[Sighting | Swap]) -> set[str]:
    entering = {player for clue in found if isinstance(clue, Swap) for player in clue.entering}
    return (entering | {clue.player for clue in found}) - {""}


def seconds_played(changes: list[Change], events: list[Event], length: float) -> dict[str, float]:
    clock = [length, *(events[change.at].clock for change in changes[1:]), 0.0]
    played: dict[str, float] = {}
    for change, since, until in zip(changes, clock, clock[1:], strict=False):
        for player in change.five:
            played[player] = played.get(player, 0.0) + since - until
    return played
