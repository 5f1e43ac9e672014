"""Numbers, clocks and dates as feeds and spreadsheets spell them."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache, partial
from zoneinfo import ZoneInfo

from dateutil import parser

from scrapers.game import Refusal

NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})(?:[ T].*)?")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.])\d{3}(?:\1\d{3})*")
MAX_WHOLE = 10**15
EXCEL_DAY_ZERO = date(1899, 12, 30)


@lru_cache(maxsize=1 << 14)
def whole(text: str) -> int:
    """A whole number, perhaps saved as `12.0`, `12,0`, `1e+05` or `1,628,467`."""
    # Of the two readings of 1,200 or 1.200, only one is whole.
    grouped = GROUPED.fullmatch(text)
    value = _parsed(text, decimal_comma=grouped[1] == ".") if grouped else number(text)
    if not value.is_integer() or abs(value) > MAX_WHOLE:
        raise Refusal(f"{text[:40]!r} is not a whole number")
    return int(value)


def number(text: str) -> float:
    """A number or a percentage, with a decimal point or a decimal comma. Its thousands may be set apart."""
    return _parsed(text, decimal_comma=None)


def number_reader(column: Iterable[str]) -> Callable[[str], float]:
    """`number` for the cells of one table, which together can say whether 1,200 and 1.200 are thousands."""
    cells = [cell.removesuffix("%").strip() for cell in set(column)]
    marks = {_decimal_mark(cell) for cell in cells} - {None}
    if len(marks) == 1:
        return partial(_parsed, decimal_comma=marks == {","})
    # No program writes 1.200 beside 10 for a decimal.
    beside_whole = not marks and any(re.fullmatch(r"-?[1-9]\d*", cell) for cell in cells)

    def read(text: str) -> float:
        if beside_whole and re.fullmatch(r"-?[1-9]\d{0,2}\.\d\d0", text):
            raise Refusal(f"{text} is unclear; write thousands without a point")
        return number(text)

    return read


def _decimal_mark(text: str) -> str | None:
    """The point or comma that this number shows to stand before its decimals."""
    marks = re.findall("[.,]", text)
    if not marks:
        return None
    if not GROUPED.fullmatch(text):
        return str(marks[-1])
    return None if len(marks) == 1 else {",": ".", ".": ","}[marks[0]]


def _parsed(text: str, decimal_comma: bool | None) -> float:
    """`decimal_comma` settles only a number such as 1,200 or 1.200, whose own form doesn't."""
    if not text:
        raise Refusal("a cell that must hold a number is empty")
    plain = re.sub(r"(?<=\d)[\s'](?=\d{3})", "", text.removesuffix("%").strip().replace("−", "-"))
    mark = _decimal_mark(plain)
    if mark is None and decimal_comma is None and "," in plain:
        raise Refusal(f"{text} is unclear, since its comma could mark thousands or decimals; write it without a comma")
    mark = mark or ("," if decimal_comma else ".")
    units, _, decimals = plain.partition(mark)
    plain = f"{re.sub('[.,]', '', units) if GROUPED.fullmatch(units) else units}.{decimals}".removesuffix(".")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", plain) or not math.isfinite(value := float(plain)):
        raise Refusal(f"{text[:40]!r} is not a number")
    return value / 100 if text.endswith("%") else value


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
    return int(match[1] or 0) * 60 + _parsed(match[2], decimal_comma="," in match[2])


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
    if not match:
        return text
    hour = int(match[1]) % 12
    return f"{hour + 12 if match[3] == 'P' else hour}{match[2]}"


def dates(column: Iterable[str], day_first: bool | None = None) -> dict[str, str]:
    """The ISO date of each value of a date column, all of which must be sound."""
    values = [text for text in dict.fromkeys(column) if text]
    date_of = date_reader(values, day_first)
    return {text: date_of(text) for text in values}


def date_reader(column: Iterable[str], day_first: bool | None, usual: bool | None = None) -> Callable[[str], str]:
    """A function from a cell of this column to its ISO date, which refuses only the cells that are unclear.

    Whether 3/4/2025 has its day first is for the user to say, else for the column's other dates, else as is `usual`.
    """
    numeric = [match for match in map(NUMERIC_DATE.fullmatch, dict.fromkeys(column)) if match]
    order = _shown_order(numeric, usual) if day_first is None else day_first

    @cache
    def date_of(text: str) -> str:
        if re.fullmatch(r"\d\d-\d\d-\d\d", text):
            raise Refusal(f"the date {text} could have its year first or last; write dates as 2025-01-31")
        if not (match := NUMERIC_DATE.fullmatch(text)):
            return _date(text, day_first=False)
        first, second = int(match[1]), int(match[3])
        if day_first is not None and (second if day_first else first) > 12:
            raise Refusal(f"the date {text} can't have its {'day' if day_first else 'month'} first, as was set")
        if order is None and first != second and max(first, second) <= 12:
            raise Refusal(
                f"the date {text} could have its day or its month first; set which, or write dates as 2025-01-31"
            )
        return _date(text, day_first=first > 12 or (bool(order) and second <= 12))

    return date_of


def _shown_order(numeric: list[re.Match[str]], usual: bool | None) -> bool | None:
    """Whether the day comes first, if some dates such as 25/3/2025 show it and none shows the opposite."""
    parts = [(int(match[1]), int(match[3]), int(match[4])) for match in numeric]
    shown = {first > 12 for first, second, _ in parts if min(first, second) <= 12 < max(first, second) <= 31}
    if shown:
        return shown.pop() if len(shown) == 1 else None
    if any(match[2] == "." for match in numeric):
        # Dates with dots are mostly European. They are in doubt only if month first alone puts them in order.
        european = [(year, second, first) for first, second, year in parts]
        american = [(year, first, second) for first, second, year in parts]
        if european == sorted(european) or american != sorted(american):
            return True
    return usual


def _date(text: str, day_first: bool) -> str:
    if re.fullmatch(r"[2-6]\d{4}", text):
        return (EXCEL_DAY_ZERO + timedelta(days=int(text))).isoformat()
    if re.fullmatch(r"\d{9,10}000", text):  # pandas writes JSON dates in milliseconds
        return datetime.fromtimestamp(int(text) // 1000, UTC).date().isoformat()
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


def eastern_date(moment: str) -> str:
    """The date in New York at an ISO time. In UTC, an evening game falls on the next day."""
    try:
        return datetime.fromisoformat(moment).astimezone(ZoneInfo("America/New_York")).date().isoformat()
    except (ValueError, OverflowError) as error:
        raise Refusal(f"{moment[:40]!r} is not a time such as 2025-01-31T19:30Z") from error


def is_true(text: str) -> bool:
    return text.lower() in ("true", "t", "1", "1.0", "1,0", "y", "yes")
