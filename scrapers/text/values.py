"""Numbers, clocks and dates as feeds and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from scrapers.game import Refusal

NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})(?:[ T].*)?")
EXCEL_DAY_ZERO = date(1899, 12, 30)


@lru_cache(maxsize=1 << 14)
def whole(text: str) -> int:
    """A whole number, perhaps saved as `12.0`, `12,0`, `1e+05` or `1,628,467`."""
    value = float(re.sub(r"\D", "", text)) if re.fullmatch(r"\d{1,3}([,.]\d{3})+", text) else number(text)
    if not value.is_integer():
        raise Refusal(f"{text!r} is not a whole number")
    return int(value)


def number(text: str) -> float:
    """A number with a decimal point or a decimal comma. Its thousands may be set apart where that is clear."""
    if not text:
        raise Refusal("a cell that must hold a number is empty")
    grouped = re.fullmatch(r"(\d{1,3}(?:([,.])\d{3})+)((?!\2)[.,]\d+)|(\d{1,3}(?:[ ']\d{3})+)([.,]\d+)?", text)
    plain = re.sub(r"\D", "", grouped[1] or grouped[4]) + (grouped[3] or grouped[5] or "") if grouped else text
    if not re.fullmatch(r"[+-]?\d{1,15}([.,]\d*)?([eE][+-]?0?\d)?", plain):
        raise Refusal(f"{text[:40]!r} is not a number")
    return float(plain.replace(",", "."))


def league_game_id(text: str) -> str:
    """The league's ten digits, with the zeros that spreadsheets drop."""
    if not re.fullmatch(r"'?\d{8,10}([.,]0+)?", text):
        raise Refusal(f"{text[:40]!r} is not a game id of the league; save the column as text, with all its digits")
    return str(whole(text.lstrip("'"))).zfill(10)


@lru_cache(maxsize=1 << 14)
def seconds(text: str) -> float:
    """`11:42`, `0:11:42`, `PT11M42.00S` or `42.5`, in seconds."""
    match = re.fullmatch(r"PT(\d+)M([\d.]+)S", text.upper()) or re.fullmatch(
        r"(?:(?:0?0:)?(\d{1,3})?:)?(\d{1,2}(?:[.,]\d+)?)", text
    )
    if not match:
        raise Refusal(f"{text[:40]!r} is not a clock time such as 11:42")
    return int(match[1] or 0) * 60 + number(match[2])


def clocks(column: Iterable[str]) -> dict[str, float]:
    """The seconds in each value of a clock column.

    Excel takes 11:42 for a time of day and saves 11:42:00. Alone, 0:11:00 could be that or eleven minutes, so
    the column decides: a period never lasts an hour.
    """
    values = {text: _without_meridiem(text) if text.endswith(("M", "m")) else text for text in set(column)}
    padded = {text: value for text, value in values.items() if value.endswith(":00") and value.count(":") == 2}
    if any(value.partition(":")[0].strip("0") for value in padded.values()):
        values |= {text: value.removesuffix(":00") for text, value in padded.items()}
    return {text: seconds(value) for text, value in values.items()}


def _without_meridiem(text: str) -> str:
    match = re.fullmatch(r"(\d\d?)(:[\d:]+) ?([AP])M", text.upper())
    return f"{int(match[1]) % 12 + 12 * (match[3] == 'P')}{match[2]}" if match else text


def dates(column: Iterable[str], day_first: bool | None = None) -> dict[str, str]:
    """The ISO date of each value of a date column. The column as a whole says if 3/4/2025 has its day first."""
    values = [text for text in dict.fromkeys(column) if text]
    numeric = [match for match in map(NUMERIC_DATE.fullmatch, values) if match]
    if short := next((text for text in values if re.fullmatch(r"\d\d-\d\d-\d\d", text)), None):
        raise Refusal(f"the date {short} could have its year first or last; write dates as 2025-01-31")
    if any(int(match[1]) > 12 for match in numeric):
        day_first = True
    elif any(int(match[3]) > 12 for match in numeric):
        day_first = False
    elif any(match[2] == "." for match in numeric):
        # Dots put the day first, unless only the other reading has the dates in order.
        european, american = (
            [(int(match[4]), *map(int, match.group(*order))) for match in numeric] for order in ((3, 1), (1, 3))
        )
        day_first = True if european == sorted(european) or american != sorted(american) else day_first
    unclear = [match[0] for match in numeric if int(match[1]) != int(match[3])]
    if day_first is None and unclear:
        raise Refusal(f"the date {unclear[0]} could have its day or its month first; write dates as 2025-01-31")
    return {text: _date(text, bool(day_first and NUMERIC_DATE.fullmatch(text))) for text in values}


def _date(text: str, day_first: bool) -> str:
    if re.fullmatch(r"[2-6]\d{4}", text):
        return (EXCEL_DAY_ZERO + timedelta(days=int(text))).isoformat()
    try:
        # Two defaults that differ in every part expose a date with a part left out.
        first, second = (
            parser.parse(text, dayfirst=day_first, ignoretz=True, default=default).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, OverflowError) as error:
        raise Refusal(f"{text[:40]!r} is not a date such as 2025-01-31") from error
    if first != second:
        raise Refusal(f"the date {text!r} lacks its year, month or day")
    return first.isoformat()
