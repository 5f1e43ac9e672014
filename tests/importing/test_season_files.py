import errno
import gzip
import json
from datetime import date

import pandas as pd
import pytest

from lineups import forecast, library
from lineups.importing import import_files, season_files
from lineups.importing.belonging import Competition
from lineups.season.finding import ids_in, same_players
from lineups.team.rosters import rosters_of
from scrapers import network
from tests import render, simulator
from tests.importing.published import hosting, schedule_of, wehoop

FETCH, NAME = ("fetch", "2030-31", "--timeout", "2"), "nba-2030-31"
GAMES = simulator.season(6)
SIDES = {"BOS": ("Boston", "Celtics"), "DEN": ("Denver", "Nuggets")}


@pytest.fixture
def host(monkeypatch):
    with hosting() as host:
        monkeypatch.setenv("LINEUPS_SEASONS_URL", host.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LINEUPS_STATS_URL")
        yield host


@pytest.fixture(scope="module")
def plays():
    """With the types that the package documents for the NBA."""
    table = pd.DataFrame([row for game in GAMES for row in render.hoopr_records(game)])
    for side in ("home", "away"):
        names = table[f"{side}_team_abbrev"].map(SIDES)
        table[f"{side}_team_name"], table[f"{side}_team_mascot"] = names.str[0], names.str[1]
    numbers = [column for column in table if column.endswith(("_id", "_1", "_2"))]
    table[numbers] = table[numbers].apply(pd.to_numeric).astype("Int32")
    return table.assign(season_type=2, game_date=pd.to_datetime(table["game_date"]).dt.date)


def publish(host, plays, played):
    last = GAMES[played - 1].date if played else "0"
    so_far = plays[plays["game_date"].astype(str) <= last]
    host.publish("nba", 2031, so_far if played else None, schedule=schedule_of(plays, last))


def sizes():
    season = library.load(NAME)
    return len(season.games), len(season.schedule)


def test_a_season_grows_and_only_changed_files_are_sent_again(host, plays, cli):
    publish(host, plays, 3)
    first = cli(*FETCH)
    assert (first.status, sizes()) == (0, (3, 3))
    assert f"3 games, the last on {GAMES[2].date}" in first.out
    assert all(f"The {kind} did not come: no such file" in first.out for kind in ("rosters", "transactions"))
    host.sent.clear()
    assert "New in nba-2030-31: 0" in cli(*FETCH).out
    assert host.sent == []
    publish(host, plays, 5)
    assert (cli(*FETCH).status, sizes()) == (0, (5, 1))
    assert library.default_season() == NAME
    cli("undo", NAME)
    assert sizes() == (3, 3)


def test_before_the_first_game_it_brings_the_schedule_the_rosters_and_the_transactions(host, plays, cli):
    publish(host, plays, 0)
    people = [person for roster in GAMES[0].rosters.values() for person in roster]
    columns = ["athlete_id", "display_name", "team_abbreviation", "team_id"]
    rows = [(person.id[1:], person.name, person.team, 1) for person in people]
    host.publish("nba", 2031, rosters=pd.DataFrame(rows, columns=columns))
    signing = {"Transaction_Type": "Signing", "TRANSACTION_DATE": "2030-07-09T00:00:00", "TEAM_ID": 1610612738}
    signing |= {"TRANSACTION_DESCRIPTION": "Boston Celtics signed guard Zulu Guard to a Contract.", "PLAYER_ID": 9}
    host.files[network.TRANSACTIONS] = json.dumps({"NBA_Player_Movement": {"rows": [signing]}}).encode()
    outcome = cli(*FETCH)
    assert (outcome.status, sizes()) == (0, (0, 6))
    assert "no games yet" in outcome.out
    assert set(library.load(NAME).rosters["name"]) == {person.name for person in people} | {"Zulu Guard"}
    assert library.default_season() == "nba-2025-26"


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("cut", "connection was cut"),
        ("cut unannounced", "connection was cut"),
        (404, "no such file is published"),
        (403, "refused the request (HTTP 403). Try later or from another network"),
        (500, "HTTP 500"),
        ("page", "a web page came in place"),
        ("huge", "larger than 300 MB"),
        ("circle", "redirects in a circle"),
    ],
)
def test_a_file_that_fails_leaves_the_library_whole(host, plays, cli, home, fault, words):
    publish(host, plays, 3)
    host.faults["play_by_play"] = fault
    outcome = cli(*FETCH)
    assert (outcome.status, words in outcome.err, NAME in library.season_files()) == (1, True, False)
    host.faults.clear()
    cli(*FETCH)
    publish(host, plays, 5)
    host.faults["play_by_play"] = fault
    outcome = cli(*FETCH)
    assert (outcome.status, words in outcome.out, sizes()) == (1, True, (3, 1))
    assert not list(home.rglob("*.partial"))
    host.faults = {"schedule": fault}
    outcome = cli(*FETCH)
    assert (outcome.status, words in outcome.out, sizes()) == (0, True, (5, 1))


def test_a_dead_network_is_told_as_one(monkeypatch, cli):
    with hosting() as gone:
        monkeypatch.setenv("LINEUPS_SEASONS_URL", gone.address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert "no connection. Check your network" in cli(*FETCH).err


@pytest.mark.parametrize("step", ["scrapers.network._save", "os.fsync"])
def test_a_full_disk_leaves_the_library_whole(host, plays, cli, home, monkeypatch, step):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    publish(host, plays, 3)
    cli(*FETCH)
    publish(host, plays, 5)
    with monkeypatch.context() as patch:
        patch.setattr(step, full)
        outcome = cli(*FETCH)
    assert (outcome.status, "No space left on device" in outcome.err, sizes()) == (1, True, (3, 3))
    assert not list(home.rglob("*.partial"))
    assert (cli(*FETCH).status, sizes()) == (0, (5, 1))


def test_a_damaged_file_is_fetched_again(host, plays, cli):
    publish(host, plays, 3)
    name = next(name for name in host.files if "play_by" in name)
    host.files[name] = b"PAR1 nothing PAR1"
    assert "is damaged" in cli(*FETCH).err
    publish(host, plays, 3)
    assert (cli(*FETCH).status, sizes()) == (0, (3, 3))


def test_the_schedule_tells_a_cup_final_the_playoffs_and_a_postponed_game(host, plays, cli):
    publish(host, plays, 3)
    cli(*FETCH)
    schedule = schedule_of(plays, GAMES[2].date)
    schedule.loc[1, "notes_headline"], schedule.loc[2, "notes_headline"] = (
        "NBA Cup Championship",
        "NBA Cup - Semifinals",
    )
    schedule.loc[3, "status_type_name"], schedule.loc[5, "season_type"] = "STATUS_POSTPONED", 3
    host.publish("nba", 2031, schedule=schedule)
    cli(*FETCH, "--playoffs")
    season = library.load(NAME)
    assert season.games["game_type"].tolist() == ["regular", "other", "regular"]
    assert season.schedule[["date", "game_type"]].to_numpy().tolist() == [
        [GAMES[4].date, "regular"],
        [GAMES[5].date, "playoffs"],
    ]


def test_one_game_and_wrong_choices(host, plays, cli):
    publish(host, plays, 3)
    assert "no team 'XYZ' in NBA 2030-31; it has BOS, DEN" in cli(*FETCH, "--team", "XYZ").err
    assert not any("play_by_play" in name for name in host.asked)
    assert "only a college schedule" in cli(*FETCH, "--conference", "East").err
    assert "ESPN's ids" in cli("fetch", "--game", "0023000001", "--source", "files").err
    assert cli("fetch", "2031", "--game", f"espn-{plays['game_id'][0]}", "--team", "boston celtics").status == 0
    assert sizes() == (1, 0)


def test_the_offer_stands_only_while_games_are_lacked(host, plays, cli):
    season = Competition("nba", 2030)
    assert season_files.is_behind(season, date(2030, 10, 1))
    publish(host, plays, 3)
    cli(*FETCH)
    assert not season_files.is_behind(season, date.fromisoformat(GAMES[3].date))
    assert season_files.is_behind(season, date.fromisoformat(GAMES[4].date))
    assert not season_files.is_behind(Competition("nba", 2025), date(2026, 9, 1))


def test_a_given_name_may_be_cut_short_between_two_sources_with_ids():
    def table(names):
        return pd.DataFrame(names.items(), columns=["player_id", "name"])

    ours = table({"espn:1": "Nic Claxton", "espn:2": "Jalen Williams", "will-barton": "Will Barton"})
    theirs = table({"1": "Nicolas Claxton", "2": "Jaylin Williams", "3": "William Barton"})
    assert {key: same_players([ours, theirs])[key] for key in "123"} == {"1": "espn:1", "2": "2", "3": "3"}


@pytest.mark.parametrize("first", ["files", "league"])
def test_a_real_season_is_continued_from_the_other_source(host, shared_data, cli, first):
    plays, boxes = wehoop(shared_data)
    archive, v2 = shared_data / "seasons/wnba-2024-v2.tar.xz", library.load("wnba-2024")
    if first == "files":
        host.publish("wnba", 2024, plays[plays["game_date"].astype(str) < "2024-07-01"], boxes)
        assert cli("fetch", "2024", "--league", "wnba", "--name", "mine").status == 0
        assert cli("import", archive, "--name", "mine").status == 0
    else:
        cli("import", archive, "--name", "mine")
    host.publish("wnba", 2024, plays, boxes)
    assert cli("fetch", "2024", "--league", "wnba", "--name", "mine", "--playoffs").status == 0
    season = library.load("mine")
    assert season.games["game_type"].value_counts().to_dict() == {"regular": 240, "playoffs": 20, "other": 2}
    assert not season.games.duplicated(["date", "home"]).any()
    assert set(season.players["player_id"]) == set(v2.players["player_id"])


def test_espns_players_are_those_of_the_prior_season_and_the_transactions(shared_data):
    moves = gzip.decompress((shared_data / "rosters/NBA_Player_Movement.json.gz").read_bytes())
    season = import_files([shared_data / "games/espn", season_files.File("moves.json", moves)]).season
    prior, same_year = library.load("nba-2024-25"), library.load("nba-2025-26")
    assert len(ids_in(same_year, season)) == len(season.players)
    names = list(rosters_of(season, prior).names.values())
    assert all(names.count(name) == 1 for name in season.players["name"])


def test_one_colleges_or_one_conferences_games_are_taken_and_the_whole_is_refused(host, shared_data, cli, monkeypatch):
    plays, boxes = (
        pd.read_csv(next(shared_data.glob(f"leagues/college/wehoop_{kind}*"))) for kind in ("pbp", "player")
    )
    schedule = schedule_of(plays).assign(neutral_site=True, groups_is_conference=False)
    schedule.loc[0, ["groups_name", "groups_short_name", "groups_is_conference"]] = (
        "Southeastern Conference",
        "SEC",
        True,
    )
    host.publish("college-women", 2025, plays, boxes, schedule)
    college = ("fetch", "2024-25", "--league", "college-women", "--playoffs")
    with monkeypatch.context() as patch:
        patch.setattr(season_files, "MOST_GAMES", len(schedule) - 1)
        assert "with --team or --conference" in cli(*college).err
    assert "there are SEC" in cli(*college, "--conference", "Big 12").err
    for choice, teams in {("--team", "Georgia"): {"UGA"}, ("--conference", "sec"): {"UGA", "ARK"}}.items():
        assert cli(*college, *choice).status == 0
        games = library.load("college-women-2024-25").games
        assert games[["home", "away"]].isin(teams).any(axis=1).all()
        assert not games["venue_known"].any()


def test_a_fetched_season_has_a_slate(host, shared_data, cli, few_games):
    plays, boxes = wehoop(shared_data)
    played = plays[plays["game_date"].astype(str) <= "2024-06-09"]
    host.publish("wnba", 2024, played, boxes, schedule_of(plays, "2024-06-09"))
    assert cli("fetch", "2024", "--league", "wnba", "--name", "mine").status == 0
    season = library.load("mine")
    assert len(season.all_teams) == 12
    assert set(forecast.slate(season, "2024-06-11")["team"]) == {"WAS", "ATL", "MIN", "LVA", "LAS", "SEA"}
