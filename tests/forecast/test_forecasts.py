import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lineups import forecast, library
from lineups.game import parameters as chain_parameters
from lineups.minutes import parameters
from lineups.season import team_games
from tests.forecast.seasons import ROUTINE, halves, only, unit
from tests.reading import season_of
from tests.ui import seasons


@pytest.mark.parametrize("model", forecast.MODELS)
@pytest.mark.parametrize(
    ("upload", "length"), [(seasons.one_game, 2880), (seasons.one_team, 2880), (seasons.no_substitutions, 2400)]
)
def test_time_adds_up_on_small_uploads(model, upload, length):
    season = season_of(upload())
    for by, total in (("lineup", length), ("player", 5 * length)):
        table = forecast.forecast(season, model=model, by=by, horizon=3)
        assert table.groupby("team")["predicted_seconds"].sum().to_numpy() == pytest.approx(3 * total)
        assert table["actual_seconds"].isna().all()
        games = forecast.backtest(season, model=model, by=by).groupby(["game_id", "team"])
        assert games["actual_seconds"].sum().to_numpy() == pytest.approx(total)
        # The game chain counts the chance of overtime.
        assert (
            games["predicted_seconds"]
            .sum()
            .between(total - 1e-6, total * (1.02 if model == "forecast" else 1.0001))
            .all()
        )


def test_scores_by_hand():
    season = halves(ROUTINE, [(1, "20:00", "ABCDE"), (2, "20:00", "ABCFG")])
    scores = forecast.scores(forecast.forecast(season, model="fixed", train_games=1))
    assert scores["units"] == 4
    assert scores["rmse"] == pytest.approx(np.sqrt((0 + 600**2 + 600**2 + 1200**2) / 4))
    assert scores["rmse_zero"] == pytest.approx(np.sqrt(2 * 1200**2 / 4))
    assert scores["unseen_share"] == 0.5


def test_a_prediction_for_a_unit_that_never_plays_adds_to_the_error():
    table = pd.DataFrame(
        [("T", "a", 10, 10, 5), ("T", "b", 3, 0, 0), ("T", "", 99, 0, 0)],
        columns=["team", "lineup", "predicted_seconds", "actual_seconds", "training_seconds"],
    )
    assert (forecast.scores(table)["units"], forecast.scores(table)["rmse"]) == (1, 3)


def test_the_fixed_model_fits_its_training_games_and_the_naive_does_not(wnba):
    fixed, naive = (forecast.scores(forecast.forecast(wnba, model=m, on_training=True)) for m in ("fixed", "naive"))
    assert fixed["rmse"] < 1e-6
    assert naive["rmse"] > 1000


def test_the_horizon_is_the_later_games_else_the_rest_of_the_season_else_one(wnba):
    def games(season, team="LVA", **options):
        return forecast.forecast(season, team, **options)["games"].iloc[0]

    early = only(wnba, wnba.games["date"] < "2024-06-15")
    played = early.stints.loc[early.stints["team"] == "LVA", "game_id"].nunique()
    assert games(wnba, train_games=15) == 25
    assert games(early) == 40 - played
    assert games(wnba) == games(halves(ROUTINE), "Us") == 1


def test_actual_time_is_given_only_for_a_horizon_that_was_all_played(wnba):
    assert forecast.forecast(wnba, "LVA", train_games=38, horizon=2)["actual_seconds"].sum() >= 4800
    assert forecast.forecast(wnba, "LVA", train_games=38, horizon=3)["actual_seconds"].isna().all()


def test_a_steady_team_of_another_level_is_forecast_to_stay_so():
    season = halves(*[ROUTINE] * 12)
    players = forecast.forecast(season, by="player").set_index("player")["predicted_seconds"] / 60
    assert players[list("ABCDEFG")].to_numpy() == pytest.approx([30, 40, 40, 40, 30, 10, 10], abs=5)
    assert forecast.forecast(season)["lineup"].iloc[0] == unit(season, "ABCDE")


@pytest.mark.parametrize("by", ["lineup", "player"])
@pytest.mark.parametrize(("team", "games"), [("DAL", 52), ("LAL", 50), ("PHI", 1)])
def test_cutting_later_games_leaves_the_forecast_the_same(nba, team, games, by):
    own = nba.games[(nba.games["home"] == team) | (nba.games["away"] == team)]
    cut = only(nba, nba.games["date"] <= own["date"].iloc[games - 1])
    whole, early = (
        forecast.forecast(season, team, by=by, train_games=games, horizon=9)
        .query("predicted_seconds > 0")
        .drop(columns="actual_seconds")
        .reset_index(drop=True)
        for season in (nba, cut)
    )
    pd.testing.assert_frame_equal(whole, early)


@pytest.mark.parametrize(("model", "by"), [("forecast", "lineup"), ("forecast", "player"), ("fixed", "lineup")])
def test_changing_a_game_leaves_its_backtest_the_same(wnba, model, by):
    eighth = team_games(wnba).query("team == 'LVA'")["date"].iloc[7]
    season = only(wnba, wnba.games["date"] <= eighth)
    own = season.stints["team"] == "LVA"
    games = season.stints.loc[own, "game_id"].unique()
    strangers = season.stints.loc[season.stints["team"] == "NYL", "lineup"].iloc[0]
    lineups = season.stints["lineup"].mask(own & (season.stints["game_id"] == games[6]), strangers)
    before, after = (
        forecast.backtest(each, "LVA", model=model, by=by).query("predicted_seconds > 0").drop(columns="actual_seconds")
        for each in (season, replace(season, stints=season.stints.assign(lineup=lineups)))
    )

    def of(table, ids):
        return table[table["game_id"].isin(ids)].reset_index(drop=True)

    pd.testing.assert_frame_equal(of(before, games[:7]), of(after, games[:7]))
    assert not of(before, games[7:8]).equals(of(after, games[7:8]))


def test_a_backtest_does_not_use_another_game_of_the_same_date():
    other = [(1, "20:00", "HIJKL"), (2, "20:00", "HIJKL")]
    season = halves(ROUTINE, other, ROUTINE, dates=["2030-01-01", "2030-01-02", "2030-01-02"])
    table = forecast.backtest(season, by="player")
    assert not table.loc[table["player"] == "H", "predicted_seconds"].any()


def test_halved_is_half_of_fixed_and_leaves_the_rest_to_new_units(wnba):
    halved, fixed = (
        forecast.forecast(wnba, "NYL", model=model, train_games=20).set_index("lineup")["predicted_seconds"]
        for model in ("halved", "fixed")
    )
    assert halved[fixed.index].to_numpy() == pytest.approx(fixed.to_numpy() / 2)
    assert halved[""] == pytest.approx(fixed.sum() / 2)


def test_more_training_games_than_there_are_is_refused(wnba):
    with pytest.raises(ValueError, match="NYL has 40 games"):
        forecast.forecast(wnba, "NYL", train_games=41)
    with pytest.raises(ValueError, match="no team has more than 40"):
        forecast.forecast(wnba, train_games=41)


@pytest.mark.parametrize("module", [parameters, chain_parameters])
def test_weights_for_inputs_in_another_order_are_refused(module, tmp_path):
    stored = json.loads(module.FILE.read_text())
    next(iter(stored["inputs"].values())).reverse()
    (tmp_path / "swapped.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="their order differs"):
        module.read(tmp_path / "swapped.json")


def test_no_bundled_season_was_fitted_on():
    assert not {*parameters.shipped().fitted_on, *chain_parameters.shipped().fitted_on} & set(library.season_files())


@pytest.mark.parametrize(("name", "games"), [("nba-2014-15", 40), ("nba-2024-25", 60), ("wnba-2024", 20)])
def test_the_forecast_beats_the_halved_model_and_zero(name, games):
    season = library.load(name)
    ours, halved = (forecast.forecast(season, model=model, train_games=games) for model in ("forecast", "halved"))
    scores = forecast.scores(ours)
    assert scores["rmse"] < 0.97 * min(scores["rmse_zero"], forecast.scores(halved)["rmse"])


TOO_LITTLE = pytest.mark.xfail(strict=True, reason="41% is forecast for the WNBA's new units, which got 57%")


@pytest.mark.parametrize(
    ("name", "games"), [("nba-2014-15", 40), ("nba-2024-25", 60), pytest.param("wnba-2024", 20, marks=TOO_LITTLE)]
)
def test_new_units_get_about_the_time_that_they_take(name, games):
    table = forecast.forecast(library.load(name), train_games=games)
    unseen = table.loc[table["training_seconds"] == 0, "predicted_seconds"].sum() / table["predicted_seconds"].sum()
    assert unseen == pytest.approx(forecast.scores(table)["unseen_share"], abs=0.15)


def test_knowing_who_can_play_meets_the_stated_accuracy(nba, shared_data, monkeypatch):
    lists = forecast.read_available(nba, shared_data / "available/nba-2024-25.csv.gz")
    record = pd.concat(forecast.track_record(nba, team, available=lists) for team in nba.teams[::6])
    summary = forecast.record_summary(record[record["number"] > 20])
    assert summary["units_over_fixed"] < 0.83
    assert summary["units_over_halved"] < 0.85
    assert summary["players_over_last_five"] < 0.92
    assert 0.76 < summary["coverage"] < 0.88  # the manual gives 86% for this season
    assert summary["width_minutes"] < 15.5


def test_every_named_player_has_every_number_even_in_a_first_game():
    for at in (0, 1200):
        table = forecast.backtest(halves(ROUTINE, ROUTINE), by="player", at=at).query("player_id != ''")
        assert table[["predicted_seconds", "low_seconds", "median_seconds", "high_seconds"]].notna().all(axis=None)
    assert table.query("game_id == '1' and player == 'B'")["predicted_seconds"].item() > 600
