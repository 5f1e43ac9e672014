import numpy as np
import pytest

from lineups.forecast import parameters
from lineups.forecast.history import histories
from lineups.forecast.model import predict_game
from lineups.forecast.refit.fitting import fit
from tests import render, simulator
from tests.reading import season_of


def made_up(seed):
    games = simulator.season(6, seed)
    lists = {
        (game.game_id, team): frozenset(person.id for person in game.rosters[team])
        for game in games
        for team in game.rosters
    }
    return season_of(*map(render.v2_csv, games)), lists


def test_a_fit_is_stored_as_json_and_forecasts(tmp_path):
    fitted = fit({"one": made_up(1), "two": made_up(2)}, seed=1, effort=0.02)
    parameters.write(fitted, tmp_path / "parameters.json")
    stored = parameters.read(tmp_path / "parameters.json")
    assert stored.fitted_on == ["one", "two"]
    for kind in ("players", "units"):
        new, shipped = getattr(stored, kind)[0], getattr(parameters.shipped(), kind)[0]
        assert {name: values.shape for name, values in new.items()} == {
            name: values.shape for name, values in shipped.items()
        }

    season, lists = made_up(3)
    (history,) = histories(season, "BOS", lists=lists)
    before, after = (predict_game(each, history, 5) for each in (fitted, stored))
    shares = np.array(list(after.players.values()))
    assert shares == pytest.approx(np.array(list(before.players.values())), abs=0.01)
    assert shares[:, 0] == pytest.approx(history.shares[5, :-1], abs=0.4)
    assert sum(after.units.values()) == pytest.approx(1)
