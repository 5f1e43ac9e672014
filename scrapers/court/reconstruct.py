"""From a game's events to its stints, plays and credits."""

from bisect import bisect_right
from dataclasses import replace
from itertools import repeat

from scrapers.court.evidence import Doubt
from scrapers.court.fives import Period, team_fives
from scrapers.court.periods import clock_at_end, periods_so_far, whole_periods
from scrapers.court.plays import Gain, credits, gains
from scrapers.game import BoxLine, Event, Game, Kind, Play, Stint
from scrapers.leagues import foul_limit
from scrapers.trust import STUCK_CLOCK, clock_is_stuck


def reconstruct(game: Game, box: list[BoxLine] | None = None, so_far: bool = False) -> Game:
    """The game with its stints, plays and credits. A box score, under the game's own player ids, settles doubts.

    With `so_far` the game may be unfinished, and they run up to its last event.
    """
    periods, score = periods_so_far(game) if so_far else whole_periods(game)
    last = max(periods)
    in_play = so_far and not any(event.kind is Kind.END for event in periods[last])
    now = int(periods[last][-1].clock) if in_play else 0
    if so_far:
        game = replace(game, unfinished=not game.rules.is_over(last, game.rules.end(last) - now, score))
    if not in_play and (now := clock_at_end(game, periods[last], score)):
        periods[last] = [event._replace(clock=max(event.clock, now)) for event in periods[last]]
    teams = (game.away, game.home)
    final_box = box if box and not game.unfinished else []
    fives = {team: team_fives(game, team, periods, final_box) for team in teams}
    stints: dict[str, list[Stint]] = {team: [] for team in teams}
    plays, counted = [], []
    for number, events in periods.items():
        end = game.rules.end(number)
        stop = now if number == last else 0
        found = gains(game, events, ran_out=not stop)
        if clock_is_stuck(events):
            for team in teams:
                fives[team][number].doubts.append(Doubt(game.rules.length(number), 0.0, STUCK_CLOCK))
        stint_at = {
            team: _add_stints(stints[team], game, team, events, fives[team][number], found, stop) for team in teams
        }
        for at, team, points, possession in found:
            other = game.opponent(team)
            time = end - int(events[at].clock)
            plays.append(Play(number, time, team, points, possession, stint_at[team][at], stint_at[other][at]))
        counted += credits(game, events, stints, stint_at)
    if score:
        for team in teams:
            _count(stints[team], team, plays)
    game = replace(game, stints=stints[game.away] + stints[game.home], plays=plays, credits=counted, final_score=score)
    game.foul_limit = (game.foul_limit or foul_limit(game.league)) if counted else None
    return game


def _add_stints(
    stints: list[Stint], game: Game, team: str, events: list[Event], period: Period, found: list[Gain], stop: int
) -> list[int]:
    """Append one period's stints, up to the clock time `stop`, and return the number of the stint at each event."""
    number = events[0].period
    end, first = game.rules.end(number), len(stints)
    starts = [change.at for change in period.changes]
    scored_in = {bisect_right(starts, gain.at) - 1 for gain in found if gain.points}
    # Official minutes drop the clock's tenths, as the older feeds do. Doing so too makes every source agree.
    clock = [game.rules.length(number), *(int(events[at].clock) for at in starts[1:]), stop]
    stint_of = []
    for index, (change, since, until) in enumerate(zip(period.changes, clock, clock[1:], strict=False)):
        on_court_now = game.unfinished and stop > 0 and index == len(starts) - 1
        if since > until or index in scored_in or on_court_now:
            if len(stints) == first or stints[-1].five != change.five:
                stints.append(Stint(team, number, end - since, 0, change.five))
            stints[-1].end = end - until
        stint_of.append(max(len(stints) - 1, first))
    for stint in stints[first:]:
        stint.reason = "; ".join(dict.fromkeys(doubt.reason for doubt in period.doubts if _touches(doubt, stint, end)))
    stint_at: list[int] = []
    for stint_number, following in zip(stint_of, [*starts[1:], len(events)], strict=True):
        stint_at.extend(repeat(stint_number, following - len(stint_at)))
    return stint_at


def _touches(doubt: Doubt, stint: Stint, period_end: int) -> bool:
    """Whether they overlap. A doubt of no length, such as one event, must lie within the stint."""
    overlaps = period_end - doubt.since < stint.end and stint.start < period_end - doubt.until
    return overlaps or stint.start <= period_end - int(doubt.since) <= period_end - int(doubt.until) <= stint.end


def _count(stints: list[Stint], team: str, plays: list[Play]) -> None:
    """Fill in the points and possessions of one team's stints."""
    scored, allowed = [[0, 0] for _ in stints], [[0, 0] for _ in stints]
    for _, _, attacker, points, possession, own, opposing in plays:
        totals = scored[own] if attacker == team else allowed[opposing]
        totals[0] += points
        totals[1] += possession
    for stint, ours, theirs in zip(stints, scored, allowed, strict=True):
        (stint.points_for, stint.possessions_for), (stint.points_against, stint.possessions_against) = ours, theirs
