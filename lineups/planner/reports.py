"""A plan beside its baseline: by player, by unit and by habit."""

import numpy as np
import pandas as pd

from lineups.markov.chain import Floats
from lineups.planner.planning import Plan
from lineups.planner.rotation import Rotation, on_court, substitutions

# A habit that changes by less than once in twenty games is not worth a coach's attention.
LEAST_CHANGE = 0.05


def player_table(plan: Plan) -> pd.DataFrame:
    """Minutes in one game for everyone on the roster or named in a request, busiest first.

    `spell_before` and `spell_planned` are his mean minutes on court at a stretch, which say when a habit happens.
    """
    base, requests = plan.baseline, plan.requests
    asked = dict.fromkeys(requests.without, 0.0) | dict(requests.minutes)
    players = list(dict.fromkeys([*base.roster, *asked]))
    table = pd.DataFrame(
        {
            "player_id": players,
            "player": [base.history.names[player] for player in players],
            "starts": [player in plan.rotation.starters for player in players],
            "minutes_before": base.rotation.minutes(players),
            "minutes_asked": [asked.get(player, float("nan")) for player in players],
            "minutes_planned": plan.rotation.minutes(players),
            "spell_before": _spells(base.rotation, players),
            "spell_planned": _spells(plan.rotation, players),
        }
    )
    table.insert(6, "change", table["minutes_planned"] - table["minutes_before"])
    return table.sort_values(["minutes_before", "minutes_planned"], ascending=False, ignore_index=True)


def unit_table(plan: Plan) -> pd.DataFrame:
    """Each unit's expected seconds in one game, and its chance to start under the plan."""
    before, after, names = plan.baseline.rotation, plan.rotation, plan.baseline.history.names
    table = pd.DataFrame(
        {
            "seconds_before": pd.Series(before.seconds, before.chain.states),
            "seconds_planned": pd.Series(after.seconds, after.chain.states),
            "start_share": pd.Series(after.start, after.chain.states),
        }
    ).fillna(0.0)
    table.insert(0, "players", [" | ".join(names[player] for player in unit.split("|")) for unit in table.index])
    return table.sort_values(["seconds_planned", "seconds_before"], ascending=False).rename_axis("lineup").reset_index()


def habit_table(plan: Plan) -> pd.DataFrame:
    """The substitutions that change, in times a game by pair of players, largest change first.

    Those of a player who is ruled out go without saying, and are left out.
    """
    names = plan.baseline.history.names
    table = pd.DataFrame({"before": substitutions(plan.baseline.rotation), "planned": substitutions(plan.rotation)})
    table = table.fillna(0.0).assign(change=lambda rows: rows["planned"] - rows["before"]).reset_index()
    playing = {player for unit in plan.rotation.chain.states for player in unit.split("|")}
    table = table[
        table["entering"].isin(playing) & table["leaving"].isin(playing) & (table["change"].abs() >= LEAST_CHANGE)
    ]
    table = table.sort_values("change", key=abs, ascending=False, ignore_index=True)
    table = table.assign(entering=table["entering"].map(names), leaving=table["leaving"].map(names))
    words = [
        f"{entering} for {leaving}: {before:.{digits}f} → {planned:.{digits}f} times a game"
        for entering, leaving, before, planned, change in table.itertuples(index=False)
        for digits in [1 if abs(change) >= 0.2 else 2]
    ]
    return table.assign(habit=words)[["habit", "entering", "leaving", "before", "planned", "change"]]


def _spells(rotation: Rotation, players: list[str]) -> Floats:
    members = on_court(rotation.chain.states, players)
    entries = rotation.start @ members + ((1 - members) * (rotation.flows @ members)).sum(axis=0)
    minutes = rotation.minutes(players)
    # The few minutes at the end of the bench come from a few odd games, whose mean spell says nothing.
    return np.asarray(minutes / np.where(minutes >= 5, entries, np.nan))


def no_habits(plan: Plan) -> str:
    """Why `habit_table` is empty."""
    if plan.rotation is plan.baseline.rotation:
        return "Nothing to change."
    return "No substitution needs to be made much more or less often: only its timing changes."


def starting_change(plan: Plan) -> str:
    """Such as "Start DeAndre Jordan for Nikola Jokić.", or nothing if the starters stay."""
    before, after, names = plan.baseline.rotation.starters, plan.rotation.starters, plan.baseline.history.names
    entering, leaving = (
        ", ".join(sorted(names[player] for player in group)) for group in (after - before, before - after)
    )
    return f"Start {entering} for {leaving}." if entering else ""
