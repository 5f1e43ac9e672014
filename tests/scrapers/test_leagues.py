"""What is particular to college, Europe, FIBA, the G League and the summer leagues."""

import json
import re

import pytest

from lineups import rotations
from lineups.importing import File, import_files
from lineups.season import find_team
from lineups.season.labels import team_name
from tests import render, simulator
from tests.reading import imported, refusal, season_of, stints_of, surname
from tests.render_leagues import (
    college_xml,
    euroleague_box,
    euroleague_header,
    euroleague_json,
    euroleague_records,
    fiba_json,
)

pytestmark = pytest.mark.usefixtures("short_quarters")


def named(files, **options):
    result = import_files([File(name, text.encode()) for name, text in files], **options)
    assert result.refused == []
    return result


def test_the_euroleagues_companions_find_their_game_whatever_they_are_called():
    first, second = simulator.season(2)
    plays = [("E2030_7_PlaybyPlay.json", euroleague_json(first)), ("PlaybyPlay.json", euroleague_json(second))]
    others = [
        ("a", euroleague_header(second, "PLAYOFFS")),
        ("b", euroleague_header(first)),
        ("c", euroleague_box(first)),
    ]
    alone = named(plays).season
    assert alone.games.date.isna().all()
    for result in (named(plays + others), named(others, into=alone)):
        games = result.season.games
        assert games[["date", "game_type"]].to_numpy().tolist() == [[first.date, "regular"], [second.date, "playoffs"]]
        assert (games.game_id[0], games.box_gap[0], result.spare_boxes) == ("E2030_7", 0, [])
    again = named(plays, into=result.season).season
    assert again.digest == result.season.digest
    assert (team_name(again, "BOS"), find_team(again, "boston celtics")) == ("Boston Celtics", "BOS")


def test_the_euroleagues_overtimes_and_odd_clocks():
    game = simulator.simulate(overtimes=2)
    feed = json.loads(euroleague_json(game))
    stray = feed["FirstQuarter"][1] | {"PLAYTYPE": "TOUT", "POINTS_A": None, "POINTS_B": None}
    feed["FirstQuarter"].append(stray | {"MARKERTIME": "00:-1"})
    feed["SecondQuarter"].append(stray | {"MARKERTIME": "10:53", "PLAYTYPE": "O", "PLAYER_ID": ""})
    assert stints_of(season_of(json.dumps(feed))) == game.true_stints(surname)


def restamped(game, stamp):
    """The game's Euroleague feed, with `stamp(row)` in place of each clock."""
    feed = json.loads(euroleague_json(game))
    for rows in (rows for rows in feed.values() if isinstance(rows, list)):
        for row in (row for row in rows if row["MARKERTIME"]):
            # The feed counts 09:00 to the first minute, and 10:00 as well.
            row["MINUTE"] -= row["MARKERTIME"].endswith(":00") and row["MINUTE"] % 5 != 1
            row["MINUTE"] -= row["MARKERTIME"] == "05:00" and row["MINUTE"] < 41
            row["MARKERTIME"] = stamp(row)
    return json.dumps(feed)


def is_break(row):
    return row["MARKERTIME"] == ("10:00" if row["MINUTE"] < 41 else "05:00")


@pytest.mark.parametrize(
    "stamp",
    [
        lambda row: f"10:{row['MARKERTIME'][3:]}" if row["MINUTE"] > 10 else row["MARKERTIME"],
        lambda row: ("09:00" if row["MINUTE"] < 41 else "04:00") if is_break(row) else row["MARKERTIME"],
        lambda row: "ND" if row["PLAYTYPE"] in ("ST", "FV") else row["MARKERTIME"],
    ],
    ids=["only the seconds", "late changes between periods", "ND"],
)
def test_the_clocks_of_older_european_seasons(stamp):
    game = simulator.simulate(overtimes=1)
    season = season_of(restamped(game, stamp))
    assert stints_of(season) == game.true_stints(surname)
    assert not season.stints.inferred.any()


def test_a_european_feed_of_whole_minutes_says_so_and_keeps_every_five():
    game = simulator.simulate()
    result = imported(restamped(game, lambda row: "09:00" if is_break(row) else f"{row['MARKERTIME'][:2]}:00"))
    assert "only whole minutes" in result.notes[0]
    assert "whole minutes" in result.season.games.source[0]
    for ours, true in zip(stints_of(result.season), game.true_stints(surname), strict=True):
        assert (ours[4:], abs(ours[2] - true[2]) < 30) == (true[4:], True)


def test_a_european_feed_without_its_last_row_is_whole_only_if_it_is_not_live():
    game = simulator.simulate()
    feed = json.loads(euroleague_json(game))
    feed["ForthQuarter"].pop()
    assert stints_of(season_of(json.dumps(feed | {"Live": False}))) == game.true_stints(surname)
    assert "unfinished" in refusal(json.dumps(feed | {"Live": True}))
    assert "unfinished" in refusal(json.dumps(feed | {"Live": False, "ForthQuarter": feed["ForthQuarter"][:40]}))


def test_euroleague_apis_table_has_ids_phases_and_seasons_and_is_the_feeds_game():
    first, second, third = simulator.season(3)
    playoff = [row | {"Phase": "PO"} for row in euroleague_records(second)]
    result = imported(render.as_csv(euroleague_records(first) + playoff + euroleague_records(third, 2029)))
    games = result.season.games[["game_id", "home", "game_type"]].to_numpy().tolist()
    assert games == [["2030_1", first.home, "regular"], ["2030_2", second.home, "playoffs"]]
    assert "2029-30" in result.refused[0].cause
    season = season_of(euroleague_json(first), euroleague_header(first), into=result.season)
    assert (len(season.games), season.games.date[0], team_name(season, "BOS")) == (2, first.date, "Boston Celtics")


def test_euroleague_apis_table_of_an_older_game_with_no_last_row_and_a_lost_score():
    game = simulator.simulate()
    rows = [row for row in euroleague_records(game)[:-1] if row["PLAYTYPE"] != "BP"]
    next(row for row in rows if row["POINTS_A"]).update(POINTS_A=None, POINTS_B=None)
    season = season_of(render.as_csv(rows))
    assert (season.games.home[0], stints_of(season)) == (game.home, game.true_stints(surname))


def test_euroleague_apis_table_needs_no_period():
    game = simulator.simulate(overtimes=2)
    rows = [{name: cell for name, cell in row.items() if name != "PERIOD"} for row in euroleague_records(game)]
    assert stints_of(season_of(render.as_csv(rows))) == game.true_stints(surname)


@pytest.mark.parametrize("order", [1, -1])
def test_fiba_without_action_numbers(order):
    game = simulator.simulate(overtimes=1)
    feed = json.loads(fiba_json(game))
    feed["pbp"] = [{name: cell for name, cell in row.items() if name != "actionNumber"} for row in feed["pbp"][::order]]
    assert stints_of(season_of(json.dumps(feed))) == game.true_stints(surname)


def test_a_player_silent_for_a_period_stays_on_court_where_the_feed_records_breaks():
    game = simulator.simulate()
    feed = json.loads(euroleague_json(game))
    quiet = [row | {"MINUTE": 41, "MARKERTIME": "02:00"} for row in feed["ForthQuarter"] if row["PLAYTYPE"] == "D"][-1]
    feed["ExtraTime"] = [quiet, quiet, quiet | {"PLAYTYPE": "EG"}]
    stints = season_of(json.dumps(feed)).stints
    assert not stints.inferred.any()
    assert (
        stints[stints.period == 5].lineup.tolist() == stints[stints.period == 4].groupby("team").lineup.last().tolist()
    )


@pytest.mark.parametrize(
    ("render_", "name"), [(fiba_json, "data.json"), (fiba_json, "data-1234567.json"), (college_xml, "x")]
)
def test_games_that_share_a_name_stay_apart_and_players_are_one(render_, name):
    files = [(name, render_(game)) for game in simulator.season(3)]
    season = named(files + files[:1]).season
    assert (len(season.games), len(season.players)) == (3, 20)
    assert named([("other.json", files[1][1])], into=season).season.games.game_id.equals(season.games.game_id)


def test_fiba_takes_its_id_and_date_from_names_or_a_schedule(tmp_path):
    for game, path in zip(simulator.season(2), ("7654321/data.json", "2030-12-24 data.json"), strict=True):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(fiba_json(game))
    (tmp_path / "schedule.csv").write_text("game_id,date\n7654321,2030-12-01\n")
    games = import_files([tmp_path]).season.games
    assert (games.game_id[0], games.date.tolist()) == ("7654321", ["2030-12-01", "2030-12-24"])


@pytest.mark.parametrize("render_", [fiba_json, college_xml])
def test_namesakes_stay_two_and_a_nickname_is_one(render_):
    first, second = simulator.simulate(1, number=1), simulator.simulate(2, number=2, away="RED")
    season = season_of(render_(first), render_(second).replace("Guard", "Guardian"))
    assert len(season.players) == 30  # RED's players have the names of BOS's


def test_a_college_is_known_by_its_name_whatever_a_crew_calls_it():
    first, second, third = map(college_xml, simulator.season(3))
    recoded = second.replace('id="BOS"', 'id="Celt"')
    another = third.replace("Boston Celtics", "Boise St.")
    season = imported(recoded, another, into=season_of(first)).season
    assert (season.teams, len(season.players)) == (["BOS", "Boise St.", "DEN"], 30)
    assert set(season.plays.team) == set(season.events.team) == set(season.teams)


def test_college_halves_and_an_unescaped_name():
    game = simulator.simulate()
    head, *quarters = re.split(r'<period number="\d">', college_xml(game))
    for first in (0, 2):
        quarters[first] = re.sub(r'time="(\d+)', lambda time: f'time="{int(time[1]) + 10}', quarters[first])
        quarters[first] = f'<period number="{first // 2 + 1}">' + quarters[first].replace("</period>", "")
    text = head.replace('prds="4" minutes="10"', 'prds="2" minutes="20"') + "".join(quarters)
    season = season_of(text.replace("Boston Celtics", "Texas A&M"))
    assert season.games[["league", "periods", "period_seconds"]].to_numpy().tolist() == [["college-men", 2, 1200]]
    assert season.stints.points_for.sum() == sum(game.rows[-1].score)
    assert team_name(season, "BOS") == "Texas A&M"


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entities = f'<!DOCTYPE bbgame [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    text = (
        college_xml(simulator.simulate()).replace("<bbgame", f"{entities}<bbgame").replace("Boston Celtics", "&a;&b;")
    )
    assert team_name(season_of(text), "BOS") == "&a;&b;"


def test_espn_college_rows_of_one_player():
    game = simulator.simulate(overtimes=1)
    summary = json.loads(render.espn_json(game))
    summary["header"]["league"]["slug"] = "womens-college-basketball"
    summary["format"] = {"regulation": {"periods": 4, "clock": 600}, "overtime": {"clock": 300}}
    plays = []
    for play in summary["plays"]:
        if play["type"]["text"] == "Substitution":
            entering, leaving = play["participants"]
            plays.append(play | {"participants": [leaving], "text": "She subbing out for Us"})
            plays.append(play | {"participants": [entering], "text": "She subbing in for Us"})
        else:
            plays.append(
                play | {"type": {"text": "MadeFreeThrow"}, "scoreValue": 0} if "Free" in play["type"]["text"] else play
            )
    season = season_of(json.dumps(summary | {"plays": plays}))
    assert stints_of(season) == game.true_stints(surname)
    assert season.games[["league", "foul_limit"]].to_numpy().tolist() == [["college-women", 5]]


def wnba_game():
    game = simulator.simulate()
    game.game_id, game.date = "1023000001", "2030-06-01"
    return game


def test_wehoop_takes_names_from_its_box_table():
    game = wnba_game()
    box = [
        {"game_id": game.game_id[2:], "game_date": game.date, "athlete_id": p.id, "team_abbreviation": "NY"}
        | {"athlete_display_name": f"{p.name}-Zulu", "minutes": round(game.seconds(p) / 60), "starter": False}
        for p in game.rosters["BOS"]
    ]
    season = season_of(render.hoopr_csv(game).replace("BOS", "NY"), render.as_csv(box))
    assert (season.teams, season.games.league[0]) == (["DEN", "NYL"], "wnba")
    assert season.players.name.str.endswith("-Zulu").sum() == 10


@pytest.mark.parametrize(
    ("away", "home", "date", "league"),
    [
        (("ARK", "", ""), ("UGA", "", ""), "2030-10-28", "college-women"),
        (("IND", "Indiana", "Hoosiers"), ("CONN", "UConn", "Huskies"), "2030-10-28", "college-women"),
        (("IND", "Indiana", "Fever"), ("CONN", "Connecticut", "Sun"), "2030-10-28", "wnba"),
        (("MIN", "", ""), ("NY", "", ""), "2030-11-02", "wnba"),
        (("JPN", "Japan", "Japan"), ("NY", "New York", "Liberty"), "2030-04-28", "wnba"),
    ],
)
def test_wehoops_league_goes_by_the_teams(away, home, date, league):
    columns = [f"{side}_team_{what}" for side in ("away", "home") for what in ("abbrev", "name", "mascot")]
    teams = dict(zip(columns, away + home, strict=True))
    records = [record | teams | {"game_date": date} for record in render.hoopr_records(wnba_game())]
    assert season_of(render.as_csv(records)).games.league[0] == league


def test_a_basket_that_espn_entered_twice_counts_once():
    game = wnba_game()
    records = render.hoopr_records(game)
    for at in [at for at, record in enumerate(records) if record["score_value"]][3::-1]:
        records.insert(at + 1, records[at] | {"game_play_number": 1000 + at})
    assert stints_of(season_of(render.as_csv(records))) == game.true_stints(surname)


@pytest.mark.parametrize(("stored", "added"), [("PHO", "PHX"), ("PHX", "PHO")])
def test_phoenix_is_one_team_under_the_code_that_the_season_has(stored, added):
    first, second = wnba_game(), simulator.simulate(2)
    second.game_id = "1023000002"
    season = season_of(
        render.v2_csv(second).replace("BOS", added), into=season_of(render.v2_csv(first).replace("BOS", stored))
    )
    assert (season.teams, set(season.events.team)) == (["DEN", stored], {"DEN", stored})
    assert (find_team(season, added), team_name(season, stored)) == (stored, "Phoenix Mercury")


@pytest.mark.parametrize(
    ("away", "home", "date", "game_type"),
    [
        ("MIN", "NY", "2024-06-25", "other"),
        ("MIN", "NY", "2024-07-02", "regular"),
        ("USA", "STARS", "2024-07-20", "other"),
    ],
)
def test_cup_finals_and_all_star_games_are_not_regular(away, home, date, game_type):
    game = wnba_game()
    game.date = date
    season = season_of(render.hoopr_csv(game).replace("BOS", away).replace("DEN", home))
    assert season.games.game_type[0] == game_type


@pytest.mark.parametrize(
    ("game_id", "league", "game_type", "foul_limit"),
    [
        ("1522400001", "summer", "other", 10),
        ("2022400001", "g-league", "regular", 6),
        ("1052400001", "wnba", "other", 6),
    ],
)
def test_the_id_tells_the_league(game_id, league, game_type, foul_limit):
    game = simulator.simulate()
    game.game_id = game_id
    season = season_of(render.v2_csv(game))
    assert season.games[["league", "game_type", "foul_limit"]].to_numpy().tolist() == [[league, game_type, foul_limit]]
    assert stints_of(season) == game.true_stints(surname)


@pytest.mark.parametrize("render_", [render.v2_csv, render.v3_csv, render.live_json])
def test_a_g_league_free_throw_can_be_worth_two(render_):
    game = simulator.simulate()
    game.game_id, score = "2022400001", {"BOS": 0, "DEN": 0}
    for at, row in enumerate(game.rows):
        points = row.points * 2 if row.kind == "free throw" else row.points
        if points:
            score[row.player.team] += points
        game.rows[at] = row._replace(points=points, score=tuple(score.values()))
    box = rotations.box_scores(season_of(render_(game).replace("Throw 1 of 2", "Throw 2PT")))
    assert box.groupby("team").points.sum().to_dict() == score
    assert box.ftm.sum() == sum(row.kind == "free throw" and row.points > 0 for row in game.rows)


def test_xml_without_plays_says_what_to_ask_for():
    text = college_xml(simulator.simulate())
    assert "XML with plays" in refusal(text[: text.index("<plays>")] + "</bbgame>")
