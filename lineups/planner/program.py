"""The program that picks who is on court in each slot.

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
CLOSER = 8.0  # for each of the closing slots that a usual closer sits out
ENTRY, ENTRY_AT_A_BREAK = 0.7, 0.4
STOPPAGE, HURRY = 0.5, 3.0  # for stopping within a period to substitute, and for doing so twice in a row
MISS = 0.5  # for each slot by which a player misses his planned time
WIDE_MISS = 24.0  # for each slot of that miss beyond the first
PERIOD_MISS = 0.3  # for each slot beyond the first by which he misses it in a period
HALF_MISS = 2.0  # and in a half, if his minutes are requested: else one long rest would take all of a cut
SHORT_SPELL, SHORT_REST = (9.0, 6.0), (6.0, 3.0)  # for one of one slot, and of two
LONG_SPELL = 6.0  # for each slot too many
ODD_FIVE = 0.8  # for each slot with a five of a kind that the chain avoids: two centres, say, or none
QUICK_HOOK = 3.0  # for taking off one who began a half before he has had `OPENING_SPELL` slots
OPENING_SPELL = 4


class Wishes(NamedTuple):
    """What a sheet should be like, by player and in slots."""

    presence: Floats  # [player, slot] the chain's chance that he is on court
    usual: Floats  # [player, slot] a further gain from having him there
    longest: Indices
    closers: list[int]  # those who usually end close games
    ranges: list[tuple[Floats, float, float]]  # what a five should be like, as in `rotations.best.ranges`


def can_hold(clock: Clock, players: list[str], requests: Requests) -> bool:
    """Whether any sheet of these players meets the requests."""
    return len(players) >= 5 and _nearest(clock, players, requests, np.zeros((len(players), clock.slots))) is not None


def best_sheet(clock: Clock, players: list[str], requests: Requests, wishes: Wishes) -> np.ndarray:
    """[player, slot] who is on court. The requests must be able to hold.

    The exact solution can take minutes. So a search of fixed length finds a cheap sheet, and the nearest one that
    meets the requests is then found exactly. That is nearly always the same one.
    """
    from lineups.planner.search import anneal  # pages that make no sheet don't wait for the compiler

    sheet = (-wishes.presence).argsort(axis=0, kind="stable").argsort(axis=0) < 5
    if len(players) > 5:
        stoppage = np.where(np.arange(clock.slots) % clock.slots_a_period, STOPPAGE, 0)
        sheet = anneal(_program(clock, players, requests, wishes), sheet, stoppage, HURRY)
    if (nearest := _nearest(clock, players, requests, sheet)) is None:
        raise ValueError("no sheet meets all these requests at once; loosen one")
    return nearest


def _nearest(clock: Clock, players: list[str], requests: Requests, sheet: np.ndarray) -> np.ndarray | None:
    program = Program()
    on_court = obedient_sheet(program, clock, players, requests, -1.0 * sheet)
    values = program.solve()
    return None if values is None else values[on_court] > 0.5


def to_the_second(clock: Clock, stints: pd.DataFrame, requests: Requests, minutes: "pd.Series[float]") -> pd.DataFrame:
    """The stints with stoppages moved as little as meets a pin such as 28:30. If none can, they stay."""
    program, lengths = Program(), (stints["end"] - stints["start"]).to_numpy()
    times = program.variables(np.zeros(len(stints)))
    for time, length in zip(times, lengths, strict=True):
        program.prefer(1, time, least=length, most=length)
        program.prefer(3, time, least=min(length, 120))
        program.prefer(20, time, least=length / 2)
        program.require(time, least=1)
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


def _program(clock: Clock, players: list[str], requests: Requests, wishes: Wishes) -> Program:
    weights = np.ones(clock.slots)
    weights[:: clock.slots // clock.halves], weights[-closing_slots(clock) :] = AT_THE_START, AT_THE_END
    totals = wishes.presence.sum(axis=1).round(3)
    # Between the whole numbers on either side of his total, the miss is linear in a player's slots.
    costs = MISS * (1 - 2 * (totals % 1))[:, None] - weights * wishes.presence - wishes.usual
    # Where the chances of starting or closing are spread thin, the place would go to whoever has minutes to use up.
    for slot in (0, -1):
        costs[np.argsort(-wishes.presence[:, slot], kind="stable")[:5], slot] -= LIKELIEST
    costs[wishes.closers, -closing_slots(clock) :] -= CLOSER
    program = Program()
    on_court = obedient_sheet(program, clock, players, requests, costs)
    for values, least, most in wishes.ranges:
        for five in on_court[values != 0].T:
            program.prefer(ODD_FIVE, five, values[values != 0], least, most)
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
            _price_spells(program, half.tolist(), clock, longest)
    return program


def obedient_sheet(program: Program, clock: Clock, players: list[str], requests: Requests, costs: Floats) -> Indices:
    """Give the program a variable for each player and slot, with rows that hold them to the requests."""
    on_court = program.variables(costs, whole=True, most=1)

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
    program.require(
        of(requests.closers)[:, -closing_slots(clock) :], least=len(requests.closers) * closing_slots(clock)
    )
    for key in sorted(requests.must_play):
        program.require(of(frozenset([key])), least=1)
    for key, own in zip(players, on_court, strict=True):
        least, most = map(slots, requests.limits(key))
        if ceil(least) > floor(most) and least <= min(most, clock.slots):
            # They lie between two whole slots: see `to_the_second`, which can shorten a rest but can't make one.
            least, most = floor(least), min(ceil(most), clock.slots - 1)
        program.require(own, least=ceil(least))
        program.require(own, most=floor(most))
        if key in requests.longest:
            longest = floor(slots(requests.longest[key]))
            for half in np.split(own, clock.halves):
                for first in range(len(half) - longest):
                    program.require(half[first : first + longest + 1], most=longest)
    return on_court


def _price_spells(program: Program, half: list[int], clock: Clock, longest: int) -> None:
    """One player's entries in a half, and whatever in it would be awkward for a coach."""
    program.avoid(QUICK_HOOK, half[:1], half[:OPENING_SPELL][-1:])
    for slot in range(len(half)):
        before = half[:slot][-1:]
        if before:
            program.avoid(ENTRY if slot % clock.slots_a_period else ENTRY_AT_A_BREAK, [half[slot]], before)
        for length, (short_spell, short_rest) in enumerate(zip(SHORT_SPELL, SHORT_REST, strict=True), start=1):
            within, around = half[slot : slot + length], before + half[slot + length : slot + length + 1]
            if len(within) == length and around:
                program.avoid(short_spell, within, around)
                program.avoid(short_rest, around, within)
        if slot + longest < len(half):
            program.avoid(LONG_SPELL, half[slot : slot + longest + 1], [])


def closing_slots(clock: Clock) -> int:
    return ceil(round(CLOSING * clock.slots, 6))
