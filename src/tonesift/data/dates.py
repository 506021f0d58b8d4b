"""Read dates as people type them and as programs store them. None is ever guessed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

import polars as pl

from tonesift.data.columns import strings_of
from tonesift.data.names import words_of
from tonesift.errors import DataError, nearest

ORDERS = ("dmy", "mdy", "ymd")
PERIODS = ("day", "week", "month", "quarter", "year")
DAY, WEEK, MONTH, QUARTER, YEAR = range(len(PERIODS))

# English, Turkish, and Arabic as in Egypt, the Levant and the Maghreb.
_MONTHS = (
    "january jan ocak oca يناير كانون_الثاني جانفي",
    "february feb şubat şub فبراير شباط فيفري",
    "march mar mart مارس آذار",
    "april apr nisan nis أبريل نيسان أفريل",
    "may mayıs مايو أيار ماي",
    "june jun haziran haz يونيو يونيه حزيران جوان",
    "july jul temmuz tem يوليو يوليه تموز جويلية يوليوز",
    "august aug ağustos ağu أغسطس آب أوت غشت",
    "september sep sept eylül eyl سبتمبر أيلول شتنبر",
    "october oct ekim eki أكتوبر تشرين_الأول",
    "november nov kasım kas نوفمبر تشرين_الثاني نونبر",
    "december dec aralık ara ديسمبر كانون_الأول دجنبر",
)
_PLAIN = {
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0xFF10) for digit in range(10)},
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("\u00a0\u202f", " "),
    **dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c\ufeff", ""),
    "٫": ".",
    "\\": "/",
}
_CLOCK = r"(?:\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?|\d{1,2} ?[ap]m\b)(?: ?[ap]\.?m\b\.?)?"
_TIME = rf"(?i)(?:T|\b){_CLOCK} ?(?:Z|UTC|GMT)?(?: ?[+-]\d\d?:?(?:\d\d)?(?:$|[ \[]))?"
_BARE_TIME = r"(\d{4})(?:,? \d{1,2}\.\d\d(?:\.\d\d)?|T\d{4,6}(?:Z|[+-]\d{4})?)$"  # 14.30, or T143000Z
_FIGURES = re.compile(r"\D*(\d{1,4}) ?([-./ ]) ?(\d\d?) ?\2 ?(\d{1,4})\D*")
_COMPACT = re.compile(r"(\d{4})(?:(\d\d)(?:(\d\d)(?:\d{6})?)?)?(?:\.0+)?")
_MONTH_ONLY = re.compile(r"(\d{4})[-./](\d\d?)|(\d\d?)[-./](\d{4})")
_QUARTER_ONLY = re.compile(r"(\d{4})\W?Q([1-4])|Q([1-4])\W?(\d{4})", re.IGNORECASE)
_WEEK_ONLY = re.compile(r"(\d{4})-?W(\d\d)")
_YEARS = range(1901, 2100)  # Outside these lie placeholders, typing slips and Hijri years.
_EXCEL_1970 = 25_569
_SECONDS_A_DAY = 86_400


class _Reading(NamedTuple):
    day: date  # the first one, if a longer period was named
    precision: int = DAY


@dataclass(frozen=True)
class Dates:
    days: pl.Series  # null where the cell is blank or unreadable
    precision: pl.Series  # each cell's place in PERIODS: "March 2026" names only a month
    unreadable: pl.Series  # true for a filled cell that gave no date
    notices: list[str]


def read_dates(cells: pl.Series, order: str | None = None) -> Dates:
    """Each cell's day as it is written, whatever its time and zone. `order` settles 01/02/2026."""
    if order not in (None, *ORDERS):
        raise DataError(f"Unknown --date-order {order!r}. {nearest(str(order), ORDERS)}")
    if cells.dtype in (pl.Date, pl.Datetime):
        days = cells.dt.date()
        unreadable = ~days.dt.year().is_between(_YEARS[0], _YEARS[-1]).fill_null(True)
        return Dates(days.set(unreadable, None), pl.repeat(DAY, len(days), eager=True), unreadable, [])
    typed = strings_of(cells).fill_null("").str.replace_many(_PLAIN).str.strip_chars()
    counted, notices = _counted_days(typed)
    # Without their times, a million cells hold a few thousand different values.
    bare = typed.set(counted.is_not_null(), "").str.replace(_TIME, " ").str.replace(_BARE_TIME, "$1")
    distinct = bare.unique(maintain_order=True).to_list()
    readings = _read_all(cells.name, distinct, order, notices)
    places = bare.cast(pl.Enum(distinct)).to_physical()
    days = (
        pl.Series([each and each.day for each in readings], dtype=pl.Date).gather(places).fill_null(counted)
    )
    precision = pl.Series([each.precision if each else DAY for each in readings]).gather(places)
    return Dates(days, precision, days.is_null() & (typed != ""), notices)


def _counted_days(typed: pl.Series) -> tuple[pl.Series, list[str]]:
    """Numbers that count days or seconds, where they fall between 1970 (Unix time: 2001) and 2099."""
    numbers = typed.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    days, notices = pl.repeat(None, len(typed), dtype=pl.Float64, eager=True), []
    last = (date(_YEARS[-1], 12, 31) - date(1970, 1, 1)).days
    for name, since_1970, first in (
        ("Excel's day numbers", numbers - _EXCEL_1970, 1),
        ("Unix time, in UTC", numbers / _SECONDS_A_DAY, 1e9 / _SECONDS_A_DAY),
        ("Unix time in milliseconds, in UTC", numbers / (1000 * _SECONDS_A_DAY), 1e9 / _SECONDS_A_DAY),
    ):
        if (fits := since_1970.is_between(first, last).fill_null(False)).any():
            days = since_1970.zip_with(fits, days)
            notices.append(f"Dates such as {typed.filter(fits)[0]!r} were read as {name}.")
    return days.floor().cast(pl.Int32).cast(pl.Date), notices


def _read_all(column: str, cells: list[str], order: str | None, notices: list[str]) -> list[_Reading | None]:
    readings: dict[str, _Reading | None] = {}
    unsettled: dict[str, dict[str, dict[str, _Reading | None]]] = {}
    for cell in cells:
        match = _FIGURES.fullmatch(cell.strip())
        if match and len(match[1]) <= 2:
            first, separator, second, third = match.groups()
            unsettled.setdefault(separator, {})[cell] = {
                "dmy": _reading(third, second, first),
                "mdy": _reading(third, first, second),
                "ymd": _reading(first, second, third),
            }
        else:
            readings[cell] = _reading(match[1], match[3], match[4]) if match else _read_one(cell.strip())
    # 31.12.2026 says nothing about 01/02/2026, which another program wrote.
    for alike in unsettled.values():
        chosen = order or _only_order(column, alike)
        readings |= {cell: ways[chosen] for cell, ways in alike.items()}
        shown = next((cell for cell, ways in alike.items() if ways["dmy"] != ways["mdy"]), "")
        if not order and (reading := readings.get(shown)):
            notices.append(f"Dates such as {shown.strip()!r} were read as {_spelt(reading)}.")
    return [readings[cell] for cell in cells]


def _only_order(column: str, cells: Mapping[str, Mapping[str, _Reading | None]]) -> str:
    """The one order that fits every cell."""
    usable = {cell.strip(): ways for cell, ways in cells.items() if any(ways.values())}
    days = {order: [reading.day for ways in usable.values() if (reading := ways[order])] for order in ORDERS}
    fitting = [order for order in ORDERS if len(days[order]) == len(usable)]
    # Nearly any 31/12/26 could begin with its year. That is a rival only if it makes for fewer years.
    years = {order: len({day.year for day in days[order]}) for order in fitting}
    if "ymd" in fitting and any(years[order] <= years["ymd"] for order in fitting[:-1]):
        fitting.remove("ymd")
    fix = "Pass --date-order dmy (day first) or --date-order mdy (month first)"
    if not fitting:
        shown = (next(cell for cell, ways in usable.items() if not ways[order]) for order in ("mdy", "dmy"))
        raise DataError(
            f"Column {column!r} mixes day-first and month-first dates: {' and '.join(map(repr, shown))}. "
            f"{fix}; the dates that do not fit will be counted as unreadable."
        )
    for cell, ways in usable.items():
        if len(meanings := {_spelt(reading): order for order in fitting if (reading := ways[order])}) > 1:
            raise DataError(
                f"The dates in column {column!r} can be read in more than one way: {cell!r} could be "
                f"{' or '.join(meanings)}. {fix}{', or ymd' * ('ymd' in fitting)}."
            )
    return fitting[0]


def _spelt(reading: _Reading) -> str:
    day = reading.day
    return f"{day.day} {_MONTHS[day.month - 1].split()[0].title()} {day.year}"


def _reading(year: str, month: str | int, day: str | int, precision: int = DAY) -> _Reading | None:
    full_year = int(year) + (len(year) == 2) * (2000 if int(year) < 69 else 1900)  # POSIX's rule
    if full_year not in _YEARS or len(str(day)) > 2:
        return None
    try:
        return _Reading(date(full_year, int(month), int(day)), precision)
    except ValueError:
        return None


def _read_one(cell: str) -> _Reading | None:
    """The forms that leave no doubt about which number is the day."""
    if match := _COMPACT.fullmatch(cell):
        year, month, day = match.groups()
        return _reading(year, month or 1, day or 1, DAY if day else MONTH if month else YEAR)
    if match := _MONTH_ONLY.fullmatch(cell):
        return _reading(match[1] or match[4], match[2] or match[3], 1, MONTH)
    if match := _QUARTER_ONLY.fullmatch(cell):
        return _reading(match[1] or match[4], 3 * int(match[2] or match[3]) - 2, 1, QUARTER)
    if match := _WEEK_ONLY.fullmatch(cell):
        try:
            monday = date.fromisocalendar(int(match[1]), int(match[2]), 1)
        except ValueError:
            return None
        return _reading(str(monday.year), monday.month, monday.day, WEEK)
    return _with_month_name(cell)


@cache
def _month_numbers() -> dict[tuple[str, ...], int]:
    return {tuple(words_of(name)): month for month, names in enumerate(_MONTHS, 1) for name in names.split()}


def _with_month_name(cell: str) -> _Reading | None:
    """One month's name, a year and perhaps a day. Other words, such as a weekday's name, are passed over."""
    words, known = words_of(cell), _month_numbers()
    names = (tuple(words[at : at + length]) for at in range(len(words)) for length in (1, 2))
    months = {known[name] for name in names if name in known}
    numbers = sorted((word for word in words if word.isdecimal()), key=lambda number: len(number) == 4)
    if len(months) != 1:
        return None
    if len(numbers) == 2:
        return _reading(numbers[1], months.pop(), numbers[0])
    # "Mar-26" could be a day or a year.
    return _reading(numbers[0], months.pop(), 1, MONTH) if [*map(len, numbers)] == [4] else None
