"""Scores and possessions, and the moment whose fives each counts for."""

from itertools import pairwise
from typing import NamedTuple

from scrapers.game import Event, Game, Kind

ATTACKS = {Kind.SHOT, Kind.FREE_THROW, Kind.TURNOVER}
CAUSES = {Kind.FREE_THROW: Kind.FOUL, Kind.TECHNICAL_FREE_THROW: Kind.TECHNICAL}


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
        Gain(counted_at(events, at), event.team, event.points, int(at in ends))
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


def counted_at(events: list[Event], at: int) -> int:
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
