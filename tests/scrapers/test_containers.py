"""Any table, however it was saved."""

import datetime
import io
import json

import openpyxl
import pandas as pd
import pytest

from lineups import export, library
from lineups.importing import File, import_files
from tests import render, simulator
from tests.reading import imported, refusal, season_of, stints_of, surname

GAME = simulator.simulate(overtimes=1)
TABLES = {name: render_(GAME) for name, render_ in render.FORMATS.items() if name.endswith("csv")}


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def rows_of(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


SAVED_AS = {
    "parquet": lambda frame: frame.to_parquet(),
    "workbook": lambda frame: workbook(Games=[["Our season"], [], *rows_of(frame)]),
    "json lines": lambda frame: frame.to_json(orient="records", lines=True),
    "lists by column": lambda frame: json.dumps(frame.to_dict("list")),
    **{
        orient: lambda frame, orient=orient: frame.to_json(orient=orient)
        for orient in ("columns", "records", "split", "index", "table")
    },
}


def same(season, other):
    return all(season.tables[name].equals(other.tables[name]) for name in ("games", "players", "stints", "events"))


@pytest.mark.parametrize("name", [*TABLES, "stints"])
def test_every_table_in_every_container(name):
    text = TABLES.get(name) or export.csv_bytes(export.stint_table(season_of(TABLES["v2_csv"]))).decode("utf-8-sig")
    clean, frame = season_of(text), pd.read_csv(io.StringIO(text))
    assert [how for how, save in SAVED_AS.items() if not same(season_of(save(frame)), clean)] == []


@pytest.mark.filterwarnings("ignore:.*epoch")
@pytest.mark.parametrize("how", ["parquet", "workbook", "columns", "table"])
def test_dates_that_are_kept_as_dates(how):
    frame = pd.read_csv(io.StringIO(TABLES["plain_csv"]), parse_dates=["date"])
    assert season_of(SAVED_AS[how](frame)).games.date[0] == GAME.date


def test_a_coachs_workbook_as_it_is():
    def sheet(game):
        records = pd.DataFrame(render.plain_records(game, ["BOS"])).drop(columns="game")
        # Excel takes 11:42 for a time of day.
        clocks = [datetime.time(*map(int, clock.split(":"))) for clock in records.clock]
        return rows_of(records.assign(clock=clocks, Remarks="fine"))

    first, second = simulator.season(2)
    result = imported(workbook(Roster=[["Name", "Height"], ["Alfa", 180]], Opener=sheet(first), Rematch=sheet(second)))
    assert (result.refused, result.season.games.game_id.tolist()) == ([], ["Opener", "Rematch"])
    assert result.season.stints.end.tolist()[-1] == 2880
    assert result.notes[:2] == [
        "In file0, these columns were not used: Remarks.",
        "In file0, these sheets hold no games, and were not used: Roster.",
    ]


def test_a_sheet_that_lacks_a_column_is_refused_by_name():
    frame = pd.DataFrame(render.plain_records(GAME))
    result = imported(workbook(Good=rows_of(frame), Bad=rows_of(frame.drop(columns="clock"))))
    assert (len(result.season.games), result.refused) == (1, [("file0, sheet Bad", "it lacks the column clock")])


@pytest.mark.parametrize("how", ["parquet", "workbook"])
def test_a_damaged_container_is_refused(how):
    data = SAVED_AS[how](pd.DataFrame(render.plain_records(GAME)))
    assert "cut off" in refusal(data[: len(data) // 2])
    for at in range(8, len(data), len(data) // 20):
        result = imported(data[:at] + bytes(8) + data[at + 8 :])
        assert result.season or result.refused


def template_rows(form):
    path = library.DATA_FOLDER / f"plain-table-template.{form}"
    if form == "csv":
        return [line.split(",") for line in path.read_text().splitlines()]
    return [list(row) for row in openpyxl.load_workbook(path).worksheets[0].values]


def test_the_two_templates_are_one():
    def own_game(form):
        header, *rows = template_rows(form)
        return [header, *([*row[:-1], int(row[-1]) * 2] for row in rows)]

    assert same(season_of(saved_as("xlsx", own_game("xlsx"))), season_of(saved_as("csv", own_game("csv"))))


def saved_as(form, rows):
    if form == "csv":
        return "\n".join(",".join(map(str, row)) for row in rows)
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_the_templates_example_alone_is_refused(form):
    assert "example game was left out" in refusal((library.DATA_FOLDER / f"plain-table-template.{form}").read_bytes())


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("label", [1, 2])
@pytest.mark.parametrize("team", ["Our team", "Reds"])
def test_the_templates_example_is_left_out_from_above_ones_own_games(form, label, team):
    header, *example = template_rows(form)
    five = [f"Player {number}" for number in range(1, 6)]
    own = [[label, "2031-02-03", team, "Blues", "home", n, "10:00", *five, 9 * n - 9, 8 * n - 8] for n in range(1, 5)]
    result = imported(saved_as(form, [header, *([*row[:2], team, *row[3:]] for row in example), *own]))
    assert (result.refused, result.season.games.game_id.tolist()) == ([], [str(label)])
    assert (result.season.games.date[0], len(result.season.stints)) == ("2031-02-03", 4)
    assert "example game was left out" in result.notes[0]


def test_what_nba_api_users_save():
    games = simulator.season(2)
    for text in (
        json.dumps([json.loads(render.v2_json(game)) for game in games]),
        json.dumps({game.game_id: json.loads(render.live_json(game)) for game in games}),
        json.dumps([{"PlayByPlay": render.v2_records(game), "AvailableVideo": [{"FLAG": 1}]} for game in games]),
        json.dumps([render.v2_records(game) for game in games]),
        "\n".join(map(render.v3_json, games)),
    ):
        assert season_of(text).games.game_id.tolist() == [game.game_id for game in games]


@pytest.mark.parametrize("save", [json.dumps, render.as_csv])
def test_bare_actions_take_their_id_from_the_file_or_a_schedule(save):
    actions = [action | {"timeActual": "2030-11-04T01:10:00.5Z"} for action in render.live_actions(GAME)]
    data, schedule = save(actions).encode(), File("schedule.csv", render.schedule_csv([GAME]).encode())
    for files in ([File(f"pbp_{GAME.game_id}.txt", data)], [File("actions", data), schedule]):
        season = import_files(files).season
        assert (season.games.game_id[0], season.games.date[0]) == (GAME.game_id, GAME.date)
        assert stints_of(season) == GAME.true_stints(surname)


def test_game_rotations_two_tables_together():
    away, home = (render.rotation_records(GAME, team) for team in (GAME.away, GAME.home))
    whole = season_of(render.rotation_json(GAME))
    assert same(season_of(json.dumps({"HomeTeam": home, "AwayTeam": away})), whole)
    files = [File("home.csv", render.as_csv(home).encode()), File("away.csv", render.as_csv(away).encode())]
    season = import_files(files).season
    assert season.stints.equals(whole.stints)
    assert season.games.venue_known[0]
    assert "both teams" in refusal(render.as_csv(home))


def test_a_v2_box_score():
    lines = [
        {"GAME_ID": GAME.game_id, "TEAM_ABBREVIATION": p.team, "PLAYER_ID": p.id, "PLAYER_NAME": p.name}
        | {"START_POSITION": "", "MIN": render.mm_ss(GAME.seconds(p)).replace(":", ".000000:")}
        for roster in GAME.rosters.values()
        for p in roster
    ]
    box = {"resultSets": [render.result_set("PlayerStats", lines), render.result_set("TeamStats", [{"PTS": 1}])]}
    assert season_of(TABLES["v2_csv"], json.dumps(box)).games.box_gap[0] == 0
