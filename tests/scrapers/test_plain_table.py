import pytest

from lineups import export, library
from lineups.importing import Lengths, import_files, likely_slips, merge_players
from lineups.season import find_player
from scrapers.files import File
from scrapers.reading import read
from tests.reading import imported, refusal, season_of

HALVES = """game,date,team,period,clock,player1,player2,player3,player4,player5,team_score,opponent_score
1,2030-01-20,Reds,1,20:00,4,5,0,00,23,0,0
1,2030-01-20,Reds,1,11:30,4,5,0,00,9,14,10
1,2030-01-20,Reds,2,20:00,4,5,0,00,23,30,31
1,2030-01-20,Reds,2,0:00,,,,,,61,60
"""


def spans(season):
    return (
        season.stints[["start", "end", "points_for", "points_against"]].astype(object).fillna("?").to_numpy().tolist()
    )


def test_halves_shirt_numbers_and_scores():
    season = season_of(HALVES)
    assert spans(season) == [[0, 510, 14, 10], [510, 1200, 16, 21], [1200, 2400, 31, 29]]
    assert set(season.players.name) == {"#4", "#5", "#0", "#00", "#23", "#9"}


def test_what_was_not_recorded_is_missing():
    season = season_of(HALVES.replace("14,10", ",").replace("1,2030-01-20,Reds,2,0:00,,,,,,61,60\n", ""))
    assert spans(season) == [[0, 510, "?", "?"], [510, 1200, "?", "?"], [1200, 2400, "?", "?"]]
    assert season.stints.possessions_for.isna().all()
    assert season.games[["home", "home_points"]].isna().all(axis=None)
    assert not season.games.venue_known[0]


@pytest.mark.parametrize(
    "typed",
    [
        HALVES.replace("\n1,2030-01-20,Reds,1,11", "\n,,,,11"),
        HALVES.replace("Reds,2", "REDS ,H2"),
        HALVES.replace("game,date,team,period,clock,player1", "Game ID,Date,Team,Half,Time left,Player 1"),
        HALVES.replace("2030-01-20", "20/01/2030"),
        HALVES.replace(",20:00,", ",8:00:00 PM,").replace("11:30", "11:30:00 AM").replace(",0:00,", ",12:00:00 AM,"),
        HALVES.replace(",23,", ",#23,").replace(",9,", ",9.0,"),
        HALVES + "Kept by the bench,,,\n",
        HALVES.replace(",9,", ",09,").replace("2,0:00,", "Final,,"),
    ],
    ids=range(8),
)
def test_as_people_type_it(typed):
    clean, season = season_of(HALVES), season_of(typed)
    assert season.stints.equals(clean.stints)
    assert season.games.equals(clean.games)


def test_a_clock_that_counts_up_needs_the_length():
    text = HALVES.replace(",0:00,", ",END,").replace("20:00", "0:00").replace("END", "20:00").replace("11:30", "8:30")
    assert "set the period's length" in refusal(text)
    assert spans(season_of(text, lengths=Lengths(2, 20))) == spans(season_of(HALVES))


def test_short_halves_must_be_declared():
    text = HALVES.replace("20:00", "14:00")
    assert "set two periods" in refusal(text)
    assert spans(season_of(text, lengths=Lengths(periods=2)))[-1][:2] == [840, 1680]
    assert spans(season_of(text.replace("period", "half")))[-1][:2] == [840, 1680]
    assert "Taken as 2 periods of 14 minutes" in imported(text.replace("Reds,2", "Reds,2nd half")).notes[0]


def test_overtime_and_a_period_with_no_opening_row():
    text = HALVES.replace("Reds,2,20:00", "Reds,2,15:00").replace("2,0:00,,,,,", "OT,4:00,4,5,0,00,9")
    stints = season_of(text).stints
    assert stints.end.tolist() == [510, 1200, 1500, 2400, 2640]
    assert stints.inferred.tolist() == [False, False, True, False, False]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2030-01-20", "01/02/2030", "day or its month first"),
        ("0,00,9", "0,00,4", "4 different players"),
        ("11:30", "11.30", "at 11.30 in period 1: its clock is unclear"),
        ("11:30", "1:75", "its clock is unclear"),
        ("Reds,2,20:00", "Reds,1,15:00", "earlier than the row above"),
        ("Reds,2,0:00", "Reds,11,0:00", "no row in period 3"),
        ("20,Reds,1,11:30", "21,Reds,1,11:30", "two dates"),
        ("2030-01-20", "26-01-20", "year first or last"),
        ("11:30", "soon", "not a clock time"),
        ("30,31", "3,31", "falls from 14-10 to 3-31"),
        ("Reds,2,20:00", "Reds,2,25:00", "outside a period of 20 minutes"),
    ],
)
def test_mistakes_are_named(old, new, cause):
    assert cause in refusal(HALVES.replace(old, new))


def test_two_teams_that_share_a_label_and_numbers_stay_apart():
    season = season_of(HALVES, HALVES.replace("Reds", "Blues"))
    assert (len(season.games), len(season.players)) == (2, 12)
    assert len(imported(HALVES.replace("Reds", "Blues"), into=season).season.games) == 2


def test_typing_slips_are_pointed_out_and_merged():
    text = HALVES.replace(",23,", ",Guard Foxtrot,").replace(",9,", ",Guard Foxtort,").replace(",4,", ",Guard Foxhole,")
    season = season_of(text)
    (slip,) = likely_slips(season).itertuples()
    assert (slip.slip, slip.keep) == ("Guard Foxtort", "Guard Foxtrot")
    merged = merge_players(season, slip.slip_id, slip.keep_id)
    assert spans(merged) == [[0, 1200, 30, 31], [1200, 2400, 31, 29]]
    assert "Guard Foxtort" not in set(merged.players.name)
    with pytest.raises(ValueError, match="on court together"):
        merge_players(season, "guard-foxhole", slip.keep_id)


def test_a_label_names_one_game_only_with_its_date_score_or_fives():
    undated = HALVES.replace("2030-01-20", "")
    assert len(season_of(undated, undated.replace("11:30", "4:44").replace("61,", "62,")).games) == 2
    assert len(season_of(undated, undated.replace("61,60", "62,60")).games) == 1
    assert len(season_of(HALVES, HALVES.replace("11:30", "4:44")).games) == 1
    assert len(season_of(HALVES, HALVES.replace("01-20", "01-21")).games) == 1
    assert len(season_of(HALVES, HALVES.replace("01-20", "01-21").replace("61,60", "70,60")).games) == 2
    assert len(season_of(HALVES + HALVES.replace("01-20", "01-21")).games) == 2


def test_a_corrected_name_makes_no_second_game_unless_nothing_else_tells():
    undated = HALVES.replace("2030-01-20", "")
    corrected = imported(undated.replace(",9,", ",8,"), into=season_of(undated)).season
    assert (len(corrected.games), "8" in " ".join(corrected.players.name)) == (1, True)
    unscored = "\n".join(line.rsplit(",", 2)[0] for line in undated.splitlines())
    both = imported(unscored.replace(",9", ",8"), into=season_of(unscored))
    assert both.season.games.game_id.tolist() == ["1", "1 (2)"]
    assert "“1 (2)” is kept beside “1”" in both.notes[0]


def against(opponent, label="1", date="2030-01-20"):
    """The rows of HALVES as another game, without the header."""
    return "".join(f"{row},{opponent}\n" for row in HALVES.replace("1,2030-01-20", f"{label},{date}").split()[1:])


HEADER = HALVES.split()[0] + ",opponent\n"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Blues", "Bleus"),
        ("Reds", "Red"),
        ("2030-", "2029-"),
        ("1,2030", "7,2030"),
        ("2030-01-20", ""),
        ("11:30", "11:20"),
    ],
)
def test_a_mended_sheet_replaces_its_game(right, wrong):
    sheet = HEADER + against("Blues")
    mended = imported(sheet, into=season_of(sheet.replace(right, wrong))).season
    assert mended.digest == season_of(sheet).digest


def test_a_growing_sheet_counts_each_game_once():
    first, rematch = against("Blues", "Blues"), against("Blues", "Blues", "2030-01-27")
    season = imported(HEADER + first + rematch, into=season_of(HEADER + first)).season
    assert season.games.date.tolist() == ["2030-01-20", "2030-01-27"]
    assert imported(HEADER + first + rematch, into=season).season.digest == season.digest


def test_a_forgotten_game_can_renumber_the_others():
    held = season_of(HEADER + against("Blues") + against("Greens", "2", "2030-01-27"))
    sheet = HEADER + against("Golds", "1", "2030-01-13") + against("Blues", "2") + against("Greens", "3", "2030-01-27")
    assert imported(sheet, into=held).season.digest == season_of(sheet).digest


def test_games_stored_apart_stay_apart():
    held = season_of(HEADER + against("Blues") + against("Blues", "2"))
    assert len(imported(HEADER + against("Greens", "3", "2030-02-01"), into=held).season.games) == 3


def test_the_latest_week_in_a_folder_wins(tmp_path):
    (tmp_path / "week9.csv").write_text(HALVES)
    (tmp_path / "week10.csv").write_text(HALVES.replace("61,60", "65,60"))
    assert import_files([tmp_path]).season.games.away_points.tolist() == [65]


def test_scores_as_coaches_write_them():
    expected = spans(season_of(HALVES))
    assert spans(season_of(HALVES.replace("1,2030-01-20,Reds,2,0:00", ",,,,"))) == expected
    assert spans(season_of(HALVES.replace("team_score,opponent_score", "Us,Them"))) == expected
    assert any("No points for 1 game" in note for note in imported(HALVES.replace("_score", " pts?")).notes)


@pytest.mark.parametrize(
    ("last", "periods"), [(["5,6:00", "6,6:00"], 6), (["5,3:00", "6,3:00"], 4), (["OT,6:00", "2OT,6:00"], 4)]
)
def test_six_periods_of_one_length_are_no_overtime(last, periods):
    rows = [f"1,Reds,{moment},1,2,3,4,5" for moment in [*(f"{period},6:00" for period in range(1, 5)), *last]]
    games = season_of("\n".join(["game,team,period,clock,p1,p2,p3,p4,p5", *rows])).games
    assert (games.periods[0], games.regulation_periods[0]) == (6, periods)


def test_a_given_name_alone_is_pointed_out_and_found():
    season = season_of(HALVES.replace(",23,", ",Guard Foxtrot,").replace(",9,", ",Guard,"))
    assert likely_slips(season)[["slip", "keep"]].to_numpy().tolist() == [["Guard", "Guard Foxtrot"]]
    assert find_player(season_of(HALVES.replace(",23,", ",Guard Foxtrot,")), "guard") == "guard-foxtrot"


def test_a_merge_can_stay_in_the_command_once_the_sheet_is_mended(cli, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(
        HALVES.replace(",23,", ",Guard Foxtrot,").replace(",9,", ",Guard Golf,")
    )
    outcome = cli("import", sheet, "--name", "ours", "--merge", "Golf=Guard Foxtrot")
    assert (outcome.status, len(library.load("ours").players)) == (0, 6)
    assert "nothing to merge" in outcome.out


def test_a_label_that_looks_like_a_league_id_comes_back_from_an_export():
    season = season_of(HALVES.replace("1,2030", "12052025,2030"))
    assert season_of(export.csv_bytes(export.stint_table(season))).games.game_id.tolist() == ["12052025"]


def test_a_team_is_one_across_files_in_any_letter_case():
    season = season_of(HALVES, HALVES.replace("1,2030-01-20,Reds", "2,2030-01-27,REDS"))
    assert (season.teams, len(season.games), len(season.players)) == (["Reds"], 2, 6)


def test_two_teams_must_agree_on_the_score():
    assert "different scores" in refusal(HALVES + HALVES.replace("Reds", "Blues"))


def test_game_types():
    def typed(word):
        return HALVES.replace("\n1,", f"\n{word},1,").replace("game,", "game_type,game,")

    assert [season_of(typed(word)).games.game_type[0] for word in ("Friendly", "Play-offs")] == [
        "preseason",
        "playoffs",
    ]
    assert "not one of" in refusal(typed("Premier"))


def test_a_setting_says_whether_the_day_comes_first():
    sheet = File("sheet", HALVES.replace("2030-01-20", "2/5/2030").encode())
    assert [read([sheet], day_first=first).games[0].date for first in (True, False)] == ["2030-05-02", "2030-02-05"]


@pytest.mark.parametrize("bad", ["31/31/2030", "2030-02-30", "soon", "2/5/2030"])
def test_one_bad_date_refuses_only_its_own_game(bad):
    result = imported(HEADER + against("Blues") + against("Greens", "2", bad))
    assert (len(result.season.games), [name for name, _ in result.refused]) == (1, ["file0, game 2"])


def with_column(name, *cells):
    return "".join(f"{row},{cell}\n" for row, cell in zip(HALVES.split(), (name, *cells), strict=True))


@pytest.mark.parametrize(
    "cells",
    [(0, 15, 35, 71), ("", 15, 35, 71), (15, 20, 36, ""), ("", 15, 20, 36)],
    ids=["so far", "blank", "next", "last"],
)
def test_possessions_as_a_running_count_or_for_each_spell(cells):
    stints = season_of(with_column("Possessions", *cells)).stints
    assert stints.possessions_for.tolist() == stints.possessions_against.tolist() == [15, 20, 36]


def test_a_column_that_is_not_used_is_named():
    assert "In file0, these columns were not used: Fouls." in imported(with_column("Fouls", 0, 1, 2, 3)).notes
    assert not any("not used" in note for note in imported(with_column("poss", 0, 15, 35, 71)).notes)
