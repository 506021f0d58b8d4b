"""Each row's group and period."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from tonesift.data.columns import strings_of
from tonesift.data.dates import DAY, MONTH, PERIODS, WEEK, read_dates
from tonesift.data.labels import label_key
from tonesift.errors import DataError, nearest
from tonesift.kernels import Array

UNDATED = -1
_LENGTHS = ("1d", "1w", "1mo", "1q", "1y")
_NAMES = ("%Y-%m-%d", "%G-W%V", "%Y-%m", "%Y-Q%q", "%Y")


class Groups(NamedTuple):
    of_row: Array
    names: list[str]  # the pool of small ones, if there is one, is the last
    pooled: int
    notices: list[str]


class Periods(NamedTuple):
    of_row: Array  # or UNDATED
    names: list[str]  # of those that have rows, in order
    starts: list[str]
    unit: str
    undated: dict[str, int]
    notices: list[str]


def _tidy(cells: pl.Series, notices: list[str]) -> pl.Series:
    """Each name in its commonest spelling. Versions 1.1 and 1.10 stay apart."""
    cells = strings_of(cells.fill_nan(None) if cells.dtype.is_float() else cells).fill_null("").alias("name")
    counts = cells.to_frame().group_by("name", maintain_order=True).len()
    usual: dict[str, str] = {"": "(blank)"}
    names, merged = {}, []
    for cell in counts.sort("len", descending=True, maintain_order=True)["name"]:
        name = " ".join(cell.split())
        names[cell] = usual.setdefault(label_key(name) if any(map(str.isalpha, name)) else name, name)
        if name and names[cell] != name:
            merged.append(f"{name!r} as {names[cell]!r}")
    if merged:
        notices.append(f"Read {', '.join(merged[:3])}{', and more like them' * (len(merged) > 3)}.")
    return cells.replace_strict(names)


def read_groups(columns: Sequence[pl.Series], min_rows: int) -> Groups:
    notices: list[str] = []
    cells = pl.select(name=pl.concat_str([_tidy(each, notices) for each in columns], separator=" / "))["name"]
    counts = cells.value_counts().sort("name")
    names = counts.filter(pl.col("count") >= min_rows)["name"].to_list()
    of_row = cells.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int64).fill_null(len(names))
    if pooled := counts.height - len(names):
        names.append(f"({pooled:,} small group{'s' * (pooled > 1)})")
        notices.append(
            f"Pooled {pooled:,} of {counts.height:,} groups, which have under {min_rows:,} rows each. "
            "--min-rows changes that."
        )
    return Groups(of_row.to_numpy(), names, pooled, notices)


def _fitting_unit(days: pl.Series) -> int:
    span = np.ptp(days.to_physical().to_numpy())
    if span >= 28 and days.dt.month_start().n_unique() > 1:
        return MONTH
    return WEEK if span >= 14 else DAY


def read_periods(cells: pl.Series, period: str | None, order: str | None) -> Periods:
    """Months, unless the dates name longer periods or span no more than one."""
    if period not in (None, *PERIODS):
        raise DataError(f"Unknown --period {period!r}. {nearest(str(period), PERIODS)}")
    dates = read_dates(cells, order)
    known = dates.days.is_not_null()

    def shown(rows: pl.Series) -> str:
        return ", ".join(
            map(repr, strings_of(cells.filter(rows)).unique(maintain_order=True)[:3].str.head(40))
        )

    if not known.any():
        raise DataError(
            f"Column {cells.name!r} holds no dates that can be read "
            f"({shown(dates.unreadable) or 'it is empty'}). Name another with --date, "
            "or write them as 2026-12-31."
        )
    usual = int(np.bincount(dates.precision.filter(known).to_numpy()).argmax())
    unit = PERIODS.index(period) if period else max(usual, _fitting_unit(dates.days.drop_nulls()))
    vague = known & (dates.precision > unit)
    if usual > unit:
        raise DataError(
            f"The dates in column {cells.name!r} name only a {PERIODS[usual]} ({shown(vague)}), so "
            f"--period {period} cannot be used. Pass --period {PERIODS[usual]}."
        )
    starts = dates.days.set(vague, None).dt.truncate(_LENGTHS[unit])
    distinct = starts.drop_nulls().unique().sort()
    of_row = (starts.rank("dense").cast(pl.Int64) - 1).fill_null(UNDATED).to_numpy()
    missing = {"blank": ~known & ~dates.unreadable, "unreadable": dates.unreadable | vague}
    undated = {reason: int(rows.sum()) for reason, rows in missing.items() if rows.any()}
    notices = [
        f"Rows whose date is {reason}, which count in no period: {count:,}"
        + (f" ({shown(missing[reason])})." if reason == "unreadable" else ".")
        for reason, count in undated.items()
    ]
    names = distinct.dt.to_string(_NAMES[unit]).to_list()
    return Periods(
        of_row, names, distinct.cast(pl.String).to_list(), PERIODS[unit], undated, dates.notices + notices
    )
