import numpy as np
import pytest

from lineups import forecast, library, markov
from lineups.forecast import chains
from tests.forecast.seasons import ROUTINE, halves, unit


def test_rates_are_jumps_over_seconds_and_a_game_does_not_lead_to_the_next():
    season = halves(ROUTINE, ROUTINE)
    own = chains.team_chains(season, "us")
    starters, bench, closers = (own.naive.states.index(unit(season, five)) for five in ("ABCDE", "ABCDF", "GBCDE"))
    rates = own.naive.jumps.toarray()
    assert rates[starters, bench] == rates[starters, closers] == pytest.approx(2 / 2400)
    assert rates[bench, starters] == pytest.approx(2 / 1200)
    assert not rates[closers].any()
    assert own.shares[[starters, bench, closers]].tolist() == [0.5, 0.25, 0.25]

    absorbing = chains.absorbing_units(season, own)
    assert absorbing[["number", "seconds", "naive_share"]].to_numpy().tolist() == [[1, 600, 1], [2, 600, 1]]
    (words,) = chains.changed_rates(season, own.repair, own.game_seconds)["words"]
    assert words == "A for G: 0.0 → 1.0 a game"


def test_new_jumps_swap_fewer_players_than_if_left_to_the_solver(wnba):
    own = chains.team_chains(wnba, "LVA")

    def swapped(repair):
        added = chains.changed_rates(wnba, repair, own.game_seconds).query("after > before")
        return np.average(added["swapped"], weights=added["after"] - added["before"])

    assert swapped(own.repair) < swapped(markov.repair(own.naive, own.shares)) - 0.5


@pytest.mark.parametrize(("name", "games"), [("nba-2014-15", 40), ("nba-2015-16", 60), ("wnba-2024", 1)])
def test_every_fixed_chain_is_irreducible_and_on_target(name, games):
    season = library.load(name)
    for team in season.teams:
        own = chains.team_chains(season, team, train_games=games, regulation_only=True)
        assert markov.is_irreducible(own.fixed)
        assert np.abs(markov.equilibrium(own.fixed) - own.shares).sum() < 1e-9


def test_the_table_of_repairs_is_sparse(wnba):
    table = chains.repair_table(wnba, train_games=20)
    assert table["team"].tolist() == wnba.teams
    assert (table["changed"] < table["dimension"] / 50).all()
    assert (table["violation"] < 1e-12).all()


@pytest.mark.parametrize(
    ("name", "games", "rmse", "tolerance"),
    [
        ("nba-2014-15", 40, 1048, 0.02),
        ("nba-2014-15", 60, 490, 0.02),
        ("nba-2015-16", 40, 1122, 0.01),
        ("nba-2015-16", 60, 535, 0.01),
    ],
)
def test_the_fixed_model_scores_as_on_the_leagues_own_feed(name, games, rmse, tolerance):
    table = forecast.forecast(library.load(name), model="fixed", train_games=games, regulation_only=True)
    assert forecast.scores(table)["rmse"] == pytest.approx(rmse, rel=tolerance)


def test_the_forecast_is_a_chain_too(nba):
    news = forecast.read_news(nba, "DEN", without=["Jokic"])
    chain = forecast.model_chain(nba, "DEN", train_games=30, horizon=5, news=news).chain
    table = forecast.forecast(nba, "DEN", train_games=30, horizon=5, news=news).set_index("lineup")
    target = table.loc[list(chain.states), "predicted_seconds"]
    assert target.sum() == pytest.approx(table["predicted_seconds"].drop("").sum())
    assert (table.loc[target.index, "training_seconds"] == 0).any()
    assert markov.is_irreducible(chain)
    assert np.abs(markov.equilibrium(chain) - target / target.sum()).sum() < 1e-9
