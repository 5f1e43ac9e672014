"""Fit the three networks from several seasons."""

from collections.abc import Mapping
from dataclasses import replace

import jax
import numpy as np
from scipy.optimize import brentq

from lineups.arrays import Floats
from lineups.fitting.availability import AvailabilityData, availability_rows, fit_availability
from lineups.fitting.examples import PastSeason, examples
from lineups.fitting.players import fit_players, player_row
from lineups.fitting.units import UnitData, fit_units, unit_row
from lineups.minutes.layers import PlayerOutputs, player_network
from lineups.minutes.parameters import Networks
from lineups.minutes.players import HORIZONS, horizon_kind, player_shares, widened

COVERAGE = 0.8
AVAILABILITY_NETWORKS, UNIT_NETWORKS, UNIT_EXAMPLES = 4, 3, 32_000


def fit_networks(seasons: Mapping[str, PastSeason], steady: PastSeason, seed: int, effort: float = 1.0) -> Networks:
    """The networks' parameters. `steady` has simulated teams, and `effort` scales the steps taken.

    Each player network leaves out one season, so what it says of that season is a true forecast. That is what the
    intervals are calibrated on, and what the unit networks and the game chain learn from.
    """
    if len(seasons) < 2:
        raise ValueError("a fit needs at least two seasons")
    random, pasts = np.random.default_rng(seed), [*seasons.values(), steady]
    # A context caches what it works out, so only copies are used.
    asked = [(number, replace(context)) for number, past in enumerate(pasts) for context in examples(past, random)]
    fold = np.array([number for number, _ in asked])
    print(f"Fitting availability on {len(asked):,} examples")
    uncertain = [availability_rows(replace(one), pasts[number].truth) for number, one in asked if not one.complete]
    chances = AvailabilityData(*map(np.concatenate, zip(*uncertain, strict=True)))
    availability = [fit_availability(chances, random, effort) for _ in range(AVAILABILITY_NETWORKS)]
    rows = [player_row(replace(context), pasts[number].truth, availability) for number, context in asked]
    data = jax.tree.map(lambda *values: np.array(values), *rows)
    del uncertain, chances, rows
    players, left_out = [], []
    for number, name in enumerate(seasons):
        print(f"Fitting players without {name}")
        players.append(fit_players(data, np.flatnonzero(fold != number), random, effort))
        own_features = jax.tree.map(lambda values, own=fold == number: values[own], data.inputs)
        left_out.append(player_network(players[-1], own_features))
    outputs, real = PlayerOutputs(*map(np.concatenate, zip(*left_out, strict=True))), fold < len(seasons)
    kinds = np.array([horizon_kind(context.horizon) if context.horizon > 1 else -1 for _, context in asked])[real]
    # The long gone would make any interval look right.
    counted = [(outputs.shares > 0.05) & (kinds == kind)[:, None] for kind in range(len(HORIZONS) + 1)]
    widths = [_width(outputs, data.shares[real], chosen) for chosen in counted]
    networks = Networks(list(seasons), seed, availability, players, [], widths)

    print("Fitting units")
    unit_rows = []
    for place in np.sort(random.permutation(len(asked))[:UNIT_EXAMPLES]):
        number, context = asked[place][0], replace(asked[place][1])
        if np.count_nonzero(~context.out) >= 5:
            unit_rows.append(unit_row(context, player_shares(leaving_out(networks, number), context), random))
    units = UnitData(*map(np.array, zip(*unit_rows, strict=True)))
    return networks._replace(units=[fit_units(units, random, effort) for _ in range(UNIT_NETWORKS)])


def leaving_out(networks: Networks, number: int) -> Networks:
    """With only the player network that never saw the season of this number. All saw the simulated teams."""
    return networks._replace(players=[networks.players[number % len(networks.players)]])


def _width(outputs: PlayerOutputs, actual: Floats, counted: np.ndarray) -> float:
    """The factor that makes the counted intervals hold as often as they should."""

    def excess(width: float) -> float:
        low, high = widened(outputs, width)
        return float(((low <= actual) & (actual <= high))[counted].mean()) - COVERAGE

    return round(brentq(excess, 0.01, 20, xtol=1e-3), 3) if counted.any() else 1.0
