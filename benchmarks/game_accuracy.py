"""The game chain against real games: python -m benchmarks.game_accuracy SEASON OUT [--available FILE] [--tip-only]

It writes what `lineups backtest` would, by player, unit and minute before the tip and by player at half-time and
after three quarters, from one simulation of each. Then it prints how well the
chances are calibrated, and how simulated games look beside the real ones. Games count from each team's 21st.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from lineups import export, forecast, library
from lineups.forecast.evaluation.backtests import PastGame, past_games
from lineups.game.state import record_of, so_far
from lineups.season.units import on_court
from lineups.tables.columns import rounded

FIRST_SCORED_GAME = 21
MOMENTS = {"tip": 0, "half": 0.5, "three-quarters": 0.75}
BLOWOUT = 20  # points, at the end
LINES = np.arange(10.5, 36, 5)


def looks(game, start, end, present, weights, margins, fouled_out) -> dict[str, float]:
    """Sums over games, from stints: `game` numbers them, and the last three are by game."""
    new_game = np.diff(game, prepend=-1) != 0
    entering = present & (~np.roll(present, 1, axis=0) | new_game[:, None])
    starters = present[new_game][game]
    blowout = np.abs(margins) >= BLOWOUT - 0.5
    units = np.unique(game * 2**40 + present @ (1 << np.arange(present.shape[1]))) // 2**40
    return {
        "games": weights.sum(),
        "substitutions": weights[game] @ entering.sum(axis=1) - 5 * weights.sum(),
        "spells": weights[game] @ entering.sum(axis=1),
        "minutes": 5 * weights[game] @ (end - start) / 60,
        "units": weights[units].sum(),
        "blowouts": weights @ blowout,
        "starters_in_blowouts": (weights * blowout)[game] @ ((present & starters).sum(axis=1) * (end - start)) / 300,
        "foul_outs": weights @ fouled_out,
    }


def both_looks(past: PastGame) -> dict[str, dict[str, float]]:
    side = past.side
    outcomes, record = side.outcomes, record_of(side.season, past.game.fixture.game_id, side.team)
    games, limit = outcomes.games, outcomes.squad.foul_limit
    real = record.stints[record.stints["end"] > record.stints["start"]]
    whole = so_far(record, side.context.rules, real["end"].max())
    fouled_out = np.array([sum(count >= limit for count in (whole.fouls or {}).values())])
    stints = np.zeros(len(real), int), real["start"].to_numpy(), real["end"].to_numpy(), on_court(real).to_numpy()
    ending = outcomes.weights, outcomes.scores.final, (games.fouls >= limit).sum(axis=1)
    return {
        "simulated": looks(games.game, games.start, games.end, games.on_court, *ending),
        "real": looks(*stints, np.ones(1), np.array([whole.lead]), fouled_out),
    }


def main(season: str, out: Path, available: Path | None = None, tip_only: bool = False) -> None:
    loaded = library.load(season)
    lists = forecast.read_available(loaded, available) if available else None
    tables, sums, chances = defaultdict(list), defaultdict(list), defaultdict(list)
    squares: dict[str, float] = defaultdict(float)
    for past in past_games(loaded, available=lists):
        if past.number < FIRST_SCORED_GAME:
            continue
        length = past.side.context.game_seconds
        for moment, share in ({"tip": 0} if tip_only else MOMENTS).items():
            now = past.at(share * length)
            for by in ("player",) if share else ("player", "lineup", "minute"):
                tables[f"{moment}-{by}"].append(now.rows(forecast.MODELS["forecast"], by))
            outcomes, actual = now.side.outcomes, now.game.actual_seconds(now.side, "player") or {}
            known = np.array(outcomes.squad.players) != ""
            real = np.array([actual.get(key, 0) for key in outcomes.squad.players])
            for line in LINES * 60 * length / 2880:
                passing = outcomes.weights @ (outcomes.seconds + outcomes.played > line)
                chances[f"Passing a line, {moment}"].append(np.c_[passing, real + outcomes.played > line][known])
            if not share:
                started = outcomes.squad.among(past.at(1).side.state.starters)
                chances["Starting"].append(np.c_[outcomes.by_player()["start_chance"], started][known])
                for name in ("forecast", "halved", "fixed"):
                    squares[name] += forecast.score(past.rows(forecast.MODELS[name], "lineup"))["squared_seconds"].sum()
                for kind, figures in both_looks(past).items():
                    sums[kind].append(figures)
    out.mkdir(parents=True, exist_ok=True)
    for name, parts in tables.items():
        export.write(out / f"{name}.csv", rounded(pd.concat(parts), "forecast"))
    print({f"Units over {name}": round(float(squares["forecast"] / own) ** 0.5, 3) for name, own in squares.items()})
    report(pd.DataFrame({kind: pd.DataFrame(rows).sum() for kind, rows in sums.items()}).T, chances)


def report(sums: pd.DataFrame, chances: dict[str, list[np.ndarray]]) -> None:
    figures = {
        "Substitutions a game": sums["substitutions"] / sums["games"],
        "Minutes in a spell": sums["minutes"] / sums["spells"],
        "Different units a game": sums["units"] / sums["games"],
        "A starter's minutes in a blowout": sums["starters_in_blowouts"] / sums["blowouts"],
        "Foul-outs a game": sums["foul_outs"] / sums["games"],
    }
    table = pd.DataFrame(figures).T
    print(table.assign(ratio=table["simulated"] / table["real"]).round(3).to_string())
    print("\nWhat happened less what was forecast, in points, in each fifth of a chance's range")
    gaps = {}
    for name, parts in chances.items():
        chance, happened = np.concatenate(parts).T
        gaps[name] = pd.Series(100 * (happened - chance)).groupby((chance * 5).astype(int).clip(max=4) + 1).mean()
    print(pd.DataFrame(gaps).T.round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
