"""The game chain against real games: python -m benchmarks.game_accuracy SEASON OUT [--available FILE] [--tip-only]

It writes what `lineups backtest` would, by player, unit, minute, box, game and possession before the tip, and by player
at half-time and after three quarters. Then it prints how well the chances are calibrated, how simulated games look
beside the real ones, and what a star's absence does. Games count from each team's 21st.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks import likeness
from lineups import export, forecast, library, rotations
from lineups.forecast.evaluation.backtests import PastGame, past_games, played
from lineups.forecast.one_game.matchup import simulations
from lineups.forecast.rows import stacked
from lineups.game.state import record_of
from lineups.season.units import members
from lineups.tables.columns import rounded

FIRST_SCORED_GAME = 21
MOMENTS = {"tip": 0, "half": 0.5, "three-quarters": 0.75}
LINES = np.arange(10.5, 36, 5)


def main(season: str, out: Path, available: Path | None = None, tip_only: bool = False) -> None:
    loaded, model = library.load(season), forecast.MODELS["forecast"]
    lists = forecast.read_available(loaded, available) if available else None
    tables, chances, squares = defaultdict(list), defaultdict(list), defaultdict(list)
    looks, results, absences, boxes = [], [], [], rotations.box_scores(loaded)
    moments = {"tip": 0} if tip_only else MOMENTS
    scored = (past for past in past_games(loaded, available=lists) if past.number >= FIRST_SCORED_GAME)
    for now in played(past.at(share * past.side.context.game_seconds) for past in scored for share in moments.values()):
        side, length = now.side, now.side.context.game_seconds
        moment = next(name for name, share in moments.items() if share * length == side.state.time)
        for by in ("player",) if side.state.time else ("player", "lineup", "minute", "box"):
            tables[f"{moment}-{by}"].append(now.columns(model, by))
        outcomes, actual = side.outcomes, now.game.actual_seconds(side, "player") or {}
        known = np.array(outcomes.squad.players) != ""
        real = np.array([actual.get(key, 0) for key in outcomes.squad.players])
        for line in LINES * 60 * length / 2880:
            passing = outcomes.weights @ (outcomes.seconds + outcomes.played > line)
            chances[f"Passing a line, {moment}"].append(np.c_[passing, real + outcomes.played > line][known])
        if not side.state.time:
            stints = record_of(loaded, now.game.fixture.game_id, side.team).stints
            started = outcomes.squad.among(frozenset(members(stints["lineup"][stints["end"] > 0].iloc[0])))
            chances["Starting"].append(np.c_[outcomes.weights @ outcomes.games.opening, started][known])
            for name in ("forecast", "halved", "fixed"):
                rows = now.columns(forecast.MODELS[name], "lineup")
                misses = rows["predicted_seconds"] - rows["actual_seconds"]
                squares[name].append(np.square(misses[np.array(rows["lineup"]) != ""]).sum())
            looks.append(likeness.sums(now))
            results.append(now.game.about(side) | now.game.result(side))
            absences += without_a_star(now, boxes) if lists and not tip_only else []
    out.mkdir(parents=True, exist_ok=True)
    files = {name: stacked(parts) for name, parts in tables.items()} | {"tip-game": pd.DataFrame(results)}
    if not tip_only:
        files["possession"] = forecast.backtest(loaded, by="possession", available=lists)
    for name, table in files.items():
        export.write(out / f"{name}.csv", rounded(table, "forecast"))
    print(
        {
            f"Units over {name}": round(float(sum(squares["forecast"]) / sum(own)) ** 0.5, 3)
            for name, own in squares.items()
        }
    )
    print(likeness.figures(looks).round(3).to_string())
    report(chances, absences)


def without_a_star(past: PastGame, boxes: pd.DataFrame) -> list[tuple[float, float]]:
    """If the team's top scorer is out, how far each team-mate's projected and real points are from those with him."""
    side, slate, fixture = past.side, past.game.slate, past.game.fixture
    earlier = boxes[(boxes["team"] == side.team) & (boxes["date"] < fixture.date)]
    star, requests = earlier.groupby("player_id")["points"].sum().idxmax(), side.context.requests
    if not requests.complete or star in requests.playing or star not in side.context.members:
        return []
    # A difference of two forecasts has the luck of both, so these have a single forecast's games.
    without = replace(slate, simulations=simulations())
    with_him = replace(
        without, requests=slate.requests | {side.team: replace(requests, playing=requests.playing | {star})}
    )
    tables = (one.forecast(fixture, side.team).table("box") for one in (without, with_him))
    rows, usual = (table[table["team"] == side.team].set_index("player_id") for table in tables)
    changes = rows.loc[rows["actual_seconds"] > 0, ["points_if_playing", "actual_points"]]
    changes = changes.sub(usual["points_if_playing"], axis=0).dropna()
    return list(changes.itertuples(index=False, name=None))


def report(chances: dict[str, list[np.ndarray]], absences: list[tuple[float, float]]) -> None:
    print("\nWhat happened less what was forecast, in points, in each fifth of a chance's range")
    gaps = {}
    for name, parts in chances.items():
        chance, happened = np.concatenate(parts).T
        gaps[name] = pd.Series(100 * (happened - chance)).groupby((chance * 5).astype(int).clip(max=4) + 1).mean()
    print(pd.DataFrame(gaps).T.round(1).to_string())
    if absences:
        projected, real = np.transpose(absences)
        (slope, _), covariance = np.polyfit(projected, real, 1, cov=True)
        print(f"\nWithout the top scorer, the points of {len(real):,} team-mates rose {real.mean():.2f}.")
        print(f"They were projected to rise {projected.mean():.2f}.")
        print(f"The slope of real on projected is {slope:.2f} ± {covariance[0, 0] ** 0.5:.2f}.")


if __name__ == "__main__":
    typer.run(main)
