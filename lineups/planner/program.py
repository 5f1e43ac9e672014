"""The mixed-integer program that picks who is on court in each slot.

Only the requests are constraints. Everything else has a price, so a sheet exists exactly when the requests can hold.
"""

from math import ceil, floor
from typing import NamedTuple

import numpy as np
import pandas as pd

from lineups.arrays import Floats, Indices
from lineups.game.clock import CLOSING
from lineups.planner.solver import Program
from lineups.planner.timetable import Clock, spells
from lineups.season.units import on_court as members_of
from lineups.team import Requests

# Prices are in units of one slot of full agreement with the chain.
AT_THE_START, AT_THE_END = 6.0, 3.0  # agreement counts for more in each half's first slot, and in the closing minutes
LIKELIEST = 3.0  # a gain for starting, and for ending, with each of the five who are likeliest to
ENTRY, ENTRY_AT_A_BREAK = 0.7, 0.4
MISS = 0.5  # for each slot by which a player misses his planned time
WIDE_MISS = 12.0  # for each slot of that miss beyond the first
PERIOD_MISS = 0.3  # for each slot beyond the first by which he misses it in a period
HALF_MISS = 2.0  # and in a half, if his minutes are requested: else one long rest would take all of a cut
AWKWARD = 6.0  # for a spell that is too short or too long, or a rest of one slot
SHORT_REST = 3.0  # for a rest of two slots
ODD_FIVE = 0.8  # for each slot with a five of a kind that the chain avoids: two centres, say, or none
QUICK_HOOK = 3.0  # for taking off one who began a half before he has had `OPENING_SPELL` slots
SHORTEST_SPELL, OPENING_SPELL = 3, 4
# A player is settled on or off court where his fractions in three stretches in a row are this near to it in all.
SETTLED = 0.45


class Wishes(NamedTuple):
    """What a sheet should be like, by player and in slots."""

    presence: Floats  # [player, slot] the chain's chance that he is on court
    usual: Floats  # [player, slot] a further gain from having him there
    longest: Indices
    apart: list[list[int]]  # groups, as in `Requests`, that the team keeps to without being asked
    staggered: list[list[int]]


def can_hold(clock: Clock, players: list[str], requests: Requests) -> bool:
    """Whether any sheet of these players meets the requests."""
    program = Program()
    _obey(program, program.variables(np.zeros((len(players), clock.slots)), whole=True), clock, players, requests)
    return len(players) >= 5 and program.solve() is not None


def best_sheet(clock: Clock, players: list[str], requests: Requests, wishes: Wishes) -> np.ndarray:
    """[player, slot] who is on court. The requests must be able to hold.

    Solving it outright takes ten times as long. So it is solved in fractions first, which shows when to stop for
    substitutions and settles most of each spell. These restrictions are lifted in turn if they spoil the sheet.
    """

    # The fractions spread a brief appearance too thin to place it, and no search would make it a long one.
    totals = wishes.presence.sum(axis=1)
    is_brief = (totals >= 1) & (totals < SHORTEST_SPELL)

    def solved(stoppages: np.ndarray, settled: bool, nodes: int = 5) -> np.ndarray | None:
        program, on_court = _program(clock, players, requests, wishes, stoppages)
        if settled and (fractions := program.solve(relaxed=True)) is not None:
            _settle(program, on_court[~is_brief][:, stoppages], fractions)
        values = program.solve(nodes=nodes)
        return None if values is None else values[on_court] > 0.5

    def keeps_minutes(sheet: np.ndarray) -> bool:
        return bool(np.abs((sheet - wishes.presence).sum(axis=1)).max() <= 1)

    any_time = np.ones(clock.slots, dtype=bool)
    program, on_court = _program(clock, players, requests, wishes, any_time)
    if (fractions := program.solve(relaxed=True)) is not None:
        spaced = _stoppages(clock, np.abs(np.diff(fractions[on_court], prepend=0)).sum(axis=0))
        # Any slot but a period's second and last, where a substitution would make a spell or a rest of one.
        inside = ~np.isin(np.arange(clock.slots) % clock.slots_a_period, (1, clock.slots_a_period - 1)) | spaced
        sheet = solved(spaced, settled=True)
        if sheet is not None and keeps_minutes(sheet) and _shortest_spell(clock, sheet[~is_brief]) >= SHORTEST_SPELL:
            return sheet
        for stoppages, settled in ((spaced, False), (inside, True), (any_time, True)):
            if (sheet := solved(stoppages, settled)) is not None and keeps_minutes(sheet):
                return sheet
    if (sheet := solved(any_time, settled=False, nodes=200)) is None:
        raise ValueError("no sheet was found that meets all these requests at once; loosen one")
    return sheet


def to_the_second(clock: Clock, stints: pd.DataFrame, requests: Requests, minutes: "pd.Series[float]") -> pd.DataFrame:
    """The stints with stoppages moved as little as meets a pin such as 28:30. If none can, they stay."""
    program, lengths = Program(), (stints["end"] - stints["start"]).to_numpy()
    times = program.variables(np.zeros(len(stints)))
    for time, length in zip(times, lengths, strict=True):
        program.prefer(1, time, least=length, most=length)
        program.prefer(3, time, least=min(length, 120))
        program.require(time, least=length / 2)
    for period in stints["period"].unique():
        seconds = clock.rules.period_seconds
        program.require(times[stints["period"] == period], least=seconds, most=seconds)
    playing = members_of(stints)
    for key in playing.columns:
        least, most = requests.limits(key)
        program.require(times[playing[key]], least=round(least * 60), most=np.round(most * 60))
        # The others stay within a minute of the plan, or as near as they were.
        planned, now = minutes[key] * 60, lengths[playing[key]].sum()
        program.prefer(5, times[playing[key]], least=min(ceil(planned - 60), now), most=max(floor(planned + 60), now))
    for key, start, end in spells(clock, stints)[["player_id", "start", "end"]].to_numpy():
        least = CLOSING * clock.seconds if key in requests.closers and end == clock.seconds else 0
        within = stints["start"].between(start, end, inclusive="left")
        program.require(times[within], least=least, most=requests.longest.get(key, np.inf) * 60)
    if (values := program.solve()) is None:
        return stints
    edges = np.append(0, values[times].cumsum()).round()
    return stints.assign(start=edges[:-1], end=edges[1:])


def _program(
    clock: Clock, players: list[str], requests: Requests, wishes: Wishes, stoppages: np.ndarray
) -> tuple[Program, Indices]:
    """The program, and its variable for each player and slot. The slots between two stoppages share one."""
    weights = np.ones(clock.slots)
    weights[:: clock.slots // clock.halves], weights[-_closing(clock) :] = AT_THE_START, AT_THE_END
    totals = wishes.presence.sum(axis=1).round(3)
    # Between the whole numbers on either side of his total, the miss is linear in a player's slots.
    costs = MISS * (1 - 2 * (totals % 1))[:, None] - weights * wishes.presence - wishes.usual
    # Where the chances of starting or closing are spread thin, the place would go to whoever has minutes to use up.
    for slot in (0, -1):
        costs[np.argsort(-wishes.presence[:, slot], kind="stable")[:5], slot] -= LIKELIEST
    program = Program()
    stretches = program.variables(np.add.reduceat(costs, np.flatnonzero(stoppages), axis=1), whole=True)
    on_court = stretches[:, stoppages.cumsum() - 1]
    _obey(program, on_court, clock, players, requests)
    for column, slots in zip(stretches.T, np.bincount(stoppages.cumsum())[1:], strict=True):
        for group in wishes.apart:
            program.prefer(ODD_FIVE * slots, column[group], most=1)
        for group in wishes.staggered:
            program.prefer(ODD_FIVE * slots, column[group], least=1)
    by_period = wishes.presence.reshape(len(players), clock.rules.periods, -1).sum(axis=2)
    for key, own, total, periods, longest in zip(players, on_court, totals, by_period, wishes.longest, strict=True):
        program.prefer(WIDE_MISS, own, least=floor(total), most=ceil(total))
        for period, expected in zip(np.split(own, len(periods)), periods, strict=True):
            program.prefer(PERIOD_MISS, period, least=floor(expected - 1), most=ceil(expected + 1))
        halves = np.split(own, clock.halves)
        if requests.limits(key) != (0, np.inf):
            expected = periods.reshape(clock.halves, -1)[0].sum()
            program.prefer(HALF_MISS, halves[0], least=round(expected), most=round(expected))
        for half in halves:
            _price_spells(program, half, clock, longest)
    return program, on_court


def _obey(program: Program, on_court: Indices, clock: Clock, players: list[str], requests: Requests) -> None:
    def of(keys: frozenset[str]) -> Indices:
        return on_court.compress([key in keys for key in players], axis=0)

    def slots(minutes: float) -> float:
        return round(min(minutes * 60 / clock.slot_seconds, clock.slots + 1), 6)

    for slot in range(clock.slots):
        program.require(on_court[:, slot], least=5, most=5)
        for group in requests.apart:
            program.require(of(group)[:, slot], most=1)
        for group in requests.staggered:
            program.require(of(group)[:, slot], least=1)
    program.require(of(requests.named_out), most=0)
    program.require(of(requests.starters)[:, 0], least=len(requests.starters))
    program.require(of(requests.closers)[:, -_closing(clock) :], least=len(requests.closers) * _closing(clock))
    for key in sorted(requests.must_play):
        program.require(of(frozenset([key])), least=1)
    for key, own in zip(players, on_court, strict=True):
        least, most = map(slots, requests.limits(key))
        if ceil(least) > floor(most) and least <= min(most, clock.slots):
            least, most = floor(least), ceil(most)  # they lie between two whole slots: see `to_the_second`
        program.require(own, least=ceil(least))
        program.require(own, most=floor(most))
        if key in requests.longest:
            longest = floor(slots(requests.longest[key]))
            for half in np.split(own, clock.halves):
                for first in range(len(half) - longest):
                    program.require(half[first : first + longest + 1], most=longest)


def _price_spells(program: Program, half: Indices, clock: Clock, longest: int) -> None:
    """One player's entries in a half, and whatever in it would be awkward for a coach."""
    (firsts,) = np.diff(half, prepend=-1).nonzero()
    # An entry is 1 where he is on court and was not in the slot before.
    entries = program.variables(np.where(firsts % clock.slots_a_period, ENTRY, ENTRY_AT_A_BREAK))
    program.require(half[0], entries[0], most=0)
    program.prefer(QUICK_HOOK, half[0], half[:OPENING_SPELL][-1], most=0)
    for slot, entry in zip(firsts[1:], entries[1:], strict=True):
        program.require(half[slot], [half[slot - 1], entry], most=0)
        # A spell is too short if he is off again soon after an entry, or enters just before the half ends.
        if len(lately := entries[(slot - SHORTEST_SPELL < firsts) & (firsts <= slot)]) > 1:
            program.prefer(AWKWARD, lately, half[slot], most=0)
        if slot > len(half) - SHORTEST_SPELL:
            program.prefer(AWKWARD, entry, most=0)
        # A rest is too short if he enters soon after the half begins, or soon after he was last on.
        for rest, price in ((1, AWKWARD), (2, SHORT_REST)):
            if slot == rest:
                program.prefer(price, entry, most=0)
            elif slot - rest in firsts:
                program.prefer(price, [half[slot - rest - 1], entry], most=1)
    # A spell is too long if he is on court throughout a window that is one slot longer than his longest.
    for slot in firsts[firsts + longest < len(half)]:
        window = np.unique(half[slot : slot + longest + 1])
        program.prefer(AWKWARD, window, most=len(window) - 1)


def _stoppages(clock: Clock, changes: Floats) -> np.ndarray:
    """The slots that may begin with substitutions: those with the most changes, but never two in a row."""
    length, stoppages = clock.slots_a_period, np.zeros(clock.slots, dtype=bool)
    for opening in range(0, clock.slots, length):
        best = {0: (0.0, [opening])}  # by latest stoppage: the most changes that can be covered, and by which slots
        for slot in range(2, length - 1):
            gain, chosen = max(value for earlier, value in best.items() if earlier < slot - 1)
            # The 0.02 breaks ties in favour of more stoppages.
            best[slot] = (gain + changes[opening + slot] + 0.02, [*chosen, opening + slot])
        stoppages[max(best.values())[1]] = True
    return stoppages


def _settle(program: Program, stretches: Indices, fractions: Floats) -> None:
    """Hold a player on or off court wherever the fractions already have him so, and on either side of it."""
    padded = np.pad(fractions[stretches].round(6), ((0, 0), (1, 1)), mode="edge")
    around = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    off, on = stretches[around <= SETTLED], stretches[around >= 3 - SETTLED]
    program.require(off, most=0)
    program.require(on, least=len(on))


def _shortest_spell(clock: Clock, sheet: np.ndarray) -> int:
    halves = sheet.reshape(-1, clock.slots // clock.halves).astype(int)
    changes = np.diff(halves, prepend=0, append=0).ravel()
    return int((np.flatnonzero(changes < 0) - np.flatnonzero(changes > 0)).min())


def _closing(clock: Clock) -> int:
    return ceil(round(CLOSING * clock.slots, 6))
