import numpy as np
import pytest

from lineups import forecast, library, markov
from lineups.forecast import chains
from lineups.team import Filter, each_team, select
from tests.forecast.seasons import ROUTINE, halves, unit


def test_rates_are_jumps_over_seconds_and_a_game_does_not_lead_to_the_next():
    season = halves(ROUTINE, ROUTINE)
    own = select(season, "us")
    naive = chains.naive_chain(own)
    starters, bench, closers = (naive.states.index(unit(season, five)) for five in ("ABCDE", "ABCDF", "GBCDE"))
    rates = naive.jumps.toarray()
    assert rates[starters, bench] == rates[starters, closers] == pytest.approx(2 / 2400)
    assert rates[bench, starters] == pytest.approx(2 / 1200)
    assert not rates[closers].any()
    assert chains.time_shares(own)[[starters, bench, closers]].tolist() == [0.5, 0.25, 0.25]
    (words,) = chains.changed_rates(season, chains.repaired_chain(own), 2400)["words"]
    assert words == "A for G: 0.0 → 1.0 a game"


def test_an_absorbing_unit_has_one_row_however_many_games_it_ended():
    absorbing = chains.closed_units(select(halves(ROUTINE, ROUTINE), "Us"))
    assert absorbing[["games", "number", "seconds", "naive_share"]].to_numpy().tolist() == [[2, 2, 1200, 1]]


def test_units_that_only_replace_each_other_are_a_closed_class_and_its_way_out_comes_first():
    loop = [(1, "20:00", "ABCDE"), (2, "20:00", "ABCDE"), (2, "3:00", "HIJKL"), (2, "2:00", "HIJKM")]
    season = halves(ROUTINE, ROUTINE, [*loop, (2, "1:00", "HIJKL")])
    own = select(season, "Us")
    closed = chains.closed_units(own)
    assert closed["lineup"].tolist() == [unit(season, five) for five in ("GBCDE", "HIJKL", "HIJKM")]
    assert closed["closed_class"].tolist() == [1, 2, 2]
    assert closed["naive_share"].tolist() == pytest.approx([2 / 3, 2 / 9, 1 / 9])
    games = chains.closed_games(own, closed)
    assert games[["closed_class", "number"]].to_numpy().tolist() == [[1, 1], [1, 2], [2, 3]]
    rates = chains.freeing_first(chains.changed_rates(season, chains.repaired_chain(own), 2400), closed)
    assert rates["frees_class"][:2].tolist() == [1, 2]


def test_a_chain_that_reaches_every_unit_from_every_other_is_never_stuck():
    own = select(halves(ROUTINE[:3]), "Us")
    assert chains.closed_units(own).empty
    assert chains.closed_games(own, chains.closed_units(own)).empty


def test_portlands_closed_classes_hold_all_of_the_long_run_and_each_is_freed():
    own = select(library.load("nba-2025-26"), "POR").first(41)
    closed = chains.closed_units(own)
    assert closed["naive_share"].sum() == pytest.approx(1)
    assert closed["closed_class"].duplicated().any()
    rates = chains.changed_rates(own.season, chains.repaired_chain(own), 2880)
    frees = chains.freeing_first(rates, closed)["frees_class"]
    assert set(frees[: frees.count()]) == set(closed["closed_class"])


def test_new_jumps_swap_fewer_players_than_if_left_to_the_solver(wnba):
    own = select(wnba, "LVA")

    def swapped(repair):
        added = chains.changed_rates(wnba, repair, 2400).query("after > before")
        return np.average(added["swapped"], weights=added["after"] - added["before"])

    unguided = markov.repair(chains.naive_chain(own), chains.time_shares(own))
    assert swapped(chains.repaired_chain(own)) < swapped(unguided) - 0.5


@pytest.mark.parametrize(("name", "games"), [("nba-2014-15", 40), ("nba-2015-16", 60), ("wnba-2024", 1)])
def test_every_fixed_chain_is_irreducible_and_on_target(name, games):
    for whole in each_team(library.load(name), keep=Filter(regulation_only=True)):
        own = whole.first(games)
        fixed = chains.repaired_chain(own).chain
        assert markov.is_irreducible(fixed)
        assert np.abs(markov.equilibrium(fixed) - chains.time_shares(own)).sum() < 1e-9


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


@pytest.mark.parametrize("model", ["forecast", "halved", "fixed"])
def test_a_models_chain_has_the_models_own_minutes(nba, model):
    chain = forecast.model_chain(nba, "DEN", model=model, train_games=30, horizon=5).chain
    table = forecast.forecast(nba, "DEN", model=model, train_games=30, horizon=5).set_index("lineup")
    assert markov.is_irreducible(chain)
    assert markov.equilibrium(chain) * 5 * 2880 == pytest.approx(table.loc[list(chain.states), "predicted_seconds"])
    assert ("" in chain.states) == (model != "fixed")
