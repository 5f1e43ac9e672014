"""Fit all the parameters from several seasons."""

from collections.abc import Mapping

import jax
import numpy as np
from scipy.optimize import brentq

from lineups.forecast.history import Lists
from lineups.forecast.networks import PlayerOutputs, player_network
from lineups.forecast.parameters import Parameters
from lineups.forecast.players import KINDS, interval_kind, player_shares, widened
from lineups.forecast.refit.examples import examples
from lineups.forecast.refit.players import fit_players, player_data
from lineups.forecast.refit.units import UnitData, fit_units, unit_row
from lineups.markov.chain import Floats
from lineups.season import Season

COVERAGE = 0.8
UNIT_NETWORKS = 2


def fit(seasons: Mapping[str, tuple[Season, Lists]], seed: int, effort: float = 1.0) -> Parameters:
    """Parameters from seasons and their lists of who could play. `effort` scales the steps taken.

    Each player network leaves out one season, so what it says of that season is a true forecast. That is what the
    intervals are calibrated on, and what the unit networks learn from.
    """
    if len(seasons) < 2:
        raise ValueError("a fit needs at least two seasons")
    random = np.random.default_rng(seed)
    by_season = [list(examples(season, lists, random)) for season, lists in seasons.values()]
    asked = [example for own in by_season for example in own]
    fold = np.repeat(np.arange(len(seasons)), [len(own) for own in by_season])
    print(f"Describing {len(asked):,} examples")
    data = player_data(asked)
    networks, left_out = [], []
    for number, name in enumerate(seasons):
        print(f"Fitting players without {name}")
        networks.append(fit_players(data, np.flatnonzero(fold != number), random, effort))
        left_out.append(
            player_network(networks[-1], jax.tree.map(lambda values, own=fold == number: values[own], data.inputs))
        )
    outputs = PlayerOutputs(*map(np.concatenate, zip(*left_out, strict=True)))
    kinds = np.array([interval_kind(example.news.complete, example.horizon) for example in asked])[:, None]
    # Without a list of who can play, the long gone would make any interval look right.
    counted = (data.inputs.able > 0) & ((kinds == 0) | (outputs.shares > 0.05))
    widths = [_width(outputs, data.shares, counted & (kinds == kind)) for kind in range(KINDS)]

    print("Fitting units")
    rows = []
    for example, number in zip(asked, fold.tolist(), strict=True):
        now = example.situation()
        if np.count_nonzero(~now.out) >= 5:
            width = widths[interval_kind(now.complete, now.horizon)]
            players = player_shares([networks[number]], now, np.zeros(len(now.out)), 1.0 - now.out, width)
            rows.append(unit_row(example, now, players, random))
    units = UnitData(*map(np.array, zip(*rows, strict=True)))
    unit_networks = [fit_units(units, random, effort) for _ in range(UNIT_NETWORKS)]
    return Parameters(list(seasons), seed, networks, unit_networks, widths)


def _width(outputs: PlayerOutputs, actual: Floats, counted: np.ndarray) -> float:
    """The factor that makes the counted intervals hold as often as they should."""

    def excess(width: float) -> float:
        low, high = widened(outputs, width)
        return float(((low <= actual) & (actual <= high))[counted].mean()) - COVERAGE

    return round(brentq(excess, 0.01, 20, xtol=1e-3), 3) if counted.any() else 1.0
