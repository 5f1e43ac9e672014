"""A game's events by period and in order, once the game is known to be whole and its points add up."""

from collections import defaultdict
from itertools import groupby, islice, pairwise
from operator import attrgetter

from scrapers.game import FREE_THROWS, MAX_EVENTS, MAX_PERIODS, Event, Game, Kind, Refusal

# More than a play or two between the events and the scoreboard means that rows are lost.
MAX_POINTS_UNEXPLAINED = 6
MAX_PERIOD_SECONDS = 3600
# No shot clock lets this many seconds pass without a play.
LONGEST_SILENCE = 60
PLAY = {Kind.SHOT, Kind.FREE_THROW, Kind.TURNOVER, Kind.ON_COURT}

Score = tuple[int, int]


def whole_periods(game: Game) -> tuple[dict[int, list[Event]], Score | None]:
    """The events of each period, and the final score if the source records points."""
    periods = _by_period(game)
    played = {number for number, events in periods.items() if _was_played(events)}
    last = max(played, default=0)
    if last < game.rules.periods or not any(event.kind is Kind.END for event in reversed(periods[last])):
        raise Refusal(f"it is unfinished or cut off: it stops in period {max(last, 1)}")
    ordered, score = _in_order(game, periods, played, last)
    if score and score[0] == score[1]:
        raise Refusal(f"it is unfinished or cut off: it stops with the score level after period {last}")
    return ordered, score


def periods_so_far(game: Game) -> tuple[dict[int, list[Event]], Score | None]:
    """As `whole_periods`, for a game that may still be going on. A period counts once its clock has moved."""
    periods = _by_period(game)
    played = {
        number
        for number, events in periods.items()
        if any(event.kind in PLAY for event in events) and any(e.clock < game.rules.length(number) for e in events)
    }
    if not played:
        raise Refusal("the game has not started")
    ordered, score = _in_order(game, periods, played, max(played))
    events = ordered[max(played)]
    # The file may stop between the two rows of a substitution.
    ordered[max(played)] = [
        event._replace(kind=Kind.STOPPAGE) if event.clock == events[-1].clock and _is_half_a_swap(event) else event
        for event in events
    ]
    if score is None and any(event.counts for event in game.events):
        score = (0, 0)
    return ordered, score


def clock_at_end(game: Game, events: list[Event], score: Score | None) -> int:
    """The seconds left when a game ended, given its last period: 0, but for sudden death or a target score.

    Those end on the winner's points. The feed then closes the period with time left, or has no play in its last minute.
    """
    period = events[0].period
    shots = [event for event in events if event.kind in (Kind.SHOT, Kind.TURNOVER, *FREE_THROWS)]
    if not (score and shots) or score[0] == score[1] or period < game.rules.periods:
        return 0
    if not shots[-1].points or shots[-1].team != (game.away if score[0] > score[1] else game.home):
        return 0
    last_play = min(event.clock for event in events if event.kind in PLAY or event.kind is Kind.FOUL or event.points)
    closed_at = max(event.clock for event in events if event.kind is Kind.END)
    left = int(last_play if last_play > LONGEST_SILENCE else min(closed_at, last_play))
    return left if left < game.rules.length(period) else 0


def _was_played(events: list[Event]) -> bool:
    """It takes two plays, since one stray row is no overtime."""
    plays = (event for event in events if event.kind in PLAY)
    return len(list(islice(plays, 2))) == 2


def _is_half_a_swap(event: Event) -> bool:
    return event.kind is Kind.SUBSTITUTION and not (event.players and event.entering)


def _by_period(game: Game) -> dict[int, list[Event]]:
    rules = game.rules
    if game.away == game.home:
        raise Refusal("it does not show two teams playing")
    if not (0 < rules.periods <= MAX_PERIODS and 0 < min(rules) <= max(rules) <= MAX_PERIOD_SECONDS):
        raise Refusal("its number or length of periods is not that of a game")
    if len(game.events) > MAX_EVENTS:
        raise Refusal(f"it has {len(game.events):,} events, and the limit for one game is {MAX_EVENTS:,}")
    lengths = {number: rules.length(number) for number in range(1, MAX_PERIODS + 1)}
    periods = defaultdict(list)
    for event in _oldest_first(game.events):
        if 0 <= event.clock <= lengths.get(event.period, -1):
            periods[event.period].append(event)
        elif event.kind is not Kind.STOPPAGE:
            raise Refusal(f"an event with {event.clock:g} seconds left in period {event.period} is outside the game")
    return periods


def _in_order(
    game: Game, periods: dict[int, list[Event]], played: set[int], last: int
) -> tuple[dict[int, list[Event]], Score | None]:
    if missing := set(range(1, last)) - played:
        raise Refusal(f"period {min(missing)} is missing")
    # The sort is stable, so the feed's order holds within one clock time.
    events = [
        event
        for number in range(1, last + 1)
        for event in sorted(periods[number], key=attrgetter("clock"), reverse=True)
    ]
    events, score = _agree_with_scoreboard(game, events)
    return {number: list(group) for number, group in groupby(events, attrgetter("period"))}, score


def _oldest_first(events: list[Event]) -> list[Event]:
    """Some pages list the newest event first. A sample of fifty tells, even if a few rows are out of place."""
    times = [(event.period, -event.clock) for event in events[:: len(events) // 50 + 1]]
    forward = sum(before < after for before, after in pairwise(times))
    backward = sum(before > after for before, after in pairwise(times))
    return events if forward >= backward else events[::-1]


def _agree_with_scoreboard(game: Game, events: list[Event]) -> tuple[list[Event], Score | None]:
    """Where the events' points don't reach the final score, add the difference where the scoreboard shows it."""
    if not any(event.points for event in events):
        return events, None
    total = {game.away: 0, game.home: 0}
    gaps: dict[int, Score] = {}  # how far the scoreboard is ahead of the events, at each event that shows it
    for at, event in enumerate(events):
        if event.points and event.team in total:
            total[event.team] += event.points
        if event.score:
            gaps[at] = event.score[0] - total[game.away], event.score[1] - total[game.home]
    # Late corrections leave stale scores on the last rows, so the highest score is the final one.
    highest = max((event.score for event in events if event.score), key=sum, default=None)
    final = game.final_score or highest or (total[game.away], total[game.home])
    gap = final[0] - total[game.away], final[1] - total[game.home]
    if abs(gap[0]) + abs(gap[1]) > MAX_POINTS_UNEXPLAINED:
        raise Refusal("rows are missing or repeated: its events don't add up to its final score")
    for side, team in enumerate(total):
        if gap[side]:
            agreed = max((at for at in gaps if gaps[at][side] == 0), default=-1)
            at = min((at for at in gaps if at > agreed), default=len(events) - 1)
            if gap[side] < 0:
                _take_back(events, team, -gap[side], at)
            else:
                events.append(Event(events[at].period, events[at].clock, Kind.SCOREBOARD, team, points=gap[side]))
                events.sort(key=lambda event: (event.period, -event.clock))
    return events, final


def _take_back(events: list[Event], team: str, points: int, near: int) -> None:
    """Take points off the team's scores, from the event number `near` backwards, and then from later ones."""
    for at in sorted(range(len(events)), key=lambda at: (at > near, abs(at - near))):
        if points and events[at].team == team and (taken := min(points, events[at].points)):
            events[at], points = events[at]._replace(points=events[at].points - taken), points - taken
