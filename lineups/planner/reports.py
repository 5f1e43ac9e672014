"""A plan beside the usual game: by player, by unit and by substitution, and what it is worth."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lineups import ratings
from lineups.forecast.rows import named
from lineups.planner.planning import Plan
from lineups.planner.rotation import Rotation
from lineups.planner.rules import counted_on, each_request, ruled_out

HABIT_COLUMNS = ["habit", "entering", "leaving", "clock_before", "clock_planned", "before", "planned", "change"]


def player_table(plan: Plan) -> pd.DataFrame:
    """Everyone who is with the team or named in a request, busiest first. It does not wait for the sheet.

    `spell_before` and `spell_planned` are his mean minutes at a stretch. Half-time ends a stretch.
    """
    known, requests = plan.baseline.roster, plan.requests
    before, after = plan.baseline.rotation, plan.rotation
    players = list(dict.fromkeys([*known.loc[~known["moved"], "player_id"], *sorted(requests.named)]))
    table = (
        pd.DataFrame({"minutes_before": before.minutes, "minutes_planned": after.minutes}).reindex(players).fillna(0)
    )
    table = table.assign(
        minutes_asked=pd.Series(dict.fromkeys(requests.named_out, 0.0) | dict(requests.pins), dtype=float),
        change=table["minutes_planned"] - table["minutes_before"],
        spell_before=before.mean_spells,
        spell_planned=after.mean_spells,
    )
    table.insert(0, "player", table.index.map(plan.names))
    table = table.sort_values(["minutes_before", "minutes_planned"], ascending=False)
    return table.rename_axis("player_id").reset_index()


def unit_table(plan: Plan) -> pd.DataFrame:
    """Each unit's expected seconds in one game, and its chance to start under the plan."""
    before, after = plan.baseline.rotation.units, plan.rotation.units
    columns = {"seconds_before": before["seconds"], "seconds_planned": after["seconds"]}
    table = pd.DataFrame(columns | {"start_share": after["start_share"]}).fillna(0.0).sort_index()
    table = table.sort_values(["seconds_planned", "seconds_before"], ascending=False).rename_axis("lineup")
    return named(plan.baseline.question.league.season, [table.reset_index()], [], plan.requests.signings)


def habit_table(plan: Plan) -> pd.DataFrame:
    """The substitutions in which the sheet differs from the usual one, by pair of players, largest change first.

    `before` and `planned` count them on each sheet. Those of a player who is out go without saying, and are left out.
    """
    clock, names, out = plan.rotation.clock, plan.short_names, ruled_out(plan.requests)
    usual, planned = _times(plan.baseline.rotation), _times(plan.rotation)
    in_rules, rows = _in_rules(plan), []
    for entering, leaving in sorted(usual.keys() | planned.keys()):
        old, new = usual.get((entering, leaving), []), planned.get((entering, leaving), [])
        if old == new or out & {entering, leaving}:
            continue
        was, now = (", ".join(map(clock.moment, times)) for times in (old, new))
        words = f"{now or 'no longer'} ({f'usually {was}' if was else 'new'})"
        moved = np.abs(np.subtract(old, new)).sum() if len(old) == len(new) else clock.seconds
        habit = f"{names[entering]} for {names[leaving]}: {words}"
        values = (habit, plan.names[entering], plan.names[leaving], was, now, len(old), len(new), len(new) - len(old))
        # What is to be done comes before what is not, and then what concerns a player named in a request.
        rows.append(((not new, in_rules.isdisjoint({entering, leaving}), -moved, new or old), values))
    return pd.DataFrame([values for _, values in sorted(rows)], columns=HABIT_COLUMNS)


def starting_change(plan: Plan) -> str:
    """Such as "Start DeAndre Jordan for Nikola Jokić.", or nothing if the starters stay."""
    before, after = plan.baseline.rotation.starters, plan.rotation.starters
    entering, leaving = (
        ", ".join(sorted(plan.names[key] for key in group)) for group in (after - before, before - after)
    )
    return f"Start {entering} for {leaving}." if entering else ""


def worth(plan: Plan) -> ratings.Difference | None:
    """What the plan adds to the team's margin in a game, against the usual rotation. None without ratings."""
    rated, game = plan.baseline.ratings, plan.rotation.clock.seconds / 60
    before, after = (dict(rotation.minutes / game) for rotation in (plan.baseline.rotation, plan.rotation))
    return ratings.difference(rated, before, after) if rated else None


def requested(plan: Plan) -> list[str]:
    """The requests in words, but for who is out, and who can play as he always does."""
    known = plan.baseline.roster
    fit = frozenset(known.loc[~known["absent"], "player_id"])
    requests = replace(plan.requests, out=frozenset(), playing=plan.requests.playing - fit)
    return [request.words for request in each_request(requests, plan.names)]


def absent(plan: Plan) -> list[str]:
    """Those who are ruled out, and then the regulars taken to be, each with the reason."""
    known, out = plan.baseline.roster, ruled_out(plan.requests)
    words = sorted(plan.names[key] for key in out)
    guessed = known[known["absent"] & known["regular"] & ~known["moved"]]
    for key, missed in guessed[["player_id", "games_missed"]].to_numpy():
        if key not in counted_on(plan.requests) | out:
            words.append(f"{plan.names[key]} (missed the last {f'{missed} games' if missed > 1 else 'game'})")
    return words


def notes(plan: Plan) -> list[str]:
    """A sentence for each request that does less than it might seem to. It does not wait for the sheet."""
    requests, names, out = plan.requests, plan.names, ruled_out(plan.requests)
    words = []
    if doubts := [
        f"{names[key]} ({chance:.0%}) {'sits out' if key in out else 'can play'}"
        for key, chance in sorted(requests.chances.items())
        if 0 < chance < 1
    ]:
        words.append(f"The plan is for the likelier case: {', '.join(doubts)}.")
    known = plan.baseline.roster
    implied = (counted_on(requests) - requests.named_in).intersection(known.loc[known["absent"], "player_id"])
    if back := sorted(names[key] for key in implied if plan.rotation.minutes.get(key)):
        words.append(f"Missed the last game, but taken as fit because a request names him: {', '.join(back)}.")
    # A complete list names everyone who is fit, whether or not he is wanted.
    wanted = _in_rules(plan) if requests.complete else _in_rules(plan) | requests.playing
    if idle := sorted(names[key] for key in wanted - out if not plan.rotation.minutes.get(key)):
        words.append(f"Not in this rotation: {', '.join(idle)}. Give a player minutes to bring him in.")
    if requests.margin is not None:
        words.append("A plan is for a close game, so the expected margin changes nothing.")
    return words


def _in_rules(plan: Plan) -> frozenset[str]:
    """Those of whom the requests say more than that they can or may play."""
    return replace(plan.requests, playing=frozenset(), chances={}).named


def _times(rotation: Rotation) -> dict[tuple[str, str], list[float]]:
    times: dict[tuple[str, str], list[float]] = {}
    for time, entering, leaving in rotation.substitutions[["time", "entering", "leaving"]].to_numpy():
        times.setdefault((entering, leaving), []).append(time)
    return times
