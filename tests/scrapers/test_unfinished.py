"""A game that is still going on."""

from collections import Counter

import pytest

from scrapers.files import File
from scrapers.game import Refusal
from scrapers.reading import read_unfinished
from tests import render, render_leagues, simulator
from tests.reading import refusal, surname

FORMATS = render.FORMATS | render_leagues.FORMATS
FEEDS = [name for name in FORMATS if "rotation" not in name and name != "plain_csv"]


def until(game, stop):
    """Cut the game after the first row that is wanted, and return the seconds played."""
    del game.rows[next(at for at, row in enumerate(game.rows) if stop(row)) + 1 :]
    now = simulator.elapsed(game.rows[-1].period, game.rows[-1].clock)
    game.stints = [[*stint[:3], min(stint[3], now), *stint[4:]] for stint in game.stints if stint[2] < now]
    return now


def so_far(text):
    return read_unfinished(File("live", text.encode()))


def surnames(game, five):
    return {game.players[key].name.split()[-1] for key in five}


def on_court(game):
    last = {stint.team: stint for stint in game.stints}
    return [surnames(game, last[team].five) for team in (game.away, game.home)]


@pytest.mark.parametrize("name", FEEDS)
@pytest.mark.parametrize(
    "stop",
    [
        lambda row: row.period == 1 and row.clock < 100 and row.points,
        lambda row: row.period == 2 and row.kind == "end",
        lambda row: row.period == 3 and row.clock < 300 and row.kind == "sub",
        lambda row: row.period == 5 and row.clock < 60,
    ],
    ids=["first period", "half-time", "at a substitution", "overtime"],
)
def test_a_feed_runs_up_to_its_last_event(name, stop):
    truth = simulator.simulate(1, overtimes=1)
    now = until(truth, stop)
    text = FORMATS[name](truth)
    game = so_far(text)
    assert (game.unfinished, game.final_score) == (True, truth.rows[-1].score)
    assert on_court(game) == [set(map(surname, five)) for five in truth.rows[-1].fives]
    for team, points in zip((game.away, game.home), game.final_score, strict=True):
        stints = [stint for stint in game.stints if stint.team == team]
        assert (sum(s.end - s.start for s in stints), sum(s.points_for for s in stints)) == (now, points)
    counts = Counter((*surnames(game, [credit.player_id]), credit.kind) for credit in game.credits)
    assert counts == truth.true_counts(surname)
    assert "unfinished" in refusal(text)


@pytest.mark.parametrize("name", FEEDS)
def test_a_break_lasts_until_the_clock_moves(name):
    truth = simulator.simulate(1)
    now = until(truth, lambda row: row.period == 3)
    game = so_far(FORMATS[name](truth))
    assert (game.stints[-1].period, game.stints[-1].end) == (2, now)


@pytest.mark.parametrize("name", FORMATS)
def test_a_finished_game_says_so(name):
    game = so_far(FORMATS[name](simulator.simulate()))
    assert (game.unfinished, game.stints[-1].end) == (False, simulator.elapsed(4, 0))


def test_a_rotation_table():
    truth = simulator.simulate(1)
    now = until(truth, lambda row: row.period == 3 and row.clock < 300 and row.points)
    game = so_far(render.rotation_json(truth))
    assert (game.unfinished, game.final_score, game.stints[-1].end) == (True, None, now)
    assert on_court(game) == [set(map(surname, five)) for five in truth.rows[-1].fives]


SHEET = """game,team,period,clock,p1,p2,p3,p4,p5,us,them
1,Reds,1,10:00,1,2,3,4,5,0,0
1,Reds,4,10:00,1,2,3,4,5,40,40
2,Reds,1,10:00,1,2,3,4,5,0,0
2,Reds,2,10:00,1,2,3,4,5,20,18
"""


@pytest.mark.parametrize(
    ("rows", "last", "score"),
    [
        ("2,Reds,2,4:00,1,2,3,4,6,30,25", (2, 960, 960, "#6"), (30, 25)),
        ("2,Reds,2,4:00,,,,,,30,25", (2, 600, 960, "#5"), (30, 25)),
        ("2,Reds,2,0:00,,,,,,41,38", (2, 600, 1200, "#5"), (41, 38)),
        ("2,Reds,3,10:00,1,2,3,4,6,41,38", (2, 600, 1200, "#5"), (41, 38)),
    ],
)
def test_a_plain_tables_last_game(rows, last, score):
    game = so_far(SHEET + rows)
    stint = game.stints[-1]
    assert (stint.period, stint.start, stint.end, max(surnames(game, stint.five))) == last
    assert (game.game_id, game.unfinished, game.final_score) == ("2", True, score)


def test_what_cannot_be_read_says_why():
    truth = simulator.simulate()
    with pytest.raises(Refusal, match="no play-by-play"):
        so_far(render.schedule_csv([truth]))
    with pytest.raises(Refusal, match="live: its JSON is cut off"):
        so_far(render.live_json(truth)[:999])
    with pytest.raises(Refusal, match="has not started"):
        so_far("\n".join(SHEET.splitlines()[:2]))
