from math import comb

import numpy as np
import pandas as pd
import pytest

from lineups import rotations
from lineups.rotations import Filter, select
from lineups.season import find_player
from tests import render, simulator
from tests.reading import season_of

BOS = simulator.roster("BOS")


def true_totals(games, on=(), off=()):
    """Minutes and plus-minus, from the simulator's own record."""
    stints = [s for game in games for s in game.stints if s[0] == "BOS" and s[4] >= set(on) and not s[4] & set(off)]
    return pytest.approx((sum(s[3] - s[2] for s in stints) / 60, sum(s[5] - s[6] for s in stints)))


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_combinations_match_the_simulation(season, games, size):
    table = rotations.combinations(select(season, "BOS"), size).set_index("lineup")
    row = table.loc["|".join(person.id for person in BOS[:size])]
    assert (row["minutes"], row["plus_minus"]) == true_totals(games, on=BOS[:size])
    assert row["games"] == 8
    assert table["minutes"].sum() == pytest.approx(comb(5, size) * (8 * 48 + 10))


def test_a_minimum_of_minutes_leaves_out_small_samples(season):
    every, large = (rotations.combinations(select(season, "BOS"), min_minutes=minimum) for minimum in (0, 5))
    assert 0 < len(large) == (every["minutes"] >= 5).sum() < len(every)


def test_on_and_off_match_the_simulation(season, games):
    table = rotations.on_off(select(season, "BOS")).set_index("player_id")
    for person in BOS:
        row = table.loc[person.id]
        assert (row["minutes"], row["plus_minus"]) == true_totals(games, on=[person])
        assert (row["minutes_off"], row["plus_minus_off"]) == true_totals(games, off=[person])
        assert row["swing_low"] < row["net_rating"] - row["net_rating_off"] == row["swing"] < row["swing_high"]


def test_with_or_without_matches_the_simulation(season, games):
    first, second = BOS[0], BOS[7]
    table = rotations.with_or_without(select(season, "BOS"), [first.id, second.id])
    assert table["on"].tolist() == ["Alfa, Hotel", "Alfa", "Hotel", ""]
    assert tuple(table.loc[1, ["minutes", "plus_minus"]]) == true_totals(games, on=[first], off=[second])
    assert tuple(table.loc[3, ["minutes", "plus_minus"]]) == true_totals(games, off=[first, second])


def test_ratings_are_points_per_hundred_possessions(season):
    totals = season.plays.groupby("team")[["points", "possession"]].sum().astype(int)
    row = rotations.team_rating(select(season, "BOS")).iloc[0]
    assert [row["offensive_rating"], row["defensive_rating"]] == pytest.approx(100 * totals.points / totals.possession)


def test_what_was_not_recorded_is_missing(bare_records):
    selection = select(bare_records, "BOS")
    for table in (
        rotations.team_rating(selection),
        rotations.combinations(selection, 2),
        rotations.on_off(selection),
        rotations.with_or_without(selection, selection.players[:2]),
    ):
        assert (table["minutes"] > 0).all()
        assert table.filter(regex="plus_minus|possessions|rating|net|swing").isna().all(axis=None)
    assert selection.unrecorded_share("points_for") == 1


def test_points_without_possessions_stay_out_of_ratings(games):
    counted, mixed = (
        select(season_of(render.v2_csv(games[0]), *more), "BOS") for more in ([], [render.plain_csv(games[1])])
    )
    assert rotations.team_rating(mixed)["net_rating"].equals(rotations.team_rating(counted)["net_rating"])
    assert tuple(rotations.team_rating(mixed).loc[0, ["minutes", "plus_minus"]]) == true_totals(games[:2])
    assert mixed.unrecorded_share("possessions_for") == 0.5


def test_intervals_cover_the_gap_between_two_halves_of_a_season(nba):
    gaps = []
    for team in nba.teams:
        early, late = (
            rotations.combinations(select(nba, team, keep), min_minutes=15).set_index("lineup")
            for keep in (Filter(until="2025-01-15"), Filter(since="2025-01-16"))
        )
        spread = np.hypot(*(half["net_high"] - half["net_rating"] for half in early.align(late)))
        gaps.append(((early["net_rating"] - late["net_rating"]).abs() / spread).dropna())
    gaps = pd.concat(gaps)
    assert len(gaps) > 100
    assert 0.91 < (gaps <= 1).mean() < 0.99


def test_minutes_and_plus_minus_agree_with_the_box_scores(nba, shared_data):
    box = pd.read_csv(shared_data / "truth/box-2024-25.csv.gz", dtype={"game_id": str, "player_id": str})
    box = box[box["status"] == "played"].set_index(["player_id", "game_id"])
    minutes = pd.concat(rotations.by_game(select(nba, team)).stack().dropna() for team in nba.teams)
    assert ((minutes.reindex(box.index) * 60 - box["seconds"]).abs() <= 1.001).mean() >= 0.999

    ours = pd.concat({team: rotations.on_off(select(nba, team)).set_index("player_id") for team in nba.teams})
    ours = ours.groupby("player_id")[["minutes", "plus_minus"]].sum()
    official = box.groupby("player_id")[["seconds", "plus_minus"]].sum()
    assert ((ours["minutes"] - official["seconds"] / 60).abs() <= 0.5).mean() >= 0.98
    assert ((ours["plus_minus"] - official["plus_minus"]).abs() <= 2).mean() >= 0.95

    some = nba.games["game_id"][::10]
    scores = pd.concat({game_id: rotations.box_score(nba, game_id).set_index("player_id") for game_id in some})
    assert (scores["plus_minus"] == box["plus_minus"].swaplevel().reindex(scores.index)).mean() >= 0.99


def test_opposing_players_split_a_teams_time(nba):
    gobert, jokic = (find_player(nba, name) for name in ("Gobert", "Jokic"))
    wolves, nuggets = (
        rotations.select(nba, team, rotations.Filter(opponents=(other,)))
        for team, other in (("MIN", "DEN"), ("DEN", "MIN"))
    )
    ways = rotations.with_or_without(wolves, [gobert, jokic]).set_index("on")
    his = rotations.on_off(nuggets).set_index("player_id").loc[jokic]
    facing = ways.loc[["Gobert, Nikola Jokić", "Nikola Jokić"]]
    assert facing["minutes"].sum() == pytest.approx(his["minutes"])
    assert facing["plus_minus"].sum() == -his["plus_minus"]
    assert ways["minutes"].sum() == pytest.approx(wolves.spells["seconds"].sum() / 60)
    alone = rotations.with_or_without(wolves, [jokic]).iloc[0]
    assert alone["efg_pct"] == pytest.approx(his["opponent_efg_pct"])
    rates = rotations.player_rates(wolves, off=[jokic])
    assert rates["minutes"].sum() == pytest.approx(5 * his["minutes_off"])
    assert rotations.player_rates(wolves, on=[jokic, *wolves.opposing_players[:6]]).empty


def test_without_possessions_the_swing_is_in_plus_minus_per_game(games):
    season = season_of(*(render.plain_csv(game, ["BOS"]) for game in games))
    table = rotations.on_off(rotations.select(season, "BOS"))
    assert table["net_rating"].isna().all()
    assert table["swing"].tolist() == pytest.approx((table["plus_minus_rate"] - table["plus_minus_rate_off"]).tolist())
    assert (table["swing_low"] < table["swing"]).all()
