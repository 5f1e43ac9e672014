import numpy as np
import pytest

from lineups.team import select
from lineups.team.history import team_history
from tests.reading import season_of

# In the second game, 6 and 7 come on together for 4 and 5, with a quarter of it left.
RECORDS = (
    b"game,team,period,clock,p1,p2,p3,p4,p5\n"
    b"1,Us,1,20:00,1,2,3,4,8\n1,Us,2,20:00,1,2,3,4,8\n"
    b"2,Us,1,20:00,1,2,3,4,5\n2,Us,2,20:00,1,2,3,4,5\n2,Us,2,10:00,1,2,3,6,7\n"
    b"3,Us,1,20:00,1,2,3,4,9\n3,Us,2,20:00,1,2,3,4,9\n"
)


def test_the_arrays_of_the_known_games():
    season = season_of(RECORDS)
    past = team_history(select(season, "Us")).known(2)
    one, _, _, four, five, six, seven, eight = np.argsort([season.names[key] for key in past.players])
    assert np.sort(past.unit_shares).tolist() == [[0, 0, 1], [0, 0.25, 0.75]]
    assert past.together[1, one, [one, four, six, eight]] == pytest.approx([1, 0.75, 0.25, 0])
    assert past.swaps[1, six, [four, five, seven, one]].tolist() == [0.5, 0.5, 0, 0]
    assert past.swaps.sum(axis=(1, 2)).tolist() == [0, 4]
    assert past.on_court[1, [one, five, six, eight]].mean(axis=1).tolist() == [1, 0.75, 0.25, 0]
    assert sorted(past.seconds("lineup", slice(1, 2)).values()) == [600, 1800]
