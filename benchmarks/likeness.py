"""How simulated games look beside the real ones."""

import numpy as np
import pandas as pd

from lineups.forecast.evaluation.backtests import PastGame
from lineups.game.box import DRAFTKINGS, box_scores, real_box
from lineups.game.state import record_of
from lineups.season.units import on_court

BLOWOUT = 20  # points, at the end


def sums(past: PastGame) -> dict[str, dict[str, float]]:
    """One team's "simulated" and "real" game, as sums that `figures` pools. The game must have a box score."""
    side, fixture = past.side, past.game.fixture
    outcomes, limit = side.outcomes, side.outcomes.squad.foul_limit
    games, weights, box = outcomes.games, outcomes.weights, box_scores(outcomes.games.counts, outcomes.seconds)
    expected = pd.Series(weights @ box["points"], outcomes.squad.players)
    simulated = _rotation(games.game, games.start, games.end, games.on_court, weights, outcomes.scores.final)
    simulated |= _box(box, expected.to_numpy(), weights, limit)

    stints = record_of(side.season, fixture.game_id, side.team).stints.query("end > start")
    margin, one = np.array([np.subtract(*fixture.score_for(side.team))]), np.ones(1)
    starts, ends = stints["start"].to_numpy(), stints["end"].to_numpy()
    real = _rotation(np.zeros(len(stints), int), starts, ends, on_court(stints).to_numpy(), one, margin)
    lines = pd.DataFrame(real_box(side.season, fixture.game_id, side.team, 0, DRAFTKINGS))
    lines, expected = lines.align(expected, axis=0, fill_value=0)
    real |= _box({name: lines[[name]].to_numpy().T for name in lines}, expected.to_numpy(), one, limit)
    simulated["overtimes"] = weights @ (outcomes.scores.periods > fixture.rules.periods)
    real["overtimes"] = float(stints["period"].max() > fixture.rules.periods)
    return {"simulated": simulated, "real": real}


def figures(games: list[dict[str, dict[str, float]]]) -> pd.DataFrame:
    """A row for each figure of a team's game: `simulated`, `real` and their `ratio`."""
    total = pd.DataFrame({kind: pd.DataFrame([game[kind] for game in games]).mean() for kind in games[0]}).T
    table = {
        "Possessions": total["possessions"],
        "Points": total["points"],
        "The spread of margins": total["squared_margin"] ** 0.5,
        "Overtimes": total["overtimes"],
        "Threes made": total["threes"],
        "Free throws": total["free_throws"],
        "The spread of a player's points": total["squared_surprise"] ** 0.5,
        "Substitutions": total["spells"] - 5,
        "Minutes in a spell": total["minutes"] / total["spells"],
        "Different units": total["units"],
        "A starter's minutes in a blowout": total["starters_in_blowouts"] / total["blowouts"],
        "Foul-outs": total["foul_outs"],
    }
    return pd.DataFrame(table).T.eval("ratio = simulated / real")


def _rotation(game, start, end, present, weights, margins) -> dict[str, float]:
    """From stints: `game` numbers them, and the last two are by game."""
    new_game = np.diff(game, prepend=-1) != 0
    entering = present & (~np.roll(present, 1, axis=0) | new_game[:, None])
    starters, blowout = present[new_game][game], np.abs(margins) >= BLOWOUT
    units = np.unique(game * 2**40 + present @ (1 << np.arange(present.shape[1]))) // 2**40
    return {
        "spells": weights[game] @ entering.sum(axis=1),
        "minutes": 5 * weights[game] @ (end - start) / 60,
        "units": weights[units].sum(),
        "blowouts": weights @ blowout,
        "starters_in_blowouts": (weights * blowout)[game] @ ((present & starters).sum(axis=1) * (end - start)) / 300,
        "squared_margin": weights @ margins**2,
    }


def _box(box, expected_points, weights, foul_limit) -> dict[str, float]:
    """From [game, player] counts."""
    team = {name: weights @ counts.sum(axis=1) for name, counts in box.items()}
    return {
        "possessions": team["fga"] - team["oreb"] + team["tov"] + 0.44 * team["fta"],
        "points": team["points"],
        "threes": team["fg3m"],
        "free_throws": team["fta"],
        "squared_surprise": weights @ ((box["points"] - expected_points) ** 2).sum(axis=1),
        "foul_outs": weights @ (box["pf"] >= foul_limit).sum(axis=1),
    }
