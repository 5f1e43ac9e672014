"""Plans on real seasons. Sheets are checked by the benchmark's reader, which shares no code with the planner."""

import re
from datetime import date
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import OptimizeResult

from benchmarks.plans import broken, by_second, judge, real_games
from lineups import forecast, library, markov, planner
from lineups.planner.timetable import spells
from lineups.season import find_player
from lineups.team import Requests
from tests.forecast.seasons import ROUTINE, halves

load = cache(library.load)
JOKIC, MURRAY, WESTBROOK, JORDAN = "203999", "1627750", "201566", "201599"


@cache
def base_of(name="nba-2024-25", team="DEN", games=None):
    return planner.baseline(planner.recent(load(name), team, train_games=games))


def ask(**typed):
    return planner.plan(base_of(), planner.parse_requests(load("nba-2024-25"), "DEN", **typed))


@cache
def jokic_at_30(*without):
    return ask(minutes=["Jokic=30"], without=without)


def checked_sheet(plan):
    sheet = planner.game_sheet(plan)
    assert broken(sheet, plan.requests) == []
    assert sheet.groupby("period")["minutes"].sum().to_numpy() == pytest.approx(
        plan.rotation.clock.rules.period_seconds / 60
    )
    return sheet


def test_no_requests_change_nothing():
    plan = ask()
    assert planner.habit_table(plan).empty
    assert planner.unit_table(plan).eval("seconds_before == seconds_planned").all()
    assert planner.worth(plan) == (0, 0, 0)


def test_a_cap_that_does_not_bind_changes_nothing():
    assert planner.habit_table(ask(minutes=["Jokic<=46"])).empty


@pytest.mark.parametrize("without", [[], ["Jamal Murray"]])
def test_a_star_with_fewer_minutes_still_closes_and_his_backup_gains(without):
    plan = jokic_at_30(*without)
    figures = judge(plan, checked_sheet(plan), JOKIC, real_games(plan.baseline.context.games))
    assert figures["he closes"] == 1
    assert figures["largest miss"] <= 1
    assert not figures["spell over 20"]
    assert not figures["spell or rest of 1"]
    players = planner.player_table(plan).set_index("player_id")
    assert players["minutes_planned"][JOKIC] == pytest.approx(30, abs=0.1)
    assert players["change_minutes"][JORDAN] > 0.5
    assert planner.worth(plan).high < 0
    assert re.match(r".*Jokić.*: Q\d \d+:00", planner.habit_table(plan)["habit"][0])


def moves(rotation):
    """Who comes on and who comes off, and when, from the sheet's fives."""
    fives = [set(unit.split("|")) for unit in rotation.sheet["lineup"]]
    steps = zip(rotation.sheet["start"][1:], fives, fives[1:], strict=False)
    return {(rotation.clock.moment(time), key, key in new) for time, old, new in steps for key in old ^ new}


def test_the_habits_are_the_substitutions_with_a_move_that_is_not_usual():
    plan = jokic_at_30()
    usual, planned = (
        {(time, plan.names[key], comes_on) for time, key, comes_on in moves(rotation)}
        for rotation in (plan.baseline.rotation, plan.rotation)
    )
    listed = set()
    for row in planner.habit_table(plan).query("clock_planned != ''").itertuples():
        own = {(row.clock_planned, row.entering, True), (row.clock_planned, row.leaving, False)}
        before = {(row.entering_clock_before, row.entering, True), (row.leaving_clock_before, row.leaving, False)}
        assert own - usual
        assert all(move in usual for move in before if move[0])
        listed |= own
    assert planned - usual <= listed <= planned


def test_a_cut_is_shared_between_the_halves():
    sheet = planner.game_sheet(jokic_at_30())
    assert 14 <= sheet["minutes"][sheet["lineup"].str.contains(JOKIC) & (sheet["period"] <= 2)].sum() <= 16


def test_a_usual_spell_is_near_the_real_one():
    rotation = base_of().rotation
    real = spells(rotation.clock, rotation.latest.stints).groupby("player_id")["minutes"].mean()
    main = rotation.minutes.nlargest(7).index
    assert rotation.mean_spells[main].to_numpy() == pytest.approx(real[main].to_numpy(), rel=0.3)


def test_an_injured_player_is_out_as_in_the_forecast_until_he_is_named():
    season, base = load("nba-2024-25"), base_of(team="DAL", games=60)
    gafford = find_player(season, "Gafford")
    (game,) = forecast.forecast_game(season, "DAL", train_games=60)
    assert game.players().set_index("player_id")["predicted_seconds"][gafford] < 240
    usual = planner.plan(base, Requests(apart=(frozenset([gafford, find_player(season, "Moses Brown")]),)))
    assert planner.player_table(usual).set_index("player_id")["minutes_planned"][gafford] == 0
    assert "Daniel Gafford (missed the last 6 games)" in planner.absent(usual)
    assert "Not in this rotation: Daniel Gafford" in planner.notes(usual)[-1]
    for requests in (Requests(playing=frozenset([gafford])), Requests(caps={gafford: 15})):
        assert planner.plan(base, requests).rotation.minutes[gafford] > 10


def test_a_star_who_returns_closes_though_the_usual_sheet_lacks_him():
    plan = planner.plan(base_of(games=73), Requests(pins={JOKIC: 30}))
    assert JOKIC not in plan.baseline.rotation.minutes
    sheet = checked_sheet(plan)
    assert by_second(sheet["lineup"], sheet["minutes"] * 60)[JOKIC].tail(180).all()
    assert planner.notes(plan) == ["Missed the last game, but is taken as fit: Nikola Jokić."]


def test_dates_choose_the_games_and_a_traded_player_is_gone():
    season = load("nba-2024-25")
    grimes = find_player(season, "Quentin Grimes")
    january, february = (planner.recent(season, "DAL", dates=(date(2025, 1, 1), date(2025, m, 28))) for m in (1, 2))
    assert january.games["date"].str.startswith("2025-01").all()
    assert planner.baseline(january).rotation.minutes[grimes] > 10
    assert grimes not in planner.baseline(february).rotation.minutes
    both = planner.recent(season, "DAL", train_games=40, dates=(date(2025, 1, 1), date.max))
    assert both.games["number"].iloc[-1] == 40
    with pytest.raises(ValueError, match="no games between"):
        planner.recent(season, "DAL", train_games=5, dates=(date(2025, 1, 1), date.max))


def test_the_command_writes_every_file(tmp_path, cli):
    files = {name: tmp_path / f"{name}.csv" for name in ("out", "rates", "habits", "sheet", "players")}
    typed = ["--minutes", "jokic=30:20", "--without", "Jamal Murray", "--apart", "Jokic+DeAndre Jordan+Nnaji"]
    typed += ["--stagger", "Westbrook+Jokic", "--closer", "Watson", "--longest", "Braun=8", "--starter", "Westbrook"]
    options = [f"--{name}={path}" for name, path in files.items()]
    outcome = cli("plan", "nba-2024-25", "--team", "den", "--opponent", "BOS", *typed, *options)
    assert "Start Russell Westbrook for Jamal Murray." in outcome.out
    units, rates, sheet = (pd.read_csv(files[name], index_col=0) for name in ("out", "rates", "sheet"))
    assert list(units) == ["players", "seconds_before", "seconds_planned", "start_share"]
    assert units.iloc[:, 1:].sum().tolist() == pytest.approx([2880, 2880, 1], rel=2e-3)
    shares = markov.equilibrium(markov.from_matrix(rates, continuous=True))
    assert shares * 2880 == pytest.approx(units["seconds_planned"][rates.index].to_numpy(), abs=0.02)
    assert list(sheet)[:6] == ["clock", "minutes", "entering", "leaving", "players", "lineup"]
    assert by_second(sheet["lineup"], sheet["minutes"] * 60)[JOKIC].sum() == 30 * 60 + 20
    assert "Tatum" in sheet["opponents"].iloc[-1]
    # The plan itself keeps to the groups, and not only its sheet.
    planned = units.index[units["seconds_planned"] > 0]
    assert all((JOKIC in unit or WESTBROOK in unit) and not (JOKIC in unit and JORDAN in unit) for unit in planned)


@pytest.mark.parametrize(
    "typed",
    [
        {"minutes": ["Jokic=48"]},
        {"minutes": ["DeAndre Jordan=40", "Jokic=4"]},
        {"apart": ["Jokic+Jamal Murray"]},
        {"minutes": ["Jokic>=36"], "longest": ["Jokic=7"]},
        {"minutes": ["Ada Newcomer=20"], "closers": ["Ada Newcomer"]},
    ],
    ids=["whole game", "roles swapped", "two starters apart", "short spells", "a signing"],
)
def test_extreme_requests(typed):
    plan = ask(**typed)
    sheet = checked_sheet(plan)
    minutes = by_second(sheet["lineup"], sheet["minutes"] * 60).sum() / 60
    assert minutes.sub(plan.rotation.minutes, fill_value=0).abs().max() <= 1


def test_the_last_five_play_throughout():
    plan = planner.plan(base_of(), Requests(out=frozenset(base_of().roster.index[5:])))
    assert checked_sheet(plan)["lineup"].nunique() == 1
    assert len(plan.rotation.chain.states) == 1


def test_a_typed_season_of_halves_with_no_scores_or_dates():
    season = halves(ROUTINE, ROUTINE, ROUTINE)
    plan = planner.plan(
        planner.baseline(planner.recent(season, "Us")), planner.parse_requests(season, "Us", ["B<=30"], [], [])
    )
    sheet = checked_sheet(plan)
    assert sheet["instruction"][0].startswith("H1 20:00: start ")
    assert "after game 3" in planner.printable(plan, sheet).decode()
    assert planner.worth(plan) is None


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ({"minutes": ["Jokic=50", "Braun<=30"]}, ["Nikola Jokić plays 50 minutes"]),
        (
            {"minutes": ["Jokic=5"], "without": ["Jokic", "Braun"]},
            ["Nikola Jokić is out", "Nikola Jokić plays 5 minutes"],
        ),
        (
            {"minutes": ["Jokic=30", "Braun>=20", "Watson=10"], "apart": ["Jokic+Braun", "Watson+Nnaji"]},
            [
                "Nikola Jokić plays 30 minutes",
                "Christian Braun plays at least 20 minutes",
                "never together: Christian Braun + Nikola Jokić",
            ],
        ),
        (
            {"closers": ["Jokic", "Braun"], "longest": ["Jokic=3"]},
            ["Nikola Jokić closes", "Nikola Jokić plays at most 3 minutes at a stretch"],
        ),
    ],
)
def test_a_conflict_names_just_its_requests(typed, named):
    with pytest.raises(ValueError, match="hold: ") as refusal:
        ask(**typed)
    assert str(refusal.value).split("hold: ")[1].split("; ") == named


def random_requests(random, players, game):
    """Requests as a list of fields and values, so that any of them can be left out."""

    def some(count):
        return random.choice(players, count, replace=False).tolist()

    limited = some(random.integers(4))
    items = [(random.choice(["pins", "caps", "floors"]), {key: int(random.integers(4, game))}) for key in limited]
    for field in ("out", "starters", "closers"):
        items += [(field, frozenset([key])) for key in some(random.integers(3))]
    for field in ("apart", "staggered"):
        items += [(field, (frozenset(some(random.integers(2, 4))),)) for _ in range(random.integers(2))]
    return items + [("longest", {key: int(random.integers(3, 12))}) for key in some(random.integers(2))]


def together(items):
    fields = {}
    for field, value in items:
        before = fields.get(field, type(value)())
        fields[str(field)] = before + value if isinstance(value, tuple) else before | value
    return Requests(**fields)


def sheet_or_conflict(base, seed):
    """The sheet's largest miss. A conflict must be refused alone, and be planned if any one part of it goes."""
    players = base.rotation.minutes.index.tolist()
    items = random_requests(np.random.default_rng(seed), players, base.rotation.clock.seconds // 60)
    try:
        plan = planner.plan(base, together(items))
    except ValueError as refusal:
        named = str(refusal).split("hold: ")[1].split("; ")
    else:
        sheet = checked_sheet(plan)
        minutes = by_second(sheet["lineup"], sheet["minutes"] * 60).sum() / 60
        return minutes.sub(plan.rotation.minutes, fill_value=0).abs().max()
    names = base.context.league.season.names
    items = [item for item in items if planner.rules.each_request(together([item]), names)[0].words in named]
    assert len(items) == len(named)
    with pytest.raises(ValueError, match="hold: "):
        planner.plan(base, together(items))
    for left_out in items:
        checked_sheet(planner.plan(base, together(item for item in items if item is not left_out)))
    return None


@pytest.mark.parametrize("seed", range(4))
def test_random_requests_give_a_sheet_or_a_true_conflict(seed):
    assert (sheet_or_conflict(base_of("wnba-2024", "NYL"), seed) or 0) <= 1


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"minutes": ["Jokic"]}, "PLAYER=28"),
        ({"minutes": ["Jokic=30", "203999=31"]}, "given twice"),
        ({"without": ["LeBron James"]}, "has not played for DEN"),
        ({"stagger": ["Jokic+LeBron James"]}, "has not played for DEN"),
        ({"apart": ["Jokic"]}, r"PLAYER\+PLAYER"),
        ({"apart": ["Jokic+"]}, r"PLAYER\+PLAYER"),
        ({"apart": ["Jokic+203999"]}, "twice"),
        ({"longest": ["Jokic>=8"]}, "PLAYER=8"),
        ({"with_": ["Jokic"], "without": ["Jokic"]}, "both out and in"),
    ],
)
def test_mistyped_requests(typed, message):
    with pytest.raises(ValueError, match=message):
        ask(**typed)


def test_the_printed_page_has_the_requests_and_keeps_names_as_text():
    name = "<img src=x> & Co"
    requests = Requests(out=frozenset([MURRAY]), pins={"new": 12}, signings={"new": name}, chances={JOKIC: 0.6})
    plan = planner.plan(planner.baseline(planner.recent(load("nba-2024-25"), "DEN"), date="2025-04-19"), requests)
    page = planner.printable(plan, checked_sheet(plan)).decode()
    assert "<img" not in page
    for words in ("2025-04-19", "&amp; Co plays 12 minutes", "Out:</b> Jamal Murray", "Nikola Jokić (60%) can play"):
        assert words in page


@pytest.mark.parametrize("team", ["BOS", "DEN", "MIL", "NYK"])
def test_usual_closers_close_though_the_star_is_capped_and_staggered(team):
    base = base_of(team=team, games=50)
    star, second = base.rotation.minutes.nlargest(2).index
    cap = {star: round(base.rotation.minutes[star] - 6)}
    plan = planner.plan(base, Requests(caps=cap, staggered=(frozenset([star, second]),)))
    assert judge(plan, checked_sheet(plan), star, real_games(base.context.games))["usual closers close"]


@pytest.mark.parametrize("minutes", [[48, 48, 48, 48, 47], [47.8] * 5, [47.5, 47.5, 48, 48, 48]])
def test_five_pins_may_leave_one_minute_for_the_rest(minutes):
    five = base_of().rotation.minutes.nlargest(5).index
    checked_sheet(planner.plan(base_of(), Requests(pins=dict(zip(five, minutes, strict=True)))))


def test_seven_players_with_short_spells():
    checked_sheet(
        planner.plan(base_of(), Requests(longest=dict.fromkeys(base_of().rotation.minutes.nlargest(7).index, 4)))
    )


@pytest.mark.parametrize(
    "typed", [{}, {"minutes": ["Jokic=30:30", "Westbrook>=25"], "apart": ["Jokic+Jordan"], "longest": ["Braun=7"]}]
)
def test_an_improved_plan_keeps_the_rules_and_gains_within_its_minutes(typed):
    plan = ask(**typed)
    small, better = planner.improve(plan, 2), planner.improve(plan, 4)
    words = " ".join(planner.verdict(better, checked_sheet(better)))
    assert better.rotation.minutes.sub(plan.rotation.minutes, fill_value=0).abs().max() <= 4.1
    assert better.rotation.timetable.sum(axis=1).sub(plan.rotation.timetable.sum(axis=1), fill_value=0).abs().max() <= 4
    assert 0 < planner.worth(small, plan.rotation).points < planner.worth(better, plan.rotation).points < 3
    assert "More minutes (" in words
    assert ("to your requests" in words) == bool(typed)
    assert planner.absent(better) == planner.absent(plan)


def test_no_leeway_improves_nothing():
    plan = planner.improve(ask(), 0)
    assert planner.habit_table(plan).empty
    assert "nothing better" in planner.verdict(plan, planner.game_sheet(plan))[0]
    with pytest.raises(ValueError, match="not -1"):
        planner.improve(plan, -1)


def test_a_solver_that_fails_is_not_a_conflict(monkeypatch):
    failure = OptimizeResult(x=None, status=2, message="(HiGHS Status 2: Model error)")
    monkeypatch.setattr("lineups.planner.solver.milp", lambda *_, **__: failure)
    with pytest.raises(ValueError, match="solver failed"):
        ask(minutes=["Jokic=31"])
