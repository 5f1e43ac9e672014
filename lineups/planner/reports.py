"""A plan beside the usual game: by player and by unit, in words, and in points."""

from dataclasses import replace

import pandas as pd

from lineups import ratings
from lineups.forecast.rows import named
from lineups.planner.planning import Plan
from lineups.planner.rotation import Rotation
from lineups.planner.rules import each_request, in_rules, ruled_out


def player_table(plan: Plan) -> pd.DataFrame:
    """Everyone who may play, is in doubt or is named in a request, busiest first. It does not wait for the sheet.

    The `spell_minutes` are his mean time at a stretch. Half-time ends a stretch.
    """
    known, requests = plan.baseline.roster, plan.requests
    before, after = plan.baseline.rotation, plan.rotation
    players = list(
        dict.fromkeys(
            [*known.index[known["in_doubt"]], *before.minutes.index, *after.minutes.index, *sorted(requests.named)]
        )
    )
    table = (
        pd.DataFrame({"minutes_before": before.minutes, "minutes_planned": after.minutes}).reindex(players).fillna(0)
    )
    table = table.assign(
        minutes_asked=pd.Series(dict.fromkeys(requests.named_out, 0.0) | dict(requests.pins), dtype=float),
        change_minutes=table["minutes_planned"] - table["minutes_before"],
        spell_minutes_before=before.mean_spells,
        spell_minutes_planned=after.mean_spells,
    )
    table.insert(0, "player", table.index.map(plan.names))
    most = table[["minutes_before", "minutes_planned"]].max(axis=1).sort_values(ascending=False, kind="stable")
    return table.loc[most.index].rename_axis("player_id").reset_index()


def unit_table(plan: Plan) -> pd.DataFrame:
    """Each unit's expected seconds in one game, and its chance to start under the plan."""
    before, after = plan.baseline.rotation.units, plan.rotation.units
    columns = {"seconds_before": before["seconds"], "seconds_planned": after["seconds"]}
    table = pd.DataFrame(columns | {"start_share": after["start_share"]}).fillna(0.0).sort_index()
    table = table.sort_values(["seconds_planned", "seconds_before"], ascending=False).rename_axis("lineup")
    return named(plan.names, [table.reset_index()], [])


def worth(plan: Plan, against: Rotation | None = None) -> ratings.Difference | None:
    """What the plan adds to a game's margin, against the usual rotation or another. None without ratings."""
    rated, game = plan.baseline.ratings, plan.rotation.clock.seconds / 60
    before, after = (dict(rotation.minutes / game) for rotation in (against or plan.baseline.rotation, plan.rotation))
    return ratings.difference(rated, before, after) if rated else None


def requested(plan: Plan) -> list[str]:
    """The requests in words. It skips who is out, which is in `absent`, and who can play if he was fit anyway."""
    fit = plan.baseline.rotation.context.requests.playing
    requests = replace(plan.requests, out=frozenset(), playing=plan.requests.playing - fit)
    return [request.words for request in each_request(requests, plan.names)]


def absent(plan: Plan) -> list[str]:
    """Those who are ruled out, and then those taken to be, each with the reason."""
    known, out = plan.baseline.roster, ruled_out(plan.requests)
    words = sorted(plan.names[key] for key in out)
    for key, missed in known.loc[known["in_doubt"], "games_missed"].items():
        if key not in (plan.unimproved or plan.rotation).context.requests.playing | out:
            games = f"{missed} games" if missed > 1 else "game"
            words.append(f"{plan.names[str(key)]} (missed the last {games})")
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
    back = known.index[known["in_doubt"]]
    if fit := sorted(names[key] for key in back if plan.rotation.minutes.get(key)):
        words.append(f"Missed the last game, but is taken as fit: {', '.join(fit)}.")
    # A complete list names everyone who is fit, whether or not he is wanted.
    wanted = in_rules(requests) if requests.complete else in_rules(requests) | requests.playing
    if idle := sorted(names[key] for key in wanted - out if not plan.rotation.minutes.get(key)):
        words.append(f"Not in this rotation: {', '.join(idle)}. Give a player minutes to bring him in.")
    if requests.margin is not None:
        words.append("A plan is for a close game, so the expected margin changes nothing.")
    return words
