"""Lines, fantasy points and salary files."""

import numpy as np
import pandas as pd
import pytest

from lineups import forecast, rotations
from lineups.forecast import Bet, night
from lineups.game.box import DRAFTKINGS, FANDUEL, box_scores
from lineups.possessions.tallies import KINDS
from lineups.team.reading import read_lines
from lineups.team.rosters import rosters_of
from scrapers.files import File
from tests.forecast.seasons import ROUTINE, halves

DATE, JOKIC = "2025-01-12", "203999"
SALARIES = """Position,Name + ID,Name,ID,Roster Position,Salary,Game Info,TeamAbbrev,AvgPointsPerGame
C,x,Nikola Jokic,11,C/UTIL,12000,x,DEN,1
C,x,Nikola Jokic,12,CPT,18000,x,DEN,1
SF,x,Michael Porter Jr.,13,SF/F/UTIL,7000,x,DEN,1
PG,x,Nikola Jovic,14,PG,3000,x,DEN,1
PG,x,Murray,15,PG,3000,x,DEN,1
PG,x,Jalen Brunson,16,PG,9000,x,NY,1
"""


@pytest.fixture(scope="module")
def game(nba):
    return forecast.forecast_game(nba, "DEN", date=DATE, news=forecast.read_news(nba, "DEN", chances=["Jokic=0.6"]))


@pytest.mark.parametrize(
    ("scoring", "points"), [(DRAFTKINGS, 20 + 1 + 12.5 + 15 + 2 + 4 - 1.5 + 4.5), (FANDUEL, 20 + 12 + 15 + 3 + 6 - 3)]
)
def test_a_triple_double_is_scored_by_each_sites_rules(scoring, points):
    line = {"made_two": 5, "made_three": 2, "made_free_throw": 4, "defensive_rebound": 10, "assist": 10}
    line |= {"steal": 1, "block": 2, "turnover": 3}
    assert box_scores(np.array([line.get(kind, 0) for kind in KINDS]), np.array(0), scoring)["fantasy"] == points


def test_our_scoring_gives_the_averages_in_draftkings_own_file(nba, shared_data):
    site = pd.read_csv(shared_data / "rosters" / "DKSalaries-2025-01-12.csv").set_index("Name")["AvgPointsPerGame"]
    box = rotations.box_scores(nba).query("date < @DATE").eval("reb = oreb + dreb")
    doubles = (box[["points", "reb", "ast", "stl", "blk"]] >= 10).sum(axis=1)
    box = box.assign(double_double=doubles >= 2, triple_double=doubles >= 3)
    ours = sum(box[name].astype(float) * worth for name, worth in DRAFTKINGS.points).groupby(box["player"]).mean()
    assert (ours - site[site > 30]).dropna().abs().median() < 0.02


def test_a_line_is_also_given_if_he_plays(game):
    bets = [Bet("minutes", 28.5, JOKIC), Bet("PTS + reb + ast", 45.5, JOKIC), Bet("triple_double", 0.5, JOKIC)]
    rows = game.table("box", bets).query("player_id == @JOKIC").set_index("line_on")
    assert rows["over_chance"].tolist() == pytest.approx((0.6 * rows["over_chance_if_playing"]).tolist(), abs=0.01)
    assert rows.loc["minutes", "over_chance_if_playing"] > 0.8
    assert rows["low_minutes"].max() == 0 < 24 < rows.loc["minutes", "low_if_playing"]
    assert rows.loc["points+reb+ast", "low_if_playing"] < 45.5 < rows.loc["points+reb+ast", "high_if_playing"]
    assert 0.1 < rows.loc["triple_double", "over_chance_if_playing"] < 0.6
    assert rows["actual_on_line"].tolist()[1:] == [19 + 18 + 9, 0]


@pytest.mark.parametrize(
    ("text", "bet"),
    [
        ("28.5", Bet("minutes", 28.5)),
        ("Jokic=36:30", Bet("minutes", 36.5, JOKIC)),
        ("Rebounds=9,5", Bet("reb", 9.5)),
        ("Jokic: PRA = 49.5", Bet("points+reb+ast", 49.5, JOKIC)),
        ("Nikola Jokić:stl+blk>=1.5", Bet("stl+blk", 1.5, JOKIC)),
    ],
)
def test_lines_are_read_as_people_type_them(nba, text, bet):
    assert read_lines(rosters_of(nba, None), "DEN", [text]) == [bet]


def test_a_line_on_what_is_not_counted_is_refused(nba):
    with pytest.raises(ValueError, match="'dunks' is not one of the counts"):
        read_lines(rosters_of(nba, None), "DEN", ["Jokic:dunks=1.5"])
    with pytest.raises(ValueError, match="only be on minutes"):
        forecast.forecast_game(halves(ROUTINE), "Us").table("box", [Bet("points", 9.5)])


def test_a_line_in_a_game_under_way_counts_what_he_has_already(nba):
    rows = forecast.backtest(nba, "DEN", by="box", game_id="0022401102", at=2700, line=[Bet("points", 39.5, JOKIC)])
    jokic = rows.set_index("player_id").loc[JOKIC]
    assert jokic["over_chance"] == pytest.approx(1)
    assert jokic["points"] < 8


@pytest.mark.parametrize(
    "text",
    ["stat,value\npoints,1\nreb,0.5\ntov,-1\n", "My league\n\nCategory;Points\nPTS;1\nRebounds;0,5\nTO;-1 pts\n"],
)
def test_a_users_own_scoring(game, text):
    box = game.table("box", scoring=night.read_scoring(File("mine.csv", text.encode())))
    assert box["fantasy"].to_numpy() == pytest.approx(box.eval("points + reb / 2 - tov").to_numpy())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "columns stat and value"),
        ("stat,value\ndunks,1", "'dunks' is not"),
        ("stat,value\nto,1\ntov,2", "tov twice"),
    ],
)
def test_a_scoring_table_that_is_unclear_is_refused(text, cause):
    with pytest.raises(ValueError, match=f"mine.csv: .*{cause}"):
        night.read_scoring(File("mine.csv", text.encode()))


@pytest.mark.parametrize(
    "text", [SALARIES, "Tonight\n\n" + SALARIES.replace(",", ";").replace("12000", "$12,000").upper()]
)
def test_salaries_go_to_whole_names_and_the_rest_are_listed(game, text):
    table, unmatched = night.with_salaries(game.slate, game.table("box"), night.read_salaries(File("x", text.encode())))
    assert [name.lower() for name in unmatched] == ["nikola jovic (den)", "murray (den)"]
    rows = table.set_index("site_id")
    assert rows["player"].to_dict() == {"11": "Nikola Jokić", "12": "Nikola Jokić", "13": "Michael Porter Jr."}
    for column in ("fantasy", "fantasy_high", "fantasy_if_playing", "actual_fantasy"):
        assert rows.loc["12", column] == 1.5 * rows.loc["11", column]
    assert rows.loc["11", "fantasy_per_1000"] == pytest.approx(rows.loc["11", "fantasy"] / 12)


def test_the_command_prices_a_real_slate(cli, shared_data, tmp_path, few_games):
    salaries, out = shared_data / "rosters" / "DKSalaries-2025-01-12.csv", tmp_path / "out.csv"
    outcome = cli("slate", "nba-2024-25", "--date", DATE, "--salaries", salaries, "--line", "pts=19.5", "--out", out)
    assert "Carlton Carrington (WAS)" in outcome.out
    table = pd.read_csv(out)
    assert len(table) >= len(pd.read_csv(salaries)) - 3
    assert table[["fantasy", "fantasy_sd", "fantasy_per_1000"]].notna().all(axis=None)
    assert table.query("play_chance > 0.8").pipe(lambda rows: rows["fantasy"].corr(rows["salary"])) > 0.85
