"""The game sheet: its rows, each player's spells on it, and what it says in words."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lineups import ratings
from lineups.arrays import Floats
from lineups.planner.planning import Plan
from lineups.planner.reports import worth
from lineups.planner.rotation import Rotation
from lineups.planner.timetable import spells
from lineups.season import labels
from lineups.season.units import members


def game_sheet(plan: Plan) -> pd.DataFrame:
    """A row for each spell of one unit: `period`, `clock`, `minutes`, `entering`, `leaving`, `players` and `lineup`.

    Also its `instruction`, the five's `net_per_100` possessions by the ratings, and the likeliest `opponents`.
    """
    stints, clock, short = plan.rotation.sheet, plan.rotation.clock, plan.short_names
    changes = dict(list(plan.rotation.substitutions.groupby("time")))

    def listed(players: Iterable[str]) -> str:
        return ", ".join(plan.names[key] for key in players)

    rows = []
    for period, start, end, unit in stints[["period", "start", "end", "lineup"]].to_numpy():
        five = [key for key in short if key in members(unit)]
        pairs = changes[start][["entering", "leaving"]].to_numpy().tolist() if start in changes else []
        words = ", ".join(f"{short[entering]} for {short[leaving]}" for entering, leaving in pairs) or "no change"
        if not start:
            words = f"start {plan.five(unit)}"
        rows.append(
            {
                "period": period,
                "clock": clock.left(start),
                "minutes": (end - start) / 60,
                "entering": listed(entering for entering, _ in pairs),
                "leaving": listed(leaving for _, leaving in pairs),
                "players": listed(five),
                "lineup": unit,
                "instruction": f"{clock.moment(start)}: {words}",
            }
        )
    sheet = pd.DataFrame(rows)
    if rated := plan.baseline.ratings:
        margins = [ratings.strength(rated, dict.fromkeys(members(unit), 1.0)) for unit in sheet["lineup"]]
        sheet["net_per_100"] = np.round(np.divide(margins, rated.points_a_game), 1)
    if plan.opponent:
        sheet["opponents"] = _likeliest_fives(plan.opponent, np.append(stints["start"], clock.seconds))
    return sheet


def spell_table(plan: Plan) -> pd.DataFrame:
    """Each player's spells on the `planned` sheet and the `usual` one, the busiest under the plan first.

    `start` and `end` are seconds from the tip, and `total_minutes` are all of his on that sheet.
    """
    sheets = {"planned": plan.rotation, "usual": plan.baseline.rotation}
    table = pd.concat(spells(one.clock, one.sheet).assign(sheet=name) for name, one in sheets.items())
    table["total_minutes"] = table.groupby(["sheet", "player_id"])["minutes"].transform("sum").to_numpy()
    table["player"] = table["player_id"].map(plan.short_names)
    table = table.sort_values(["sheet", "total_minutes", "player_id"], ascending=[True, False, True], ignore_index=True)
    return table[["sheet", "player_id", "player", "start", "end", "minutes", "total_minutes"]]


def verdict(plan: Plan, sheet: pd.DataFrame) -> list[str]:
    """What the plan is worth, its weakest stretch, and any seconds asked for that the sheet lacks, as sentences."""
    seconds = spells(plan.rotation.clock, plan.rotation.sheet).groupby("player_id")["minutes"].sum() * 60
    sentences = _improvement(plan) + _worth(plan, sheet)
    for key in sorted(plan.requests.must_play):
        lower, upper = plan.requests.limits(key)
        if not lower * 60 - 1 < seconds[key] < upper * 60 + 1:
            sentences.append(f"{plan.names[key]} has {labels.clock(seconds[key])}: the seconds asked for don't fit.")
    return sentences


def _likeliest_fives(rotation: Rotation, edges: Floats) -> list[str]:
    """For each span between these seconds, the five players likeliest to be on court, the busiest first."""
    context = rotation.context
    season = context.league.season
    names = {**context.requests.signings, **context.league.names, **labels.short_names(season, context.team)}
    on_court_shares = pd.DataFrame(rotation.outcomes.on_court_shares(edges), rotation.minutes.index)
    fives = (rotation.minutes[on_court_shares[span].nlargest(5).index] for span in on_court_shares.columns)
    return [", ".join(five.sort_values(ascending=False).index.map(names)) for five in fives]


def _improvement(plan: Plan) -> list[str]:
    """What `improve` changed, why, and whether the games bear it out."""
    before, rated = plan.unimproved, plan.baseline.ratings
    if not (before and rated and (gain := worth(plan, before))):
        return []
    if before is plan.rotation:
        return ["Within those minutes, the ratings find nothing better that the team could field."]
    slots = plan.rotation.timetable.sum(axis=1).sub(before.timetable.sum(axis=1), fill_value=0)
    moved = (slots * before.clock.slot_seconds / 60).sort_values(key=abs, ascending=False, kind="stable")
    edge = moved @ ratings.both_ends(rated, moved.index.tolist()).sum(axis=1) / moved.clip(lower=0).sum()
    more, fewer = (
        ", ".join(f"{plan.short_names[str(key)]} {abs(change):.3g}" for key, change in part.items())
        for part in (moved[moved > 0], moved[moved < 0])
    )
    sentences = [
        f"More minutes ({more}) and fewer ({fewer}), since those who gain them rate {edge * rated.shown:.1f} "
        f"{rated.unit} better than those who lose them."
    ]
    if before is not plan.baseline.rotation:
        sentences.append(
            "That adds {} points a game to your requests (95% interval {} to {}).".format(*map(_signed, gain))
        )
    if gain.low <= 0:
        sentences.append("These games can't tell that it is a gain: it could be luck.")
    return sentences


def _worth(plan: Plan, sheet: pd.DataFrame) -> list[str]:
    if not (change := worth(plan)):
        return ["These games can't rate the players, so the plan has no worth in points."]
    row = int(sheet["net_per_100"].argmin())
    start, end, unit = plan.rotation.sheet[["start", "end", "lineup"]].iloc[row]
    five, net = plan.five(unit), _signed(sheet["net_per_100"].iloc[row])
    weakest = f"Weakest stretch: {plan.rotation.clock.span(start, end)}, with {five} ({net} per 100 possessions)."
    if plan.rotation is plan.baseline.rotation:
        return [weakest]
    points, low, high = map(_signed, change)
    return [f"Worth {points} points a game against the usual rotation (95% interval {low} to {high}).", weakest]


def _signed(number: float) -> str:
    return f"{number:+z.1f}".replace("-", "−")
