import json
from datetime import date

import pytest

from lineups import importing, library
from lineups.importing import add_imported, merge_players
from lineups.library.priors import prior_name
from lineups.season import find_player, find_team, labels, nights, team_games
from tests import render, simulator
from tests.importing.roster_files import movement, signing, transaction, typed_roster
from tests.importing.sheets import JUNIORS, VARSITY, renamed, sheet
from tests.reading import imported, season_of

GAMES = simulator.season(2)  # on 3 and 5 November 2030
CELTICS = simulator.roster("BOS")
SCHEDULE = render.schedule_csv(GAMES)


def feed():
    return season_of(*map(render.v2_csv, GAMES), SCHEDULE)


def rows(season, *columns):
    return [tuple(row) for row in season.rosters[list(columns)].to_numpy()]


def test_transactions_are_kept_from_the_spring_before_to_the_seasons_end_and_only_once():
    text = movement(*map(signing, ["2030-03-31", "2030-04-01", "2031-05-31", "2031-06-10", "2031-06-11"]))
    first = imported(text, into=feed())
    assert first.season.rosters.date.tolist() == ["2030-04-01", "2031-05-31"]
    assert first.notes == [
        "Transactions: 2 changes for 1 team, from 2030-04-01 to 2031-05-31. New: 2.",
        "Left out 3 transactions from before 2030-04-01 or after 2031-05-31.",
    ]
    again = imported(text, into=first.season)
    assert again.season.digest == first.season.digest
    assert again.notes[0].endswith("New: 0.")
    finals = "game_id,date,home,away\n0043000407,2031-06-10,BOS,DEN"
    assert season_of(text, finals, into=feed()).rosters.date.max() == "2031-06-10"


def test_transactions_need_a_season_of_their_league():
    text = movement(signing("2030-07-01"))
    assert imported(text).season is None
    assert "Transactions alone make no season" in imported(text).notes[0]
    typed = imported(text, into=season_of(sheet()))
    assert typed.season.rosters.empty
    assert "Left out 1 row from another league than the season's: NBA." in typed.notes


def test_five_players_are_a_whole_roster_and_fewer_join():
    text = typed_roster("reds", VARSITY[:5], "2030-01-21") + "REDS,Nia New,2030-01-22\nGreens,Al Bee,\n"
    result = imported(text, into=season_of(sheet()))
    assert rows(result.season, "date", "team", "change", "source") == [
        *[("2030-01-21", "Reds", "listed", "roster")] * 5,
        ("2030-01-22", "Reds", "joined", "roster"),
    ]
    assert "Left out 1 row of teams that the season lacks: Greens." in result.notes


def test_an_undated_roster_comes_after_all_that_is_stored_and_replaces_the_last():
    old, new = typed_roster("Boston Celtics", VARSITY), typed_roster("bos", JUNIORS[:5])
    season = season_of(old, into=feed())
    assert set(rows(season, "date", "team", "source")) == {("2030-11-06", "BOS", "undated roster")}
    assert season_of(old, into=season).digest == season.digest
    assert season_of(new, into=season).rosters.name.tolist() == list(JUNIORS[:5])
    assert season_of(old, new, into=feed()).rosters.name.tolist() == list(JUNIORS[:5])
    assert len(season_of(typed_roster("BOS", ["Nia New"]), into=season).rosters) == len(VARSITY) + 1
    assert set(season_of(old, movement(signing("2030-12-01")), into=feed()).rosters.date) == {"2030-12-01"}
    assert set(season_of(old, SCHEDULE).rosters.date) == {"2030-11-02"}
    assert set(season_of(old).rosters.date) == {date.today().isoformat()}


def test_a_typed_name_takes_the_id_of_the_one_player_whom_it_means():
    nugget = simulator.roster("DEN")[0]
    names = [CELTICS[0].name.upper(), CELTICS[1].last, "Guard", nugget.last, "Nia New", "Zulu"]
    result = imported(typed_roster("BOS", names), movement(signing("2030-07-01")), into=feed())
    listed = result.season.rosters.query("change == 'listed'")
    assert set(listed.player_id) == {
        CELTICS[0].id,
        CELTICS[1].id,
        "guard@BOS",
        f"{nugget.last.lower()}@BOS",
        "nia-new",
        "77",
    }
    assert any(f"several of the team: Guard (BOS), {nugget.last} (BOS)." in note for note in result.notes)
    numbers = season_of(sheet(players=list("1234567")), typed_roster("Reds", ["#4", "05"]))
    assert set(numbers.rosters.player_id) < set(numbers.names)


def test_two_names_on_one_roster_are_two_players():
    season = season_of(sheet(), typed_roster("Reds", ["Ada", "Ada Alfa"]))
    assert sorted(season.rosters.player_id) == ["ada-alfa", "ada@Reds"]


def test_merged_names_carry_into_the_rosters_now_and_later():
    roster = typed_roster("Reds", ["Gee"], "2030-02-01")
    season = season_of(sheet(), sheet(label="2", date="2030-01-27", players=renamed("Gia Golf", "Gee")), roster)
    season = merge_players(season, "gee@Reds", "gia-golf")
    season = season_of(roster.replace("02-01", "02-02"), into=season)
    assert rows(season, "player_id", "name") == [("gia-golf", "Gia Golf")] * 2


def test_a_slip_that_is_only_on_a_roster_can_be_merged(cli):
    library.update("ours", lambda held: season_of(sheet(), typed_roster("Reds", ["Gia Gulf"])))
    assert cli("names", "ours", "--merge", "Gia Gulf=Gia Golf").status == 0
    assert rows(library.load("ours"), "player_id") == [("gia-golf",)]


@pytest.mark.parametrize("first", [render.espn_json, render.plain_csv])
def test_upgraded_ids_carry_into_the_rosters(first):
    season = season_of(first(GAMES[0]), typed_roster("BOS", [person.name for person in CELTICS]))
    assert not any(map(str.isdecimal, season.rosters.player_id))
    season = season_of(*map(render.v2_csv, GAMES), SCHEDULE, into=season)
    assert set(season.rosters.player_id) == {person.id for person in CELTICS}


def league_box(game, inactive=False):
    box, line = json.loads(render.box_json(game)), {"personId": 77, "firstName": "Zed", "familyName": "Zulu"}
    side = box["game"]["awayTeam" if game.away == "BOS" else "homeTeam"]
    side.setdefault("inactives" if inactive else "players", []).append(line | {"statistics": {"minutes": ""}})
    return render.v2_csv(game), json.dumps(box)


def espn_box(game):
    summary = json.loads(render.espn_json(game))
    (side,) = (side for side in summary["boxscore"]["players"] if side["team"]["id"] == "BOS")
    side["statistics"][0]["athletes"].append({"athlete": {"id": "77", "displayName": "Zed Zulu"}, "didNotPlay": True})
    return [json.dumps(summary)]


def hoopr_box(game):
    box = "game_id,game_date,athlete_id,athlete_display_name,team_abbreviation,minutes,starter\n"
    return render.hoopr_csv(game), f"{box}{game.game_id[2:]},{game.date},77,Zed Zulu,BOS,NA,FALSE"


@pytest.mark.parametrize("files", [league_box, lambda game: league_box(game, inactive=True), espn_box, hoopr_box])
def test_a_box_score_shows_a_player_who_did_not_play_once(files):
    staged = imported(*files(GAMES[0]), *files(GAMES[1]))
    found = rows(staged.season, "date", "team", "name", "change", "source")
    assert [row for row in found if row[1] == "BOS"] == [("2030-11-04", "BOS", "Zed Zulu", "joined", "box score")]
    assert add_imported(staged, None).season.rosters.equals(staged.season.rosters)
    assert season_of(*files(GAMES[0]), into=staged.season).rosters.equals(staged.season.rosters)


@pytest.mark.parametrize(
    "known", [signing("2030-10-01"), transaction("Trade", "2030-11-04", "DEN", "received guard Zed Zulu from B.", 77)]
)
def test_a_box_score_neither_repeats_nor_overrules_a_transaction(known):
    season = season_of(movement(known), into=season_of(*league_box(GAMES[0])))
    assert "box score" not in season.rosters.query("player_id == '77'").source.tolist()


def test_what_is_staged_is_dated_for_the_season_that_it_is_saved_to():
    staged = imported(typed_roster("BOS", VARSITY), movement(signing("2030-07-01")))
    assert set(add_imported(staged, feed()).season.rosters.date) == {"2030-07-01", "2030-11-06"}


def test_rosters_outlast_the_removal_of_a_game_and_are_undone_and_redone(cli, tmp_path):
    library.update("ours", lambda held: feed())
    (tmp_path / "roster.csv").write_text(typed_roster("BOS", VARSITY))
    assert "Undated rosters: 7 changes for 1 team" in cli("import", tmp_path / "roster.csv", "--name", "ours").out
    assert "Gone: 7 changes of roster." in importing.undo("ours")
    assert "Back: 7 changes of roster." in importing.redo("ours")
    assert cli("remove", "ours", "--game", GAMES[0].game_id, "--for-good", "--yes").status == 0
    assert len(library.load("ours").rosters) == 7


@pytest.mark.parametrize("texts", [[SCHEDULE], [typed_roster("Boston Celtics", VARSITY), typed_roster("DEN", JUNIORS)]])
def test_a_season_without_games_is_stored_and_later_takes_them(cli, texts):
    library.update("next", lambda held: season_of(*texts))
    season = library.load("next")
    assert season.teams == ["BOS", "DEN"]
    assert "no games yet" in repr(season)
    assert "next imported     0     2" in cli("seasons").out
    assert (find_team(season, "denver nuggets"), labels.team_name(season, "BOS")) == ("DEN", "Boston Celtics")
    assert team_games(season).empty
    assert list(team_games(season)) == list(team_games(feed()))
    assert nights.When().day(season) == 1
    if len(season.schedule):
        assert nights.date_range(season)[0] == date(2030, 11, 3)
        assert nights.opening_night(season, date(2030, 1, 1)) == nights.When("2030-11-03")
    else:
        assert nights.date_range(season)[0] == date.today()
        assert nights.opening_night(season, date.today()) == nights.When()
        assert find_player(season, "Alfa") == "ada-alfa"
    begun = season_of(render.v2_csv(GAMES[0]), into=season)
    assert (len(begun.games), len(begun.rosters)) == (1, len(season.rosters))


def test_a_stored_schedule_dates_its_games_and_refuses_those_of_another_year():
    assert season_of(render.v2_csv(GAMES[0]), into=season_of(SCHEDULE)).games.date.tolist() == ["2030-11-03"]
    result = imported(render.v2_csv(GAMES[0]), into=season_of(SCHEDULE.replace("00230", "00229")))
    assert "it is from NBA 2030-31" in result.refused[0].cause


def test_a_roster_takes_the_codes_and_ids_of_the_games_that_follow_it():
    season = season_of(sheet(), into=season_of(typed_roster("REDS", ["Alfa", "Bea", "Newby"])))
    assert rows(season, "team", "player_id") == [("Reds", "ada-alfa"), ("Reds", "bea-bravo"), ("Reds", "newby@Reds")]


@pytest.mark.parametrize(
    "text", ["game_id,date,home,away\n0022600001,2026-10-20,BOS,DEN", typed_roster("DEN", VARSITY, "2026-07-20")]
)
def test_a_season_without_games_has_a_default_prior_and_is_none(text):
    library.update("next", lambda held: season_of(text))
    assert prior_name(library.load("next")) == "nba-2025-26"
    assert prior_name(season_of("game_id,date,home,away\n0022700001,2027-10-20,BOS,DEN")) is None


@pytest.mark.parametrize(
    "command",
    [
        "stints next",
        "box next",
        "ratings next",
        "record next",
        "backtest next",
        "table next groups",
        "paper 3 --season next",
    ],
)
def test_a_command_that_needs_games_says_so(cli, tmp_path, command):
    library.update("next", lambda held: season_of(SCHEDULE))
    outcome = cli(*command.split(), "--out", tmp_path / "out")
    assert (outcome.status, "has no games yet" in outcome.err) == (1, True)
