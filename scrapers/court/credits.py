"""What a period's events add to the box score, and the stints that each count belongs to."""

from scrapers.court.plays import ATTACKS, CAUSES, counted_at
from scrapers.game import REBOUND, Credit, Event, Game, Kind, Stat, Stint

MISSES = {Stat.MISSED_TWO, Stat.MISSED_THREE, Stat.MISSED_FREE_THROW}
REBOUNDS = {REBOUND, Stat.OFFENSIVE_REBOUND, Stat.DEFENSIVE_REBOUND}


def credits(
    game: Game, events: list[Event], stints: dict[str, list[Stint]], stint_at: dict[str, list[int]]
) -> list[Credit]:
    """One period's credits. `stint_at` has the number of each team's stint at each event."""
    period = events[0].period
    end = game.rules.end(period)
    found, last_to_miss = [], ""
    for position, event in enumerate(events):
        for player, stat in event.counts:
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
            at = counted_at(events, position) if event.kind in CAUSES else position
            time, stint = end - int(event.clock), stint_at[team][at]
            if player and player not in stints[team][stint].five:
                stint = _stint_with(player, time, stints[team], stint)
            found.append(Credit(period, time, team, player, stat, stint, stint_at[game.opponent(team)][at]))
    return found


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
