"""Fit the substitutions, and the care that a player takes in foul trouble, by maximum likelihood on real games."""

from collections.abc import Mapping
from statistics import fmean

import numpy as np
import pandas as pd

from lineups.arrays import Floats
from lineups.fitting.examples import PastSeason
from lineups.fitting.jump import fit_jump
from lineups.fitting.networks import leaving_out
from lineups.fitting.real_games import Example, Fouls, GameData, season_examples
from lineups.game.clock import game_steps
from lineups.game.fouls import PARTS, SPARE
from lineups.game.parameters import GameChain
from lineups.game.weighting import decided_share
from lineups.minutes.parameters import Networks
from lineups.season import Season
from scrapers.game import Rules


def fit_game_chain(
    seasons: Mapping[str, PastSeason], steady: PastSeason, networks: Networks, seed: int, effort: float = 1.0
) -> GameChain:
    """Each season's minutes are forecast by the network that left it out. `steady` teaches only the jump."""
    random = np.random.default_rng(seed)
    examples: list[Example] = []
    for name, past in seasons.items():
        print(f"Describing the games of {name}")
        examples += season_examples(past, leaving_out(networks, networks.fitted_on.index(name)), random)
    care = _care(Fouls(*map(np.concatenate, zip(*(example.fouls for example in examples), strict=True))))
    examples += season_examples(steady, leaving_out(networks, 0), random)
    data = GameData(*map(np.array, zip(*(example.data for example in examples), strict=True)))
    count = len(examples)
    examples.clear()  # the fit needs the memory
    print("Fitting the jump")
    decided = fmean(_decided(past.truth.season) for past in seasons.values())
    return GameChain(list(seasons), seed, fit_jump(data, np.arange(count), random, effort), care, round(decided, 4))


def _care(fouls: Fouls) -> Floats:
    """Scaled in turn until each kind of player commits his real share of the fouls."""
    care, seen = np.ones(SPARE * PARTS), np.bincount(fouls.cells[:, 0], minlength=SPARE * PARTS)
    for _ in range(20):
        totals = (fouls.weights * care[fouls.cells]).sum(axis=1, keepdims=True)
        care = (seen + 5) / (np.bincount(fouls.cells.ravel(), (fouls.weights / totals).ravel(), len(care)) + 5)
    return care.reshape(SPARE, PARTS)


def _decided(season: Season) -> float:
    rules, games = Rules(), season.games.set_index("game_id")
    steps = game_steps(rules, rules.periods)
    times, plays = steps.end[~steps.is_break], season.plays[season.plays["period"] <= rules.periods]
    game = games.index.get_indexer(pd.Index(plays["game_id"]))
    swings = np.where(plays["team"] == games["home"].to_numpy()[game], plays["points"], -plays["points"])
    changes = np.zeros((len(times), len(games)))
    np.add.at(changes, (np.searchsorted(times, plays["time"]), game), swings)
    return float(decided_share(times, changes.cumsum(axis=0), rules).mean())
