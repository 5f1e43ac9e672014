"""The 2023-24 playoffs, added to their season. Only the games of a few teams are read, to keep it quick."""

import io
import tarfile

import pandas as pd
import pytest

from lineups import library
from lineups.importing import File, import_files
from lineups.ui.page import SECTIONS, path

TEAMS = ["BOS", "DAL", "IND", "CLE", "MIA", "MIN", "OKC", "LAC"]
FINALS_DATE = "2024-06-17"


def games_among_the_teams(shared_data, name):
    schedule = pd.read_csv(shared_data / f"schedules/{name}.csv", dtype=str)
    schedule = schedule[schedule["home"].isin(TEAMS) & schedule["away"].isin(TEAMS)]
    wanted = {f"{int(game)}.csv" for game in schedule["game_id"]}
    with tarfile.open(shared_data / f"seasons/{name}-v2.tar.xz") as archive:
        return [File(item.name, archive.extractfile(item).read()) for item in archive if item.name in wanted]


@pytest.fixture
def season(shared_data):
    for name in ("nba-2023-24", "nba-2023-24-playoffs"):
        files = games_among_the_teams(shared_data, name)
        library.update("ours", lambda held, files=files: import_files(files, held).season)
    return library.load("ours")


def test_the_playoffs_work_on_every_page(season, new_visitor, own_server):
    boston = season.games[(season.games["home"] == "BOS") | (season.games["away"] == "BOS")]
    regular, playoffs = boston["game_type"].value_counts()[["regular", "playoffs"]]
    assert playoffs == 19

    visitor = new_visitor(own_server).open("rotations", season="ours", team="BOS")
    assert f"Boston Celtics: {regular} games" in visitor.text
    assert f"Boston Celtics: {regular + playoffs} games" in visitor.click("Count playoff games").text
    assert "Dallas Mavericks" in visitor.click("One game").text
    assert pd.read_csv(io.BytesIO(visitor.download()))["points"].sum() == 106

    link = {"season": "ours", "team": "BOS", "playoffs": "yes", "train": regular, "date": FINALS_DATE, "prior": "none"}
    texts = {}
    for title in (title for titles in SECTIONS.values() for title in titles if title != "Chain lab"):
        visitor.open(path(title), **link)
        assert not visitor.problems, title
        texts[title] = visitor.text
    assert f"Boston Celtics over {playoffs} games" in texts["Team"]
    assert f"{regular + playoffs} games" in texts["Lineups"]
    assert f"{regular + playoffs - 1} forecasts" in texts["Track record"]
    assert f"{FINALS_DATE}: 1 game" in texts["Next game"]
    assert FINALS_DATE in texts["Game"]
    assert "Tatum" in texts["Planner"]
    assert f"from {len(season.games)} games" in texts["Players"]
