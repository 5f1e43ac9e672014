import pytest

from lineups import ratings, rotations
from lineups.rotations import best
from lineups.season import find_player
from lineups.season.units import members


@pytest.fixture(scope="module")
def denver(nba):
    return rotations.select(nba, "DEN")


def ids(nba, names):
    return [find_player(nba, name, "DEN") for name in names.split()]


def test_the_best_fives_have_only_the_available_and_some_are_new(nba, denver):
    available = [key for key in best.regulars(denver) if key != "203999"]
    table = rotations.best_fives(denver, ratings.rate(nba), available, count=30)
    assert {key for unit in table["lineup"] for key in members(unit)} <= set(available)
    assert table["expected_net"].is_monotonic_decreasing
    assert table.eval("gain_low < gain < gain_high").all()
    played = rotations.combinations(denver).set_index("lineup")["minutes"]
    assert table["minutes"].tolist() == played.reindex(table["lineup"], fill_value=0).tolist()
    assert table["minutes"].eq(0).any()


@pytest.mark.parametrize(
    ("names", "fits"),
    [
        ("Jokic Murray Braun Porter Gordon", True),
        ("Jokic Jordan Saric Nnaji Gordon", False),
        ("Murray Pickett Strawther Braun Alexander", False),
    ],
)
def test_a_five_of_centres_or_of_guards_is_not_fielded(nba, denver, names, fits):
    assert best.could_field(denver, ids(nba, names), best.all_fives(5)).tolist() == [fits]


def test_four_players_make_no_five(nba, denver):
    with pytest.raises(ValueError, match="from 5 to 20 available players"):
        rotations.best_fives(denver, ratings.rate(nba), ids(nba, "Jokic Murray Braun Gordon"))
