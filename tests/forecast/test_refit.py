import jax
import numpy as np
import pytest

from lineups.fitting.game import fit_game_chain
from lineups.fitting.networks import fit_networks
from lineups.game import parameters as chain_parameters
from lineups.minutes import parameters
from lineups.minutes.context import League
from lineups.minutes.players import player_shares
from tests import render, simulator
from tests.reading import season_of


def made_up(seed):
    games = simulator.season(6, seed)
    lists = {
        (game.game_id, team): frozenset(person.id for person in game.rosters[team])
        for game in games
        for team in game.rosters
    }
    return League(season_of(*map(render.v2_csv, games), render.schedule_csv(games)), lists=lists)


def shapes(weights):
    return {name: values.shape for name, values in weights.items()}


def test_a_fit_is_stored_as_json_and_forecasts(tmp_path, monkeypatch):
    # Most of so short a fit is compiling, and the unit networks differ only in their luck.
    monkeypatch.setattr("lineups.fitting.networks.UNIT_NETWORKS", 1)
    jax.config.update("jax_disable_most_optimizations", True)
    leagues = {"one": made_up(1), "two": made_up(2)}
    fitted = fit_networks(leagues, seed=1, effort=0.02)
    parameters.write(fitted, tmp_path / "networks.json")
    stored = parameters.read(tmp_path / "networks.json")
    assert stored.fitted_on == ["one", "two"]
    for kind in ("players", "units"):
        assert shapes(getattr(stored, kind)[0]) == shapes(getattr(parameters.shipped(), kind)[0])
    league = made_up(3)
    context = league.after("BOS", 5, league.listed(league.season.games["game_id"].iloc[5], "BOS"))
    before, after = (player_shares(each.players, context).shares for each in (fitted, stored))
    assert after == pytest.approx(before, abs=0.01)
    assert after == pytest.approx(league.history("BOS").shares[5, :-1], abs=0.4)

    chain_parameters.write(fit_game_chain(leagues, stored, seed=1, effort=0.005), tmp_path / "chain.json")
    chain = chain_parameters.read(tmp_path / "chain.json")
    assert shapes(chain.jump) == shapes(chain_parameters.shipped().jump)
    assert all(np.isfinite(values).all() for values in chain.jump.values())
