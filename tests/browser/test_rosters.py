from lineups import library
from lineups.team.roster_table import roster_table
from tests.browser.test_uploads import aim_at, save
from tests.importing.roster_files import movement, signing, typed_roster
from tests.importing.sheets import VARSITY


def test_a_roster_is_uploaded_corrected_saved_and_corrected_again(new_visitor, own_server):
    schedule = b"game_id,date,home,away\n0023000001,2030-10-20,BOS,DEN"
    visitor = new_visitor(own_server).open("your_data")
    visitor.upload({"roster.csv": typed_roster("BOS", VARSITY).encode(), "games.csv": schedule}, until="No games yet")
    visitor.choose("Player to drop", "Ada Alfa")
    assert "Ada Alfa is off BOS" in visitor.click("Drop from the roster").text
    visitor.upload({"moves.json": movement(signing("2030-10-19")).encode()}, until="Transactions: 1 change")
    assert "with 0 games and 9 changes of roster" in aim_at(visitor, "next")
    visitor.click("Save")
    assert roster_table(library.load("next")).player.tolist() == [*VARSITY[1:], "Zed Zulu"]

    visitor.choose("Player to add", "Nia *New*")
    assert "Nia *New* is on BOS" in visitor.double_click("Add to the roster", 100).text
    assert len(library.load("next").rosters) == 10
    assert "Gone: 1 change of roster" in visitor.click("Undo").text
    assert "Nothing is known of who is on Denver Nuggets" in visitor.choose("Roster of", "Denver Nuggets").text

    visitor.upload({"later.json": movement(signing("2030-12-01")).encode()}, until="Transactions alone")
    assert "Transactions: 1 change" in save(visitor, "next")
    assert "no games yet" in visitor.go("Lineups").text
