"""Periods and clocks as someone types them, and the length of game that they imply."""

import re
from typing import NamedTuple

from scrapers.game import MAX_PERIODS, SHORTEST_HALF, Refusal, Rules
from scrapers.text.values import clocks

OVERTIME = re.compile(r"(\d?) ?(?:ot|overtime) ?(\d?)", re.IGNORECASE)


class Lengths(NamedTuple):
    """What the user says of the game's length. What is `None` is read from the table."""

    periods: int | None = None
    period_minutes: float | None = None
    overtime_minutes: float | None = None


class Timing(NamedTuple):
    rules: Rules
    seconds: dict[str, float]
    counts_up: bool

    def moment(self, label: str, clock: str) -> tuple[int, float]:
        """The period, and the seconds from the opening tip. No clock means the period's end."""
        period = _period(label, self.rules.periods)
        if not clock:
            return period, self.rules.end(period)
        length, shown = self.rules.length(period), self.seconds[clock]
        if re.search(r":[6-9]\d", clock) or (":" not in clock and 0 < shown <= length / 60):
            raise Refusal("its clock is unclear; write minutes and seconds, such as 11:30 or 0:08")
        if shown > length:
            raise Refusal(f"it is outside a period of {length / 60:g} minutes")
        return period, round(self.rules.end(period - 1) + (shown if self.counts_up else length - shown), 2)


def timing(moments: list[tuple[str, str]], lengths: Lengths) -> Timing:
    """How to read one game's rows, given each one's period and clock."""
    moments = [moment for moment in moments if moment[1]]
    seconds = clocks(clock for _, clock in moments)
    first_clocks = {label: seconds[clock] for label, clock in reversed(moments)}  # of each period
    counts_up = not any(first_clocks.values())
    if lengths.period_minutes:
        length = lengths.period_minutes * 60
    else:
        length = max((seconds[clock] for label, clock in moments if _period(label, MAX_PERIODS // 2) == 1), default=0)
        if counts_up or not length or length % 60:
            raise Refusal(
                "its first row does not show how long a period lasts, as 10:00 would; set the period's length"
            )
    periods = lengths.periods or _regulation_periods(first_clocks, length)
    longest = max((seconds[clock] for label, clock in moments if _period(label, periods) > periods), default=0)
    shown = longest if longest and not longest % 60 and not counts_up else Rules().overtime_seconds
    overtime = lengths.overtime_minutes * 60 if lengths.overtime_minutes else shown
    return Timing(Rules(periods, round(length), round(overtime)), seconds, counts_up)


def _regulation_periods(first_clocks: dict[str, float], length: float) -> int:
    if length >= SHORTEST_HALF or any(re.search(r"^h|half", label, re.IGNORECASE) for label in first_clocks):
        return 2
    # Children play six or eight short periods. Two overtimes would be shorter than the periods before them.
    full = {
        _period(label, 4) for label, clock in first_clocks.items() if clock == length and not OVERTIME.fullmatch(label)
    }
    return len(full) if len(full) in (6, 8) else 4


def _period(text: str, regulation: int) -> int:
    period = 0
    if overtime := OVERTIME.fullmatch(text):
        period = regulation + int(overtime[1] or overtime[2] or 1)
    elif number := re.fullmatch(r"(?:[qhp]\D*)?(\d\d?)(?:[.,]0|\D*)", text.lower()):
        period = int(number[1])
    if not 1 <= period <= MAX_PERIODS:
        raise Refusal(f"{text!r} is not a period such as 1, Q2 or OT")
    return period
