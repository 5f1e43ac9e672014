"""`python -m benchmarks.plans [ARCHIVE]`: whether sheets keep their requests and read like rotations, and their cost.

Each NBA team of 2024-25 is planned after 25, 50 and 75 games, and each WNBA team of 2024 after 30. The busiest player
is capped six minutes lower: alone, with the next busiest out, and staggered with him. The seven busiest are held to
spells of four minutes, and the usual plan is improved. ARCHIVE is a season's files, whose import is timed.
The checks read the sheet's table a second at a time, and share no code with the planner.
"""

import sys
import time
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from lineups import importing, library, planner
from lineups.game.play import compile_loop
from lineups.planner.search import compile_search
from lineups.season.units import members
from lineups.team import Requests

CASES = {"nba-2024-25": (25, 50, 75), "wnba-2024": (30,)}


def by_second(lineups, seconds) -> pd.DataFrame:
    """Whether each player (a column) is on court in each second."""
    table = pd.DataFrame([dict.fromkeys(members(unit), True) for unit in lineups]).notna()
    return table.loc[table.index.repeat(np.round(seconds).astype(int))].reset_index(drop=True)


def runs(column: pd.Series, on_court: bool) -> list[float]:
    """The minutes of a player's spells, or of his rests, within each half."""
    halves = np.split(column.to_numpy(), 2)
    return [len(list(run)) / 60 for half in halves for value, run in groupby(half) if value == on_court]


def broken(sheet: pd.DataFrame, requests: Requests) -> list[str]:
    """The kinds of request that a sheet does not meet."""
    on = by_second(sheet["lineup"], sheet["minutes"] * 60)
    on = on.reindex(columns=on.columns.union(list(requests.named)), fill_value=False)
    minutes = on.sum() / 60
    checks = {
        "five": (on.sum(axis=1) == 5).all(),
        "out": not minutes[list(requests.out)].any(),
        "pins": all(abs(minutes[key] - value) < 1 / 60 for key, value in requests.pins.items()),
        "caps": all(minutes[key] <= value + 1e-6 for key, value in requests.caps.items()),
        "floors": all(minutes[key] >= value - 1e-6 for key, value in requests.floors.items()),
        "starters": on[list(requests.starters)].iloc[0].all(),
        "closers": on[list(requests.closers)].tail(len(on) // 12).all(axis=None),
        "apart": all(on[list(group)].sum(axis=1).max() <= 1 for group in requests.apart),
        "staggered": all(on[list(group)].sum(axis=1).min() >= 1 for group in requests.staggered),
        "longest": all(max(runs(on[key], True), default=0) <= most for key, most in requests.longest.items()),
    }
    return [name for name, holds in checks.items() if not holds]


def real_games(own) -> list[tuple[pd.DataFrame, bool]]:
    """Regulation in each of the last 20 games by the second, and whether it ended within ten points."""
    games = []
    for game in own.games.tail(20).itertuples():
        stints = own.stints[own.stints["game_id"] == game.game_id]
        edges = stints[["start", "end"]].clip(upper=game.regulation_seconds).round()
        is_close = abs(game.home_points - game.away_points) <= 10
        games.append((by_second(stints["lineup"], edges["end"] - edges["start"]), is_close))
    return games


def judge(plan: planner.Plan, sheet: pd.DataFrame, star: str, games: list[tuple[pd.DataFrame, bool]]) -> dict:
    on, planned = by_second(sheet["lineup"], sheet["minutes"] * 60), plan.rotation.minutes
    endings = pd.DataFrame([game.tail(180).mean() for game, is_close in games if is_close]).reindex(columns=on.columns)
    usually = (endings > 0.5).sum() / endings.count()
    closers = usually[usually > 0.5].index
    closing = on.tail(180).all()

    def habit(key: str) -> float:
        return float(np.median([max(runs(game[key], True), default=0) for game, _ in games if key in game] or [0]))

    return {
        "breaks a request": bool(broken(sheet, plan.requests)),
        "largest miss": (on.sum() / 60).sub(planned, fill_value=0).abs().max(),
        "he closes": float(closing[star]) if star in closers else np.nan,
        "usual closers close": closing[closers].sum() == min(len(closers), 5),
        "spell over 20": any(max(runs(on[key], True)) > max(20, habit(key)) for key in on),
        "spell or rest of 1": any(min(runs(on[key], True) + runs(on[key], False)) <= 1 for key in on),
        "spells of 2": sum(runs(on[key], True).count(2) for key in on),
        "rows": len(sheet),
    }


def team_rows(season, team: str, played: int) -> list[dict]:
    began = time.process_time()
    own = planner.recent(season, team, train_games=played)
    base = planner.baseline(own)
    usual = planner.plan(base, Requests())
    planner.game_sheet(usual)
    shared = time.process_time() - began
    assert planner.habit_table(usual).empty
    assert not planner.player_table(usual)["change_minutes"].any()
    star, second = base.rotation.minutes.nlargest(2).index
    cap, games, rows = {star: round(base.rotation.minutes[star] - 6)}, real_games(own), []
    cases = {
        "cap": Requests(caps=cap),
        "cap, one out": Requests(caps=cap, out=frozenset([second])),
        "cap, stagger": Requests(caps=cap, staggered=(frozenset([star, second]),)),
        "short spells": Requests(longest=dict.fromkeys(base.rotation.minutes.nlargest(7).index, 4)),
        "improved": Requests(),
    }
    for name, requests in cases.items():
        began = time.process_time()
        plan = planner.plan(base, requests)
        plan = planner.improve(plan, 4) if name == "improved" else plan
        planner.player_table(plan)
        minutes_ready = time.process_time() - began
        sheet = planner.game_sheet(plan)
        planner.printable(plan, sheet)
        changes = len(planner.habit_table(plan))
        seconds = time.process_time() - began
        costs = {"s to the minutes": minutes_ready, "s to the sheet": seconds, "s with the baseline": shared + seconds}
        rows.append({"plan": name, **judge(plan, sheet, star, games), "changes": changes, **costs})
    return rows


def import_seconds(archive: Path) -> float:
    began = time.process_time()
    importing.import_files([archive])
    return time.process_time() - began


def main() -> None:
    imports, rows = [], []
    compile_loop()
    compile_search()
    for name, counts in CASES.items():
        imports += [import_seconds(Path(archive)) for archive in sys.argv[1:]]
        season = library.load(name)
        for team in season.teams:
            rows += [{"season": name, **row} for played in counts for row in team_rows(season, team, played)]
    table = pd.DataFrame(rows).set_index(["season", "plan"]).astype(float)
    if imports:
        print(f"A season's import: {np.mean(imports):.1f} s, the mean of {np.round(imports, 1)}")
        for cost in ("to the sheet", "with the baseline"):
            table[f"over a third of it, {cost}"] = table[f"s {cost}"] > np.mean(imports) / 3
    summary = table.groupby(["season", "plan"])
    print(summary.mean().T.to_string(float_format="{:.3g}".format))
    print("Most:", summary.max().filter(regex="^s |miss").T.to_string(float_format="{:.3g}".format), sep="\n")


if __name__ == "__main__":
    main()
