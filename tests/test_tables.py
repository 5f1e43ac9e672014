import io

import openpyxl
import pandas as pd
import pytest

from lineups import export, rotations
from lineups.tables import catalogue, columns, printing
from lineups.tables.columns import TABLES, UNITS
from tests.reading import season_of
from tests.ui import seasons


@pytest.mark.parametrize("name", TABLES)
def test_every_line_has_known_keys_and_a_known_unit(name):
    assert {TABLES[name].column(line).unit for line in TABLES[name].lines} <= UNITS


def test_every_table_of_the_catalogue_is_described():
    assert set(catalogue.TABLES) <= set(TABLES)


def test_the_stints_and_the_box_scores_are_described():
    season = season_of(seasons.one_game())
    for name, frame in {"stints": export.stint_table(season), "game-players": rotations.box_scores(season)}.items():
        assert [column for column in frame if not TABLES[name].column(column)] == []


def test_families_follow_from_their_column():
    assert TABLES["factors"].column("opponent_efg_pct_off").label == "Opp. eFG% off"
    assert TABLES["on-off"].column("opponent_efg_pct_off_percentile").unit == "count"
    assert TABLES["slate"].column("median_minutes").meaning == TABLES["forecast"].column("median_seconds").meaning
    assert TABLES["slate"].column("gain_seconds").unit == "seconds"
    assert TABLES["slate"].column("opponent_nonsense") is None


def test_a_page_shows_the_labelled_columns_that_have_values_in_their_order():
    frame = pd.DataFrame({"over_chance": [0.5], "actual_minutes": None, "play_chance": 1.0, "player": "Alfa"})
    assert [column.label for column in TABLES["slate"].shown(frame, line=28.5).values()] == ["Player", "Over 28.5"]


def test_each_model_gets_a_column():
    frame = pd.DataFrame({f"{name}_minutes_a_game": [1.0] for name in ("fixed_error", "fixed", "naive", "actual")})
    shown = TABLES["compared"].shown(frame, hide=["naive_minutes_a_game"])
    assert [column.label for column in shown.values()] == ["Actual", "Fixed", "Fixed error"]


def test_a_file_has_four_decimals_of_a_share_two_of_the_rest_and_all_of_a_matrix():
    frame = pd.DataFrame({"play_chance": [1 / 3], "predicted_seconds": 1 / 3})
    assert columns.rounded(frame, "forecast").iloc[0].tolist() == [0.3333, 0.33]
    assert columns.rounded(frame, "matrix").equals(frame)
    sheet = openpyxl.load_workbook(
        io.BytesIO(export.workbook_bytes({"A": frame}, TABLES["slate"].shares(frame)))
    ).active
    assert [cell.number_format for cell in sheet[2]] == ["0.0%", "#,##0.00"]


def test_a_plain_table_formats_by_unit_and_keeps_text_as_text():
    frame = pd.DataFrame({"player": ["<b>A</b>", "B"], "minutes_before": [30.04, None], "change_minutes": [-0.01, -2]})
    html = printing.render("plain", frame, "change")
    assert "<td>&lt;b&gt;A&lt;/b&gt;</td><td>30.0</td><td>+0.0</td>" in html
    assert "<td>B</td><td>–</td><td>-2.0</td>" in html
