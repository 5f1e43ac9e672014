"""One team's fives through a game: the periods that the feed settles first, then those it leaves open."""

from collections import Counter
from typing import NamedTuple

from scrapers.court.contradictions import MISSING_SUBSTITUTION, best_fives
from scrapers.court.evidence import Change, Doubt, clues, evident_starters, follow, named_in, seconds_played
from scrapers.game import BoxLine, Event, Game, Kind, Refusal
from scrapers.leagues import foul_limit

SILENT_PLAYER = "a player has no event in the period"


class Period(NamedTuple):
    changes: list[Change]
    doubts: list[Doubt]


def team_fives(game: Game, team: str, periods: dict[int, list[Event]], box: list[BoxLine]) -> dict[int, Period]:
    roster = {player_id for player_id, player in game.players.items() if player.team == team}
    if len(roster) < 5:
        raise Refusal(f"it names only {len(roster)} players of {team}")
    found = {number: clues(events, roster) for number, events in periods.items()}
    starters = {number: evident_starters(found[number]) for number in periods}
    # A period short of a starter keeps its other players for now: their minutes bear on the other periods.
    settled = {number: Period(follow(five, found[number]), []) for number, five in starters.items() if five is not None}
    for number, events in periods.items():
        five = starters[number]
        if five is not None and len(five) == 5:
            continue
        length = game.rules.length(number)
        prior = _starting_odds(game, number, periods, settled, roster, box)
        unnamed = sorted(roster - named_in(found[number]), key=lambda player: (-prior[player], player))
        carried = settled[number - 1].changes[-1].five if game.records_breaks and number > 1 else frozenset()
        if five is not None and five < carried <= five.union(unnamed):
            # The feed would have shown a change at the break, so those who show no sign are still on court.
            settled[number] = Period(follow(carried, found[number]), [])
            continue
        if five is not None and len(five) + len(unnamed) >= 5:
            period = Period(follow(five.union(unnamed[: 5 - len(five)]), found[number]), [])
        else:
            period = Period(*best_fives(events, found[number], length, prior))
        if not period.changes[0].five.isdisjoint(unnamed):
            period.doubts.append(Doubt(length, 0.0, SILENT_PLAYER))
        settled[number] = period
    if box:
        _time_missing_substitutions(game, periods, settled, box)
    return dict(sorted(settled.items()))


def _seconds_by_player(game: Game, periods: dict[int, list[Event]], settled: dict[int, Period]) -> Counter[str]:
    played: Counter[str] = Counter()
    for number, period in settled.items():
        played.update(seconds_played(period.changes, periods[number], game.rules.length(number)))
    return played


def _time_missing_substitutions(
    game: Game, periods: dict[int, list[Event]], settled: dict[int, Period], box: list[BoxLine]
) -> None:
    """Move each supposed substitution, as far as the events allow, to give the entering player his minutes."""
    official = {line.player_id: line.seconds for line in box}
    for number, (changes, doubts) in settled.items():
        events, starts = periods[number], [change.at for change in changes]
        for doubt in doubts:
            if doubt.reason != MISSING_SUBSTITUTION or doubt.at is None:
                continue
            index = len(starts) - 1 - starts[::-1].index(doubt.at)
            (entering,) = changes[index].five - changes[index - 1].five
            surplus = _seconds_by_player(game, periods, settled)[entering] - official.get(entering, 0.0)
            following = changes[index + 1].at if index + 1 < len(changes) else len(events) - 1
            gaps = [
                (abs(events[at].clock - events[doubt.at].clock + surplus), at)
                for at in range(changes[index - 1].at, following + 1)
                if doubt.until <= events[at].clock <= doubt.since
            ]
            changes[index] = changes[index]._replace(at=min(gaps)[1])


def _starting_odds(
    game: Game,
    number: int,
    periods: dict[int, list[Event]],
    settled: dict[int, Period],
    roster: set[str],
    box: list[BoxLine],
) -> dict[str, float]:
    """How likely each player is to have started period `number` unseen. Only the order matters."""
    rules = game.rules
    played = _seconds_by_player(game, periods, settled)
    odds = {player: played[player] / rules.end(len(periods)) for player in roster}

    def favour(players: frozenset[str] | set[str], weight: float) -> None:
        for player in players & roster:
            odds[player] += weight

    half = rules.periods // 2
    if game.records_breaks and number - 1 in settled:
        favour(settled[number - 1].changes[-1].five, 5.0)
    elif game.records_breaks and number + 1 in settled:
        favour(settled[number + 1].changes[0].five, 5.0)
    elif number - 1 in settled and number != half + 1:
        favour(settled[number - 1].changes[-1].five, 1.0)
    if number + 1 in settled and number >= rules.periods:
        favour(settled[number + 1].changes[0].five, 0.5)
    # The second half tends to repeat the first.
    twin = number - half if number > half else number + half
    if number <= rules.periods and twin in settled:
        favour(settled[twin].changes[0].five, 1.0)
    favour({player for event in periods[number] if event.kind is Kind.TECHNICAL for player in event.players}, 1.0)
    limit = game.foul_limit or foul_limit(game.league)
    favour(_disqualified([event for other in range(1, number) for event in periods[other]], limit), -10.0)
    for line in box:
        owed = min((line.seconds - played[line.player_id]) / rules.length(number), 1.0)
        if line.starter and number == 1:
            owed += 1
        favour({line.player_id}, 10.0 * owed)
    return odds


def _disqualified(events: list[Event], limit: int) -> set[str]:
    fouls = Counter(event.players[0] for event in events if event.kind is Kind.FOUL and event.players)
    ejected = {event.players[0] for event in events if event.kind is Kind.EJECTION and event.players}
    return ejected | {player for player, count in fouls.items() if count >= limit}
