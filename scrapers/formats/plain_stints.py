"""One team's rows of a plain table, as its stints with their points and possessions."""

from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from scrapers.game import Refusal, Rules, Stint
from scrapers.trust import STUCK_CLOCK, is_crowded

NO_OPENING_ROW = "no row gives the five that started the period"

USUAL_POSSESSIONS_A_MINUTE = 1.75
# No team goes through this many fives in this many seconds, and through no other in the period.
CROWD_OF_FIVES, CROWDED_SECONDS = 4, 60

Pair = tuple[int, int]  # the team's, then its opponent's


class Entry(NamedTuple):
    """A row, once it is understood. One with no five only gives the score."""

    period: int
    time: float
    five: frozenset[str] = frozenset()
    score: Pair | None = None
    possessions: Pair | None = None

    @property
    def moment(self) -> tuple[int, float]:
        return self.period, self.time


def team_stints(rules: Rules, team: str, entries: list[Entry], last: int, until: float) -> list[Stint]:
    """The stints up to `until` seconds from the tip, which is in period `last`."""
    if entries[0].time or not entries[0].five:
        raise Refusal(f"no row gives the starters of {team}")
    score_at, possessions_at = _scores(team, entries), _possessions(entries, until)
    stuck = _stuck_periods(entries)
    opened = {entry.period for entry in entries if entry.five and entry.time == rules.end(entry.period - 1)}
    unopened = [Entry(number, rules.end(number - 1)) for number in range(1, last + 1) if number not in opened]
    entries = [*sorted([*unopened, *entries], key=lambda entry: entry.moment), Entry(last + 1, until)]

    stints: list[Stint] = []
    five = entries[0].five
    for entry, following in pairwise(entries):
        five = entry.five or five
        now_on_court = following.period > last and until < rules.end(last)
        if entry.time == following.time and not now_on_court:
            continue
        if not stints or (stints[-1].period, stints[-1].five) != (entry.period, five):
            carried = entry.time == rules.end(entry.period - 1) and entry.period not in opened
            reason = NO_OPENING_ROW if carried else ""
            stints.append(Stint(team, entry.period, entry.time, entry.time, five, reason=reason))
        stints[-1].end = following.time
    for stint in stints:
        stint.mark(STUCK_CLOCK, stint.period in stuck)
        if (start := score_at.get(stint.start)) and (end := score_at.get(stint.end)):
            stint.points_for, stint.points_against = end[0] - start[0], end[1] - start[1]
        if (start := possessions_at.get(stint.start)) and (end := possessions_at.get(stint.end)):
            stint.possessions_for, stint.possessions_against = end[0] - start[0], end[1] - start[1]
    return stints


def _stuck_periods(entries: list[Entry]) -> set[int]:
    """The periods whose several fives all come on at nearly one time."""
    stuck = set()
    for period, rows in groupby((entry for entry in entries if entry.five), lambda entry: entry.period):
        times = [next(same).time for _, same in groupby(rows, lambda entry: entry.five)]
        if is_crowded(times, max(len(times), CROWD_OF_FIVES), CROWDED_SECONDS):
            stuck.add(period)
    return stuck


def _scores(team: str, entries: list[Entry]) -> dict[float, Pair]:
    scores = [(entry.time, entry.score) for entry in entries if entry.score]
    for (_, before), (_, after) in pairwise(scores):
        if _falls(before, after):
            raise Refusal(f"the score of {team} falls from {before[0]}-{before[1]} to {after[0]}-{after[1]}")
    return {0.0: (0, 0)} | dict(scores) if scores else {}


def _falls(before: Pair, after: Pair) -> bool:
    return after[0] < before[0] or after[1] < before[1]


def _possessions(entries: list[Entry], until: float) -> dict[float, Pair]:
    """The possessions so far at each time. People keep a running count, like the score, or one for each row.

    If the first row has a count, each row's is of the spell that the row begins. Otherwise it is a running count if
    it never falls and that gives the likelier pace, and else the count of the spell that the row ends.
    """
    counted = [(entry.time, entry.possessions) for entry in entries if entry.possessions]
    if not counted:
        return {}
    times, values = [time for time, _ in counted], [pair for _, pair in counted]
    if any(entries[0].possessions or ()):
        if any(entry.five and entry.time < until and not entry.possessions for entry in entries):
            raise Refusal("some of its fives have possessions and some have none; give each a number, if only 0")
        following = dict(pairwise([*(entry.time for entry in entries), until]))
        times = [following[time] for time in times]
    elif not any(_falls(before, after) for before, after in pairwise(values)) and _is_running(values, times[-1]):
        return {0.0: (0, 0)} | dict(counted)
    totals = accumulate(values, lambda total, pair: (total[0] + pair[0], total[1] + pair[1]))
    return {0.0: (0, 0)} | dict(zip(times, totals, strict=True))


def _is_running(values: list[Pair], seconds: float) -> bool:
    """Whether the last count alone is nearer the usual pace than the sum of them all is."""
    usual = USUAL_POSSESSIONS_A_MINUTE * seconds / 60
    return values[-1][0] * sum(own for own, _ in values) >= usual**2
