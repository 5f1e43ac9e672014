from itertools import pairwise

import pytest

from lineups import rotations
from lineups.rotations import Filter, select
from tests import render, simulator
from tests.reading import season_of

BOS = simulator.roster("BOS")
JOKIC = "203999"


def test_five_are_on_court_in_every_minute(season):
    shares = rotations.by_minute(select(season, "BOS"))
    assert shares.columns.tolist() == list(range(1, 49))
    assert shares.sum().to_numpy() == pytest.approx(5)
    assert rotations.by_minute(select(season, "BOS", Filter(periods=(5,)))).columns.tolist() == list(range(49, 59))


def test_games_missed_can_be_left_out_of_a_players_row(nba):
    selection = select(nba, "DEN")
    assert rotations.by_minute(selection).loc[JOKIC, 1] == pytest.approx(70 / 82)
    assert rotations.by_minute(selection, games_played_only=True).loc[JOKIC, 1] == pytest.approx(1)


def test_minutes_by_game_match_the_simulation(season, games):
    minutes = rotations.by_game(select(season, "BOS"))
    for person in BOS:
        assert minutes.loc[person.id].fillna(0).tolist() == pytest.approx([game.seconds(person) / 60 for game in games])


def test_before_and_after_shows_a_trade(nba):
    selection = select(nba, "DAL")
    first_after = selection.games.loc[selection.games["date"] > "2025-02-02", "game_id"].iloc[0]
    changes = rotations.before_and_after(selection, first_after).set_index("player")
    assert changes.index[0] == "Max Christie"
    assert changes.loc["Luka Dončić", ["games_before", "games_after", "after"]].tolist() == [22, 0, 0]
    with pytest.raises(ValueError, match="no game before"):
        rotations.before_and_after(selection, selection.games["game_id"].iloc[0])


def test_a_centre_is_replaced_by_his_understudy(nba):
    selection = select(nba, "DEN")
    assert rotations.stand_ins(selection, JOKIC)["player"][0] == "DeAndre Jordan"
    assert rotations.stand_ins(selection, JOKIC)["gain"].sum() == pytest.approx(1)
    assert rotations.replacements(selection, JOKIC)["substitution"][0] == "Jordan for Jokić"


def test_substitutions_are_those_made_and_none_between_games(season, games):
    made = []
    for game in games:
        fives = [s for s in game.stints if s[0] == "BOS" and s[3] > s[2]]
        made += [(game.game_id, b[2], person.id) for a, b in pairwise(fives) for person in b[4] - a[4]]
    selection = select(season, "BOS")
    found = rotations.substitutions(selection)
    assert sorted(map(tuple, found[["game_id", "time", "entering"]].to_numpy())) == sorted(made)
    assert rotations.replacements(selection)["times"].sum() == len(made)
    assert set(rotations.substitutions(select(season, "BOS", Filter(periods=(2,))))["period"]) == {2}


def test_a_team_that_never_substitutes_has_no_replacements():
    rows = [f"1,Us,{period},20:00,1,2,3,4,5" for period in (1, 2)]
    season = season_of("\n".join(["game,team,period,clock,p1,p2,p3,p4,p5", *rows]))
    assert rotations.replacements(select(season, "Us")).empty
    assert rotations.on_off(select(season, "Us"))["plus_minus_off"].isna().all()


def test_starting_fives(season, games, bare_records):
    (starters,) = rotations.starting_fives(select(season, "BOS")).itertuples()
    wins = sum(sum(s[5] - s[6] for s in game.stints if s[0] == "BOS") > 0 for game in games)
    assert starters.lineup == "|".join(person.id for person in BOS[:5])
    assert (starters.games, starters.wins, starters.losses) == (8, wins, 8 - wins)
    assert rotations.starting_fives(select(bare_records, "BOS"))["wins"].isna().all()


def test_one_game_matches_the_simulation(season, games):
    game = games[-1]
    box = rotations.box_score(season, game.game_id).set_index("player_id")
    for person in BOS + simulator.roster("DEN"):
        assert box.loc[person.id, "minutes"] == pytest.approx(game.seconds(person) / 60)
        assert box.loc[person.id, "plus_minus"] == sum(s[5] - s[6] for s in game.stints if person in s[4])
    assert rotations.game_stints(season, game.game_id)["ended"].iloc[-1] == "2OT 0:00"
    away, home = game.rows[-1].score
    for source in (season, season_of(render.plain_csv(game))):
        assert rotations.margins(source, source.games["game_id"].iloc[-1], "BOS")["margin"].iloc[-1] == away - home


def test_a_game_with_no_score_has_no_margin(bare_records):
    assert rotations.margins(bare_records, "1", "BOS").empty
    assert rotations.player_stints(bare_records, "1")["plus_minus"].isna().all()


def test_a_filter_that_drops_the_chosen_game_keeps_the_date(season):
    games = select(season, "BOS").games
    away_game = games.query("venue == 'away'")["game_id"].iloc[1]
    changes = rotations.before_and_after(select(season, "BOS", Filter(venue="home")), away_game)
    earlier = (games["venue"].eq("home") & (games["game_id"] < away_game)).sum()
    assert changes[["games_before", "games_after"]].max().tolist() == [
        earlier,
        games["venue"].eq("home").sum() - earlier,
    ]


def test_a_players_partners_and_games(season, games):
    person, mate = BOS[0], BOS[6]
    together = sum(s[3] - s[2] for game in games for s in game.stints if {person, mate} <= s[4])
    partners = rotations.partners(select(season, "BOS"), person.id).set_index("player_id")
    assert partners.loc[mate.id, "minutes"] == pytest.approx(together / 60)
    assert partners["share_of_his_time"].sum() == pytest.approx(4)
    his = rotations.player_games(season, person.id)
    assert his["minutes"].tolist() == pytest.approx([game.seconds(person) / 60 for game in games])
    assert his["started"].all()
