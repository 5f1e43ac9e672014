"""Fit both networks from several seasons."""

from collections.abc import Mapping
from dataclasses import replace

import jax
import numpy as np
from scipy.optimize import brentq

from lineups.arrays import Floats
from lineups.fitting.examples import examples
from lineups.fitting.players import fit_players, player_row
from lineups.fitting.units import UnitData, fit_units, unit_row
from lineups.minutes.context import League
from lineups.minutes.layers import PlayerOutputs, player_network
from lineups.minutes.parameters import Networks
from lineups.minutes.players import HORIZONS, horizon_kind, player_shares, widened

COVERAGE = 0.8
UNIT_NETWORKS = 3


def fit_networks(seasons: Mapping[str, League], seed: int, effort: float = 1.0) -> Networks:
    """Parameters from seasons with their lists of who could play. `effort` scales the steps taken.

    Each player network leaves out one season, so what it says of that season is a true forecast. That is what the
    intervals are calibrated on, and what the unit networks and the game chain learn from.
    """
    if len(seasons) < 2:
        raise ValueError("a fit needs at least two seasons")
    random, leagues = np.random.default_rng(seed), list(seasons.values())
    asked = [(number, context) for number, league in enumerate(leagues) for context in examples(league, random)]
    fold = np.array([number for number, _ in asked])
    print(f"Describing {len(asked):,} examples")
    # A context keeps what it has worked out, so each is described from a copy.
    rows = [player_row(replace(context), leagues[number]) for number, context in asked]
    data = jax.tree.map(lambda *values: np.array(values), *rows)
    networks, left_out = [], []
    for number, name in enumerate(seasons):
        print(f"Fitting players without {name}")
        networks.append(fit_players(data, np.flatnonzero(fold != number), random, effort))
        own_inputs = jax.tree.map(lambda values, own=fold == number: values[own], data.inputs)
        left_out.append(player_network(networks[-1], own_inputs))
    outputs = PlayerOutputs(*map(np.concatenate, zip(*left_out, strict=True)))
    kinds = np.array([horizon_kind(context.horizon) if context.horizon > 1 else -1 for _, context in asked])
    # The long gone would make any interval look right.
    counted = (data.inputs.able > 0) & (outputs.shares > 0.05)
    widths = [_width(outputs, data.shares, counted & (kinds == kind)[:, None]) for kind in range(len(HORIZONS) + 1)]

    print("Fitting units")
    unit_rows = []
    for number, context in asked:
        context = replace(context)
        if np.count_nonzero(~context.out) >= 5:
            unit_rows.append(unit_row(context, player_shares([networks[number]], context), random))
    units = UnitData(*map(np.array, zip(*unit_rows, strict=True)))
    unit_networks = [fit_units(units, random, effort) for _ in range(UNIT_NETWORKS)]
    return Networks(list(seasons), seed, networks, unit_networks, widths)


def _width(outputs: PlayerOutputs, actual: Floats, counted: np.ndarray) -> float:
    """The factor that makes the counted intervals hold as often as they should."""

    def excess(width: float) -> float:
        low, high = widened(outputs, width)
        return float(((low <= actual) & (actual <= high))[counted].mean()) - COVERAGE

    return round(brentq(excess, 0.01, 20, xtol=1e-3), 3) if counted.any() else 1.0
