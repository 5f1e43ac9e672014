"""From a game's events to its stints and plays."""

from bisect import bisect_right
from dataclasses import replace

from scrapers.court.fives import Period, team_fives
from scrapers.court.periods import whole_periods
from scrapers.court.plays import Credit, credits
from scrapers.game import BoxLine, Event, Game, Play, Stint


def reconstruct(game: Game, box: list[BoxLine] | None = None) -> Game:
    """The game with its stints and plays. A box score, under the game's own player ids, settles doubts."""
    periods, score = whole_periods(game)
    teams = (game.away, game.home)
    fives = {team: team_fives(game, team, periods, box or []) for team in teams}
    stints: dict[str, list[Stint]] = {team: [] for team in teams}
    plays = []
    for number, events in periods.items():
        found, end = credits(game, events), game.rules.end(number)
        stint_at = {team: _add_stints(stints[team], game, team, events, fives[team][number], found) for team in teams}
        for position, credit in enumerate(found):
            other = teams[credit.team == game.away]
            time = end - int(events[credit.at].clock)
            counted = stint_at[credit.team][position], stint_at[other][position]
            plays.append(Play(number, time, credit.team, credit.points, credit.possession, *counted))
    if score:
        for team in teams:
            _count(stints[team], team, plays)
    return replace(game, stints=stints[game.away] + stints[game.home], plays=plays, final_score=score)


def _add_stints(
    stints: list[Stint], game: Game, team: str, events: list[Event], period: Period, found: list[Credit]
) -> list[int]:
    """Append one period's stints, and return the number of the stint that each credit counts for."""
    number = events[0].period
    end, first = game.rules.end(number), len(stints)
    starts = [change.at for change in period.changes]
    change_of = [bisect_right(starts, credit.at) - 1 for credit in found]
    scored_in = {change for change, credit in zip(change_of, found, strict=True) if credit.points}
    # Official minutes drop the clock's tenths, as the older feeds do. Doing so too makes every source agree.
    clock = [game.rules.length(number), *(int(events[at].clock) for at in starts[1:]), 0]
    stint_of = []
    for index, (change, since, until) in enumerate(zip(period.changes, clock, clock[1:], strict=False)):
        if since > until or index in scored_in:
            if len(stints) == first or stints[-1].five != change.five:
                stints.append(Stint(team, number, end - since, 0, change.five))
            stints[-1].end = end - until
        stint_of.append(max(len(stints) - 1, first))
    for stint in stints[first:]:
        reasons = (
            doubt.reason
            for doubt in period.doubts
            if (end - doubt.since < stint.end and stint.start < end - doubt.until)
            or stint.start <= end - int(doubt.since) <= end - int(doubt.until) <= stint.end
        )
        stint.reason = "; ".join(dict.fromkeys(reasons))
    return [stint_of[change] for change in change_of]


def _count(stints: list[Stint], team: str, plays: list[Play]) -> None:
    scored, allowed = [[0, 0] for _ in stints], [[0, 0] for _ in stints]
    for _, _, attacker, points, possession, own, opposing in plays:
        totals = scored[own] if attacker == team else allowed[opposing]
        totals[0] += points
        totals[1] += possession
    for stint, ours, theirs in zip(stints, scored, allowed, strict=True):
        (stint.points_for, stint.possessions_for), (stint.points_against, stint.possessions_against) = ours, theirs
