import pytest

from lineups import library
from lineups.importing import Imported, add_imported, keep_apart, likely_slips, merge_players
from lineups.library import DATA_FOLDER
from lineups.season import find_player
from scrapers.text.names import looks_like
from tests import render, simulator
from tests.importing.sheets import HEADER, VARSITY, renamed, rows, sheet
from tests.reading import imported, season_of


def weeks(*names):
    """A game for each name, which stands for the seventh player."""
    games = (rows(str(n), f"2030-01-{n:02}", players=renamed("Gia Golf", name)) for n, name in enumerate(names, 1))
    return HEADER + "".join(games)


def seventh(season):
    return sorted(set(season.players.name) - set(VARSITY[:6]))


def merge(season, slip, keep):
    return merge_players(season, find_player(season, slip), find_player(season, keep))


@pytest.mark.parametrize("pair", ["Sofia/Sophia", "Erica/Erika", "Mia/Mya", "Sara/Sarah", "J. Smith/John Smith"])
def test_slips_that_are_suggested(pair):
    assert looks_like(*pair.split("/"))


@pytest.mark.parametrize(
    "pair",
    ["Player 1/Player 8", "Player1/Player12", "#12/#21", "Samantha K/Samantha T", "Tom Lee Jr./Tom Lee Sr.", "Ana/Eva"],
)
def test_names_that_are_not(pair):
    assert not looks_like(*pair.split("/"))


def test_the_templates_names_are_no_likely_slips():
    # With other quarters it is no longer the example game, which an import leaves out.
    template = (DATA_FOLDER / "plain-table-template.csv").read_bytes().replace(b"10:00", b"12:00")
    assert likely_slips(season_of(template)).empty


def test_any_two_names_merge_under_the_chosen_spelling_and_a_grown_sheet_keeps_that():
    held = merge(season_of(weeks("Gia Golf", "Gee")), "Gia Golf", "Gee")
    result = imported(weeks("Gia Golf", "Gee", "GIA GOLF"), into=held)
    assert (seventh(held), seventh(result.season)) == (["Gee"], ["Gee"])
    assert [change.outcome for change in result.changes] == ["unchanged"] * 2


def test_a_merge_follows_a_later_one():
    held = merge(merge(season_of(weeks("Gee", "Gigi", "Gia Golf")), "Gee", "Gigi"), "Gigi", "Gia Golf")
    assert seventh(season_of(weeks("Gee", "Gigi", "Gia Golf", "Gee"), into=held)) == ["Gia Golf"]


def test_a_game_in_which_both_play_at_once_keeps_them_two_and_says_so():
    held = merge(season_of(weeks("Gia Golf", "Gee")), "Gee", "Gia Golf")
    result = imported(sheet(label="9", players=renamed("Ada Alfa", "Gee")), into=held)
    assert seventh(result.season) == ["Gee", "Gia Golf"]
    assert "Gee and Gia Golf both play at once" in result.notes[0]


def test_two_people_are_not_suggested_again():
    held = season_of(weeks("Erica", "Erika"))
    assert len(likely_slips(held)) == 1
    assert likely_slips(season_of(weeks("Erica", "Erika", "Erica"), into=keep_apart(held, "Erica", "Erika"))).empty


@pytest.mark.parametrize("names", [("Erica", "Erika"), ("Tom Lee", "Tom Lee Jr.")])
def test_two_that_were_made_one_part_at_the_next_import(names):
    held = season_of(weeks(*names))
    held = merge(held, *names) if names[0] == "Erica" else held
    assert len(seventh(held)) == 1
    assert seventh(season_of(weeks(*names), into=keep_apart(held, *names))) == sorted(names)


@pytest.mark.parametrize("names", [("Tom Lee Jr.", "Tom Lee Sr."), ("Tom Lee", "Tom Lee Jr.", "Tom Lee Sr.")])
def test_a_junior_and_a_senior_are_two(names):
    assert seventh(season_of(weeks(*names))) == sorted(names)
    on_two_teams = season_of(weeks("Tom Lee Jr."), sheet(team="Golds", players=renamed("Gia Golf", "Tom Lee Sr.")))
    assert on_two_teams.players.name.str.contains("Tom Lee").sum() == 2


def test_a_merge_in_feeds_keeps_the_league_id_and_moves_the_events():
    rosters = {team: simulator.roster(team) for team in simulator.TEAMS}
    old = rosters["BOS"][0]
    rosters["BOS"][0] = old._replace(id="9000077", last="Zulu")
    texts = [render.v2_csv(simulator.simulate(1)), render.v2_csv(simulator.simulate(2, number=2, rosters=rosters))]
    held = season_of(*texts)
    merged = merge_players(held, "9000077", old.id)
    assert (merged.events.player_id == old.id).sum() == held.events.player_id.isin([old.id, "9000077"]).sum()
    assert season_of(*texts, into=merged).digest == merged.digest


def test_the_command_merges_tells_apart_and_lists(cli, tmp_path):
    (path := tmp_path / "sheet.csv").write_text(weeks("Sofia", "Sophia", "Erica", "Erika"))
    assert "--merge Erica=Erika" in cli("import", path, "--name", "ours").out
    out = cli("names", "ours", "--merge", "Sophia=Sofia", "--different", "Erica=Erika").out
    assert out == "“Sophia” is merged into “Sofia”.\n“Erica” and “Erika” are two people.\n"
    assert "One player?" not in cli("import", path, "--name", "ours", "--merge", "Sophia=Sofia").out
    assert seventh(library.load("ours")) == ["Erica", "Erika", "Sofia"]
    assert "with = between" in cli("names", "ours", "--merge", "Sofia").err


def test_an_upload_that_reverses_a_merge_reports_it_and_each_game_that_it_renames():
    held = merge(season_of(weeks("Gia Golf", "Gee", "Gia Golf")), "Gee", "Gia Golf")
    staged = merge(season_of(weeks("Gia Golf", "Gee")), "Gia Golf", "Gee")
    result = add_imported(Imported(staged), held)
    assert seventh(result.season) == ["Gee"]
    assert [(change.game_id, change.outcome) for change in result.changes] == [(n, "replaced") for n in "123"]
    report = " ".join(result.notes)
    assert "unchanged" not in report
    assert "“Gia Golf” becomes “Gee”" in report
    assert "No longer remembered: “Gee” is merged into “Gia Golf”." in result.notes
    again = add_imported(Imported(staged), result.season)
    assert [change.outcome for change in again.changes] == ["unchanged"] * 2
    assert "remembered" not in " ".join(again.notes).lower()


def test_two_people_of_an_upload_stay_two_in_a_season_that_had_merged_them():
    held = merge(season_of(weeks("Erica", "Erika")), "Erica", "Erika")
    result = add_imported(Imported(keep_apart(season_of(weeks("Erica", "Erika")), "Erica", "Erika")), held)
    assert seventh(result.season) == ["Erica", "Erika"]
    assert "No longer remembered: “Erica” is merged into “Erika”." in result.notes
