"""Simulated leagues whose players' true ratings are known."""

from datetime import date, timedelta
from itertools import product

import numpy as np
import pandas as pd

from lineups.season import COLUMNS, validated
from lineups.season.units import unit_of

ROSTER, STINTS, POSSESSIONS, HOME_EDGE = 10, 12, 8, 1.5
ROLES = np.linspace(3, 1, ROSTER) / np.linspace(3, 1, ROSTER).sum()


def league(seed, teams=12, rounds=40, spread=1.8, possessions=True, plays=True, year=2030, truth=None):
    """A season, and each player's true `offence` and `defence`. Every team plays once a round."""
    random = np.random.default_rng(seed)
    names = [f"T{team:02}" for team in range(teams)]
    ids = np.array([[f"{name}-{player}" for player in range(ROSTER)] for name in names])
    if truth is None:
        truth = pd.DataFrame(random.normal(0, spread, (ids.size, 2)), ids.ravel(), ["offence", "defence"])
    skill = truth.to_numpy().reshape(teams, ROSTER, 2)
    games, stints, scores = [], [], []
    for round_ in range(rounds):
        for pair in random.permutation(teams).reshape(-1, 2):
            game_id = f"{len(games):05}"
            fives = np.argsort(random.exponential(size=(2, STINTS, ROSTER)) / ROLES)[:, :, :5]
            ends = np.array([skill[pair[side]][fives[side]].sum(axis=1) for side in (0, 1)])
            rating = 108 + ends[:, :, 0] - ends[::-1, :, 1] + np.array([[-HOME_EDGE], [HOME_EDGE]])
            points = 2 * random.binomial(POSSESSIONS, rating / 200)
            counts = (POSSESSIONS, POSSESSIONS) if possessions else (None, None)
            for side, stint in product((0, 1), range(STINTS)):
                team, period, start = names[pair[side]], stint // 3 + 1, stint * 240
                unit = unit_of(ids[pair[side], fives[side, stint]].tolist())
                scored = points[side, stint], points[1 - side, stint]
                stints.append((game_id, team, stint, period, start, start + 240, unit, *scored, *counts, False, ""))
                scores.append((game_id, period, start + 120, team, scored[0], POSSESSIONS, stint, stint))
            games.append(
                {
                    "game_id": game_id,
                    "date": (date(year, 11, 1) + timedelta(days=round_)).isoformat(),
                    **dict(zip(("away", "home"), (names[team] for team in pair), strict=True)),
                    **dict(zip(("away_points", "home_points"), points.sum(axis=1), strict=True)),
                }
            )
    rules = {"periods": 4, "regulation_periods": 4, "period_seconds": 720, "overtime_seconds": 300}
    games = pd.DataFrame(games).assign(game_type="regular", league="other", venue_known=True, **rules)
    scores = pd.DataFrame(scores if plays and possessions else [], columns=list(COLUMNS["plays"]))
    tables = {
        "games": games.reindex(columns=list(COLUMNS["games"])),
        "players": pd.DataFrame({"player_id": ids.ravel(), "name": [f"Player {key}" for key in ids.ravel()]}),
        "stints": pd.DataFrame(stints, columns=list(COLUMNS["stints"])),
        "plays": scores.sort_values(["game_id", "time"], kind="stable"),
    }
    return validated(tables), truth


def until(season, day):
    """The season as it stood at the end of a date."""
    kept = season.games.loc[season.games["date"] <= day, "game_id"]
    tables = {name: table[table["game_id"].isin(kept)] for name, table in season.tables.items() if "game_id" in table}
    return validated(season.tables | tables)
