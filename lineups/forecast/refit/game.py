"""Fit the game chain: its jump by maximum likelihood on real games, and its score and fouls by their moments."""

from collections.abc import Mapping

import numpy as np

from lineups.forecast.game.fouls import Fouling
from lineups.forecast.game.parameters import GameChain
from lineups.forecast.networks.parameters import Networks
from lineups.forecast.question import League
from lineups.forecast.refit.jump import fit_jump
from lineups.forecast.refit.real_games import Example, GameData, season_examples
from lineups.forecast.refit.walk import fit_walk
from lineups.season import Season
from lineups.season.games import fouls_of


def fit_game_chain(seasons: Mapping[str, League], networks: Networks, seed: int, effort: float = 1.0) -> GameChain:
    """Each season's minutes are forecast by the network that left it out."""
    random = np.random.default_rng(seed)
    rate = float(np.mean([_foul_rate(league.season) for league in seasons.values()]))
    examples: list[Example] = []
    for name, league in seasons.items():
        print(f"Describing the games of {name}")
        examples += season_examples(league, networks.players[networks.fitted_on.index(name)], rate, random)
    seen, expected = np.sum([example.fouls for example in examples], axis=0)
    several, staggered = np.sum([example.groups for example in examples], axis=0)
    data = GameData(*map(np.array, zip(*(example.data for example in examples), strict=True)))
    count = len(examples)
    examples.clear()  # the fit needs the memory
    print("Fitting the jump")
    return GameChain(
        list(seasons),
        seed,
        fit_jump(data, np.arange(count), random, effort),
        fit_walk([league.season for league in seasons.values()], random),
        Fouling(round(rate, 4), (seen + 5) / (expected + 5)),
        round(float(staggered / several), 4),
    )


def _foul_rate(season: Season) -> float:
    return len(fouls_of(season)) / (5 * float((season.stints["end"] - season.stints["start"]).sum()) / 60)
