import pytest

from lineups import rotations
from lineups.rotations import Filter, select
from tests import simulator
from tests.reading import season_of


def test_a_garbage_time_unit_does_not_close(nba):
    for keep in (Filter(), Filter(without_garbage=True)):
        fives = rotations.closing_fives(select(nba, "OKC", keep))
        assert "Gilgeous-Alexander" in fives["players"][0]
        assert fives["share_of_endings"].is_monotonic_decreasing
        assert fives["share_of_endings"].sum() == pytest.approx(1)
        assert 10 < fives["games"].sum() < 30
    players = rotations.closers(select(nba, "OKC"))
    assert players["share_of_time"].sum() == pytest.approx(5)
    assert players["share_when_playing"].between(players["share_of_time"] - 1e-9, 1 + 1e-9).all()


def test_without_plays_a_close_final_score_makes_a_close_ending():
    header = "game,team,period,clock,p1,p2,p3,p4,p5,team_score,opponent_score\n"
    rows = "{0},Us,1,20:00,1,2,3,4,5,0,0\n{0},Us,2,20:00,1,2,3,4,{1},20,20\n{0},Us,2,0:30,1,2,3,4,9,40,40\n"
    rows += "{0},Us,2,0:00,1,2,3,4,9,{2},40\n"
    season = season_of(header + rows.format(1, 6, 42) + rows.format(2, 7, 48))
    (five,) = rotations.closing_fives(select(season, "Us")).itertuples()
    assert (five.players.split(", ")[-1][-1], five.games, five.wins, five.minutes) == ("6", 1, 1, 4.5)


def test_foul_trouble_matches_the_simulation(season, games):
    expected = []
    for game in games:
        fouls = [row for row in game.rows if row.kind == "foul" and row.player.team == "BOS"]
        for place, row in enumerate(fouls):
            count, time = (
                sum(r.player == row.player for r in fouls[: place + 1]),
                simulator.elapsed(row.period, row.clock),
            )
            if row.period + 1 <= count < 6 and row.clock > 60:
                benched = [s for s in game.stints if s[0] == "BOS" and row.player not in s[4] and s[3] > s[2]]
                expected.append((row.player.id, count, any(time <= s[2] <= time + 60 for s in benched)))
    cases = rotations.foul_trouble(select(season, "BOS"))
    assert list(cases[["player_id", "fouls", "taken_out"]].itertuples(index=False, name=None)) == expected
    assert cases["minutes_out"].notna().equals(cases["taken_out"])
    assert 0 < cases["taken_out"].mean() < 1


def test_a_teams_habit_stands_beside_the_other_teams(season):
    own, other = (rotations.foul_habits(select(season, team)).set_index("situation") for team in ("BOS", "DEN"))
    both = own.index.intersection(other.index)
    assert len(both)
    assert own.loc[both, "league_times"].tolist() == other.loc[both, "times"].tolist()
    assert own["times"].sum() == rotations.foul_trouble(select(season, "BOS"))["starter"].sum()
