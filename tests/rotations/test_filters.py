import pytest

from lineups.rotations import Filter, select
from lineups.season.situations import cut
from lineups.team.selection import COUNTS
from tests import render
from tests.reading import season_of


@pytest.mark.parametrize(
    ("keep", "numbers"),
    [
        (Filter(), [1, 2, 3, 4, 5, 6, 7, 8]),
        (Filter(since="2030-11-05", until="2030-11-09"), [2, 3, 4]),
        (Filter(venue="home"), [1, 3, 5, 7]),
        (Filter(venue="home", last_games=2), [5, 7]),
        (Filter(opponents=("DEN",), last_games=100), [1, 2, 3, 4, 5, 6, 7, 8]),
        (Filter(periods=(5,)), [8]),
    ],
)
def test_filters_choose_games(season, keep, numbers):
    assert select(season, "bos", keep).games["number"].tolist() == numbers


def test_the_first_overtime_stands_for_them_all(season):
    assert select(season, "BOS", Filter(periods=(1, 5))).spells["seconds"].sum() == 8 * 720 + 2 * 300


@pytest.mark.parametrize(
    ("keep", "message"),
    [
        (Filter(opponents=("RED",)), "no time that fits"),
        (Filter(since="2031-01-01", clutch=True), "no time that fits"),
        (Filter(last_games=0), "at least 1"),
        (Filter(venue="there"), "home or away"),
    ],
)
def test_a_filter_that_keeps_nothing_says_why(season, keep, message):
    with pytest.raises(ValueError, match=message):
        select(season, "BOS", keep)


def test_games_without_plays_are_not_taken_to_have_no_garbage_time(games):
    mixed = season_of(render.v2_csv(games[0]), render.rotation_csv(games[1]))
    assert len(select(mixed, "BOS").games) == 2
    assert select(mixed, "BOS", Filter(without_garbage=True)).games["game_id"].tolist() == [games[0].game_id]


def test_cutting_stints_loses_nothing(nba):
    whole = select(nba, "DEN")
    pieces = cut(nba, "DEN", whole.games).eval("seconds = end - start")
    sums = [rows.groupby(["game_id", "stint"])[["seconds", *COUNTS]].sum() for rows in (pieces, whole.spells)]
    assert sums[0].to_numpy(float) == pytest.approx(sums[1].to_numpy(float))


def second_by_second(season, team, game_id, counts):
    """Seconds and points for which `counts(period, seconds left, lead, starters on court)` holds, the slow way."""
    stints = list(season.stints[season.stints["game_id"] == game_id].itertuples())
    plays = list(season.plays[season.plays["game_id"] == game_id].itertuples())
    starters = {key for stint in stints if stint.start == 0 < stint.end for key in stint.lineup.split("|")}

    def holds(time, earlier, fives):
        period = fives[0].period
        lead = abs(sum(play.points if play.team == team else -play.points for play in earlier))
        on_court = sum(key in starters for five in fives for key in five.lineup.split("|"))
        return counts(period, 720 * min(period, 4) + 300 * max(period - 4, 0) - time, lead, on_court)

    seconds = points = 0
    for time in (second + 0.5 for second in range(int(stints[-1].end))):
        fives = [stint for stint in stints if stint.start < time < stint.end]
        seconds += holds(time, [play for play in plays if play.time < time], fives)
    for number, play in enumerate(plays):
        fives = [s for s in stints if s.stint == (play.stint if s.team == play.team else play.opponent_stint)]
        points += play.points * (play.team == team and holds(play.time, plays[:number], fives))
    return seconds, points


def is_clutch(period, left, lead, starters):
    return period >= 4 and left <= 300 and lead <= 5


def is_not_garbage(period, left, lead, starters):
    return not (period == 4 and starters <= 2 and lead >= (10 if left <= 360 else 20 if left <= 540 else 25))


@pytest.mark.parametrize(("flag", "rule"), [("clutch", is_clutch), ("without_garbage", is_not_garbage)])
def test_situations_agree_with_a_count_second_by_second(nba, flag, rule):
    first = select(nba, "DEN", Filter(until="2024-11-22"))
    spells = select(nba, "DEN", Filter(until="2024-11-22", **{flag: True})).spells
    slow = [second_by_second(nba, "DEN", game_id, rule) for game_id in first.games["game_id"]]
    assert (spells["seconds"].sum(), spells["points_for"].sum()) == tuple(map(sum, zip(*slow, strict=True)))
    assert 0 < spells["seconds"].sum() < first.spells["seconds"].sum()


def test_filters_that_leave_nothing_between_them_say_so(nba):
    with pytest.raises(ValueError, match="no time that fits"):
        select(nba, "DEN", Filter(periods=(1,), clutch=True, margin_from=20))
