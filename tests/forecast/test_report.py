import io
import re
from dataclasses import replace

import pandas as pd
import pypdf
import pytest

from lineups import export, forecast, library
from lineups.season.nights import When
from scrapers.files import File
from scrapers.text.names import same_name
from tests import render, simulator

DAY = "2025-01-22"
# Made up, in the league's layout.
OFFICIAL = """Injury Report: 01/22/25 05:30 PM
Game Date Game Time Matchup Team Player Name Current Status Reason
01/22/2025 07:30 (ET) MEM@OKC Memphis Grizzlies Jackson Jr., Jaren Questionable Injury/Illness - Left Knee; Soreness,
Injury Management
Rookie, Some Out G League - Two-Way
Oklahoma City Thunder Gilgeous-Alexander, Shai Probable Injury/Illness - Right Wrist; Sprain
Williams, Jaylin Out Injury/Illness - Back; Spasms
Page 1 of 2
Injury Report: 01/22/25 05:30 PM
Murray, Jamal Available Trade Pending
08:00 (ET) DEN@ORL Orlando Magic da Silva, Tristan Doubtful Injury/Illness - Illness
Newman, Al Available G League - Two-Way
10:30 (ET) BOS@LAC Boston Celtics NOT YET SUBMITTED
LA Clippers Harden, James Out Rest
01/23/2025 07:00 (ET) MEM@WAS Memphis Grizzlies Jackson Jr., Jaren Out Rest
Page 2 of 2
"""
STATUSES = {
    "Jaren Jackson Jr.": "Questionable",
    "Shai Gilgeous-Alexander": "Probable",
    "Jaylin Williams": "Out",
    "Jamal Murray": "Available",
    "Tristan da Silva": "Doubtful",
    "Al Newman": "Available",
    "James Harden": "Out",
}


def read(season, text, **more):
    return forecast.read_report(season, File("report", text if isinstance(text, bytes) else text.encode()), **more)


def statuses(report, date=DAY):
    return {line.player: line.status for line in report.taken(When(date)).values()}


def pdf(text):
    """One page with each word in a text object of its own, as the league's has."""
    writer = pypdf.PdfWriter()
    page, objects = writer.add_blank_page(800, 3000), pypdf.generic
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = objects.DictionaryObject({objects.NameObject(key): objects.NameObject(name) for key, name in font.items()})
    fonts = objects.DictionaryObject({objects.NameObject("/F"): font})
    page[objects.NameObject("/Resources")] = objects.DictionaryObject({objects.NameObject("/Font"): fonts})
    stream = objects.DecodedStreamObject()
    words = (
        f"BT /F 9 Tf 20 {2980 - 12 * row} Td <{word.encode().hex()}> Tj ET" for row, word in enumerate(text.split())
    )
    stream.set_data("\n".join(words).encode())
    page.replace_contents(stream)
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        str,
        pdf,
        lambda text: " ".join(text.split()),
        lambda text: "\r\n".join(text.replace("Gilgeous-", "Gilgeous- ").split()),
        lambda text: text.replace(" Jr., ", "Jr.,").replace("Orlando Magic", "OrlandoMagic").replace(" YET ", "YET"),
        lambda text: text.replace(" ", "\xa0").encode("utf-16"),
    ],
)
def test_the_leagues_report_is_read_however_its_lines_break(nba, saved):
    report, night = read(nba, saved(OFFICIAL)), When(DAY)
    assert statuses(report) == STATUSES
    assert statuses(report, "2025-01-23") == {"Jaren Jackson Jr.": "Out"}
    assert [line.team for line in report.taken(night).values()] == ["MEM", "OKC", "OKC", "OKC", "ORL", "ORL", "LAC"]
    # Denver has no rows, and so nobody to report. Washington's may have been cut off.
    assert {team for team in nba.teams if report.is_in_hand(team, night)} == {"MEM", "OKC", "DEN", "ORL", "LAC"}
    assert not report.is_in_hand("WAS", When("2025-01-23"))
    lines = report.table(night)
    assert len(lines) == 9
    assert lines.loc[lines["in_doubt"], "player"].tolist() == ["Jamal Murray"]  # who has not played for that team
    assert lines.set_index("player").loc["Shai Gilgeous-Alexander", "chance"] == 0.96


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Clayton Jr., Walter", {}),
        ("Porter Jr., Craig", {"Craig Porter Jr.": "Out"}),
        ("Jayson Tatum, Boston", {"Jayson Tatum": "Out"}),
        ("Murray, Jamal Available", {"Jamal Murray": "Available"}),
        ("Paul George - Probable", {"Paul George": "Probable"}),
        ("Jayson Tatum (back)", {"Jayson Tatum": "Out"}),
        ("Jakob Poeltl is expected to play", {"Jakob Poeltl": "Probable"}),
        ("Jakob Poeltl is not expected to play", {"Jakob Poeltl": "Doubtful"}),
        ("Paul George returns tonight", {}),
        ("Paul George - no longer on injury report", {}),
        ("Tyrese Maxey - minutes restriction", {}),
        ("Steph Curry - out", {"Stephen Curry": "Out"}),
        ("Jackson Jr., Jaren", {"Jaren Jackson Jr.": "Out"}),
        ("Jackson, Jr., Jaren (Q)", {"Jaren Jackson Jr.": "Questionable"}),
        ("1. nikola jokic (wrist) is a game-time decision", {"Nikola Jokić": "Questionable"}),
        ("LAL: LeBron James (ankle) won’t play", {"LeBron James": "Out"}),
        ("Chris Paul, George Williams", {"Chris Paul": "Out"}),
        ("Chris Paul, George Hill", {"Chris Paul": "Out"}),
        ("Karl-Anthony Towns; N. Jokic", {"Karl-Anthony Towns": "Out", "Nikola Jokić": "Out"}),
        ("Jayson Tatum out, Jaylen Brown probable", {"Jayson Tatum": "Out", "Jaylen Brown": "Probable"}),
        (
            "Out: Jayson Tatum, Al Horford. Probable: Jaylen Brown",
            {"Jayson Tatum": "Out", "Al Horford": "Out", "Jaylen Brown": "Probable"},
        ),
        ("Doubtful\nAl Horford\nJaylen Brown (in)", {"Al Horford": "Doubtful", "Jaylen Brown": "Available"}),
        ("Al Horford out\nAl Horford probable", {"Al Horford": "Probable"}),
        ("team,player,status\nATL,Caris LeVert,Probable\nCLE,Caris LeVert,Out", {"Caris LeVert": "Probable"}),
        ("Washington Wizards\nAlexandre Sarr probable", {"Alex Sarr": "Probable"}),
    ],
)
def test_a_plain_list_gives_each_whole_name_its_own_status(nba, text, meant):
    assert statuses(read(nba, text)) == meant


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Jokic", "If it is Nikola Jokić, write that name"),
        ("Walter", "no player's whole name"),
        ("J. Williams", "could be Jalen Williams or Jaylin Williams"),
        ("Jamal Murray, upgraded from doubtful to probable", "no one clear status"),
        ("Jamal Murray is not out", "no one clear status"),
        ("player,status\nJamal Murray,ankle", "no one clear status"),
        ("team,player,status\nDEN,Jamal Muray,Out", "If it is Jamal Murray"),
        ("Milwaukee Bucks\nThanasis Antetokounmpo", "Giannis"),
    ],
)
def test_nobody_is_guessed_and_the_line_says_why(nba, text, why):
    report = read(nba, text)
    assert not statuses(report)
    lines = report.table(When(DAY))
    assert lines["in_doubt"].all()
    assert why in lines["meaning"].iloc[0]


def test_only_a_team_that_stands_apart_takes_a_player(nba):
    lines = read(
        nba, "Jamal Murray out against Miami\nAaron Gordon (Heat)\nOrlando\nAl Horford\nDenvr\nKyle Lowry"
    ).lines
    assert [line.team for line in lines if line.player_id] == ["", "MIA", "ORL", ""]


@pytest.mark.parametrize("kind", ["csv", "tabs", "xlsx"])
def test_a_table_carries_its_date_and_team_down(nba, kind):
    table = pd.DataFrame(
        [
            ["01/22/2025", "DEN@BOS", "Denver Nuggets", "Murray, Jamal", "Questionable"],
            ["", "", "", "Jokic, Nikola", "OUT"],
            ["", "", "Boston Celtics", "", "NOT YET SUBMITTED"],
        ],
        columns=["Game Date", "Matchup", "Team", "Player Name", "Current Status"],
    )
    saved = {"csv": export.csv_bytes(table), "tabs": table.to_csv(sep="\t", index=False)}
    report = read(nba, saved.get(kind) or export.workbook_bytes({"Report": table}))
    assert statuses(report) == {"Jamal Murray": "Questionable", "Nikola Jokić": "Out"}
    assert report.submitted == {(DAY, "DEN")}
    assert report.games == ((DAY, "DEN", "BOS"),)


def test_someone_with_no_game_yet_comes_from_the_season_before(nba):
    season = library.load("nba-2025-26")
    gone = min(nba.names.keys() - season.names.keys())
    (line,) = read(season, f"Denver Nuggets\n{nba.names[gone]} probable", prior=nba).lines
    assert (line.player_id, line.team) == (gone, "DEN")


def test_what_is_no_report_is_refused_with_its_cause(nba):
    jumbled = "Denver Nuggets\n" + "\n".join(list(nba.names.values())[:40])
    causes = {
        pdf(OFFICIAL)[:300]: "cut off",
        pdf(""): "no text",
        b"x " * 150_000: "200,000 characters",
        b"x" * 6_000_000: "5 MB",
        b"player,status\n": "names no player",
        b"<html></html>": "a PDF, plain text, or a table",
        jumbled.encode(): "out of order",
    }
    for data, cause in causes.items():
        with pytest.raises(ValueError, match=cause):
            read(nba, data)


def test_every_status_in_the_leagues_reports_is_found_and_none_is_anothers(nba, shared_data):
    folder = shared_data / "injuries"
    truth = pd.read_csv(folder / "statuses.csv", dtype=str)
    for path in sorted(folder.glob("*.pdf")):
        date = re.findall(r"\d{4}-\d\d-\d\d", path.name)[0]
        if date < nba.games["date"].min():
            continue
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
        report = forecast.read_report(nba, path)
        assert read(nba, text) == read(nba, " ".join(text.split())) == replace(report, sources=("report",))
        assert len(report.lines) == len(re.findall(r"\b(?:Out|Doubtful|Questionable|Probable|Available)\b", text))
        lines = [line for line in report.lines if line.date == date]
        for key, name, status in truth.loc[truth["date"] == date, ["player_id", "name", "status"]].to_numpy():
            his = [
                line
                for line in lines
                if line.player_id == key or (key not in nba.names and same_name(line.player, name))
            ]
            assert {line.status.lower() for line in his} == {status}, name
        for line in lines:
            surname, _, rest = line.line.partition(", ")
            assert same_name(line.player, f"{rest.partition(f' {line.status}')[0]} {surname}") or line.note


def test_an_empty_line_ends_a_teams_list_and_a_new_team_is_shown_for_checking(nba):
    lines = read(nba, "Bulls\n\nCoby White questionable\nJamal Murray probable\n\nRJ Barrett - probable").lines
    assert [(line.team, line.in_doubt) for line in lines] == [("CHI", False), ("CHI", True), ("", False)]
    assert "joined Chicago Bulls" in lines[1].note


def test_a_shortened_given_name_is_the_same_player_in_a_request(nba):
    assert forecast.read_news(nba, "BKN", without=["Cam Johnson"]) == forecast.read_news(
        nba, "BKN", without=["Cameron Johnson"]
    )


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Nikola Jokic - DTD", {"Nikola Jokić": "Questionable"}),
        ("Aaron Gordon - Prob", {"Aaron Gordon": "Probable"}),
        ("player,notes\nNikola Jokic,DTD\nAaron Gordon,calf", {"Nikola Jokić": "Questionable", "Aaron Gordon": "Out"}),
        ("Jamal Murray is out 2-3 weeks with a sprained left ankle", {"Jamal Murray": "Out"}),
        ("Jamal Murray out against Miami", {"Jamal Murray": "Out"}),
        ("Injuries:\n2) Jamal Murray, PG (plantar fasciitis)", {"Jamal Murray": "Out"}),
    ],
)
def test_usual_abbreviations_and_reasons_are_understood(nba, text, meant):
    assert statuses(read(nba, text)) == meant


@pytest.mark.parametrize(
    "text",
    [
        "Nikola Jokic 50/50",
        "Russell Westbrook in for Jamal Murray",
        "Russell Westbrook for Jamal Murray",
        "Nikola Jokic - ankle is fine",
        "Nikola Jokic back",
        "Nikola Jokic out?",
        "Nikola Jokic out of the protocol",
        "Starters:\nNikola Jokic",
        "player,status\nNikola Jokic,out of the woods",
        "player,team,chance\nNikola Jokic,DEN,50%",
    ],
)
def test_a_line_with_unknown_words_rules_nobody_out(nba, text):
    report = read(nba, text)
    assert not statuses(report)
    assert report.table(When(DAY))["in_doubt"].all()


def test_half_of_a_double_surname_is_taken_and_shown_for_checking(wnba):
    for text in ("team,player,status\nNYL,Betnijah Laney,Out", "Betnijah Laney,Out"):
        (line,) = read(wnba, text).lines
        assert (line.player, line.status, line.in_doubt) == ("Betnijah Laney-Hamilton", "Out", True)


def test_an_ambiguous_date_is_settled_by_the_night_or_else_by_the_season(nba):
    table = "gameDate,team,player,status\n{},Denver Nuggets,Jamal Murray,Out"
    assert read(nba, table.format("02/08/2025")).dates == ["2025-02-08"]
    assert read(nba, table.format("02/03/2025"), date="2025-03-02").dates == ["2025-03-02"]
    assert read(nba, table.format("02/03/2025"), date="2025-02-03").dates == ["2025-02-03"]
    with pytest.raises(ValueError, match="day or its month first"):
        read(nba, table.format("02/03/2025"))


def test_one_long_line_takes_work_and_room_in_proportion(nba, monkeypatch):
    scanned, split = [], re.split
    monkeypatch.setattr(re, "split", lambda pattern, text: scanned.append(len(text)) or split(pattern, text))
    text = "Jamal Murray, " * 500
    report = read(nba, text)
    assert sum(scanned) < 100 * len(text)
    assert sum(len(line.line) for line in report.lines) < 2 * len(text)


@pytest.mark.parametrize("kind", [render.v2_csv, render.plain_csv])
def test_play_by_play_is_no_injury_report(nba, kind):
    with pytest.raises(ValueError, match="play-by-play or box score, not an injury report"):
        read(nba, kind(simulator.simulate(1)))


def test_no_real_game_file_passes_for_an_injury_report(nba, shared_data):
    for path in shared_data.glob("games/other/*"):
        with pytest.raises(ValueError, match="injury report"):
            forecast.read_report(nba, path)
