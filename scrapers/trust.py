"""Signs that a record can't be trusted: a coarse or stuck clock, or too little evidence of who was on court."""

from collections.abc import Iterable

from scrapers.game import Event, Game, Kind, Refusal

STUCK_CLOCK = "the clock hardly moves"
# With fewer different times than this, whole minutes can be chance, or a clock that is stuck.
MIN_WHOLE_MINUTES = 5
MAX_SHARE_INFERRED = 0.5
# A real game has four or five shots and turnovers a minute, and a few more in a scramble or in its last seconds.
CROWD_OF_PLAYS, FEWEST_PLAYS, SECONDS_A_PLAY = 15, 6, 2


def has_whole_minutes(clocks: Iterable[float]) -> bool:
    """Whether a game's clock times all lack their seconds."""
    times = set(clocks)
    return len(times) >= MIN_WHOLE_MINUTES and not any(time % 60 for time in times)


def is_crowded(times: Iterable[float], count: int, seconds: float) -> bool:
    """Whether some `count` of the times lie within `seconds` of one another."""
    ordered = sorted(times)
    return any(last - first <= seconds for first, last in zip(ordered, ordered[count - 1 :], strict=False))


def clock_is_stuck(events: list[Event]) -> bool:
    """Whether a run of a period's shots and turnovers, or all of them if they are few, took impossibly little time."""
    times = [event.clock for event in events if event.kind in (Kind.SHOT, Kind.TURNOVER)]
    count = max(min(len(times), CROWD_OF_PLAYS), FEWEST_PLAYS)
    return is_crowded(times, count, count * SECONDS_A_PLAY)


def check_evidence(game: Game) -> None:
    """Refuse a reconstructed game whose fives are more guess than record."""
    if not any(event.kind is Kind.SUBSTITUTION for event in game.events):
        raise Refusal("it has no substitutions, so who was on court can't be known; use a source that records them")
    for team in (game.away, game.home):
        stints = [stint for stint in game.stints if stint.team == team]
        inferred = [stint for stint in stints if stint.reason]
        share = sum(stint.end - stint.start for stint in inferred) / stints[-1].end
        if share > MAX_SHARE_INFERRED:
            longest = max(inferred, key=lambda stint: stint.end - stint.start)
            raise Refusal(f"the five of {team} would be a guess for {share:.0%} of the game: {longest.reason}")
