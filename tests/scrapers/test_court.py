"""Each way in which a feed is silent or wrong, on a small game written out by hand."""

import pytest

from scrapers.court import reconstruct
from scrapers.game import Box, BoxLine, Event, Game, Kind, Player, Refusal
from scrapers.merging.box_scores import seconds_by_player, with_box

# Team H has the players a to h, and team V has v to z.
PLAYERS = {key: Player(f"Player {key}", "H" if key < "v" else "V") for key in "abcdefghvwxyz"}


def act(clock, player, kind=Kind.ON_COURT, points=0, score=None):
    return Event(0, clock, kind, PLAYERS[player].team, (player,), points, score=score)


def seen(clock, players):
    return [act(clock, player) for player in players]


def sub(clock, leaving, entering):
    return Event(0, clock, Kind.SUBSTITUTION, "H", tuple(leaving), entering=tuple(entering))


def game_of(**periods):
    """Periods that are not given are played by a to e. Team V opens the scoring and never changes."""
    events = [Event(1, 719, Kind.SHOT, "V", ("v",), 3)]
    for number in range(1, 6 if "p5" in periods else 5):
        own = periods.get(f"p{number}", seen(200, "abcde"))
        events += [event._replace(period=number) for event in [*own, *seen(1, "vwxyz"), Event(0, 0, Kind.END)]]
    return reconstruct(Game("1", "test", "V", "H", dict(PLAYERS), events))


def fives(game, period):
    """Team H's fives in a period, each with the clock at its start and a mark if it is inferred."""
    return [
        (game.rules.end(period) - stint.start, "".join(sorted(stint.five)) + ("?" if stint.reason else ""))
        for stint in game.stints
        if (stint.team, stint.period) == ("H", period)
    ]


def points(game, period):
    return [(s.points_for, s.points_against) for s in game.stints if (s.team, s.period) == ("H", period)]


def test_starters_are_those_who_act_or_leave_before_they_enter():
    game = game_of(p2=[*seen(700, "abfg"), sub(500, "h", "c"), act(400, "c")])
    assert fives(game, 2) == [(720, "abfgh"), (500, "abcfg")]


@pytest.mark.parametrize("kind", [Kind.TECHNICAL, Kind.EJECTION, Kind.STOPPAGE])
def test_someone_named_on_the_bench_is_not_a_starter(kind):
    assert fives(game_of(p2=[act(710, "h", kind), *seen(700, "abcde")]), 2) == [(720, "abcde")]


def test_an_event_listed_before_its_substitution_at_one_clock_time():
    game = game_of(p2=[*seen(700, "abcde"), act(500, "f", Kind.FOUL), sub(500, "e", "f"), act(500, "e")])
    assert fives(game, 2) == [(720, "abcde"), (500, "abcdf")]


def test_rows_added_after_the_period_go_by_their_clock():
    game = game_of(p2=[*seen(700, "abcde"), act(300, "f"), sub(500, "e", "f")])
    assert fives(game, 2) == [(720, "abcde"), (500, "abcdf")]


def test_substitutions_at_one_clock_time_count_in_any_order_and_once():
    game = game_of(
        p2=[*seen(700, "abcde"), sub(500, "f", "g"), sub(500, "e", "f"), sub(300, "a", "h"), sub(300, "a", "h")]
    )
    assert fives(game, 2) == [(720, "abcde"), (500, "abcdg"), (300, "bcdgh")]


def test_a_player_silent_through_overtime_is_whoever_finished_regulation():
    game = game_of(p4=[*seen(700, "abcde"), sub(60, "e", "f")], p5=seen(200, "abcd"))
    assert fives(game, 5) == [(300, "abcdf?")]


def test_a_player_who_fouled_out_is_not_the_silent_one():
    fouls = [act(600 - n, "e", Kind.FOUL) for n in range(6)]
    game = game_of(p2=seen(700, "abcdf"), p4=[*seen(700, "abcd"), *fouls], p5=seen(200, "abcd"))
    assert fives(game, 5) == [(300, "abcdf?")]


def test_a_missing_substitution_goes_to_the_stoppage_between_the_signs():
    period = [
        *seen(700, "abcde"),
        *seen(600, "abcdee"),
        act(550, "v"),
        act(450, "w", Kind.FOUL),
        *seen(400, "abcdff"),
        sub(200, "f", "g"),
        sub(100, "a", "e"),
    ]
    assert fives(game_of(p2=period), 2) == [(720, "abcde?"), (450, "abcdf?"), (200, "abcdg"), (100, "bcdeg")]


def test_one_event_by_a_player_on_the_bench_changes_no_five():
    game = game_of(p2=[*seen(700, "abcde"), act(500, "h"), *seen(300, "abcde"), sub(100, "a", "f")])
    assert fives(game, 2) == [(720, "abcde?"), (100, "bcdef")]


def test_a_substitution_with_its_names_reversed():
    game = game_of(p2=[*seen(700, "abcde"), *seen(600, "e"), sub(500, "f", "e"), *seen(400, "abcdf"), act(300, "f")])
    assert fives(game, 2) == [(720, "abcde?"), (500, "abcdf?")]


def test_a_substitution_that_lacks_the_entering_player():
    game = game_of(p2=[*seen(700, "abcde"), sub(500, "e", ""), act(300, "g")])
    assert fives(game, 2)[1] == (500, "abcdg?")


def test_a_surname_that_fits_two_is_settled_by_later_events_or_marked():
    opening = [*seen(700, "abcde"), sub(500, "e", "fg")]
    assert fives(game_of(p2=[*opening, act(300, "g")]), 2) == [(720, "abcde"), (500, "abcdg")]
    assert fives(game_of(p2=opening), 2)[1][1].endswith("?")


@pytest.mark.parametrize(("foul", "shot"), [(Kind.FOUL, Kind.FREE_THROW), (Kind.TECHNICAL, Kind.TECHNICAL_FREE_THROW)])
def test_free_throws_count_for_the_five_at_the_foul(foul, shot):
    game = game_of(p2=[*seen(700, "abcde"), act(500, "a", foul), sub(500, "e", "f"), act(500, "v", shot, 1)])
    assert points(game, 2) == [(0, 1), (0, 0)]


def test_a_stint_of_no_time_is_kept_only_for_its_points():
    opening = [*seen(700, "abcde"), sub(500, "e", "f")]
    technical = [act(500, "v", Kind.TECHNICAL), act(500, "f", Kind.TECHNICAL_FREE_THROW, 1)]
    assert fives(game_of(p2=[*opening, sub(500, "f", "e")]), 2) == [(720, "abcde")]
    assert points(game_of(p2=[*opening, *technical, sub(500, "f", "e")]), 2) == [(0, 0), (1, 0), (0, 0)]


def test_tenths_are_dropped_as_in_official_minutes():
    assert fives(game_of(p2=[*seen(700, "abcde"), sub(12.7, "e", "f")]), 2)[1] == (12, "abcdf")


def test_a_possession_lasts_through_offensive_rebounds_and_free_throws():
    game = game_of(
        p2=[
            *seen(700, "abcde"),
            *(act(600, "a", Kind.SHOT), act(598, "b"), act(590, "b", Kind.SHOT, 2), act(590, "v", Kind.FOUL)),
            *(act(590, "b", Kind.FREE_THROW), act(580, "a", Kind.TECHNICAL_FREE_THROW), act(570, "v", Kind.TURNOVER)),
        ]
    )
    ends = [(game.rules.end(2) - play.time, play.team) for play in game.plays if play.period == 2 and play.possession]
    assert ends == [(590, "H"), (570, "V"), (1, "H")]


def test_points_that_only_the_scoreboard_shows_count_where_they_appear():
    game = game_of(
        p2=[act(710, "a", score=(3, 0)), *seen(700, "bcde"), sub(500, "e", "f"), act(400, "f", score=(3, 2))]
    )
    assert (game.final_score, points(game, 2)) == ((3, 2), [(0, 0), (2, 0)])


def test_a_score_far_from_the_events_is_refused():
    with pytest.raises(Refusal, match="rows are missing"):
        game_of(p2=[*seen(700, "abcde"), act(400, "a", score=(3, 20))])


def test_a_stray_row_is_no_overtime():
    game = game_of()
    game.events.append(Event(5, 300, Kind.ON_COURT))
    game.events.append(Event(5, 720, Kind.STOPPAGE))
    assert max(stint.period for stint in reconstruct(game).stints) == 4


def box_of(game):
    return Box(
        "1", [BoxLine(key, *PLAYERS[key], seconds, key in "abcde") for key, seconds in seconds_by_player(game).items()]
    )


def test_a_box_score_names_the_silent_player():
    settled = with_box(game_of(p5=seen(200, "abcd")), box_of(game_of(p5=seen(200, "abcdh"))))
    assert fives(settled, 5) == [(300, "abcdh?")]
    assert settled.box_gap is None  # its minutes are all whole, so it could be one that rounds them


def test_a_box_score_times_a_missing_substitution():
    before = [*seen(700, "abcde"), *seen(600, "ee"), act(550, "v")]
    after = [act(450, "w", Kind.FOUL), *seen(400, "abcdff"), sub(200, "f", "g")]
    after += [act(150, "g"), sub(100, "a", "e")]
    settled = with_box(game_of(p2=before + after), box_of(game_of(p2=[*before, sub(550, "e", "f"), *after])))
    assert (fives(settled, 2)[1], settled.box_gap) == ((550, "abcdf?"), 0)
