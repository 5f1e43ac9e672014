"""How a plan's sheet differs from the usual one, substitution by substitution."""

import pandas as pd

from lineups.planner.planning import Plan
from lineups.planner.rules import in_rules, ruled_out
from lineups.planner.timetable import Clock

COLUMNS = ["habit", "entering", "leaving", "clock_planned", "entering_clock_before", "leaving_clock_before"]


def habit_table(plan: Plan) -> pd.DataFrame:
    """The sheet's substitutions that bring a player on or off at an unusual time, and then the usual ones that go.

    Those of a player named in a request come first, and then those that moved furthest. If the same players change
    at the same time as usual, it is no change that they are paired differently.
    """
    clock, short, named = plan.rotation.clock, plan.short_names, in_rules(plan.requests)
    usual, planned = plan.baseline.rotation.substitutions, plan.rotation.substitutions

    def row(entering: str, leaving: str, words: str, *times: float | None) -> list[str]:
        clocks = ["" if time is None else clock.moment(time) for time in times]
        return [f"{short[entering]} for {short[leaving]}: {words}", plan.names[entering], plan.names[leaving], *clocks]

    changed = []
    for time, entering, leaving in planned[["time", "entering", "leaving"]].to_numpy():
        on = _counterpart(clock, time, "entering", entering, planned, usual)
        off = _counterpart(clock, time, "leaving", leaving, planned, usual)
        if moved := max(clock.seconds if before is None else abs(before - time) for before in (on, off)):
            words = f"{clock.moment(time)} ({_usually(clock, time, short[entering], on, short[leaving], off)})"
            order = (named.isdisjoint({entering, leaving}), -moved, time)
            changed.append((order, row(entering, leaving, words, time, on, off)))
    rows = [values for _, values in sorted(changed)]

    # That a player who is out no longer comes on or off goes without saying.
    fit = usual[~usual[["entering", "leaving"]].isin(ruled_out(plan.requests)).any(axis=1)]
    for time, entering, leaving in fit[["time", "entering", "leaving"]].to_numpy():
        if _counterpart(clock, time, "entering", entering, usual, planned) is None:
            rows.append(row(entering, leaving, f"no longer (usually {clock.moment(time)})", None, time, time))
    return pd.DataFrame(rows, columns=COLUMNS)


def starting_change(plan: Plan) -> str:
    """Such as "Start DeAndre Jordan for Nikola Jokić.", or nothing if the starters stay."""
    before, after = plan.baseline.rotation.starters, plan.rotation.starters
    entering = ", ".join(sorted(plan.names[key] for key in after - before))
    leaving = ", ".join(sorted(plan.names[key] for key in before - after))
    return f"Start {entering} for {leaving}." if entering else ""


def _counterpart(
    clock: Clock, time: float, move: str, player: str, own: pd.DataFrame, other: pd.DataFrame
) -> float | None:
    """When the `other` sheet has the move, "entering" or "leaving", that a player makes at this time on his `own`.

    That is the same time, or else the nearest within half a period that only the other sheet has.
    """
    ours, theirs = (set(table["time"].to_numpy()[table[move].to_numpy() == player]) for table in (own, other))
    if time in theirs:
        return time
    near = [moment for moment in sorted(theirs - ours) if abs(moment - time) <= clock.rules.period_seconds / 2]
    return min(near, key=lambda moment: abs(moment - time), default=None)


def _usually(clock: Clock, time: float, entering: str, on: float | None, leaving: str, off: float | None) -> str:
    """Such as "usually Q1 4:00", or "new for Watson; Murray usually comes off at Q1 4:00"."""
    if on == off:
        return "new" if on is None else f"usually {clock.moment(on)}"
    parts = []
    for name, move, before in ((entering, "comes on", on), (leaving, "comes off", off)):
        if before is None:
            parts.append(f"new for {name}")
        elif before != time:
            parts.append(f"{name} usually {move} at {clock.moment(before)}")
    return "; ".join(parts)
