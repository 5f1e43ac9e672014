import pytest

from lineups import library
from tests import render, simulator
from tests.reading import season_of


@pytest.fixture(scope="session")
def games():
    return [*simulator.season(7), simulator.simulate(8, number=8, overtimes=2)]


@pytest.fixture(scope="session")
def season(games):
    return season_of(*map(render.v2_csv, games), render.schedule_csv(games))


@pytest.fixture(scope="session")
def bare_records(games):
    """One team's fives, with no opponent, venue or score."""
    return season_of(*(render.plain_csv(game, ["BOS"], scores=False) for game in games))


@pytest.fixture(scope="session")
def nba():
    return library.load("nba-2024-25")
