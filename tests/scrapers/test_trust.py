"""Games that can't be right as they stand: a stuck clock, minutes far from the box score, and an early end."""

from dataclasses import replace

import pytest

from lineups import export, quality
from scrapers.files import File
from scrapers.reading import read, read_unfinished
from tests import render, render_leagues, simulator
from tests.reading import imported, refusal, season_of, stints_of

FORMATS = render.FORMATS | render_leagues.FORMATS
FEEDS = [name for name in FORMATS if not name.startswith(("rotation", "plain"))]


def with_clocks(game, clock_of):
    """The game with other clocks on its plays and substitutions."""
    return replace(game, rows=[row._replace(clock=clock_of(row)) if row.player else row for row in game.rows])


@pytest.mark.parametrize("name", FEEDS)
def test_a_game_whose_clock_hardly_moves_is_refused(name):
    game = with_clocks(simulator.simulate(), lambda row: simulator.length(1) - 62 + row.clock // 12)
    assert "clock hardly moves" in refusal(FORMATS[name](game))


def test_one_period_whose_clock_stands_still_is_marked():
    game = with_clocks(simulator.simulate(), lambda row: 400 if row.period == 2 else row.clock)
    stints = season_of(render.v2_csv(game)).stints
    assert stints.reason.str.contains("clock hardly moves").tolist() == (stints.period == 2).tolist()


def test_a_typed_period_whose_clock_stands_still_is_marked():
    rows = [f"1,Us,1,20:00,1,2,3,4,{fifth}" for fifth in range(5, 10)] + ["1,Us,2,20:00,1,2,3,4,5"]
    stints = season_of("\n".join(["game,team,period,clock,p1,p2,p3,p4,p5", *rows])).stints
    assert stints.reason.str.contains("clock hardly moves").tolist() == [True, False]


def test_any_feed_of_whole_minutes_says_so():
    game = simulator.simulate()
    assert not any("whole minutes" in note for note in imported(render.v2_csv(game)).notes)
    assert "only whole minutes" in imported(render.v2_csv(with_clocks(game, lambda row: row.clock // 60 * 60))).notes[0]


def with_wrong_minutes(game):
    """The game, whose box score gives all the first period of one of Boston's players to another."""
    first, last = game.rosters["BOS"][0], game.rosters["BOS"][-1]
    moved = [["BOS", 1, 0, -400, {first}, 0, 0], ["BOS", 1, 0, 400, {last}, 0, 0]]
    return replace(game, stints=game.stints + moved)


def marked_teams(season):
    return set(season.stints.team[season.stints.reason.str.contains("box score")])


@pytest.mark.parametrize("name", ["nba_page", "fiba_json", "college_xml"])
def test_minutes_far_from_the_files_own_box_score_are_marked(name):
    result = imported(FORMATS[name](with_wrong_minutes(simulator.simulate())))
    assert marked_teams(result.season) == {"BOS"}
    assert "box score" in quality.game_quality(result.season).reason[0]
    assert any("from the box score" in note and result.season.games.game_id[0] in note for note in result.notes)


def test_the_mark_of_a_box_score_lasts_until_a_better_one_comes():
    game = simulator.simulate()
    season = season_of(render.box_json(with_wrong_minutes(game)), into=season_of(render.v2_csv(game)))
    assert marked_teams(season) == {"BOS"}
    season = season_of(render.v2_csv(game), into=season)
    assert marked_teams(season) == {"BOS"}
    assert not season_of(render.box_json(game), into=season).stints.inferred.any()


def ended_early(overtimes, end_row_has_the_clock):
    """A game that a basket of the leading team ends with over 100 seconds left, and the time that it lasted."""
    game = simulator.simulate(4, overtimes=overtimes)
    teams = (game.away, game.home)
    at, last = [
        (at, row)
        for at, row in enumerate(game.rows)
        if row.kind == "shot" and row.points and row.period == 4 + overtimes and row.clock > 100
        if row.score[teams.index(row.player.team)] > row.score[1 - teams.index(row.player.team)]
    ][-1]
    end = last._replace(kind="end", player=None, points=0, clock=last.clock if end_row_has_the_clock else 0)
    length = simulator.elapsed(last.period, last.clock)
    stints = [[*stint[:3], min(stint[3], length), *stint[4:]] for stint in game.stints if stint[2] < length]
    return replace(game, rows=[*game.rows[: at + 1], end], stints=stints), length


@pytest.mark.parametrize("name", FEEDS)
@pytest.mark.parametrize(("overtimes", "end_row_has_the_clock"), [(0, True), (0, False), (2, True)])
def test_a_game_that_a_basket_ends_has_no_time_after_it(name, overtimes, end_row_has_the_clock):
    game, length = ended_early(overtimes, end_row_has_the_clock)
    file = File("game", FORMATS[name](game).encode())
    (whole,) = read([file]).games
    for found in (whole, read_unfinished(file)):
        assert {stint.team: stint.end for stint in found.stints} == {"BOS": length, "DEN": length}
        assert not found.unfinished
    assert max(play.time for play in whole.plays if play.possession) == length
    assert whole.plays[-1].points


def test_a_game_that_ended_early_is_stored_and_exported_as_it_was_played():
    game, length = ended_early(2, True)
    result = imported(render.nba_page(game))
    assert (result.season.stints.end.max(), result.season.games.box_gap[0]) == (length, 0)
    assert any("ended before 0:00" in note for note in result.notes)
    again = season_of(export.csv_bytes(export.stint_table(result.season)))
    assert stints_of(again) == stints_of(result.season)
    assert again.games.overtime_seconds[0] == 300


def test_a_typed_game_ends_at_a_last_row_with_a_clock_and_only_the_score():
    rows = ["1,Us,1,20:00,1,2,3,4,5,0,0", "1,Us,2,20:00,1,2,3,4,6,30,28", "1,Us,2,3:00,,,,,,55,50"]
    table = "\n".join(["game,team,period,clock,p1,p2,p3,p4,p5,us,them", *rows])
    (game,) = read([File("ours", table.encode())]).games
    assert (game.stints[-1].end, game.stints[-1].points_for, game.score_for("Us")) == (37 * 60, 25, (55, 50))
