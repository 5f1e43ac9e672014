"""A college coach with only her own team's files."""

import io

import pandas as pd


def test_her_games_give_ratings_fives_and_a_better_sheet(new_visitor, own_server, shared_data):
    files = {path.name: path.read_bytes() for path in (shared_data / "leagues/college").glob("5*.xml")}
    coach = new_visitor(own_server).open("your_data").upload(files, until="7 games")
    assert "measured against its own average player" in coach.go("Players").text
    rated = pd.read_csv(io.BytesIO(coach.download("atings")))
    assert set(rated["team"]) == {"COL"}
    assert (rated["net_high"] - rated["net_low"]).max() < 25
    fives = pd.read_csv(io.BytesIO(coach.go("Lineups").click("Best fives").download("est fives")))
    assert len(fives) == 10
    assert fives["minutes"].eq(0).any()
    assert "is not recorded" in coach.click("Shot chart").text
    assert "More minutes (" in coach.go("Planner").click("±4 min").text
    assert "points a game against the usual rotation" in coach.text
    assert pd.read_csv(io.BytesIO(coach.download("lanned minutes")))["change_minutes"].abs().max() <= 4.1
