import numpy as np
import pytest

from lineups import comparison, forecast, library
from lineups.comparison import Split
from lineups.forecast import chains
from lineups.season import labels
from lineups.team import select
from tests.reading import season_of


@pytest.fixture(scope="module")
def wnba():
    return library.load("wnba-2024")


def test_each_model_keeps_its_own_score_in_the_comparison(wnba):
    errors = comparison.errors(comparison.compare(wnba, Split(20), "NYL")).set_index("model")
    for model in forecast.MODELS:
        alone = forecast.scores(forecast.forecast(wnba, "NYL", model=model, train_games=20))
        assert errors.loc[model, ["rmse", "rmse_main"]].tolist() == pytest.approx([alone["rmse"], alone["rmse_main"]])
        assert errors.loc["zero", "rmse"] == pytest.approx(alone["rmse_zero"])


def test_a_teams_row_of_the_league_has_its_own_errors(wnba):
    row = comparison.team_errors(comparison.compare(wnba, Split(20))).set_index("team").loc["NYL"]
    for own in comparison.errors(comparison.compare(wnba, Split(20), "NYL")).itertuples():
        assert row[[f"{own.model}_rmse_minutes", "units", "unseen_share"]].tolist() == pytest.approx(
            [own.rmse / 60, own.units, own.unseen_share]
        )


def test_a_plain_rmse_of_the_download_is_the_pages(wnba):
    units = comparison.compare(wnba, Split(20))
    errors = comparison.errors(units).set_index("model")["rmse"]
    for model in forecast.MODELS:
        squares = (units[f"{model}_seconds"] - units["actual_seconds"]) ** 2
        assert (squares[units["scored"]].sum() / units["played"].sum()) ** 0.5 == pytest.approx(errors[model])
        # A plain mean also divides by the units that were named and never played, alike for every model.
        assert (squares.mean() * squares.count() / units["played"].sum()) ** 0.5 == pytest.approx(errors[model])


def test_a_players_error_is_in_minutes_a_game(wnba):
    players = comparison.compare(wnba, Split(20), "NYL", "player")
    alone = forecast.forecast(wnba, "NYL", by="player", model="fixed", train_games=20).query("player_id != ''")
    expected = (alone["predicted_seconds"] - alone["actual_seconds"]).abs().mean() / 20 / 60
    assert comparison.player_errors(players).set_index("model").loc["fixed", "mae_minutes"] == pytest.approx(expected)
    assert comparison.team_player_errors(players)["fixed_mae_minutes"].tolist() == pytest.approx([expected])


def test_minutes_a_game_add_up_to_the_game(wnba):
    players = comparison.per_game(comparison.compare(wnba, Split(20, regulation_only=True), "NYL", "player"))
    assert players[["actual_minutes_a_game", "fixed_minutes_a_game"]].sum().tolist() == pytest.approx([200, 200])


def test_a_workbook_has_errors_only_with_test_games(wnba):
    def sheets(split):
        return comparison.sheets(*(comparison.compare(wnba, split, "NYL", by) for by in ("lineup", "player")), split)

    assert "Errors by team" in sheets(Split(20))
    assert list(sheets(Split(40))) == ["Players", "Units", "About"]


def test_the_naive_chain_gets_stuck_and_the_fixed_one_does_not(wnba):
    own = select(wnba, "NYL")
    naive_chain, fixed_chain = chains.naive_chain(own), chains.repaired_chain(own).chain
    naive, fixed = (chains.long_run(own, chain, 300, seed=1) for chain in (naive_chain, fixed_chain))
    assert not naive["changes"][chains.stuck_from(naive, naive_chain) :].any()
    assert chains.stuck_from(fixed, fixed_chain) is None
    assert naive["match"].iloc[-1] < 0.2 < 0.8 < fixed["match"].iloc[-1]
    assert np.isfinite(chains.main_units(fixed_chain, chains.time_shares(own), 2400, 5)["stay_minutes"]).all()


def test_short_names_are_as_short_as_tells_team_mates_apart():
    five = "Guard Alfa,Wing Alfa,Center Bravo Jr.,Player 1,7"
    season = season_of(f"game,team,period,clock,p1,p2,p3,p4,p5\n1,Us,1,20:00,{five}\n1,Us,2,20:00,{five}")
    assert set(labels.short_names(season, "Us").values()) == {"G. Alfa", "W. Alfa", "Bravo Jr.", "Player 1", "#7"}
    assert [labels.minute_name(season.games.iloc[0], minute) for minute in (0, 23, 46)] == [
        "H1 20:00",
        "H2 17:00",
        "2OT 4:00",
    ]
