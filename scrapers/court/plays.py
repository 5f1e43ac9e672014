"""A period's scores, possessions and box-score counts, and the fives that each counts for."""

from itertools import pairwise
from typing import NamedTuple

from scrapers.game import EJECTION, REBOUND, THREES, TWOS, UNKNOWN_PLACE, Credit, Event, Game, Kind, Place, Stat, Stint

ATTACKS = {Kind.SHOT, Kind.FREE_THROW, Kind.TURNOVER}
CAUSES = {Kind.FREE_THROW: Kind.FOUL, Kind.TECHNICAL_FREE_THROW: Kind.TECHNICAL}
SHOTS = {*TWOS, *THREES}
MISSES = {Stat.MISSED_TWO, Stat.MISSED_THREE, Stat.MISSED_FREE_THROW}
REBOUNDS = {REBOUND, Stat.OFFENSIVE_REBOUND, Stat.DEFENSIVE_REBOUND}
NEAREST_THREE = 180  # in tenths of a foot: inside any league's line


class Gain(NamedTuple):
    """Points or a possession for `team`, counted for the fives on court at the period's event number `at`."""

    at: int
    team: str
    points: int
    possession: int


def gains(game: Game, events: list[Event], ran_out: bool) -> list[Gain]:
    """One period's gains. A possession is a run of shots, free throws and turnovers by one team.

    `ran_out` says whether the period's clock reached 0:00.
    """
    teams = (game.away, game.home)
    attacks = [at for at, event in enumerate(events) if event.kind in ATTACKS and event.team in teams]
    ends = {at for at, following in pairwise(attacks) if events[at].team != events[following].team}
    # While the period goes on, a team that has only missed may yet get the rebound.
    if attacks and (ran_out or events[attacks[-1]].points or events[attacks[-1]].kind is Kind.TURNOVER):
        ends.add(attacks[-1])
    found = [
        Gain(_counted_at(events, at), event.team, event.points, int(at in ends))
        for at, event in enumerate(events)
        if at in ends or (event.points and event.team in teams)
    ]
    # A team that gets the ball and runs out the period has had a possession too.
    if attacks and ran_out and (last := events[attacks[-1]]).clock > 0:
        other = game.opponent(last.team)
        rebound = next((event for event in reversed(events[attacks[-1] :]) if event.kind is Kind.ON_COURT), last)
        turned_over = last.points or last.kind is Kind.TURNOVER
        if turned_over or (rebound.team == other and rebound.clock > 0):
            found.append(Gain(max(at for at, event in enumerate(events) if event.clock > 0), other, 0, 1))
    return found


def _counted_at(events: list[Event], at: int) -> int:
    """The event whose fives an event counts for: itself, but free throws count for those on court at the foul."""
    shot = events[at]
    if shot.kind not in CAUSES:
        return at
    first = at
    while first > 0 and events[first - 1].clock == shot.clock:
        first -= 1
    fouls = [
        index
        for index in range(first, at)
        if events[index].kind is CAUSES[shot.kind] and events[index].team != shot.team
    ]
    if fouls:
        return fouls[-1]
    return first - 1 if events[first].kind is Kind.SUBSTITUTION and first else first


def credits(
    game: Game, events: list[Event], stints: dict[str, list[Stint]], stint_at: dict[str, list[int]]
) -> list[Credit]:
    """One period's credits. `stint_at` has the number of each team's stint at each event."""
    period = events[0].period
    end = game.rules.end(period)
    found, last_to_miss = [], ""
    opposing = {team: stint_at[game.opponent(team)] for team in stints}
    # Where nobody charted the shots, feeds put them all at the basket.
    charted = any(event.place.distance for event in events)
    for position, event in enumerate(events):
        counts = event.counts
        if event.kind is Kind.EJECTION and event.players and event.players[0] in game.players:
            counts += ((event.players[0], EJECTION),)
        for player, stat in counts:
            team = game.players[player].team if player in game.players else event.team
            if team not in stints:
                continue
            if stat in MISSES:
                last_to_miss = team
            elif stat in REBOUNDS:
                if not player and _ball_is_dead(events, position):
                    continue
                if stat == REBOUND:
                    stat = Stat.OFFENSIVE_REBOUND if team == last_to_miss else Stat.DEFENSIVE_REBOUND
            at = _counted_at(events, position) if event.kind in CAUSES else position
            time, stint = end - int(event.clock), stint_at[team][at]
            if player and player not in stints[team][stint].five:
                stint = _stint_with(player, time, stints[team], stint)
            distance, x, y = _place(event, stat) if charted and stat in SHOTS else UNKNOWN_PLACE
            found.append(Credit(period, time, team, player, stat, stint, opposing[team][at], distance, x, y))
    return found


def _place(shot: Event, stat: str) -> Place:
    """A three that the feed puts well inside the line has none."""
    return shot.place if stat in TWOS or (shot.place.distance or 0) >= NEAREST_THREE else UNKNOWN_PLACE


def _ball_is_dead(events: list[Event], at: int) -> bool:
    """Scorers give a team a rebound between two free throws and at the buzzer, only to balance their books."""
    clock = events[at].clock
    following = next((event for event in events[at + 1 :] if event.kind in ATTACKS or event.clock != clock), None)
    if following and following.kind is Kind.FREE_THROW and following.clock == clock:
        return any(event.kind in CAUSES and event.clock == clock for event in events[:at])
    return clock < 1


def _stint_with(player: str, time: float, stints: list[Stint], listed: int) -> int:
    """Feeds misorder rows within one clock time, so what a player does as he enters or leaves goes to his own stint."""
    for number in (listed - 1, listed + 1):
        if 0 <= number < len(stints):
            stint = stints[number]
            if player in stint.five and stint.start <= time <= stint.end and stint.period == stints[listed].period:
                return number
    return listed
