import json
from dataclasses import replace
from itertools import permutations

import pytest

from lineups import export
from scrapers.formats import common
from scrapers.text.names import could_be, same_name
from tests import render, simulator
from tests.reading import imported, season_of

SOURCES = ["v2_csv", "v3_json", "stats_page", "bbref_page", "espn_json", "bigdataball_csv", "rotation_json"]


def rosters(**changes):
    """Both teams, with the last player of some changed."""
    teams = {team: simulator.roster(team) for team in simulator.TEAMS}
    for team, fields in changes.items():
        teams[team][-1] = teams[team][-1]._replace(**fields)
    return teams


@pytest.mark.parametrize(("first", "second"), list(permutations(SOURCES, 2)))
def test_a_game_counts_once_and_a_player_is_one_across_sources(first, second):
    games = simulator.season(3)
    held = season_of(*map(render.FORMATS[first], games[:2]))
    season = season_of(*map(render.FORMATS[second], games[1:]), into=held)
    assert (len(season.games), len(season.players)) == (3, 20)


def test_a_later_copy_replaces_the_earlier_but_keeps_its_league_ids():
    game = simulator.simulate()
    season = season_of(render.v2_csv(game), render.stats_page(game))
    assert season.games[["game_id", "source", "date"]].to_numpy().tolist() == [[game.game_id, "STATS page", game.date]]
    assert season.players.player_id.str.isdecimal().all()


@pytest.mark.parametrize("sources", [("espn_json", "espn_json"), ("v2_csv", "stats_page"), ("stats_page", "hoopr_csv")])
@pytest.mark.parametrize("scheduled", [False, True])
def test_two_games_of_one_day_and_teams_stay_two(sources, scheduled):
    first, second = simulator.simulate(1), simulator.simulate(2, number=2)
    second.date = first.date
    texts = [render.FORMATS[source](game) for source, game in zip(sources, (first, second), strict=True)]
    schedule = [render.schedule_csv([first])] if scheduled or "v2_csv" in sources else []
    result = imported(texts[1], *schedule, into=season_of(texts[0], *schedule))
    assert (len(result.season.games), result.changes) == (2, [])
    assert any("is kept beside" in note for note in result.notes)
    assert len(season_of(*texts, *schedule, into=result.season).games) == 2


def test_copies_that_differ_only_in_the_score_or_only_in_the_times_are_one():
    game = simulator.simulate()
    held = season_of(render.espn_json(game))
    last = max(at for at, row in enumerate(game.rows) if row.points)
    rescored = replace(game, rows=[*game.rows[:last], game.rows[-1]._replace(score=game.rows[last - 1].score)])
    late = replace(game, rows=[row._replace(clock=max(row.clock - 2, 0)) for row in game.rows])
    for copy in (rescored, late):
        assert len(season_of(render.stats_page(copy), into=held).games) == 1


@pytest.mark.parametrize("render_", [render.v3_csv, render.live_json])
def test_the_feeds_accents_outlast_a_list_of_names_without_them(render_, monkeypatch):
    game = simulator.simulate(rosters=rosters(BOS={"last": "Žulū"}))
    monkeypatch.setattr(common, "_league_names", lambda: {game.rosters["BOS"][-1].id: "Wing Zulu"})
    assert "Wing Žulū" in set(season_of(render_(game)).players.name)


def test_accents_outlast_a_fuller_name_without_them():
    short, full = (simulator.simulate(rosters=rosters(BOS={"last": last})) for last in ("Žulū", "Zulu"))
    later = simulator.simulate(2, number=2, rosters=full.rosters)
    for other in (render.box_json(full), render.v2_csv(later)):
        assert "Wing Žulū" in set(season_of(render.v3_csv(short), other).players.name)


def test_a_rotation_table_beside_the_play_by_play_does_not_cost_the_points():
    game = simulator.simulate()
    games = season_of(render.v2_csv(game), render.rotation_csv(game)).games
    assert games[["source", "box_gap"]].to_numpy().tolist() == [["PlayByPlayV2", 0]]


def test_a_schedule_or_a_box_score_can_come_later():
    games = simulator.season(3)
    games[0].date = "2031-01-01"
    result = imported(*map(render.v2_csv, games))
    assert "order of id" in result.notes[0]
    season = season_of(render.schedule_csv(games[:2]), render.box_json(games[2]), into=result.season)
    assert season.games.game_id.str[-1].tolist() == ["2", "3", "1"]
    assert season.games.box_gap.fillna(-1).tolist() == [-1, 0, -1]


def test_accents_and_suffixes_make_no_second_player():
    first = simulator.simulate(1, rosters=rosters(BOS={"last": "Żulu Jr."}))
    second = simulator.simulate(2, number=2, rosters=rosters(BOS={"last": "Zulu"}))
    assert len(season_of(render.v2_csv(first), render.stats_page(second)).players) == 20


def test_a_changed_name_is_matched_through_the_game_that_both_sources_have():
    renamed = [simulator.simulate(n, number=n, rosters=rosters(BOS={"last": "Zulu"})) for n in (1, 2)]
    season = season_of(render.v2_csv(simulator.simulate(1)), *map(render.stats_page, renamed))
    assert len(season.players) == 20


@pytest.mark.parametrize(("turns", "players"), [(["BOS", "BOS", "RED", "RED"], 1), (["BOS", "RED", "BOS", "RED"], 2)])
def test_one_name_on_two_teams_is_a_trade_unless_the_games_alternate(turns, players):
    teams = rosters(BOS={"last": "Zulu"}, RED={"last": "Zulu"})
    games = [simulator.simulate(n, number=n, away=team, rosters=teams) for n, team in enumerate(turns)]
    assert season_of(*map(render.stats_page, games)).players.name.str.contains("Zulu").sum() == players


def test_namesakes_with_league_ids_stay_two():
    game = simulator.simulate(1, rosters=rosters(BOS={"last": "Zulu"}, DEN={"last": "Zulu"}))
    for text in (render.v2_csv(game), render.stats_page(game), render.bigdataball_csv(game)):
        assert season_of(text).players.name.tolist().count("Wing Zulu") == 2


def test_a_v3_surname_with_no_id_in_its_game_is_found_in_another():
    first, second = simulator.season(2)
    unused = second.rosters["BOS"][0]._replace(id="9000050", last="Zulu")
    first.rosters["BOS"][9] = unused
    first = simulator.simulate(1, rosters=first.rosters)
    end = second.rows.pop()
    second.rows += [end._replace(clock=1, kind="sub", player=end.fives[0][0], other=unused), end]
    assert "zulu@BOS" in set(season_of(render.v3_csv(second)).players.player_id)
    assert season_of(render.v3_csv(second), render.v3_csv(first)).players.player_id.str.isdecimal().all()


def test_names():
    assert same_name("Nikola Jokić", "nikola jokic")
    assert same_name("C.J. McCollum", "CJ McCollum")
    assert same_name("Nene Hilario", "Nenê")
    assert could_be("Jal. Williams", "Jalen Williams")
    assert not could_be("Jal. Williams", "Jaylin Williams")
    assert not could_be("James", "James Harden")


def test_a_box_score_saved_as_csv_and_the_leagues_schedule():
    game = simulator.simulate()
    box = [
        {"gameId": game.game_id, "teamTricode": team, "personId": person.id, "firstName": person.first}
        | {"familyName": person.last, "minutes": render.mm_ss(game.seconds(person)) if game.seconds(person) else ""}
        for team, roster in game.rosters.items()
        for person in roster
    ]
    fixture = {"gameId": game.game_id, "gameDateEst": f"{game.date}T00:00:00Z"}
    fixture |= {"homeTeam": {"teamTricode": game.home}, "awayTeam": {"teamTricode": game.away}}
    schedule = json.dumps({"leagueSchedule": {"gameDates": [{"games": [fixture]}]}})
    season = season_of(render.v3_csv(game), render.as_csv(box), schedule)
    assert season.games[["date", "box_gap"]].to_numpy().tolist() == [[game.date, 0]]
    assert "Guard Alfa" in set(season.players.name)


def test_a_poorer_copy_imported_later_costs_no_points_or_plays():
    game = simulator.simulate()
    held = season_of(render.v2_csv(game))
    for copy in (render.rotation_json(game), export.csv_bytes(export.stint_table(held))):
        season = season_of(copy, into=held)
        assert season.plays.equals(held.plays)
        assert season.stints.equals(held.stints)


def test_an_undated_game_takes_its_place_by_id():
    games = simulator.season(4)
    season = season_of(*map(render.v2_csv, games), render.schedule_csv([games[1], games[3]]))
    assert season.games.game_id.tolist() == [game.game_id for game in games]


def test_a_traded_player_who_changed_his_name_stays_one():
    teams = rosters(BOS={"last": "Zulu"}, RED={"last": "Zulu"})
    pages = [
        simulator.simulate(n, number=n, away=team, rosters=teams) for n, team in enumerate(["BOS", "BOS", "RED"], 1)
    ]
    season = season_of(render.v2_csv(simulator.simulate(1)), *map(render.stats_page, pages))
    assert season.players.name.str.contains("Zulu|Juliett").sum() == 1
