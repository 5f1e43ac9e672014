import gzip
import json

import pandas as pd
import pytest

from scrapers.files import File
from scrapers.reading import read
from tests import render
from tests.importing.roster_files import movement, signing, transaction, typed_roster

TRANSACTIONS = [
    signing("2030-07-01", contract="a Rookie Scale Contract"),
    signing("2030-07-02", contract="a Rookie Scale Extension"),
    signing("2030-07-03", contract="a 10-Day Contract"),
    transaction(
        "ContractConverted", "2030-07-04", "BOS", "converted the contract of center Al B to a Two-Way Contract.", 1
    ),
    transaction("AwardOnWaivers", "2030-07-05", "DEN", "claimed forward Cy Dee III off waivers.", 2),
    transaction("Trade", "2030-07-06", "DEN", "received guard E.F. Gee Jr. from Boston Celtics.", 3),
    transaction("Waive", "2030-07-07", "DEN", "waived  E.F. Gee Jr.", 3),
    transaction("Trade", "2030-07-06", "BOS", "received draft consideration from Denver Nuggets.", 0),
]


def reading_of(text, **options):
    return read([File("file", text if isinstance(text, bytes) else text.encode())], **options)


def rows_of(text):
    reading = reading_of(text)
    assert reading.refused == []
    return [(move.team, move.player_id, move.name, move.position) for move in reading.moves]


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: movement(*rows),
        lambda rows: gzip.compress(movement(*rows).encode()),
        json.dumps,
        lambda rows: pd.DataFrame(rows).to_csv(sep=";", decimal=","),
        lambda rows: pd.DataFrame(rows).to_parquet(),
    ],
)
def test_transactions_however_they_are_saved(saved):
    reading = reading_of(saved(TRANSACTIONS))
    assert [move[:8] for move in reading.moves] == [
        ("2030-07-01", "BOS", "77", "Zed Zulu", "joined", "signing", "rookie", "guard"),
        ("2030-07-02", "BOS", "77", "Zed Zulu", "joined", "signing", "", "guard"),
        ("2030-07-03", "BOS", "77", "Zed Zulu", "joined", "signing", "ten-day", "guard"),
        ("2030-07-04", "BOS", "1", "Al B", "joined", "signing", "two-way", "center"),
        ("2030-07-05", "DEN", "2", "Cy Dee III", "joined", "signing", "", "forward"),
        ("2030-07-06", "DEN", "3", "E.F. Gee Jr.", "joined", "trade", "", "guard"),
        ("2030-07-07", "DEN", "3", "E.F. Gee Jr.", "left", "waiver", "", ""),
    ]
    assert reading.notes[0].endswith("name no player, and were left out: 1.")


def test_a_bad_transaction_costs_no_other():
    reading = reading_of(movement(signing("2030-07-01"), signing("2030-07-02") | {"Transaction_Type": "Loan"}))
    assert len(reading.moves) == 1
    assert [tuple(refused) for refused in reading.refused] == [
        ("file, 1 of its 2 transactions", "'Loan' is not a kind of transaction that Lineups knows")
    ]


INDEX = {"PERSON_ID": 7, "PLAYER_LAST_NAME": "Alfa", "PLAYER_FIRST_NAME": "Zoë", "TEAM_ID": 1610612743}
INDEX |= {"TEAM_ABBREVIATION": "DEN", "POSITION": "G-F", "ROSTER_STATUS": 1.0, "PTS": 3.5}
ALL = {"PERSON_ID": 7, "DISPLAY_FIRST_LAST": "Zoë Alfa", "ROSTERSTATUS": 1, "TEAM_ID": 1610612743}
TEAM = {"TeamID": 1610612743, "SEASON": "2030", "PLAYER": "Zoë Alfa", "NUM": "4", "POSITION": "C-F", "PLAYER_ID": 7}


@pytest.mark.parametrize(
    ("records", "position"),
    [
        ([INDEX, INDEX | {"PERSON_ID": 8, "ROSTER_STATUS": None}], "guard"),
        ([ALL, ALL | {"PERSON_ID": 8, "ROSTERSTATUS": 0}, ALL | {"PERSON_ID": 9, "TEAM_ID": 0}], ""),
        ([TEAM, TEAM | {"PLAYER_ID": 8, "SEASON": "2029"}], "center"),
    ],
)
def test_the_leagues_rosters(records, position):
    coaches = [{"TEAM_ID": 1610612743, "COACH_ID": 1, "FIRST_NAME": "A", "LAST_NAME": "Coach"}]
    sets = [
        {"name": "Any", "headers": list(rows[0]), "rowSet": [list(row.values()) for row in rows]}
        for rows in (records, coaches)
    ]
    for text in (json.dumps({"resultSets": sets}), render.as_csv(records), json.dumps({"Any": records})):
        assert rows_of(text) == [("DEN", "7", "Zoë Alfa", position)]
        assert reading_of(text).notes


def test_hoopr_rosters_tell_their_league_by_the_teams_names():
    row = {"season": 2031, "team_id": 5, "team_abbreviation": "MIA", "athlete_id": 12, "full_name": "Zoë Alfa"}
    row |= {"display_name": "Zoë Alfa", "position_abbreviation": "PF", "status_name": "Active"}
    teams = ["Miami Heat", "Miami Sol", "Miami Hurricanes"]
    text = pd.DataFrame([row | {"team_display_name": team} for team in teams]).to_parquet()
    assert rows_of(text)[0] == ("MIA", "espn:12", "Zoë Alfa", "forward")
    assert [move.league for move in reading_of(text).moves] == ["nba", "wnba", "college"]


@pytest.mark.parametrize(
    "text",
    [
        "team,player,position\nReds,Zoë Alfa,guard\nReds,#4,\n",
        'Our roster\n\nName;Pos;Team;Height\n"Alfa, Zoë";Point Guard;Reds;180\n4.0;;;\n',
        "Club,First name,Surname,Position\nReds,Zoë,Alfa,SG\nReds,,#4,\n",
    ],
)
def test_a_typed_roster(text):
    assert rows_of(text) == [("Reds", "", "Zoë Alfa", "guard"), ("Reds", "", "#4", "")]


def test_an_unclear_date_refuses_the_whole_roster():
    text = typed_roster("Reds", ["Ada Alfa"], "2030-01-20") + "Reds,Bea Bravo,2/5/2030\n"
    assert reading_of(text).moves == []
    assert "day or its month" in reading_of(text).refused[0].cause
    assert [move.date for move in reading_of(text, day_first=True).moves] == ["2030-01-20", "2030-05-02"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("team,player,status\nReds,Ada Alfa,Out\n", "looks like an injury report"),
        ("team,player,PTS\nReds,Ada Alfa,12\n", "looks like statistics"),
        ("game_id,team,player\n1,Reds,Ada Alfa\n", "it is not play-by-play"),
        ("PLAYER_ID,FIRST_NAME,LAST_NAME,TEAM_ID,TEAM_ABBREVIATION\n7,Ada,Alfa,1610612743,DEN\n", "it is not play"),
        ("team,player\n,Ada Alfa\n", "has no team"),
        ("team,player\n", "no rows"),
        ("player,position\nAda Alfa,G\n", "lacks the column team"),
        (typed_roster("Reds", range(301)), "more than 300 players"),
        ("team,player\n" + "".join(f"T{n},A\n" for n in range(1001)), "more than 1,000 teams"),
        ("team,player\n" + "Reds,A\n" * 100_001, "more than 100,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_roster_is_refused_with_the_cause(text, cause):
    reading = reading_of(text)
    assert reading.moves == []
    assert cause in reading.refused[0].cause
