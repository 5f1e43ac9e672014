"""The compiled loop, against exact probabilities and against the model that was fitted."""

import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numba
import numpy as np
import pandas as pd
import pytest

from lineups import forecast
from lineups.fitting.jump import log_chances
from lineups.fitting.real_games import GameData, described
from lineups.game import jump, parameters, play, records
from lineups.game.start import Start, Team
from lineups.game.state import record_of, states_before
from lineups.game.weighting import tilt
from lineups.possessions import parameters as possession_parameters
from lineups.possessions import plays, winning
from lineups.possessions.style import style_of
from scrapers.game import Rules

WEIGHTS = np.array([0.3, 2.0, 0.0, 1.1, 5.0, 0.7, 0.05, 9.0])


@numba.njit
def drawn_sets(weights, among, size, draws):
    random.seed(size)
    table = np.zeros((len(weights) + 1, 6))
    jump.polynomials(weights, among, len(weights), table)
    return [jump.draw_players(table, len(weights), size) for _ in range(draws)]


@pytest.mark.parametrize("size", range(6))
def test_a_set_is_drawn_in_proportion_to_its_weights(size):
    counts = Counter(drawn_sets(WEIGHTS, 0b1111111, size, 40_000))
    chances = {sum(1 << one for one in chosen): WEIGHTS[list(chosen)].prod() for chosen in combinations(range(7), size)}
    assert all(chances[chosen] for chosen in counts)
    expected = np.array(list(chances.values())) / sum(chances.values())
    assert [counts[chosen] / 40_000 for chosen in chances] == pytest.approx(expected, abs=0.01)


@numba.njit
def drawn_fives(chain, setting, games, squads, states, work, draws):
    random.seed(1)
    side = records.Side(chain[0], setting[0], games[0], squads[0], states[0], work[0])
    records.find_five(side)
    return [jump.next_five(side) for _ in range(draws)]


@pytest.mark.parametrize(
    ("period", "time", "cause"), [(1, 500, plays.TIMEOUT), (3, 1440, plays.BREAK), (4, 2500, plays.WHISTLE)]
)
def test_the_loop_draws_each_five_as_often_as_the_fitted_model_says(nba, period, time, cause):
    squad = forecast.forecast_game(nba, "DEN", game_id="0022400920")[0].outcomes.squad
    chain, size = parameters.shipped(), len(squad.players)
    state = states_before(record_of(nba, "0022400920", "DEN").stints, squad.players, 2880, np.array([time]))
    squads, states = np.zeros(1, records.SQUAD), np.zeros(1, records.STATE)
    play.fill_squad(squads[0], squad, chain.jump)
    play.fill_states(states, squad, state, time)
    games = records.filled(records.GAME, period=period, time=time, cause=cause)
    arguments = play.chain_record(chain), play.setting_record(Rules()), games, squads, states, np.zeros(1, records.WORK)
    fives, counts = np.transpose(Counter(drawn_fives(*arguments, 40_000)).most_common(12))

    chances, on_court = [], state.on_court.T[None]
    for five in fives:
        states["staying"] = five & states["on_court"]
        moments = pd.DataFrame({"period": [period], "time": [time], "cause": [cause]})
        steps, *features = (values[None] for values in described(squad, moments, states))
        moved = on_court != (five & play.BITS[:size] > 0)
        game = GameData(play.habits_of(squad).T[None], steps, *features, ~on_court, on_court, moved, np.ones((1, 1)))
        chances.append(np.exp(log_chances(chain.jump, game).item()))
    assert counts / 40_000 == pytest.approx(chances, abs=0.008)


@pytest.mark.parametrize(
    ("left", "lead", "ball", "edge"),
    [
        (2880, 0, 0.5, 0.1),
        (1440, -8, 0.5, 0),
        (300, 4, 1, -0.1),
        (40, -3, 1, 0),
        (10, 2, 0, 0),
        (10, 2, 1, 0),
        (0, 0, 0.5, 0.2),
    ],
)
def test_average_fives_win_as_often_as_the_recursion_says(left, lead, ball, edge):
    fitted = possession_parameters.shipped()
    style = style_of(fitted.usual_game, fitted)._replace(tempo=1.0)
    usual = plays.points_a_possession(style.attack)
    teams = [Team(None, None, np.zeros((5, 2)), usual + sign * edge / 2, False) for sign in (1, -1)]
    start = Start(teams, Rules(), style, 2880 - left, np.full(20_000, lead), ball, is_close=False)
    final = play.begin(start, np.random.default_rng(0)).result().scores.final
    exact = winning.outlook(left, lead, ball, edge)
    assert (final > 0).mean() == pytest.approx(exact.win_chance, abs=0.013)
    assert final.mean() == pytest.approx(exact.margin, abs=0.35)


def test_the_games_are_the_same_on_any_number_of_cores(nba, monkeypatch):
    matchup, results = forecast.forecast_game(nba, "DEN", date="2025-03-09").matchup, []
    for cores in (1, 3):
        monkeypatch.setattr(play, "CORES", cores)
        play._workers.cache_clear()
        results.append(replace(matchup, simulations=800).played.sides[0].counts)
    play._workers.cache_clear()
    assert np.array_equal(*results)


def test_tilting_a_normal_sample_moves_its_mean_and_keeps_its_spread():
    values = np.random.default_rng(0).standard_normal(20_000)
    weights = tilt(values[:, None] - 0.3, np.array([1e-10]))
    assert weights @ values == pytest.approx(0.3)
    assert weights @ (values - 0.3) ** 2 == pytest.approx(1, abs=0.05)


def test_a_forecast_of_many_games_loads_no_compiler():
    program = (
        "import sys; from lineups import forecast, library; import lineups.ui.evaluation.accuracy;"
        "forecast.forecast(library.load('wnba-2024'), train_games=20); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_compiled_code_runs_where_nothing_can_be_written(tmp_path):
    # Files stand where Numba would make its folders, since permissions don't hold back a superuser.
    for name in ("__pycache__", "cache"):
        (tmp_path / name).touch()
    program = "from lineups.game.compiling import entry_point\nprint(entry_point(lambda value: value + 1)(1))"
    (tmp_path / "program.py").write_text(program)
    settings = os.environ | dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(tmp_path / "cache"))
    run = subprocess.run([sys.executable, tmp_path / "program.py"], env=settings, capture_output=True, text=True)
    assert run.stdout == "2\n", run.stderr
