"""Simulated teams with short rosters and set rotations, such as a school's. The NBA has no examples of them."""

import numpy as np
import pandas as pd

from lineups.season import Season, validated
from lineups.season.schema import empty_table
from lineups.season.units import unit_of
from lineups.team.history import Lists
from scrapers.game import Rules

RULES = (Rules(2, 1200, 300), Rules(4, 600, 300), Rules(4, 480, 240))
# How a team strays from its rotation: by seconds in a change's time, and by the chance of another substitute.
STRAYING = ((0, 0), (0, 0), (0, 0), (10, 0), (30, 0.05), (60, 0.15), (90, 0.3))
ABSENCES = (0, 0, 0.02, 0.06)  # a player's chance of missing a game

Rotation = list[tuple[float, list[int]]]  # from each second on, the five by their places in the roster


def steady_teams(teams: int, random: np.random.Generator) -> tuple[Season, Lists]:
    """A season of these teams' own records, and who could play in each game."""
    games, stints, lists, players = [], [], {}, []
    for number in range(teams):
        team, rules = f"T{number}", RULES[random.integers(len(RULES))]
        roster = [f"{team}-{place}" for place in range(random.choice([5, 6, 6, 6, 7, 7, 8, 8, 9, 10, 11]))]
        usual, straying = _rotation(len(roster), rules, random), STRAYING[random.integers(len(STRAYING))]
        absence, is_scored = random.choice(ABSENCES), random.random() < 0.5
        players += roster
        for game in range(random.integers(6, 18)):
            game_id, fit = f"{team}-{game:02}", np.flatnonzero(random.random(len(roster)) >= absence).tolist()
            fit = fit if len(fit) >= 5 else list(range(len(roster)))
            rows = _stints(_played(usual, fit, straying, rules, random), roster, rules)
            for side in ("for", "against"):
                rows[f"points_{side}"] = random.poisson((rows["end"] - rows["start"]) / 40) if is_scored else None
            stints.append(rows.assign(game_id=game_id, team=team))
            lists[game_id, team] = frozenset(roster[place] for place in fit)
            lengths = dict(zip(("regulation_periods", "period_seconds", "overtime_seconds"), rules, strict=True))
            games.append({"game_id": game_id, "home": team, "periods": rules.periods, **lengths})
    tables = {
        "games": pd.DataFrame(games).assign(game_type="regular", league="other", venue_known=False),
        "players": pd.DataFrame({"player_id": players, "name": players}),
        "stints": pd.concat(stints).assign(inferred=False, reason=""),
        "plays": empty_table("plays"),
    }
    return validated({name: table.reindex(columns=empty_table(name).columns) for name, table in tables.items()}), lists


def _rotation(size: int, rules: Rules, random: np.random.Generator) -> Rotation:
    """The starters begin each half, or most do, and players late in the roster come on less."""
    minutes, five = rules.end(rules.periods) // 60, list(range(5))
    times = {
        *random.choice(np.arange(2, minutes - 1), random.integers(1, 2 * size), replace=False).tolist(),
        minutes // 2,
    }
    rotation, restarts = [(0.0, five)], random.random() < 0.7
    for minute in sorted(times):
        bench = np.array([place for place in range(size) if place not in five])
        if minute == minutes // 2 and restarts:
            five = list(range(5))
        elif len(bench):
            count, weights = min(int(random.integers(1, 4)), len(bench)), 1 / (bench + 3)
            entering = random.choice(bench, count, replace=False, p=weights / weights.sum()).tolist()
            five = [*random.choice(five, 5 - count, replace=False).tolist(), *entering]
        rotation.append((60.0 * minute, five))
    return rotation


def _played(
    usual: Rotation, fit: list[int], straying: tuple[float, float], rules: Rules, random: np.random.Generator
) -> Rotation:
    """One game of a rotation. The next in the roster stands in for whoever is out."""
    seconds, chance = straying
    played = {}
    for time, five in usual:
        if time % rules.period_seconds:
            time = float(np.clip(round(time + random.normal(0, seconds)), 1, rules.end(rules.periods) - 1))
        five = [place for place in five if place in fit]
        five += [place for place in fit if place not in five][: 5 - len(five)]
        if (bench := [place for place in fit if place not in five]) and time and random.random() < chance:
            five[random.integers(5)] = int(random.choice(bench))
        played[time] = five
    return sorted(played.items())


def _stints(rotation: Rotation, roster: list[str], rules: Rules) -> pd.DataFrame:
    units = pd.Series({time: unit_of(roster[place] for place in five) for time, five in rotation})
    starts = np.union1d(units.index[units != units.shift()], np.arange(rules.periods) * rules.period_seconds)
    columns = {
        "period": starts // rules.period_seconds + 1,
        "start": starts,
        "end": [*starts[1:], rules.end(rules.periods)],
    }
    return pd.DataFrame(
        {"stint": range(len(starts)), **columns, "lineup": units.reindex(starts, method="ffill").to_numpy()}
    )
