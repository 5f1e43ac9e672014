import numpy as np
import pandas as pd
import pytest

from benchmarks.ratings import agreement, alone
from lineups import forecast, library, ratings, rotations
from lineups.fitting import ratings as refit
from lineups.ratings import expectations
from lineups.ratings.evidence import evidence
from lineups.season import units
from lineups.team import Requests
from tests import render, simulator
from tests.ratings.leagues import HOME_EDGE, league, until
from tests.reading import season_of
from tests.ui import seasons

END = "2030-11-20"


@pytest.fixture(scope="module")
def simulated():
    return league(0)


@pytest.fixture(scope="module")
def season(simulated):
    return simulated[0]


def table_of(season, **options):
    return ratings.player_ratings(season, ratings.rate(season, **options)).set_index("player_id")


@pytest.mark.parametrize(
    "options",
    [{}, {"rounds": 10}, {"spread": 5.0}, {"plays": False}, {"possessions": False}],
    ids=["like the NBA", "ten games", "wide talent", "no plays", "no possessions"],
)
def test_intervals_hold_the_true_ratings_95_times_in_100(options):
    held = []
    for seed in range(5):
        season, truth = league(seed, **options)
        table = table_of(season)
        truth = truth.assign(net=truth.sum(axis=1)).loc[table.index]
        truth -= np.average(truth, axis=0, weights=table["minutes"])
        truth *= 1 if options.get("possessions", True) else 0.96  # a game has 96 possessions
        held.append([truth[end].between(table[f"{end}_low"], table[f"{end}_high"]).mean() for end in truth])
    assert np.mean(held, axis=0) == pytest.approx([0.95] * 3, abs=0.035)


@pytest.mark.parametrize("sheet", [False, True], ids=["both fives", "a sheet of scores"])
@pytest.mark.parametrize(
    ("options", "least"),
    # Ten players can hardly show that talent is spread twice as wide as the NBA's. The manual gives that limit.
    [({}, 0.93), ({"rounds": 10}, 0.93), ({"spread": 4.0}, 0.8)],
    ids=["usual", "ten games", "wide talent"],
)
def test_one_teams_intervals_hold_its_players_true_standing(sheet, options, least):
    held = []
    for seed in range(2):
        season, truth = league(seed, **options)
        for team in season.teams:
            table = table_of(alone(season, team, sheet))
            assert set(table["team"]) == {team}
            own = truth.assign(net=truth.sum(axis=1)).loc[table.index] * (0.96 if sheet else 1)
            own -= np.average(own, axis=0, weights=table["minutes"])
            held.append([own[end].between(table[f"{end}_low"], table[f"{end}_high"]).mean() for end in own])
    assert least < np.mean(held, axis=0).min() <= np.mean(held, axis=0).max() < 0.995


def test_one_teams_games_rank_its_regulars_as_the_leagues_do():
    assert agreement(library.load("wnba-2024"), sheet=False)["adjusted_net"].mean() > 0.8


@pytest.mark.parametrize("sheet", [False, True])
def test_one_teams_ratings_keep_its_edge_over_its_opponents(sheet):
    season = library.load("wnba-2024")
    for team in ("NYL", "DAL"):
        own = rotations.select(alone(season, team, sheet), team)
        units = rotations.combinations(own, ratings=ratings.rate(own.season))
        result = rotations.team_rating(own).iloc[0]["plus_minus_rate" if sheet else "net_rating"]
        assert np.average(units["expected_net"].fillna(0), weights=units["minutes"]) == pytest.approx(result, abs=3)


def test_ratings_are_nearer_the_truth_than_on_off_and_find_the_home_advantage():
    season, truth = league(1, rounds=80, spread=3)
    net = truth.sum(axis=1)
    swings = rotations.league_on_off(season).set_index("player_id")["swing"]
    assert table_of(season)["net"].corr(net) > max(swings.corr(net), 0.7)
    assert ratings.rate(season).home_advantage == pytest.approx(2 * HOME_EDGE * 0.96, abs=1.2)


def test_later_games_do_not_change_the_ratings_of_a_date(season):
    pd.testing.assert_frame_equal(table_of(season, until=END), table_of(until(season, END)))


def test_later_events_do_not_either():
    games = simulator.season(8)
    whole = season_of(*map(render.v2_csv, games), render.schedule_csv(games))
    assert ratings.rate(whole).boxed
    pd.testing.assert_frame_equal(table_of(whole, until=games[5].date), table_of(until(whole, games[5].date)))


def test_a_prior_season_helps_early_on():
    last, truth = league(2, rounds=60, spread=3, year=2029)
    season, _ = league(3, rounds=6, truth=truth)
    errors = [(table_of(season, prior=prior)["net"] - truth.sum(axis=1)).std() for prior in (None, last)]
    assert errors[1] < 0.85 * errors[0]
    assert "120 players start from their rating in 2029" in ratings.basis(ratings.rate(season, prior=last), "2029")
    assert ratings.rate(season, "2030-11-01", last).games == 6
    with pytest.raises(ValueError, match="its own prior"):
        ratings.rate(season, prior=season)


def test_without_possessions_ratings_are_per_game_length():
    season, _ = league(0, rounds=6, possessions=False)
    assert ratings.rate(season).unit == "points per 48 minutes"
    assert table_of(season)["possessions"].isna().all()


def test_what_cannot_be_known_is_said(season):
    for unknowable, day, reason in [
        (alone(season, "T00"), "2030-11-03", "T00 has scores for 3 games"),
        (season_of(seasons.one_team()), None, "points were not recorded"),
        (season, "2030-11-03", "3.0 games each"),
        (season, "2020-01-01", "no game had been played"),
    ]:
        with pytest.raises(ratings.CannotRate, match=reason):
            ratings.rate(unknowable, day)
    with pytest.raises(ValueError, match="not a date"):
        ratings.rate(season, "1/2/2030")


def test_minutes_are_worth_their_players_ratings(season):
    rated = ratings.rate(season)
    net, five = rated.players["net"], {f"T00-{player}": 1.0 for player in range(5)}
    assert ratings.strength(rated, five) == pytest.approx(net[list(five)].sum() * rated.points_a_game)
    assert ratings.strength(rated, dict.fromkeys(five, 1.1)) == pytest.approx(ratings.strength(rated, five))
    assert ratings.expected_margin(rated, five, five, "away") == -rated.home_advantage
    assert ratings.difference(rated, five, five) == (0, 0, 0)
    for stand_in in ({}, {"": 1.0}, {"newcomer": 1.0}):
        cost = ratings.difference(rated, five, five | {"T00-0": 0.0} | stand_in)
        assert cost.points == pytest.approx((rated.unplayed[""].sum() - net["T00-0"]) * rated.points_a_game)
        error = np.hypot(rated.players.loc["T00-0", "net_error"], rated.replacement_error)
        assert cost.high - cost.points == pytest.approx(1.96 * error * rated.points_a_game)
    assert 0.5 == ratings.win_chance(0) < ratings.win_chance(5) == pytest.approx(1 - ratings.win_chance(-5))


def test_the_interval_of_a_trade_holds_its_true_worth():
    held = []
    for seed in range(3):
        season, truth = league(seed)
        rated, net = ratings.rate(season), truth.sum(axis=1)
        for leaving, joining in np.random.default_rng(seed).permutation(truth.index).reshape(-1, 2):
            change = ratings.difference(rated, {leaving: 0.7}, {joining: 0.7})
            held.append(change.low <= 0.7 * (net[joining] - net[leaving]) * 0.96 <= change.high)
    assert 0.88 < np.mean(held) < 1


def test_a_games_margin_uses_only_earlier_dates(season):
    early = until(season, "2030-11-21")
    margins = forecast.backtest(early, by="game")
    assert margins.groupby("game_id")[["predicted_margin", "win_chance"]].sum().round(3).eq([0, 1]).all(axis=None)
    assert margins.loc[margins["margin_from"] == "form", "date"].max() == "2030-11-05"
    game = margins[(margins["date"] == "2030-11-21") & (margins["venue"] == "home")].iloc[0]
    news = Requests(opponent=game["opponent"])
    side, _ = forecast.forecast_game(until(season, END), game["team"], date=game["date"], news=news, venue="home")
    assert game["predicted_margin"] == pytest.approx(side.final_margin)


def test_a_few_lucky_minutes_do_not_top_the_table(simulated):
    season, truth = simulated
    table = rotations.league_combinations(season, min_minutes=0, ratings=ratings.rate(season))
    true = table["lineup"].map(lambda unit: truth.loc[units.members(unit)].to_numpy().sum())
    assert table["expected_net"].abs().max() < 25 < 100 < table["net_rating"].max()
    assert table["expected_net"].corr(true) > 3 * table["net_rating"].corr(true)


def test_a_stints_edge_is_over_the_opponents_that_it_met():
    season = season_of(*map(render.v2_csv, simulator.season(5)))
    rated = ratings.rate(season)
    last = season.stints[season.stints["game_id"] == season.games["game_id"].iloc[-1]]
    last = last.assign(net=[rated.players["net"][units.members(unit)].sum() for unit in last["lineup"]])
    own, other = last[last["team"] == "BOS"].iloc[2], last[last["team"] == "DEN"]
    shared = (other["end"].clip(upper=own["end"]) - other["start"].clip(lower=own["start"])).clip(lower=0)
    expected = (own["net"] - np.average(other["net"], weights=shared)) * rated.damping
    assert ratings.stint_edges(season, rated)[own.name] == pytest.approx(expected)


def test_the_refit_finds_that_busy_players_score_more_where_they_do(simulated, monkeypatch):
    monkeypatch.setattr(refit, "RIDGE", 1.0)  # the real one is sized for five NBA seasons
    role = np.tile(np.linspace(6, -6, 10), 12)
    season, _ = league(4, rounds=60, truth=simulated[1].assign(offence=role, defence=0.0))
    inputs = expectations.features(evidence(season).sums(np.inf).totals, "plain")[:-1]
    offence, defence = (inputs.to_numpy() @ list(refit.fit([season], "plain").features.values())).T
    assert np.polyfit(role, offence, 1)[0] == pytest.approx(1, abs=0.4)
    assert np.polyfit(role, defence, 1)[0] == pytest.approx(0, abs=0.4)


def test_the_command_writes_the_table_and_names_its_prior(cli, tmp_path):
    outcome = cli("ratings", "nba-2015-16", "--until", "2016-01-31", "--out", tmp_path / "ratings.csv")
    assert "start from their rating in nba-2014-15" in outcome.out
    table = pd.read_csv(tmp_path / "ratings.csv")
    assert {"player_id", "team", "possessions", "offence", "defence", "net", "net_low", "net_high"} <= set(table)
    assert "Stephen Curry" in table["player"][:3].tolist()
    assert table["games"].max() < 55


def test_a_player_is_found_in_a_season_whose_ids_differ():
    table = ratings.player_seasons(library.load("nba-2015-16"), "201939").set_index("season")
    assert table.loc[["nba-2014-15", "nba-2015-16"], "games"].tolist() == [80, 79]


def test_a_traded_player_has_only_his_own_games_under_each_team():
    season = library.load("nba-2024-25")
    rated = ratings.rate(season)
    whole, dallas, lakers = (
        ratings.player_ratings(season, rated, team).set_index("player").loc["Luka Dončić"]
        for team in (None, "DAL", "LAL")
    )
    assert (dallas["games"], lakers["games"], whole["games"]) == (22, 28, 50)
    assert dallas["minutes"] + lakers["minutes"] == pytest.approx(whole["minutes"])
    assert dallas["net"] == whole["net"]
