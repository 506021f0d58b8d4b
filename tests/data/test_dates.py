from datetime import date, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from tonesift.data.dates import MONTH, QUARTER, WEEK, YEAR, read_dates
from tonesift.errors import DataError

LAST_DAY = date(2026, 12, 31)


def days(*cells, order=None):
    return read_dates(pl.Series("when", cells), order).days.to_list()


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2026-12-31",
            "2026/12/31",
            "2026.12.31",
            "20261231",
            "20261231T233000Z",
            " 2026-12-31 ",
            "'2026-12-31",
        ),
        *(
            "2026-12-31T23:30:00.123Z",
            "2026-12-31 23:30:00-05:00",
            "2026-12-31T00:30+0300",
            "2026-12-31 1:02:03 UTC",
        ),
        *("2026-12-31 23:30:00+03", "2026-12-31T23:30:00+03:00[Europe/Istanbul]", "2026-12-31 10:00 GMT+3"),
        *(
            "31.12.2026",
            "31. 12. 2026",
            "31.12.2026 14.30",
            "31/12/26",
            "31-12-2026",
            "12/31/26",
            "12/31/2026 11:59 PM",
        ),
        *(
            "31 December 2026",
            "Dec 31, 2026",
            "31-Dec-26",
            "31DEC2026",
            "Thursday, December 31st, 2026 at 3pm",
        ),
        *("Thu Dec 31 20:19:24 +0000 2026", "Thu, 31 Dec 2026 20:19:24 -0800", "3:04 PM · Dec 31, 2026"),
        "Reviewed in the United States on December 31, 2026",
        *("31 Aralık 2026 Perşembe", "31 ARALIK 2026", "31 aralik 2026", "31 Ara 2026 14:30"),
        *(
            "31 ديسمبر 2026",
            "الخميس، ٣١ كانون الأول ٢٠٢٦",
            "٣١\u200f/١٢\u200f/٢٠٢٦ ٣:٠٤ م",
            "۲۰۲۶/۱۲/۳۱",
            "2026/12/31م",
        ),
        *(46387, 46387.99, "46387,5", 1798761599, "1798761599000", 20261231, LAST_DAY),
        datetime(2026, 12, 31, 0, 30, tzinfo=ZoneInfo("Europe/Istanbul")),
    ],
)
def test_a_date_is_the_day_that_was_written(cell):
    assert days(cell) == [LAST_DAY]


@pytest.mark.parametrize(
    "names",
    [
        "January,February,March,April,May,June,July,August,September,October,November,December",
        "Ocak,Şubat,Mart,Nisan,Mayıs,Haziran,Temmuz,Ağustos,Eylül,Ekim,Kasım,Aralık",
        "OCA,SUB,MAR,NİS,MAY,HAZ,TEM,AGU,EYL,EKİ,KAS,ARA",
        "يناير,فبراير,مارس,إبريل,مايو,يونية,يوليو,اغسطس,سبتمبر,اكتوبر,نوفمبر,ديسمبر",
        "كانون الثاني,شباط,آذار,نيسان,أيار,حزيران,تموز,آب,أيلول,تشرين الأول,تشرين الثاني,كانون الأول",
    ],
)
def test_every_month_by_name(names):
    assert days(*(f"5 {name} 2026" for name in names.split(","))) == [date(2026, n, 5) for n in range(1, 13)]


@pytest.mark.parametrize(
    "cell",
    [
        "soon",
        "31.02.2026",
        "2026-13-01",
        "1447/03/12",
        "9999-12-31",
        "Mar-26",
        "3 days ago",
        "14:30",
        "12",
        "3.5",
        "nan",
        "1-5 May 2026",
        "May to June 2026",
    ],
)
def test_what_is_no_date_is_counted_and_not_guessed(cell):
    found = read_dates(pl.Series(["2026-12-31", cell, "", None]))
    assert found.days.to_list() == [LAST_DAY, None, None, None]
    assert found.unreadable.to_list() == [False, True, False, False]


@pytest.mark.parametrize(
    ("cell", "day", "precision"),
    [
        ("2026-03", date(2026, 3, 1), MONTH),
        ("03/2026", date(2026, 3, 1), MONTH),
        ("Mart 2026", date(2026, 3, 1), MONTH),
        ("Q2 2026", date(2026, 4, 1), QUARTER),
        ("2026-W02", date(2026, 1, 5), WEEK),
        ("2026", date(2026, 1, 1), YEAR),
    ],
)
def test_a_longer_period_says_so(cell, day, precision):
    found = read_dates(pl.Series([cell]))
    assert (found.days[0], found.precision[0]) == (day, precision)


def test_one_clear_date_settles_its_column():
    assert days("01/02/2026", "13/02/2026")[0] == date(2026, 2, 1)
    assert days("01/02/2026", "02/13/2026")[0] == date(2026, 1, 2)
    assert days("03/03/2026") == [date(2026, 3, 3)]


@pytest.mark.parametrize(
    "cells",
    [
        ("01/02/2026", "03/04/2026"),
        ("01.02.26", "2026-12-31"),
        ("01/02/2026", "31.12.2026"),
        ("13/02/2026", "02/13/2026"),
        ("26-01-15", "26-02-20"),
    ],
)
def test_an_open_order_is_an_error_that_names_the_option(cells):
    with pytest.raises(DataError, match=rf"'when'.*{cells[0]}.*--date-order"):
        days(*cells)


def test_the_option_settles_the_order():
    found = [days("01/02/03", order=order)[0] for order in ("dmy", "mdy", "ymd")]
    assert found == [date(2003, 2, 1), date(2003, 1, 2), date(2001, 2, 3)]
    assert days("13/02/2026", "02/13/2026", "2026-01-02", order="dmy") == [
        date(2026, 2, 13),
        None,
        date(2026, 1, 2),
    ]
