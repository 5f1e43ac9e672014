"""Fit the game chain: its jump by maximum likelihood on real games, and its score and fouls by their moments."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from lineups.arrays import Floats
from lineups.fitting.examples import PastSeason
from lineups.fitting.jump import fit_jump
from lineups.fitting.networks import leaving_out
from lineups.fitting.real_games import Example, GameData, season_examples
from lineups.game.clock import Steps, game_steps
from lineups.game.fouls import Fouling
from lineups.game.parameters import GameChain
from lineups.game.score import Walk, decided_share, play_scores
from lineups.minutes.parameters import Networks
from lineups.season import Season
from lineups.season.games import fouls_of
from scrapers.game import Rules


def fit_game_chain(
    seasons: Mapping[str, PastSeason], steady: PastSeason, networks: Networks, seed: int, effort: float = 1.0
) -> GameChain:
    """Each season's minutes are forecast by the network that left it out. `steady` teaches only the jump."""
    random, real = np.random.default_rng(seed), [past.truth.season for past in seasons.values()]
    rate = float(np.mean([_foul_rate(season) for season in real]))
    examples: list[Example] = []
    for name, past in seasons.items():
        print(f"Describing the games of {name}")
        examples += season_examples(past, leaving_out(networks, networks.fitted_on.index(name)), rate, random)
    seen, expected = np.sum([example.fouls for example in examples], axis=0)
    several, staggered = np.sum([example.groups for example in examples], axis=0)
    examples += season_examples(steady, leaving_out(networks, 0), rate, random)
    data = GameData(*map(np.array, zip(*(example.data for example in examples), strict=True)))
    count = len(examples)
    examples.clear()  # the fit needs the memory
    print("Fitting the jump")
    return GameChain(
        list(seasons),
        seed,
        fit_jump(data, np.arange(count), random, effort),
        fit_walk(real, random),
        Fouling(round(rate, 4), (seen + 5) / (expected + 5)),
        round(float(staggered / several), 4),
    )


def _foul_rate(season: Season) -> float:
    return len(fouls_of(season)) / (5 * float((season.stints["end"] - season.stints["start"]).sum()) / 60)


def fit_walk(seasons: list[Season], random: np.random.Generator) -> Walk:
    """The walk that has the real games' spread in a minute and at the end, and their share of overtimes."""
    rules = Rules()
    steps = game_steps(rules, rules.periods)
    steps = steps.part(~steps.is_break)
    leads, expected = (
        np.concatenate(values) for values in zip(*(_leads(season, steps) for season in seasons), strict=True)
    )
    spread = float(np.diff(leads, axis=1).std())
    luck, minutes = float((leads[:, -1] - expected).std()), steps.end[-1] / 60
    pull = brentq(lambda pull: spread**2 * -np.expm1(-2 * pull * minutes) / (2 * pull) - luck**2, -0.1, 1.1)
    walk = Walk(round(spread, 3), round(max(pull, 1e-4), 5), level=0, decided=0)
    plain = [play_scores(walk, rules, margin, 100, random) for margin in random.choice(expected, 300)]
    at_the_end = np.abs([scores.leads[len(steps.end) + rules.periods - 1] for scores in plain])
    level = max(float(np.quantile(at_the_end, (leads[:, -1] == 0).mean())), 0.5)
    decided = float(np.mean([decided_share(scores, rules) for scores in plain]))
    return walk._replace(level=round(level, 3), decided=round(decided, 4))


def _leads(season: Season, steps: Steps) -> tuple[Floats, Floats]:
    """[game, step] the home team's lead, and [game] the margin that the teams' other games imply."""
    games = season.games.set_index("game_id")
    plays = season.plays[season.plays["period"] <= steps.period[-1]]
    game = games.index.get_indexer(pd.Index(plays["game_id"]))
    swings = np.where(plays["team"] == games["home"].to_numpy()[game], plays["points"], -plays["points"])
    changes = np.zeros((len(games), len(steps.end)))
    np.add.at(changes, (game, np.searchsorted(steps.end, plays["time"]).clip(max=len(steps.end) - 1)), swings)
    leads = changes.cumsum(axis=1)
    both = pd.Series(np.append(leads[:, -1], -leads[:, -1])).groupby(np.append(games["home"], games["away"]))
    home, away = np.split(((both.transform("sum") - both.obj) / (both.transform("size") + 9)).to_numpy(), 2)
    return leads, leads[:, -1].mean() + home - away
