"""The reconstruction against the official records, by the independent scorer."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from lineups import export, library, rotations
from lineups.importing import import_files
from lineups.season import units
from scrapers.text.names import parse

TEXT = {"game_id": str, "player_id": str}
# Games that other tools are reported to get wrong.
HARD_GAMES = {
    *("0021900011", "0021900882", "0022000023", "0022000100", "0022000120", "0022000440", "0022000465", "0022000485"),
    *("0022000637", "0022000645", "0022000847", "0022001012", "0022001064", "0022100016", "0022100467"),
}


def season_from(shared_data, source, dated=True):
    schedule = [shared_data / "schedules" / f"{source.rpartition('-')[0]}.csv"] if dated else []
    result = import_files([shared_data / "seasons" / f"{source}.tar.xz", *schedule])
    assert result.refused == []
    return result.season


@pytest.fixture
def score(shared_data, tmp_path):
    """Score a test's one season, whose stints are written only once."""

    def run(what, season, truth):
        path = tmp_path / ("box.csv" if what == "counts" else "stints.csv")
        if not path.exists():
            export.write(path, rotations.box_scores(season) if what == "counts" else export.stint_table(season))
        scorer, official = shared_data.parent / "tools/score.py", shared_data / "truth" / f"{truth}.csv.gz"
        return json.loads(subprocess.check_output([sys.executable, scorer, what, path, official]))

    return run


def assert_is_bundled(shared_data, season, name):
    season = import_files([shared_data / "rosters" / "NBA_Player_Movement.json.gz"], season).season
    for table, bundled in library.load(name).tables.items():
        if not season.tables[table].equals(bundled):  # the assertion is slow, but says what differs
            pd.testing.assert_frame_equal(season.tables[table], bundled)


def by_player(season):
    return units.each_player(season.stints.assign(seconds=lambda stints: stints.end - stints.start))


@pytest.mark.parametrize(
    ("years", "within_1s", "plus_minus"),
    [(years, 0.992, 0.97) for years in ("2015-16", "2017-18")]
    + [(years, 0.999, 0.99) for years in ("2019-20", "2020-21", "2021-22", "2023-24", "2024-25")],
)
def test_v2_seasons_agree_with_the_box_scores(shared_data, score, years, within_1s, plus_minus):
    season = season_from(shared_data, f"nba-{years}-v2")
    minutes = score("minutes", season, f"box-{years}")
    assert minutes["within_1s"] >= within_1s
    assert minutes["plus_minus_exact"] >= plus_minus
    assert minutes["games_over_60s_off"] <= 3
    assert score("counts", season, f"box-{years}")["all_exact"] >= 0.995

    box = pd.read_csv(shared_data / "truth" / f"box-{years}.csv.gz", dtype=TEXT).set_index(list(TEXT)).seconds
    gap = by_player(season).groupby(list(TEXT)).seconds.sum().sub(box, fill_value=0).abs().groupby("game_id").max()
    assert HARD_GAMES & set(gap.index[gap > 1]) <= set(season.stints.game_id[season.stints.inferred])
    if years == "2023-24":
        assert score("rotations", season, "rotations-2023-24")["same_five"] >= 0.9995
        assert score("units", season, "units-2023-24")["within_2s"] >= 0.985
    if f"nba-{years}" in library.season_files():
        assert_is_bundled(shared_data, season, f"nba-{years}")


def test_a_v3_season_agrees_with_the_official_records(shared_data, score):
    season = season_from(shared_data, "nba-2023-24-v3")
    assert score("minutes", season, "box-2023-24")["within_1s"] >= 0.998
    assert score("counts", season, "box-2023-24")["all_exact"] >= 0.995
    assert score("rotations", season, "rotations-2023-24")["same_five"] >= 0.999
    assert score("units", season, "units-2023-24")["within_2s"] >= 0.985


def test_the_newest_season_is_as_bundled(shared_data):
    assert_is_bundled(shared_data, season_from(shared_data, "nba-2025-26-v3"), "nba-2025-26")


def test_the_wnba(shared_data, score):
    season = season_from(shared_data, "wnba-2024-v2")
    assert score("units", season, "units-wnba-2024")["within_2s"] >= 0.94
    assert_is_bundled(shared_data, season, "wnba-2024")


def each_second(season):
    """The surnames on court in every second, by date and team."""
    surnames = {key: parse(name).words[-1].replace("kanter", "freedom") for key, name in season.names.items()}
    stints = season.stints.merge(season.games[["game_id", "date"]]).sort_values(["date", "team"], kind="stable")
    fives = {unit: hash(tuple(sorted(surnames[key] for key in unit.split("|")))) for unit in stints.lineup.unique()}
    return np.repeat(stints.lineup.map(fives).to_numpy(), (stints.end - stints.start).astype(int))


def test_the_stats_pages(shared_data):
    pages = season_from(shared_data, "nba-2014-15-html", dated=False)
    assert_is_bundled(
        shared_data, import_files([shared_data / "schedules/nba-2014-15.csv"], into=pages).season, "nba-2014-15"
    )
    assert pages.games.periods.value_counts().to_dict() == {4: 1154, 5: 60, 6: 12, 7: 4}

    schedule = pd.read_csv(shared_data / "schedules/nba-2014-15.csv")
    points = pages.stints.merge(pages.games).groupby(["date", "team"]).points_for.sum()
    for side in ("home", "away"):
        official = schedule.set_index(["date", side])[f"{side}_points"]
        assert points[official.index].tolist() == official.tolist()
    assert (each_second(pages) == each_second(season_from(shared_data, "nba-2014-15-v2"))).mean() >= 0.985


def test_every_sample_game_imports_and_matches_its_box_score(shared_data):
    folders = [path for path in (shared_data / "games").iterdir() if path.is_dir() and path.name != "other"]
    result = import_files(folders, mix=True)
    assert result.refused == []
    games = result.season.games.set_index("game_id")
    assert (len(games), games.box_gap.count()) == (36, 27)
    assert not result.season.stints.inferred.any()
    # This site's own box scores differ from its play-by-play.
    allowed = games.source.map({"Basketball-Reference": 20}).fillna(2)
    assert (games.box_gap.fillna(0) <= allowed).all()
    assert {"bbref:willial02", "bbref:williaa01"} <= set(result.season.names)


def test_espn_matches_its_box_score(shared_data):
    path = shared_data / "games/espn/espn_summary_401810084.json"
    ours = by_player(import_files([path]).season).eval("plus_minus = points_for - points_against").groupby("player_id")
    for team in json.loads(path.read_text())["boxscore"]["players"]:
        (table,) = team["statistics"]
        for line in (line for line in table["athletes"] if line["stats"]):
            official, player = dict(zip(table["keys"], line["stats"], strict=True)), f"espn:{line['athlete']['id']}"
            assert ours.seconds.sum()[player] / 60 == pytest.approx(int(official["minutes"]), abs=0.52)
            assert ours.plus_minus.sum()[player] == int(official["plusMinus"])


def test_rarer_shapes_are_refused_with_what_to_use(shared_data):
    result = import_files([shared_data / "games/other"])
    assert [" use " in refused.cause for refused in result.refused] == [True] * 4


def test_possessions_agree_with_the_estimate_from_the_box_scores(shared_data):
    log = pd.read_csv(shared_data / "schedules/league_game_log_2025_26.csv")
    log["OPP_DREB"] = log.groupby("GAME_ID").DREB.transform("sum") - log.DREB
    counted = library.load("nba-2025-26").stints.groupby("team").possessions_for.sum()
    # Box scores omit a team's own offensive rebounds. Basketball-Reference's formula allows for them.
    estimate = log.eval("FGA + 0.4 * FTA + TOV - 1.07 * OREB / (OREB + OPP_DREB) * (FGA - FGM)")
    assert (counted / estimate.groupby(log.TEAM_ABBREVIATION).sum()).between(0.97, 1.03).all()
    assert counted.sum() == pytest.approx(log.eval("FGA + 0.44 * FTA + TOV - OREB").sum(), rel=0.03)
