import pytest

from lineups import library


@pytest.fixture(scope="session")
def nba():
    return library.load("nba-2024-25")


@pytest.fixture(scope="session")
def wnba():
    return library.load("wnba-2024")
