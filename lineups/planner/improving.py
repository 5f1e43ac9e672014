"""The minutes that are worth most near a plan's, and the plan that has them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lineups import ratings
from lineups.planner import program
from lineups.planner.planning import Plan
from lineups.planner.solver import Program
from lineups.planner.timetable import spells
from lineups.rotations import best

# Two players must differ by twice this many points per 100 possessions for a minute to move between them.
LEAST_EDGE = 0.1
SHORTEST_NIGHT, LEAST_REST = 3, 4  # in slots, for one who plays at all


def improve(plan: Plan, minutes: float) -> Plan:
    """The plan that is worth most by the ratings, if nobody's time moves by more than so many minutes.

    It keeps the plan's requests, and its time can be played by fives that the team could field.

    plan: from `plan`.
    minutes: the most by which any player's time may move.
    """
    if not 0 <= minutes < np.inf:
        raise ValueError(f"a plan is improved within some minutes, such as 4, and not {minutes:g}")
    if not (rated := plan.baseline.ratings):
        raise ValueError("these games can't rate the players, so nothing says who should play more")
    before, requests = plan.rotation, plan.rotation.context.requests
    slots = _best_slots(plan, rated, minutes)
    if slots.equals(before.timetable.sum(axis=1)):
        return replace(plan, unimproved=before)
    pins = slots * before.clock.slot_seconds / 60
    # A pin such as 28:30 stays, and the busiest of the others makes up the seconds.
    asked = pd.Series(requests.pins, dtype=float).reindex(pins.index)
    pins[str(pins.where(asked.isna(), -1).idxmax())] += (pins - asked).sum()
    pins = asked.fillna(pins)
    squad = frozenset(pins.index[pins > 0])
    suggested = replace(requests.about(squad), pins=dict(pins[pins > 0]), caps={}, floors={})
    after = replace(before, context=before.context.given(suggested), usual=before, asked=requests)
    return replace(plan, rotation=after, unimproved=before)


def _best_slots(plan: Plan, rated: ratings.Ratings, minutes: float) -> "pd.Series[int]":
    """Each player's slots. The program holds a sheet that obeys the requests, and fives that give the same totals."""
    rotation, clock = plan.rotation, plan.rotation.clock
    players, sheet = rotation.timetable.index.tolist(), rotation.timetable.to_numpy()
    now, means, leeway = sheet.sum(axis=1), *(time * 60 / clock.slot_seconds for time in (rotation.minutes, minutes))
    played = spells(clock, rotation.latest.stints).groupby(["game_id", "player_id"])["minutes"].sum()
    longest_night = min(played.max() * 60 / clock.slot_seconds if len(played) else 0, clock.slots - LEAST_REST)
    least = np.ceil(np.maximum(means, now) - leeway).clip(0, now)
    most = np.floor(np.minimum(np.minimum(means, now) + leeway, longest_night)).clip(lower=now)

    fives = best.all_fives(len(players))
    on_sheet = (fives.astype(int) @ sheet == 5).sum(axis=1)
    limits = np.where(best.could_field(rotation.context.games, players, fives), np.inf, on_sheet)
    model, net = Program(), ratings.both_ends(rated, players).sum(axis=1)
    totals = model.variables(net.mean() - net, whole=True)
    time_of, fives = model.variables(np.zeros((limits > 0).sum()), most=limits[limits > 0]), fives[limits > 0]
    on_court = program.obedient_sheet(model, clock, players, rotation.context.requests, np.zeros(sheet.shape))
    for slot in (0, *range(-program.closing_slots(clock), 0)):  # its starters and closers keep the time for that
        model.require(on_court[sheet[:, slot], slot], least=5)
    for place, total in enumerate(totals):
        for parts in (on_court[place], time_of[fives[:, place]]):
            model.require([total, *parts], [-1] + [1] * len(parts), least=0, most=0)
        model.require(total, least=least.iloc[place], most=most.iloc[place])
        model.prefer(LEAST_EDGE, total, least=now[place], most=now[place])
        plays, shortest = model.variables(0, whole=True, most=1), min(now[place] or SHORTEST_NIGHT, SHORTEST_NIGHT)
        model.require([total, plays], [1, -shortest], least=0)
        model.require([total, plays], [1, -clock.slots], most=0)
    values = model.solve()
    return pd.Series(now if values is None else values[totals].round().astype(int), players)
