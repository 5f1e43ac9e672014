import codecs
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from scrapers import formats
from scrapers.files import File
from scrapers.reading import read
from tests import render, render_leagues, simulator
from tests.reading import imported, refusal, season_of, stints_of, surname

FORMATS = render.FORMATS | render_leagues.FORMATS
WITHOUT_POINTS = {"rotation_csv", "rotation_json"}
UNDATED = {
    "v2_csv",
    "v2_json",
    "v3_csv",
    "v3_json",
    "live_json",
    "live_csv",
    "euroleague_json",
    "euroleague_csv",
    "fiba_json",
    *WITHOUT_POINTS,
}
CSV_FORMATS = [name for name in FORMATS if name.endswith("csv")]


def truth(game, name):
    stints = game.true_stints(surname)
    return [(*stint[:5], None, None) for stint in stints] if name in WITHOUT_POINTS else stints


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_every_format_gives_the_true_stints(name, seed):
    game = simulator.simulate(seed, overtimes=seed)
    season = season_of(FORMATS[name](game))
    assert stints_of(season) == truth(game, name)
    assert not season.stints.inferred.any()
    (row,) = season.games.itertuples()
    assert (row.away, row.home, row.periods, row.game_type) == ("BOS", "DEN", 4 + seed, "regular")
    assert season.games.date.isna().all() if name in UNDATED else row.date == game.date
    if name not in WITHOUT_POINTS:
        assert (row.away_points, row.home_points) == game.rows[-1].score


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_true_counts_each_in_its_players_stint(name):
    game = simulator.simulate(3, overtimes=1)
    season = season_of(FORMATS[name](game))
    events = season.events.merge(season.stints, on=["game_id", "team", "stint"])
    counts = Counter(zip(events.player_id.map(season.names).str.split().str[-1], events.kind, strict=True))
    if name in (*WITHOUT_POINTS, "plain_csv"):
        assert (len(counts), season.games.foul_limit.isna().all()) == (0, True)
    else:
        assert counts == game.true_counts(surname)
        assert all(row.player_id in row.lineup and row.start <= row.time <= row.end for row in events.itertuples())
        assert season.games.foul_limit[0] == (5 if name in render_leagues.FORMATS else 6)


def test_the_manual_lists_every_format():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text()
    assert [known.name for known in formats.FORMATS if f"| {known.name} |" not in manual] == []


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in (*WITHOUT_POINTS, "plain_csv")])
def test_a_feed_without_substitutions_is_refused(name):
    game = simulator.simulate()
    game.rows = [row._replace(fives=game.rows[0].fives) for row in game.rows if row.kind != "sub"]
    assert "no substitutions" in refusal(FORMATS[name](game))


def test_fives_that_are_mostly_guessed_are_refused():
    game = simulator.simulate()
    first = next(row for row in game.rows if row.kind == "sub")
    game.rows = [row for row in game.rows if row.kind != "sub" or row is first]
    assert "would be a guess" in refusal(render.v2_csv(game))


@pytest.mark.parametrize("name", ["v2_csv", "v3_csv", "live_csv", "bigdataball_csv", "plain_csv", "stats_page"])
@pytest.mark.parametrize("which", [0, 1, 7, -1])
def test_one_stray_team_code_changes_nothing(name, which):
    text = FORMATS[name](simulator.simulate())
    at = list(re.finditer("DEN|(?<=<td>)Den", text))[which].end()
    clean, season = season_of(text), season_of(f"{text[:at]}.{text[at:]}")
    for table in ("games", "players", "stints", "plays", "events"):
        assert season.tables[table].equals(clean.tables[table])


@pytest.mark.parametrize("error", [TypeError, AttributeError, KeyError])
def test_a_fault_of_ours_is_not_blamed_on_the_file(error, monkeypatch):
    def faulty(*_):
        raise error

    monkeypatch.setattr(formats.playbyplay_v2, "league_game", faulty)
    with pytest.raises(error):
        imported(render.v2_csv(simulator.simulate()))


def test_a_stats_page_may_list_the_newest_event_first():
    game = simulator.simulate()
    assert stints_of(season_of(render.stats_page(game, newest_first=True))) == game.true_stints(surname)


def test_live_data_goes_by_order_number():
    game = simulator.simulate()
    document = json.loads(render.live_json(game))
    random.Random(0).shuffle(document["game"]["actions"])
    assert stints_of(season_of(json.dumps(document))) == game.true_stints(surname)


def test_basketball_reference_short_rows_and_namesakes():
    rosters = {team: simulator.roster(team) for team in ("BOS", "DEN")}
    rosters["BOS"][1] = rosters["BOS"][1]._replace(first="Goalie", last="Alfa")
    game = simulator.simulate(rosters=rosters)
    page = render.bbref_page(game).replace("</tr>\n<tr><td>", "</tr>\n<tr><td>0:05.0</td></tr><tr><td>", 3)
    season = season_of(page)
    assert {"Gu. Alfa", "Go. Alfa"} <= set(season.players.name)
    assert [stint[:4] for stint in stints_of(season)] == [stint[:4] for stint in game.true_stints()]


@pytest.mark.parametrize(
    ("game_id", "game_type"),
    [("0013000001", "preseason"), ("0043000101", "playoffs"), ("0053000101", "playoffs"), ("0063000001", "other")],
)
def test_the_league_id_gives_the_game_type(game_id, game_type):
    game = simulator.simulate()
    game.game_id = game_id
    assert season_of(render.v2_csv(game)).games.game_type[0] == game_type


@pytest.mark.parametrize(("date", "game_type"), [("2014-10-20", "preseason"), ("2015-04-18", "playoffs")])
def test_the_date_gives_a_stats_page_its_game_type(date, game_type):
    game = simulator.simulate()
    game.date = date
    assert season_of(render.stats_page(game)).games.game_type[0] == game_type


def excel_clock(text):
    return re.sub(r"(?<=,)(\d\d?:\d\d)(?=,)", r"\1:00", text)


def separated(text, separator):
    """The commas within names, which a space and a word follow, stay."""
    return re.sub(r",(?! \w)", separator, text)


SAVED_AS = {
    "semicolons": lambda text: separated(text, ";"),
    "tabs in UTF-16": lambda text: separated(text, "\t").encode("utf-16"),
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "other letter case": lambda text: text[: text.index("\n")].swapcase() + text[text.index("\n") :],
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "a title": lambda text: f"Exported games, 2030\n\n{text}",
    "an index column": lambda text: "".join(f"{n or ''},{line}" for n, line in enumerate(text.splitlines(True))),
    "tabs and an index": lambda text: "".join(f"\t{line}" for line in separated(text, "\t").splitlines(True)),
    "a row of totals": lambda text: text + "Total,,,5,12,99\n",
    "ids as numbers": lambda text: re.sub(r"\b(9000\d{3})\b", r"\1.0", text.replace("0023000001", "23000001")),
    "NA from R": lambda text: re.sub(r"(?<=,)(?=,|\n)", "NA", text),
    "clocks from Excel": excel_clock,
    "a date in words": lambda text: text.replace("2030-11-03", "3 Nov 2030"),
    "every row twice": lambda text: text + text,
}


@pytest.mark.parametrize("name", CSV_FORMATS)
@pytest.mark.parametrize("how", SAVED_AS)
def test_csv_as_people_save_it(name, how):
    game = simulator.simulate()
    assert stints_of(season_of(SAVED_AS[how](FORMATS[name](game)))) == truth(game, name)


def test_accents_survive_a_windows_encoding():
    text = render.v2_csv(simulator.simulate()).replace("Echo", "Écho")
    assert "Guard Écho" in set(season_of(text.encode("cp1252")).players.name)


@pytest.mark.parametrize("name", CSV_FORMATS)
def test_a_season_in_one_file_loses_only_its_bad_game(name):
    first, second, third = (FORMATS[name](game).splitlines(True) for game in simulator.season(3))
    result = imported("".join(first + second[1 : len(second) // 3] + third[1:]))
    assert len(result.season.games) == 2
    assert [re.sub(r"game (espn-|2030_)?0*(230*)?", "", refused.name) for refused in result.refused] == ["file0, 2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Dear coach,\nsee you on Monday.", "not play-by-play"),
        ("<html><body>Hello</body></html>", "no play-by-play"),
        ('{"game": {"actions": [', "cut off"),
        ('{"weather": "fine"}', "not play-by-play"),
        ("[" * 100_000, "damaged"),
        (b"\x89PNG\r\n", "picture"),
        (bytes(range(256)) * 20, "not play-by-play"),
        ("game,date,team,period,player1,player2,player3,player4,player5\n", "lacks the column clock"),
        ("<html><title>NCAA Statistics</title></html>", "use the game's XML file"),
        ("{}", "use get_json()"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        (b"PAR1....", "Parquet file is cut off"),
        ("GAME_ID,EVENTNUM,EVENTMSGTYPE,PERIOD\n1,1,1,1\n", "use PlayByPlayV3"),
    ],
    ids=range(14),
)
def test_foreign_files_are_refused_with_the_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("name", [name for name in FORMATS if "rotation" not in name and name != "plain_csv"])
@pytest.mark.parametrize("rows_lost", [1, 30, 150])
def test_an_unfinished_game_is_refused(name, rows_lost):
    game = simulator.simulate()
    del game.rows[-rows_lost:]
    assert "unfinished" in refusal(FORMATS[name](game))


def test_a_game_level_after_regulation_is_unfinished():
    game = next(g for g in map(simulator.simulate, range(50)) if 0 < g.rows[-1].score[0] - g.rows[-1].score[1] <= 3)
    away, home = game.rows[-1].score
    last = game.rows.pop()
    game.rows += [
        last._replace(kind="free throw", player=last.fives[1][0], points=1, score=(away, n + 1))
        for n in range(home, away)
    ]
    game.rows.append(last)
    assert "level" in refusal(render.v2_csv(game))


def damaged(text, random_):
    """The text cut, reordered or corrupted, in pieces that are rows where it has any."""
    pieces = text.splitlines(True) if text.count("\n") > 9 else re.split(r"(?<=\}, )", text)
    at, other = random_.randrange(len(pieces)), random_.randrange(len(pieces))
    match random_.randrange(6):
        case 0:
            return text[: random_.randrange(len(text))]
        case 1:
            del pieces[at : at + random_.choice((1, 5, 60))]
        case 2:
            pieces[at], pieces[other] = pieces[other], pieces[at]
        case 3:
            pieces[at + 1 : -2] = random_.sample(pieces[at + 1 : -2], len(pieces[at + 1 : -2]))
        case 4:
            for _ in range(5):
                at = random_.randrange(len(pieces))
                odd = random_.choice(["", "0", "7", "-1", "99999999999", "null", "1e999", '"', "Alfa", "|"])
                word = random_.choice(re.findall(r"\w+", pieces[at]) or ["x"])
                pieces[at] = pieces[at].replace(word, odd, 1)
        case 5:
            return re.sub("Alfa|9000000", lambda m: random_.choice([m[0], {"Alfa": "Golf"}.get(m[0], "9000006")]), text)
    return "".join(pieces)


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_gives_valid_stints_or_a_named_refusal(name):
    random_ = random.Random(name)
    text = FORMATS[name](simulator.simulate(4, overtimes=1))
    for _ in range(25):
        result = imported(damaged(text, random_))
        assert result.season or result.refused
        assert all(refused.name.startswith("file0") and refused.cause for refused in result.refused)
        if result.season:
            stints = result.season.stints
            assert (stints.lineup.str.split("|").map(lambda five: len(set(five))) == 5).all()
            lengths = set((stints.end - stints.start).groupby([stints.game_id, stints.team]).sum())
            assert lengths <= {simulator.elapsed(periods, 0) for periods in range(4, 8)}


def with_an_odd_field(document, random_):
    """The JSON document with one field, at any depth, gone or of another type."""
    parent = document
    while True:
        key = random_.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not isinstance(parent[key], dict | list) or not parent[key] or random_.random() < 0.2:
            break
        parent = parent[key]
    parent[key] = random_.choice([None, 7, -1, 1e99, "", "x", [], [1], {}, {"x": 1}, True])
    if random_.random() < 0.2:
        del parent[key]
    return json.dumps(document)


@pytest.mark.parametrize("name", [name for name in FORMATS if name.endswith("json")])
def test_json_with_an_odd_field_is_read_or_refused(name):
    random_, text = random.Random(name), FORMATS[name](simulator.simulate())
    for _ in range(25):
        reading = read([File("odd.json", with_an_odd_field(json.loads(text), random_).encode())])
        assert reading.games or reading.refused
