"""Signs that a record's clock is coarse or stuck."""

from collections.abc import Iterable

STUCK_CLOCK = "the clock hardly moves"
# With fewer different times than this, whole minutes can be chance, or a clock that is stuck.
MIN_WHOLE_MINUTES = 5


def has_whole_minutes(clocks: Iterable[float]) -> bool:
    """Whether a game's clock times all lack their seconds."""
    times = set(clocks)
    return len(times) >= MIN_WHOLE_MINUTES and not any(time % 60 for time in times)


def is_crowded(times: Iterable[float], count: int, seconds: float) -> bool:
    """Whether some `count` of the times lie within `seconds` of one another."""
    ordered = sorted(times)
    return any(last - first <= seconds for first, last in zip(ordered, ordered[count - 1 :], strict=False))
