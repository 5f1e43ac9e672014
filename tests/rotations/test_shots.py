import numpy as np
import pandas as pd
import pytest

from lineups import library, rotations
from lineups.importing import import_files
from lineups.rotations import shots
from lineups.tables import catalogue
from scrapers.formats import places
from tests import render, simulator
from tests.reading import season_of

JOKIC = "203999"
# Tenths of a foot across and out, with the zone of a two from there; and the same for threes.
TWOS = [(44, 0, "rim"), (0, 45, "short"), (-144, 0, "short"), (0, 145, "long")]
THREES = [(-230, 87, "corner"), (230, 88, "three"), (0, 0, "three")]


def charted(game):
    """The game as a V3 table whose shots go round those places, and the zone of each."""
    actions, zones = render.v3_actions(game), []
    for action in actions:
        action |= {"gameId": game.game_id, "xLegacy": 0, "yLegacy": 0}
        if action["actionType"].endswith("Shot"):
            spots = THREES if "3PT" in action["description"] else TWOS
            action["xLegacy"], action["yLegacy"], zone = spots[action["actionNumber"] % len(spots)]
            zones.append(zone)
    return render.as_csv(actions), zones


@pytest.fixture(scope="module")
def denver():
    return rotations.select(library.load("nba-2025-26"), "DEN")


def test_zones_change_at_their_lines_and_a_three_at_the_basket_has_no_place():
    text, zones = charted(simulator.simulate(3))
    table = shots.shots(season_of(text))
    assert table["zone"].tolist() == zones
    assert set(table.loc[table["distance"].isna(), "zone"]) == {"three"}
    assert table.loc[table["zone"] == "corner", ["x", "y", "distance"]].drop_duplicates().to_numpy().tolist() == [
        [-23, 8.7, 24.6]
    ]


def test_a_game_that_nobody_charted_has_no_distances(season):
    table = shots.shots(season)
    assert table["distance"].isna().all()
    assert table["zone"].isna().tolist() == (table["value"] == 2).tolist()
    row = rotations.team_rating(rotations.select(season, "BOS")).iloc[0]
    assert np.isnan(row["rim_frequency_pct"])
    assert row["threes_frequency_pct"] == pytest.approx(100 * (table.query("team == 'BOS'")["value"] == 3).mean())


@pytest.mark.parametrize(
    ("words", "tenths"),
    [
        ("makes 2-pt jump shot from 18 ft", 180),
        ("misses a layup from 1 foot out.", 10),
        ("makes a 3-point jump shot from 25 feet out", 250),
        ("misses 24-foot three point jumper", 240),
        ("makes 2-pt dunk at rim", 0),
        ("misses a jump shot.", None),
    ],
)
def test_distances_in_words(words, tenths):
    assert places.from_words(words).distance == tenths


def test_a_stored_game_gains_its_places_and_a_poorer_copy_takes_none_away(tmp_path, cli):
    game = simulator.simulate(3)
    (tmp_path / "plain.csv").write_text(render.v3_csv(game))
    (tmp_path / "charted.csv").write_text(charted(game)[0])
    counts = []
    for name in ("plain", "charted", "plain"):
        cli("import", tmp_path / f"{name}.csv", "--name", "mine")
        counts.append(library.load("mine").events["x"].count())
    assert counts[0] == 0 < counts[1] == counts[2]
    assert cli("shots", "mine", "--team", "bos", "--game", game.game_id, "--out", tmp_path / "out.csv").status == 0
    table = pd.read_csv(tmp_path / "out.csv", dtype={"player_id": str})
    assert ",".join(table.columns).startswith("game_id,team,player_id,period,time,made,value,distance,x,y,zone,lineup")
    assert all(row.player_id in row.lineup for row in table.itertuples())
    assert "no game 'x'" in cli("shots", "mine", "--game", "x", "--out", tmp_path / "out.csv").err


@pytest.mark.parametrize("keep", [rotations.Filter(), rotations.Filter(clutch=True)])
def test_tables_and_the_chart_count_the_same_shots(denver, keep):
    own = rotations.select(denver.season, "DEN", keep)
    row = rotations.on_off(own).set_index("player_id").loc[JOKIC]
    for name, attempts in {
        "{}": rotations.shots_while(own, [JOKIC]),
        "{}_off": rotations.shots_while(own, off=[JOKIC]),
        "opponent_{}": rotations.shots_while(own, [JOKIC], opponents=True),
    }.items():
        zones = rotations.by_zone(attempts)
        assert zones["frequency_pct"].drop("threes").sum() == pytest.approx(100)
        assert zones["accuracy_pct"]["rim"] == pytest.approx(100 * attempts.query("zone == 'rim'")["made"].mean())
        for (zone, figure), value in zones.stack().items():
            assert row[name.format(f"{zone}_{figure}")] == pytest.approx(value, nan_ok=True)


def test_allowing_few_shots_at_the_rim_ranks_high(denver):
    teams = catalogue.table("teams", catalogue.Query(denver.season)).sort_values("opponent_rim_frequency_pct")
    assert teams["opponent_rim_frequency_pct_percentile"].is_monotonic_decreasing


def test_v2_and_v3_put_a_seasons_shots_in_the_same_zones(shared_data):
    seasons = (import_files([shared_data / "seasons" / f"nba-2023-24-{kind}.tar.xz"]).season for kind in ("v2", "v3"))
    v2, v3 = (shots.shots(season)["zone"].replace("corner", "three").value_counts() for season in seasons)
    assert v2.to_dict() == pytest.approx(v3.to_dict(), rel=0.015)


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ("games/nba-live/*", 22),
        ("games/nba-page/next*", 22),
        ("games/nba-stats/playbyplayv2*", 22),
        ("games/bbref/2018*", 22),
        ("games/espn/*", 22),
        ("seasons/wnba-2024-wehoop/*", 22),
        ("seasons/nbl-2021-22-fiba.tar.xz", 21.65),
        ("games/other/fiba*", 21.65),
        ("leagues/college/espn*", 21.65),
        ("leagues/college/5*.xml", None),
        ("leagues/europe/euroleague-2016", None),
    ],
)
def test_each_feeds_attempts_are_its_box_scores_and_its_threes_fall_behind_the_line(shared_data, files, line):
    season = import_files(sorted(shared_data.glob(files))).season
    table, keys = shots.shots(season), ["game_id", "player_id"]
    box = rotations.box_scores(season).query("fga > 0").set_index(keys)
    counted = table.groupby(keys)["made"].agg(fga="size", fgm="sum")
    assert counted.to_dict() == box[["fga", "fgm"]].to_dict()
    twos, threes = (table.loc[table["value"] == value, "distance"].dropna() for value in (2, 3))
    if line is None:
        assert twos.empty
    else:
        assert (threes > line - 0.5).mean() > 0.98
        assert (twos < 24).mean() > 0.99
        assert len(twos) > 0.97 * (table["value"] == 2).sum()
