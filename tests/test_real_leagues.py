"""The other leagues' real files against the box scores that come with them."""

import json
import tarfile

import numpy as np
import pandas as pd
import pytest
from lxml import etree

from lineups import library, rotations
from lineups.importing import File, import_files
from scrapers.text.names import parse

COUNTS = ["points", "fg3m", "fg3a", "ftm", "fta", "oreb", "dreb", "ast", "stl", "blk", "tov", "pf", "fgm", "fga"]
WEHOOP = [
    *("points", "three_point_field_goals_made", "three_point_field_goals_attempted", "free_throws_made"),
    *("free_throws_attempted", "offensive_rebounds", "defensive_rebounds", "assists", "steals", "blocks", "turnovers"),
    *("fouls", "field_goals_made", "field_goals_attempted"),
]


def season_of(sources):
    result = import_files(sources, mix=True)
    assert result.refused == []
    return result.season


def members(path):
    with tarfile.open(path) as archive:
        return {file.name.split("/")[-1]: archive.extractfile(file).read() for file in archive if file.isfile()}


def seconds(clock):
    minutes, _, rest = (clock or "").partition(":")
    return int(minutes) * 60 + int(rest) if rest else 0


def surname(name):
    return parse(name).words[-1]


def agreement(season, official, key, within):
    """The shares of player-games whose time is close, and whose counts are exact. A line is game, key, time, counts."""
    box = rotations.box_scores(season)
    ours = box.assign(team_and_surname=box.team + box.player.map(surname))
    ours = ours.groupby(["game_id", key])[["seconds", *COUNTS]].sum().astype(float)
    theirs = pd.DataFrame(official, columns=["game_id", key, "seconds", *COUNTS]).groupby(["game_id", key]).sum()
    played = ours.index.union(theirs.index[theirs.seconds > 0])
    gaps = (ours.reindex(played, fill_value=0) - theirs.reindex(played, fill_value=0)).abs()
    return (gaps.seconds <= within).mean(), (gaps[COUNTS] == 0).all(axis=1).mean()


def test_the_euroleague_without_its_box_scores(shared_data):
    files = members(shared_data / "seasons/euroleague-2021-22.tar.xz")
    season = season_of([File(name, data) for name, data in files.items() if "Boxscore" not in name])
    assert season.games.game_type.value_counts().to_dict() == {"regular": 278, "playoffs": 21}
    fields = "Points FieldGoalsMade3 FieldGoalsAttempted3 FreeThrowsMade FreeThrowsAttempted OffensiveRebounds"
    fields += " DefensiveRebounds Assistances Steals BlocksFavour Turnovers FoulsCommited"
    official = [
        (
            *(game_id, f"euroleague:{line['Player_ID'].strip()}", seconds(line["Minutes"])),
            *(line[field] for field in fields.split()),
            *(line[f"FieldGoals{what}2"] + line[f"FieldGoals{what}3"] for what in ("Made", "Attempted")),
        )
        for game_id in season.games.game_id
        for team in json.loads(files[f"{game_id}_Boxscore.json"])["Stats"]
        for line in team["PlayersStats"]
    ]
    assert np.all(np.array(agreement(season, official, "player_id", 1)) >= 0.99)


@pytest.mark.parametrize(
    ("name", "within"),
    [("euroleague-2008", 120), ("eurocup-2012", 120), ("euroleague-2014", 20), ("euroleague-2016", 20)],
)
def test_older_european_seasons_without_their_box_scores(shared_data, name, within):
    folder = shared_data / "leagues/europe" / name
    result = import_files([path for path in folder.iterdir() if "Boxscore" not in path.name])
    assert (result.refused, len(result.season.games)) == ([], 4)
    assert any("only whole minutes" in note for note in result.notes) == (name == "euroleague-2008")
    official = [
        (game_id, f"euroleague:{line['Player_ID'].strip()}", seconds(line["Minutes"]), *[0] * len(COUNTS))
        for game_id in result.season.games.game_id
        for team in json.loads((folder / f"{game_id}_Boxscore.json").read_bytes())["Stats"]
        for line in team["PlayersStats"]
    ]
    assert agreement(result.season, official, "player_id", within)[0] >= 0.9


def test_fiba_without_action_numbers(shared_data):
    path = shared_data / "games/other/fiba-without-action-numbers.json"
    season = season_of([path])
    ours = rotations.box_scores(season)
    assert sorted(season.stints.groupby("team").points_for.sum()) == [41, 53]
    # The file's box score gives the teams 206 and 147 minutes of 200, so some of its lines can't be met.
    official = {
        seconds(str(line["sMinutes"]))
        for team in json.loads(path.read_text())["tm"].values()
        for line in team["pl"].values()
    }
    assert (ours.seconds.isin(official).sum(), len(ours)) == (12, 18)
    assert season.stints.reason.str.contains("far from the box score").all()


def test_fiba(shared_data):
    path = shared_data / "seasons/nbl-2021-22-fiba.tar.xz"
    season, files = season_of([path]), members(path)
    assert (len(season.games), len(season.teams), len(season.players)) == (100, 10, 149)
    fields = "Points ThreePointersMade ThreePointersAttempted FreeThrowsMade FreeThrowsAttempted ReboundsOffensive"
    fields += " ReboundsDefensive Assists Steals Blocks Turnovers FoulsPersonal FieldGoalsMade FieldGoalsAttempted"
    official = [
        (
            *(game_id, team["code"] + surname(line["internationalFamilyName"]), seconds(line["sMinutes"])),
            *(line[f"s{field}"] for field in fields.split()),
        )
        for game_id in season.games.game_id
        for team in json.loads(files[f"data-{game_id}.json"])["tm"].values()
        for line in team["pl"].values()
    ]
    assert np.all(np.array(agreement(season, official, "team_and_surname", 2)) >= 0.995)


def test_college_xml(shared_data):
    paths = sorted(shared_data.glob("leagues/college/*.xml"))
    season = season_of(paths)
    assert (len(season.games), (season.games[["away", "home"]] == "COL").sum().sum()) == (8, 7)
    official = []
    for root in (etree.parse(path) for path in paths):
        for line in root.xpath("team/player[@uni!='TM'][stats]"):
            team_and_surname = line.getparent().get("id").upper() + surname(line.get("name").split(",")[0])
            stats = "tp fgm3 fga3 ftm fta oreb dreb ast stl blk to pf fgm fga min"
            *counts, minutes = (int(line.find("stats").get(name)) for name in stats.split())
            official.append((root.find("venue").get("sbid"), team_and_surname, minutes * 60, *counts))
    time, counts = agreement(season, official, "team_and_surname", 60)
    assert (time >= 0.97, counts) == (True, 1)


def wehoop_lines(box):
    box = box.dropna(subset="minutes")
    keys = {"game": "espn-" + box.game_id.astype(str), "key": "espn:" + box.athlete_id.astype(int).astype(str)}
    return box.assign(**keys, seconds=box.minutes * 60)[["game", "key", "seconds", *WEHOOP]].to_numpy().tolist()


def test_wehoop_without_its_box_table_and_beside_the_leagues_feed(shared_data):
    folder = shared_data / "seasons/wnba-2024-wehoop"
    season, box = season_of([folder / "play_by_play_2024.parquet"]), pd.read_parquet(folder / "player_box_2024.parquet")
    box = box[("espn-" + box.game_id.astype(str)).isin(season.games.game_id)]
    assert np.all(np.array(agreement(season, wehoop_lines(box), "player_id", 60)) >= 0.99)
    assert not season.players.name.str.contains("espn:").any()

    def each_second(season):
        stints = season.stints[season.stints.game_id.isin(replaced)]
        return np.repeat(stints.lineup.to_numpy(), (stints.end - stints.start).astype(int))

    league = library.load("wnba-2024")
    result = import_files([folder], into=league)
    both, replaced = result.season, [change.game_id for change in result.changes]
    assert both.games.game_type.value_counts().to_dict() == {"regular": 240, "playoffs": 20, "other": 2}
    assert (both.teams, len(both.players), len(replaced)) == (league.teams, len(league.players), 218)
    assert (each_second(both) == each_second(league)).mean() >= 0.99


def test_wehoops_college_games(shared_data):
    folder = shared_data / "leagues/college"
    season, box = season_of([folder / "wehoop_pbp_2025.csv.gz"]), pd.read_csv(folder / "wehoop_player_box_2025.csv.gz")
    time, counts = agreement(season, wehoop_lines(box), "player_id", 60)
    assert (time, counts >= 0.97) == (1, True)  # the feed lacks three assists


def test_espns_college_game_whose_substitutions_have_a_row_for_each_player(shared_data):
    path = shared_data / "leagues/college/espn_summary_401828387.json"
    season = season_of([path])
    ours = rotations.box_scores(season).set_index("player_id").seconds / 60
    tables = [team["statistics"][0] for team in json.loads(path.read_text())["boxscore"]["players"]]
    gaps = sorted(
        abs(ours[f"espn:{line['athlete']['id']}"] - int(line["stats"][table["keys"].index("minutes")]))
        for table in tables
        for line in table["athletes"]
        if line["stats"]
    )
    assert not season.stints.inferred.any()
    assert (gaps[-2] <= 0.6, gaps[-1] < 1.2) == (True, True)  # the box score has whole minutes


def test_the_g_league(shared_data):
    season = season_of([shared_data / "leagues/g-league"])
    assert (season.games.league[0], season.games.box_gap[0] <= 1) == ("g-league", True)
    assert sorted(rotations.box_scores(season).groupby("team").points.sum()) == [89, 117]
