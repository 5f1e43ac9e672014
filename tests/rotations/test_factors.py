import pandas as pd
import pytest

from lineups import library, rotations
from lineups.rotations import Filter, select
from lineups.tables import catalogue
from tests import simulator

BOS = simulator.roster("BOS")


def rows_with(games, on=(), off=()):
    rows = (row for game in games for row in game.rows)
    return [row for row in rows if set(on) <= set(sum(row.fives, ())) and not set(off) & set(sum(row.fives, ()))]


def test_a_groups_factors_match_the_simulation(season, games):
    pair = rotations.combinations(select(season, "BOS"), 2).set_index("lineup").loc[f"{BOS[0].id}|{BOS[6].id}"]
    for side, team in (("", "BOS"), ("opponent_", "DEN")):
        shots = [r.points for r in rows_with(games, [BOS[0], BOS[6]]) if r.kind == "shot" and r.player.team == team]
        assert pair[f"{side}efg_pct"] == pytest.approx(100 * sum(shots) / 2 / len(shots))
    assert pair["pace"] == pytest.approx(48 * pair["possessions"] / pair["minutes"])


def test_a_players_rates_with_one_mate_on_and_another_off(season, games):
    table = rotations.player_rates(select(season, "BOS"), on=[BOS[1].id], off=[BOS[2].id]).set_index("player_id")
    stints = [s for game in games for s in game.stints if {BOS[0], BOS[1]} <= s[4] and BOS[2] not in s[4]]
    minutes = sum(s[3] - s[2] for s in stints) / 60
    shots = sum(row.kind == "shot" and row.player == BOS[0] for row in rows_with(games, [BOS[1]], [BOS[2]]))
    assert table.loc[BOS[0].id, ["minutes", "shots_per_36"]].tolist() == pytest.approx([minutes, 36 * shots / minutes])
    assert BOS[2].id not in table.index
    assert (table["usage_pct"] * table["minutes"]).sum() / table["minutes"].max() == pytest.approx(100, abs=3)


@pytest.mark.parametrize(
    "keep", [Filter(), Filter(periods=(2,)), Filter(clutch=True), Filter(margin_from=3), Filter(margin_to=-1)], ids=str
)
def test_events_and_points_are_filtered_alike(season, keep):
    selection = select(season, "BOS", keep)
    events = selection.events
    points = events["kind"].map({"made_free_throw": 1, "made_two": 2, "made_three": 3})
    expected = selection.spells[["points_for", "points_against"]].sum().tolist()
    assert [points[events["ours"]].sum(), points[~events["ours"]].sum()] == expected


def test_margins_and_garbage_time_part_the_whole(nba):
    def totals(**conditions):
        return select(nba, "OKC", Filter(**conditions)).spells[["seconds", "points_for"]].sum().to_numpy(float)

    level = totals(margin_from=0, margin_to=0)
    assert totals(margin_from=1) + level + totals(margin_to=-1) == pytest.approx(totals())
    assert totals(margin_from=1)[0] > 2 * totals(margin_to=-1)[0]
    assert totals(only_garbage=True) + totals(without_garbage=True) == pytest.approx(totals())


def test_records_without_events_say_so(bare_records):
    selection = select(bare_records, "BOS")
    assert rotations.team_rating(selection)["efg_pct"].isna().all()
    for table in (rotations.player_rates, rotations.foul_trouble):
        with pytest.raises(ValueError, match="have no events"):
            table(selection)


def test_a_high_percentile_is_good_at_both_ends():
    league = pd.DataFrame({"efg_pct": range(50, 60), "opponent_efg_pct": range(50, 60)}, dtype=float)
    table = rotations.with_percentiles(pd.DataFrame({"efg_pct": [58, None], "opponent_efg_pct_off": [58, 40]}), league)
    assert table.filter(like="percentile").fillna(-1).to_numpy().tolist() == [[85, 15], [-1, 100]]
    assert rotations.with_percentiles(league, league[:2]).equals(league)


def test_the_leagues_tables_skip_teams_that_a_filter_leaves_nothing(nba):
    assert rotations.league_teams(nba, Filter(periods=(5,), until="2024-10-23"))["team"].tolist() in (
        ["PHX", "LAC"],
        ["LAC", "PHX"],
    )


@pytest.mark.parametrize("name", [name for name in catalogue.TABLES if name != "player-seasons"])
def test_every_table_has_its_command(cli, tmp_path, monkeypatch, season, name):
    assert f"  {name}\n" in cli("table", "--help").out
    monkeypatch.setattr("lineups.library.shared", lambda _: season)
    options = ["--team", "bos", "--player", "Alfa", "--game", "0023000003", "--prior", "none"]
    options = options[:2] if name == "best-fives" else options  # where --player lists all who can play
    outcome = cli("table", "mine", name, *options, "--out", tmp_path / "table.csv")
    assert outcome.status == 0, outcome.err
    assert len(pd.read_csv(tmp_path / "table.csv"))


def test_a_command_filters_as_python_does_or_says_that_it_cannot(cli, tmp_path, nba):
    options = ["--team", "DEN", "--opponent", "okc", "--margin-to", "-5", "--out", tmp_path / "table.csv"]
    assert cli("table", "nba-2024-25", "by-game", *options).status == 0
    expected = rotations.by_game(select(nba, "DEN", Filter(opponents=("OKC",), margin_to=-5)))
    written = pd.read_csv(tmp_path / "table.csv", index_col=0)
    assert written.to_numpy() == pytest.approx(expected.to_numpy(), abs=0.006, nan_ok=True)
    assert "whole games" in cli("table", "nba-2024-25", "closers", *options).err


def test_each_teams_four_factors_are_those_of_its_box_scores(shared_data):
    season = library.load("nba-2024-25")
    box = pd.read_csv(shared_data / "truth/box-2024-25.csv.gz").groupby(["game_id", "team"]).sum(numeric_only=True)
    own, other = box.groupby("team").sum(), (box.groupby("game_id").transform("sum") - box).groupby("team").sum()
    table = rotations.league_teams(season).set_index("team").sort_index()
    for side, ours, theirs in (("", own, other), ("opponent_", other, own)):
        expected = {
            "efg_pct": ours.eval("(fgm + fg3m / 2) / fga"),
            "turnover_pct": ours.eval("tov / (fga + 0.44 * fta + tov)"),
            "offensive_rebound_pct": ours["oreb"] / (ours["oreb"] + theirs["dreb"]),
            "free_throws_per_100_shots": ours.eval("ftm / fga"),
        }
        for name, share in expected.items():
            assert table[side + name].tolist() == pytest.approx((100 * share).tolist(), abs=0.05), name
