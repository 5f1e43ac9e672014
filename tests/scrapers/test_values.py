import pytest

from scrapers.game import Refusal
from scrapers.text.values import clocks, date_reader, dates, number, number_reader, whole


@pytest.mark.parametrize("text", ["7200", "7200.0", "7200,0", "7.2E+03", "7,200", "7.200,0", "7,200.0", "7 200"])
def test_whole_numbers(text):
    assert whole(text) == 7200


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "about 3", "1,2,3"])
def test_what_is_no_number(text):
    with pytest.raises(Refusal):
        number(text)


def test_the_column_says_what_a_three_part_clock_means():
    assert clocks(["11:42:00", "0:11:00"]) == {"11:42:00": 702, "0:11:00": 11}
    assert clocks(["0:11:42", "0:11:00"]) == {"0:11:42": 702, "0:11:00": 660}
    assert clocks(["PT00M04.20S", ":04.2", "4,2"]) == dict.fromkeys(["PT00M04.20S", ":04.2", "4,2"], 4.2)


@pytest.mark.parametrize(
    "text", ["2025-02-03", "2025/02/03", "03.02.2025", "Feb 3, 2025", "3-Feb-25", "45691", "20250203"]
)
def test_dates(text):
    assert dates([text]) == {text: "2025-02-03"}


def test_the_column_says_whether_the_day_comes_first():
    assert dates(["3/2/2025", "13/2/2025"])["3/2/2025"] == "2025-02-03"
    assert dates(["3/2/2025", "2/13/2025"])["3/2/2025"] == "2025-03-02"
    assert dates(["5.1.2026", "3.2.2026"])["3.2.2026"] == "2026-02-03"
    for column, cause in (
        (["3/2/2025"], "day or its month first"),
        (["1.5.2026", "2.3.2026"], "day or its month first"),
        (["3 Feb"], "lacks its year"),
    ):
        with pytest.raises(Refusal, match=cause):
            dates(column)


def test_a_setting_holds_against_the_column():
    date_of = date_reader(["3/2/2025", "13/2/2025"], day_first=False)
    assert date_of("3/2/2025") == "2025-03-02"
    with pytest.raises(Refusal, match="can't have its month first"):
        date_of("13/2/2025")


def test_a_comma_before_three_digits_is_never_guessed_at():
    for read in (number, number_reader(["1,200", "7"])):
        with pytest.raises(Refusal, match="1,200 is unclear"):
            read("1,200")
    assert number_reader(["1,200", "0,5"])("1,200") == 1.2
    assert number_reader(["1,200", "7.5"])("1,200") == number_reader(["1,200", "1,000,000"])("1,200") == 1200
    assert [number(text) for text in ("0,333", "12,5", "25%", "−1.5", "1.234,5")] == [0.333, 12.5, 0.25, -1.5, 1234.5]
