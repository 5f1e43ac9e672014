"""A short fit, on the first days of two bundled seasons, learns something that holds in a third."""

import jax
import numpy as np
import pytest

from lineups import library, rotations
from lineups.fitting.examples import PastSeason, outcome
from lineups.fitting.game import fit_game_chain
from lineups.fitting.jump import cross_entropy
from lineups.fitting.networks import fit_networks, leaving_out
from lineups.fitting.possessions import fit_possessions
from lineups.fitting.real_games import GameData, season_examples
from lineups.fitting.steady_teams import steady_teams
from lineups.game import parameters as chain_parameters
from lineups.minutes import parameters
from lineups.minutes.context import League
from lineups.minutes.players import player_shares
from lineups.possessions import parameters as possession_parameters
from lineups.possessions import plays, tallies
from lineups.possessions.style import style_of
from tests.forecast.seasons import only


def first_days(name):
    season = library.load(name)
    season = only(season, season.games.index < 60)
    played = rotations.box_scores(season).groupby(["game_id", "team"])["player_id"]
    return PastSeason(League(season, lists={key: frozenset(players) for key, players in played}))


def shapes(weights):
    return {name: values.shape for name, values in weights.items()}


def test_a_fit_is_stored_as_json_and_beats_simple_baselines(tmp_path, monkeypatch):
    # Most of so short a fit is compiling, and the unit networks differ only in their luck.
    monkeypatch.setattr("lineups.fitting.networks.UNIT_NETWORKS", 1)
    jax.config.update("jax_disable_most_optimizations", True)
    leagues, past = {name: first_days(name) for name in ("nba-2014-15", "nba-2015-16")}, first_days("nba-2024-25")
    simulated, lists = steady_teams(2, np.random.default_rng(1))
    later, steady = past.truth, PastSeason(League(simulated, lists=lists))
    parameters.write(fit_networks(leagues, steady, seed=1, effort=0.02), tmp_path / "networks.json")
    stored = parameters.read(tmp_path / "networks.json")
    assert stored.fitted_on == list(leagues)
    for kind in ("availability", "players", "units"):
        assert shapes(getattr(stored, kind)[0]) == shapes(getattr(parameters.shipped(), kind)[0])
    misses, repeated = [], []
    for team in later.teams:
        game_id, history = later.games(team).games["game_id"].iloc[2], later.history(team)
        context = later.context(team, later.after(team, 2), later.listed(game_id, team))
        actual, plays = outcome(context, history, history.shares), context.playing
        misses += list(48 * np.abs(player_shares(stored, context).shares - actual)[plays])
        repeated += list(48 * np.abs(context.past.shares.mean(axis=0) - actual)[plays])
    assert np.mean(misses) < min(np.mean(repeated), 5.5)

    chain_parameters.write(fit_game_chain(leagues, steady, stored, seed=1, effort=0.015), tmp_path / "chain.json")
    chain = chain_parameters.read(tmp_path / "chain.json")
    assert shapes(chain.jump) == shapes(chain_parameters.shipped().jump)
    examples = season_examples(past, leaving_out(stored, 0), np.random.default_rng(1))
    games = GameData(*map(np.array, zip(*(example.data for example in examples), strict=True)))
    fitted, shipped = (float(cross_entropy(one.jump, games)) for one in (chain, chain_parameters.shipped()))
    assert fitted == pytest.approx(shipped, rel=0.2)
    assert float(cross_entropy({name: 0 * values for name, values in chain.jump.items()}, games)) > 1.4 * fitted


def test_possessions_are_fitted_to_their_own_games(tmp_path):
    season = library.load("nba-2015-16")
    season = only(season, season.games.index < 150)
    possession_parameters.write(fit_possessions({"part": season}, rounds=1), tmp_path / "possessions.json")
    fitted = possession_parameters.read(tmp_path / "possessions.json")
    points = (season.games["home_points"] + season.games["away_points"]).mean()
    assert tallies.points(fitted.usual_game) == pytest.approx(points, rel=0.015)
    assert style_of(fitted.usual_game, fitted).tempo == pytest.approx(1, abs=0.02)
    # A team that leads with twenty seconds left is fouled.
    ahead, behind = (fitted.plays.endings[plays.situation(20, 720, 1, True, lead), plays.TRIP] for lead in (5, -5))
    assert ahead > 0.5 > behind
