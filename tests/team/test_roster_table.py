from dataclasses import replace

import pandas as pd
import pytest

from lineups import library
from lineups.season.calendar import day_of
from lineups.team.roster_table import roster_table
from lineups.team.rosters import rosters_of
from tests.importing.roster_files import typed_roster
from tests.importing.sheets import JUNIORS, VARSITY, sheet
from tests.reading import season_of

DONCIC, MARK_WILLIAMS, MALACHI_FLYNN = "1629029", "1631109", "1630201"


@pytest.fixture(scope="module")
def nba():
    return library.load("nba-2024-25")


def team_of(season, player, date):
    return rosters_of(season, None).team_of(player, day_of(season, date), date)


def test_a_trade_holds_from_its_date(nba):
    assert [team_of(nba, DONCIC, date) for date in ("2025-02-01", "2025-02-03")] == ["DAL", "LAL"]


def test_a_game_mends_a_trade_that_was_undone(nba):
    teams = [team_of(nba, MARK_WILLIAMS, date) for date in ("2025-02-05", "2025-02-07", "2025-02-25")]
    assert teams == ["CHA", "LAL", "CHA"]


def test_a_ten_day_contract_ends(nba):
    teams = [team_of(nba, MALACHI_FLYNN, date) for date in ("2025-02-28", "2025-03-01", "2025-03-10", "2025-03-11")]
    assert teams == [None, "CHA", "CHA", None]


def test_a_later_row_never_reaches_an_earlier_date(nba):
    rows, date = nba.rosters, "2025-01-15"
    later = season_of(typed_roster("DEN", JUNIORS, "2025-01-16"), typed_roster("BOS", VARSITY), into=nba)
    without = replace(nba, rosters=rows[rows.date <= date])
    assert roster_table(later, date).equals(roster_table(without, date))
    assert roster_table(later, "2025-01-16", "DEN").player.tolist() == list(JUNIORS)


def test_an_undated_roster_holds_only_after_the_stored_games(nba):
    season = season_of(typed_roster("DEN", ["Jokic", *JUNIORS]), into=nba)
    assert roster_table(season, "2025-04-13", "DEN").equals(roster_table(nba, "2025-04-13", "DEN"))
    for date in ("2025-04-14", None):
        assert roster_table(season, date, "DEN").player.tolist() == [*JUNIORS, "Nikola Jokić"]


def test_the_command_writes_each_teams_players(cli, tmp_path):
    out = tmp_path / "roster.csv"
    assert (
        cli("roster", "nba-2024-25", "--date", "2025-02-03", "--team", "los angeles lakers", "--out", out).status == 0
    )
    table = pd.read_csv(out, dtype=str).set_index("player_id")
    assert list(table) == ["team", "player", "since", "source", "position", "contract", "last_game"]
    assert table.loc[DONCIC].dropna().tolist() == ["LAL", "Luka Dončić", "2025-02-02", "trade", "forward", "2024-12-25"]


def test_a_team_of_which_nothing_is_known_is_named(cli, tmp_path):
    schedule = "game_id,date,home,away\n0023000001,2030-10-20,BOS,DEN"
    library.update("next", lambda held: season_of(schedule, typed_roster("BOS", VARSITY)))
    out = tmp_path / "roster.csv"
    assert "Nothing is known of who is on DEN" in cli("roster", "next", "--out", out).out
    assert "nothing is known of who is on DEN" in cli("roster", "next", "--team", "DEN", "--out", out).err
    assert "nothing is known of who else is on DEN" in cli("roster", "next", "--add", "Alfa=DEN").err


def test_before_its_first_game_a_team_is_the_one_that_ended_the_prior_season():
    table = roster_table(season_of("game_id,date,home,away\n0022600001,2026-10-20,BOS,DEN"), team="DEN")
    assert table.set_index("player").loc["Nikola Jokić", "source"] == "prior season"
    with pytest.raises(ValueError, match="prior season had not ended"):
        roster_table(library.load("nba-2025-26"), "2025-02-03")


@pytest.fixture
def ours():
    other = sheet(label="2", date="2030-01-27", team="Blues", opponent="Reds", players=JUNIORS, score=(50, 40))
    library.update("ours", lambda held: season_of(sheet(), other))
    return lambda date=None: dict(roster_table(library.load("ours"), date)[["player", "team"]].to_numpy())


def test_corrections_hold_from_their_date_and_can_be_undone(cli, ours):
    before = ours()
    change = ("roster", "ours", "--date", "2030-02-01", "--add", "Alfa=blues", "--add", "Nia New=Reds")
    assert "Ada Alfa is on Blues from 2030-02-01, and off Reds." in cli(*change, "--drop", "Bravo").out
    after = before | {"Ada Alfa": "Blues", "Nia New": "Reds"}
    del after["Bea Bravo"]
    assert (ours("2030-01-31"), ours("2030-02-01")) == (before, after)
    assert set(library.load("ours").rosters.source) == {"correction"}
    assert "already" in cli(*change).out
    assert "Undid a correction of a roster" in cli("undo", "ours").out
    assert ours() == before


def test_the_last_correction_of_a_day_stands(cli, ours):
    for option, value, team in [
        *(("--drop", "Alfa", None), ("--add", "Alfa=Reds", "Reds"), ("--add", "Alfa=Blues", "Blues")),
        *(("--drop", "Alfa", None), ("--add", "Alfa=Blues", "Blues"), ("--add", "Alfa=Reds", "Reds")),
    ]:
        assert cli("roster", "ours", option, value).status == 0
        assert ours().get("Ada Alfa") == team


def test_a_season_without_dates_is_corrected_after_its_games(cli):
    library.update("ours", lambda held: season_of(sheet(date="")))
    assert "have no dates" in cli("roster", "ours", "--date", "2020-01-01", "--drop", "Alfa").err
    assert cli("roster", "ours", "--drop", "Alfa").status == 0
    assert roster_table(library.load("ours")).player.tolist() == list(VARSITY[1:])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "give --out"),
        (["--add", "Alfa"], "not a player and a team"),
        (["--add", "Alfa=Greens"], "no team 'Greens'"),
        (["--drop", "Nobody"], "no player 'Nobody'"),
        (["--drop", "Alfa", "--date", "soon"], "not a date"),
        (["--drop", "Hotel", "--date", "2030-01-21"], "on no team's roster"),
    ],
)
def test_a_correction_that_cannot_be_made_is_refused(cli, ours, options, words):
    assert words in cli("roster", "ours", *options).err
    assert library.load("ours").rosters.empty
