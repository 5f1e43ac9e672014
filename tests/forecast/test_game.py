"""The game chain before the tip."""

import numpy as np
import pandas as pd
import pytest

from lineups import forecast
from lineups.forecast.one_game.matchup import Matchup
from lineups.forecast.one_game.side import TeamForecast
from lineups.minutes.context import League
from lineups.season import find_player
from lineups.season.nights import When
from lineups.season.units import each_player, members
from lineups.team import Requests
from tests.forecast.seasons import ROUTINE, halves


def game(season, team="DEN", games=50, **news):
    return forecast.forecast_game(season, team, train_games=games, news=forecast.read_news(season, team, **news))


def minutes(side):
    return side.players().set_index("player")["predicted_seconds"] / 60


@pytest.fixture(scope="module")
def sides(nba):
    return game(nba, opponent="BOS")


def test_players_units_and_minutes_agree(sides):
    players, units, by_minute = sides[0].players().set_index("player_id"), sides[0].units(), sides[0].minutes()
    length = units["predicted_seconds"].sum()
    assert 2880 < length < 2920
    assert players["predicted_seconds"].sum() == pytest.approx(5 * length)
    assert players[["start_chance", "close_chance"]].sum().tolist() == pytest.approx([5, 5], abs=0.05)
    assert by_minute.groupby("minute")["on_court"].sum().to_numpy() == pytest.approx(np.full(48, 5))
    rest = units.loc[units["lineup"] == "", "predicted_seconds"].item()
    assert rest == pytest.approx(players.loc["", "predicted_seconds"], abs=0.01 * length)
    in_units = each_player(units[units["lineup"] != ""]).groupby("player_id")["predicted_seconds"].sum()
    assert (players.loc[in_units.index, "predicted_seconds"] - in_units).between(-1, rest + 1).all()


def test_the_chain_knows_the_clock(sides):
    jokic = sides[0].minutes().query("player == 'Nikola Jokić'").set_index("minute")["on_court"]
    assert jokic[[2, 22, 26]].min() > 0.75
    assert jokic[[14, 15]].max() < 0.3


def test_a_line_at_the_median_is_an_even_chance(sides):
    medians = sides[0].players().query("low_seconds > 0").set_index("player_id")["median_seconds"] / 60
    chances = sides[0].players(medians.to_dict()).set_index("player_id")["over_chance"].dropna()
    assert chances[medians.index].to_numpy() == pytest.approx(0.5, abs=0.02)


def test_both_teams_play_under_one_score(sides):
    own, rival = sides
    assert (own.scores.leads == -rival.scores.leads).all()
    assert own.win_chance + rival.win_chance == pytest.approx(1)


def test_who_faces_whom_agrees_with_each_side(sides):
    pairs = forecast.facing(*sides)
    for side, column in zip(sides, ("player", "opponent_player"), strict=True):
        faced = pairs.groupby(column)["seconds"].sum() / 300
        assert faced.to_numpy() == pytest.approx(minutes(side)[faced.index].to_numpy(), abs=0.15)
    units = forecast.facing(*sides, by="lineup")
    assert units["seconds"].sum() == pytest.approx(2895, rel=0.1)
    assert [units["lineup"][0], units["opponent_lineup"][0]] == [
        side.units().query("lineup != ''")["lineup"].iloc[0] for side in sides
    ]


@pytest.mark.parametrize("seed", range(6))
def test_any_requests_are_met(nba, seed):
    random = np.random.default_rng(seed)
    team, games = random.choice(nba.teams), int(random.integers(3, 82))
    usual = forecast.forecast(nba, team, by="player", train_games=games, horizon=2).query("player_id != ''")
    out, pinned, capped, floored, starter, doubt, *_ = random.permutation(usual["player_id"][:9].tolist())
    pin, cap, floor = random.uniform(3, 42), random.uniform(3, 25), random.uniform(20, 38)
    news = Requests(
        frozenset({out}),
        starters=frozenset({starter}),
        pins={pinned: pin},
        caps={capped: cap},
        floors={floored: floor},
        chances={doubt: 0.4},
    )
    players = forecast.forecast_game(nba, team, train_games=games, news=news)[0].players().set_index("player_id")
    means = players["predicted_seconds"] / 60
    assert means[pinned] == pytest.approx(pin, abs=0.01)
    assert means[capped] <= cap + 0.01
    assert means[floored] >= floor - 0.01
    assert means[out] == 0
    assert players.loc[[pinned, floored, starter], "play_chance"].to_numpy() == pytest.approx(1)
    assert players.loc[starter, "start_chance"] == pytest.approx(1)
    assert 0.2 < players.loc[doubt, "play_chance"] < 0.42


@pytest.mark.parametrize("cap", [8, 24, 34, 38])
def test_a_cap_is_a_limit_in_every_game(nba, cap):
    jokic = (
        game(nba, with_=["Jokic"], minutes=[f"Jokic<={cap}"])[0]
        .players(cap + 1)
        .set_index("player")
        .loc["Nikola Jokić"]
    )
    assert jokic["over_chance"] == 0
    assert jokic["predicted_seconds"] / 60 > min(cap - 1.5, 32)


def test_a_capped_star_spreads_his_minutes_and_a_pinned_one_varies(nba):
    capped = game(nba, with_=["Jokic"], minutes=["Jokic<=24"])[0].minutes().query("player == 'Nikola Jokić'")
    assert capped.groupby(capped["minute"] > 24)["on_court"].sum().between(9, 15).all()
    pinned = game(nba, minutes=["Jokic=34"])[0].players().set_index("player").loc["Nikola Jokić"]
    assert 5 < (pinned["high_seconds"] - pinned["low_seconds"]) / 60 < 13


def test_a_doubtful_star_plays_his_usual_minutes_or_none(nba):
    stints = forecast.simulate(
        nba, "DEN", 500, 1, train_games=50, news=forecast.read_news(nba, "DEN", chances=["Jokic=60%"])
    )
    own = each_player(stints).query("player_id == '203999'")
    played = (own["end"] - own["start"]).groupby(own["game_id"]).sum() / 60
    assert len(played) == pytest.approx(300, abs=3)
    assert played.mean() > 32


def test_the_starters_sit_sooner_when_a_blowout_is_expected(nba):
    even, lopsided = (minutes(game(nba, margin=margin)[0])["Nikola Jokić"] for margin in (0, 25))
    assert lopsided < even - 1.5


def test_simulated_games_are_whole_and_the_same_for_a_seed(nba, sides):
    news = forecast.read_news(nba, "DEN", opponent="BOS")
    stints = forecast.simulate(nba, "DEN", 1000, 7, train_games=50, news=news)
    pd.testing.assert_frame_equal(stints, sides.simulated(1000, 7))
    games = stints.groupby(["game_id", "team"])
    assert (stints["start"] == games["end"].shift(fill_value=0)).all()
    assert (stints["end"] > stints["start"]).all()
    assert all(len(set(members(unit))) == 5 for unit in stints["lineup"].unique())
    lengths = games["end"].max().unstack()
    assert (lengths["DEN"] == lengths["BOS"]).all()
    assert 0.03 < (lengths["DEN"] > 2880).mean() < 0.09
    own = each_player(stints[stints["team"] == "DEN"])
    means = (own["end"] - own["start"]).groupby(own["player_id"]).sum().drop("new", errors="ignore") / 1000
    expected = sides[0].players().set_index("player_id")["predicted_seconds"]
    assert means.to_numpy() == pytest.approx(expected[means.index].to_numpy(), abs=60)


def test_a_team_of_five_never_has_fewer_though_they_foul_out(nba):
    five = forecast.read_news(nba, "DEN", with_=["Jokic", "Jamal Murray", "Braun", "Porter", "Gordon"]).playing
    (side,) = forecast.forecast_game(nba, "DEN", news=Requests(playing=five, complete=True))
    players = side.players().query("player_id in @five")
    assert players["foul_out_chance"].max() > 0.01
    assert players["low_seconds"].tolist() == [2880] * 5


def test_halves_without_scores_or_fouls_work_and_say_what_they_lack():
    (side,) = forecast.forecast_game(halves(*[ROUTINE] * 12), "Us")
    reserve = side.minutes().query("player == 'F'").set_index("minute")["on_court"]
    assert len(reserve) == 40
    assert reserve[5] < 0.25 < 0.6 < reserve[16]
    assert ["no scores" in side.lacks[0], "no fouls" in side.lacks[1]] == [True, True]


def test_a_coachs_rules_hold_in_every_simulated_game(nba):
    jokic, murray, porter, jordan = (
        find_player(nba, name, "DEN") for name in ("Jokic", "Jamal Murray", "Porter", "DeAndre Jordan")
    )
    rules = Requests(
        playing=frozenset({jokic, murray, porter, jordan}),
        apart=(frozenset({jokic, porter}),),
        staggered=(frozenset({jokic, murray}),),
        closers=frozenset({jordan}),
        close=True,
    )
    side = TeamForecast(Matchup((League(nba).context("DEN", When("2025-02-04"), rules),), simulations=100))
    stints = side.outcomes.stints()
    fives = [set(members(unit)) for unit in stints["lineup"]]
    assert not any({jokic, porter} <= five for five in fives)
    assert all(five & {jokic, murray} for five in fives)
    assert side.players().set_index("player_id").loc[jordan, "close_chance"] > 0.95


def test_a_star_held_below_his_usual_minutes_is_no_harder_to_forecast(nba):
    def his(*minutes):
        news = forecast.read_news(nba, "DEN", with_=["Jokic"], minutes=minutes)
        table = forecast.forecast(nba, "DEN", by="player", train_games=40, horizon=1, news=news)
        return table.set_index("player").loc["Nikola Jokić", ["low_seconds", "predicted_seconds", "high_seconds"]] / 60

    (usual_low, _, usual_high), (low, mean, high) = his(), his("Jokic<=28")
    assert 26.5 < mean <= 28
    assert high - low < usual_high - usual_low + 2
