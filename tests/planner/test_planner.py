"""Plans on real seasons, checked by a matrix exponential that shares no code with the planner."""

from datetime import date
from functools import cache

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from benchmarks.plans import minutes_in_a_game
from lineups import library, planner
from lineups.cli import app
from lineups.planner import Requests
from lineups.season import find_player

load = cache(library.load)
JOKIC, MURRAY, WESTBROOK, JORDAN = "203999", "1627750", "201566", "201599"


@pytest.fixture(scope="module")
def denver():
    return planner.baseline(planner.recent(load("nba-2024-25"), "DEN"))


def checked_minutes(plan):
    chain, start = plan.rotation.chain, plan.rotation.start
    assert chain.exits.min() > 0
    minutes = minutes_in_a_game(chain.states, chain.matrix.toarray(), start, plan.baseline.history.game_seconds)
    for player, wanted in plan.requests.minutes.items():
        assert minutes.get(player, 0) == pytest.approx(wanted, abs=0.25)
    assert not set(plan.requests.without) & set(minutes.index)
    assert not any(set(pair) <= set(unit.split("|")) for pair in plan.requests.apart for unit in chain.states)
    return minutes


@pytest.mark.parametrize("team", ["GSW", "PHI", "UTA"])
def test_a_team_can_rest_or_lose_its_busiest_player(team):
    base = planner.baseline(planner.recent(load("nba-2024-25"), team))
    unchanged = planner.plan(base, Requests())
    assert planner.habit_table(unchanged).empty
    assert planner.unit_table(unchanged).eval("seconds_before == seconds_planned").all()
    before = checked_minutes(unchanged)
    for requests in (Requests({before.idxmax(): before.max() - 6}), Requests(without=[before.idxmax()])):
        plan = planner.plan(base, requests)
        assert checked_minutes(plan).max() < max(before.max(), 40) + 1
        assert len(planner.habit_table(plan))


def test_the_command_writes_rates_that_give_the_plan(tmp_path):
    files = {name: tmp_path / f"{name}.csv" for name in ("out", "rates", "habits", "sheet")}
    requests = ["--minutes", "jokic=30,5", "--without", "Jamal Murray", "--apart", "Jokic+DeAndre Jordan"]
    options = [f"--{name}={path}" for name, path in files.items()]
    result = CliRunner().invoke(app, ["plan", "nba-2024-25", "--team", "den", *requests, *options])
    assert "times a game" in result.output
    assert "Start Russell Westbrook for Jamal Murray." in result.output
    units, rates = pd.read_csv(files["out"], index_col=0), pd.read_csv(files["rates"], index_col=0)
    assert list(units) == ["players", "seconds_before", "seconds_planned", "start_share"]
    assert units[["seconds_before", "seconds_planned", "start_share"]].sum().tolist() == pytest.approx([2880, 2880, 1])
    minutes = minutes_in_a_game(rates.index, rates.to_numpy(), units["start_share"][rates.index])
    assert minutes[JOKIC] == pytest.approx(30.5, abs=0.25)
    assert minutes[JORDAN] == pytest.approx(units["seconds_planned"].filter(like=JORDAN).sum() / 60)
    assert MURRAY not in minutes
    assert pd.read_csv(files["sheet"])["minutes"].sum() == 48


def test_a_rested_regular_starts_from_his_minutes_when_he_played(denver):
    jokic = denver.history.players.loc[JOKIC]
    assert jokic["games"] < len(denver.history.games) == 20
    assert denver.rotation.minutes([JOKIC]) == pytest.approx(jokic["minutes"], abs=0.1)


def test_a_traded_player_is_off_the_roster_from_his_first_game_elsewhere():
    season = load("nba-2024-25")
    grimes = find_player(season, "Quentin Grimes")
    january = planner.recent(season, "DAL", dates=(date(2025, 1, 1), date(2025, 1, 31)))
    february = planner.recent(season, "DAL", dates=(date(2025, 1, 1), date(2025, 2, 28)))
    assert grimes in january.roster
    assert february.players.loc[grimes, "games"] > 10
    assert planner.baseline(february).rotation.minutes([grimes]) == 0
    assert planner.baseline(february, [*february.roster, grimes]).rotation.minutes([grimes]) > 10


def test_habits_add_up_to_the_change_in_substitutions(denver):
    plan = planner.plan(denver, Requests({JOKIC: 30}))
    habits = planner.habit_table(plan)
    assert habits["change"].abs().is_monotonic_decreasing
    assert "Nikola Jokić" in habits["habit"][0]

    def times_off(rotation):
        on = np.array([JOKIC in unit for unit in rotation.chain.states])
        return rotation.flows.toarray()[on][:, ~on].sum()

    listed = habits.loc[habits["leaving"] == "Nikola Jokić", "change"].sum()
    assert listed == pytest.approx(times_off(plan.rotation) - times_off(denver.rotation), abs=0.2)


@pytest.mark.parametrize(
    "requests",
    [Requests({JOKIC: 48}), Requests({JORDAN: 40, JOKIC: 4}), Requests({JOKIC: 0}), Requests(apart=[(JOKIC, MURRAY)])],
    ids=["whole game", "roles swapped", "no minutes", "two starters apart"],
)
def test_extreme_requests(denver, requests):
    assert checked_minutes(planner.plan(denver, requests)).sum() == pytest.approx(240)


@pytest.mark.parametrize(("name", "team", "games"), [("nba-2024-25", "BOS", 1), ("wnba-2024", "NYL", None)])
def test_all_starters_out_and_a_newcomer_in(name, team, games):
    season = load(name)
    base = planner.baseline(planner.recent(season, team, train_games=games))
    newcomer = min(season.names.keys() - set(base.history.players.index))
    minutes = checked_minutes(planner.plan(base, Requests({newcomer: 20}, base.rotation.starters)))
    assert minutes.sum() == pytest.approx(5 * base.history.game_seconds / 60)


def test_the_last_five_play_throughout(denver):
    plan = planner.plan(denver, Requests(without=denver.roster[5:]))
    assert plan.rotation.minutes(denver.roster[:5]) == pytest.approx(48)
    assert planner.game_sheet(plan)["lineup"].nunique() == 1


def test_a_conflict_is_named(denver):
    top = denver.roster
    conflicts = {
        "Too many minutes: those of Nikola Jokić.* add up to 270": Requests(dict.fromkeys(top[:6], 45)),
        "Too few minutes": Requests({JOKIC: 10, MURRAY: 10}, top[6:]),
        "Fewer than five players are left": Requests(without=top[4:]),
        "can't play 50 minutes": Requests({JOKIC: 50}),
        "ruled out, but is also given": Requests({JOKIC: 5}, [JOKIC]),
        "given 60 minutes between them": Requests({JOKIC: 30, MURRAY: 30}, apart=[(JOKIC, MURRAY)]),
        "No five can take the court": Requests(without=top[5:], apart=[(JOKIC, MURRAY)]),
        "No plan was found.* minutes of the 20 asked": Requests(
            dict.fromkeys([JOKIC, MURRAY, JORDAN], 20), apart=[(JOKIC, MURRAY), (JOKIC, JORDAN), (MURRAY, JORDAN)]
        ),
    }
    for message, requests in conflicts.items():
        with pytest.raises(ValueError, match=message):
            planner.plan(denver, requests)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ((["Jokic"], [], []), "PLAYER=28"),
        ((["Jokic=30", "203999=31"], [], []), "both 30 and 31"),
        (([], ["LeBron James"], []), "did not play for DEN"),
        (([], [], ["Jokic"]), r"PLAYER\+PLAYER"),
    ],
)
def test_mistyped_requests(typed, message):
    with pytest.raises(ValueError, match=message):
        planner.parse_requests(load("nba-2024-25"), "DEN", *typed)


def test_the_sheet_is_a_whole_game_near_the_plan(denver, monkeypatch):
    plan = planner.plan(denver, Requests({JOKIC: 30}, apart=[(WESTBROOK, JORDAN)]))
    sheet = planner.game_sheet(plan)
    assert sheet.groupby("period")["minutes"].sum().tolist() == [12] * 4
    assert (sheet["clock"][0], set(sheet["lineup"][0].split("|"))) == ("12:00", plan.rotation.starters)
    assert set(sheet["lineup"]) <= set(plan.rotation.chain.states)
    misses = planner.sheet_minutes(sheet).sub(checked_minutes(plan), fill_value=0).abs()
    assert misses[JOKIC] <= 1
    assert misses.max() < 3
    monkeypatch.setitem(denver.history.names, JOKIC, "<img src=x>")
    assert b"&lt;img src=x&gt;" in planner.printable(plan, planner.game_sheet(plan))
    assert b"<img" not in planner.printable(plan, planner.game_sheet(plan))


@pytest.mark.parametrize("sign", ["<=", ">=", "<", ">", "=<", "< =", "!=", "+="])
def test_a_limit_is_not_taken_for_exact_minutes(sign):
    with pytest.raises(ValueError, match="PLAYER=28"):
        planner.parse_requests(load("nba-2024-25"), "DEN", [f"Jokic{sign}30"], [], [])
