"""The Euroleague's and the EuroCup's clock, which their older seasons write in several ways."""

from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from scrapers.game import SHORT_QUARTERS, Event, Kind
from scrapers.text.values import whole

# These happen while the clock runs. Free throws, substitutions and the like share the time of the one before.
TAKES_TIME = (Kind.SHOT, Kind.TURNOVER, Kind.FOUL)


class Stamp(NamedTuple):
    """What a row says of its time. `shown` is its clock in seconds, if it has one, and `minute` is of the game."""

    kind: Kind
    shown: float | None
    minute: str


def period_clocks(period: int, stamps: list[Stamp]) -> list[float]:
    """The seconds left at each of a period's rows."""
    length = SHORT_QUARTERS.length(period)
    shown = [stamp.shown for stamp in stamps if stamp.shown is not None]
    # Until 2014-15 most of the EuroCup's clocks read 10:ss all through a period.
    lacks_minutes = 2 * sum(clock >= length for clock in shown) > len(shown)
    clocks: list[float] = []
    for kind, clock, minute in stamps:
        if kind is Kind.END:
            clock = 0.0
        elif clock is None:  # a period's first row has none, and a few others read ND
            clock = clocks[-1] if clocks else length
        elif lacks_minutes and clock >= length:
            clock = SHORT_QUARTERS.end(period) - 60 * whole(minute) + clock % 60
        # A row from the period before can keep its seconds, as 10:53.
        clocks.append(max(min(clock, length), 0.0))
    # Changes between periods come before any play, but can be stamped with the end of the first minute.
    for at, _ in enumerate(takewhile(lambda stamp: stamp.kind in (Kind.SUBSTITUTION, Kind.STOPPAGE), stamps)):
        if clocks[at] == length - 60:
            clocks[at] = length
    return clocks


def spread_over_minutes(events: list[Event]) -> list[Event]:
    """The events of a feed that drops the clock's seconds, with each minute's plays spaced evenly through it."""
    spread: list[Event] = []
    for (period, clock), group in groupby(events, lambda event: (event.period, event.clock)):
        minute = list(group)
        if clock < SHORT_QUARTERS.length(period):
            steps = list(accumulate(int(event.kind in TAKES_TIME) for event in minute))
            minute = [
                event if event.kind is Kind.END else event._replace(clock=clock + _seconds_left(step, steps[-1]))
                for event, step in zip(minute, steps, strict=True)
            ]
        spread += minute
    return spread


def _seconds_left(step: int, steps: int) -> int:
    """What is left of a minute at the play with this number, of so many."""
    return min(round(60 * (1 - step / (steps + 1))), 59)
