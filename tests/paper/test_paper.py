import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from lineups import markov
from lineups.cli import app
from lineups.lab import chain_files
from lineups.paper import experiments


def run(tmp_path, *arguments):
    result = CliRunner().invoke(app, ["paper", "--quick", "--out", str(tmp_path), *arguments], catch_exceptions=False)
    return result.output


def test_table_four_matches_the_print_to_five_decimals(shared_data, tmp_path):
    run(tmp_path, "4", *(f"--{name}={shared_data}/chains/{name}.csv" for name in ("holson", "preproglucacon")))
    table = pd.read_csv(tmp_path / "table-4.csv")
    errors = table.loc[table["model"] != "HMM", ["training_error", "test_error"]].to_numpy().ravel()
    assert errors == pytest.approx([0.160545, 0.235091, 0, 0.074545, 0.003426, 0.113921, 0, 0.115418], abs=1e-6)
    assert (table.loc[table["model"] == "HMM", "test_error"] < 0.15).tolist() == [True, True]


def test_the_papers_cap_wrecks_a_sticky_chain_and_the_default_does_not(shared_data):
    patients = chain_files.read_wide_sequences(chain_files.load(shared_data / "chains/holson.csv")).states
    naive, shares = markov.fit(patients[:500]), markov.observed_shares(patients[:500])
    chains = naive, markov.repair(naive, shares).chain, markov.repair(naive, shares, paper=True).chain
    errors = [markov.short_term_error(chain, patients[500:]) for chain in chains]
    assert errors == pytest.approx([0.179, 0.184, 0.478], abs=0.001)


def test_table_one_is_within_sampling_noise_of_the_print():
    table = experiments.table_one(draws=4, longest=10_000)
    assert (table["naive"] > 1.99).all()
    ratios = np.log(table["fixed"] / table["fixed_printed"])
    assert abs(ratios.mean()) < 0.15
    assert ratios[table["states"] >= 64].abs().max() < 0.3


def test_table_two_is_as_small_as_the_print_and_seeded(monkeypatch):
    monkeypatch.setattr(experiments.printed, "SIMULATIONS", (5, 250, 500, 1000))
    table = experiments.table_two(simulations=5)
    assert len(table) == 14
    assert (table["difference"] < table["difference_printed"] * 3 + 0.001).all()
    assert table.equals(experiments.table_two(simulations=5))


def test_the_nba_table_and_figures(tmp_path):
    run(tmp_path, "3", "figures")
    table = pd.read_csv(tmp_path / "table-3.csv")
    assert (len(table), table.isna().sum().sum()) == (60, 0)
    assert (table["changed"] < 0.01 * table["dimension"]).all()
    assert table["violation"].max() < 1e-12
    rmse = pd.read_csv(tmp_path / "figure-errors.csv").pivot_table("rmse", "figure", "model")
    assert rmse["fixed"][1] < 1e-3
    assert (rmse["fixed"] < 0.7 * rmse["naive"]).all()
    assert "Figure 3: fixed" in (tmp_path / "figures.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("part", "message"), [("4", "needs --holson"), ("5", "no part '5'")])
def test_what_is_missing_is_named(tmp_path, part, message):
    with pytest.raises(ValueError, match=message):
        run(tmp_path, part)
