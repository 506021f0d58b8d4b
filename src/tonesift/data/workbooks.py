"""Read a sheet of a workbook."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from tonesift.data.batches import Table, slices
from tonesift.data.header import SAMPLE_ROWS, column_names, find_header
from tonesift.errors import DataError, nearest

_EXACT_FLOATS = 2**53


class _Merge(NamedTuple):
    rows: range
    columns: range


class _Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]  # from row 1, and from the first column that is in use
    merges: list[_Merge]

    def top(self) -> list[list[str]]:
        return [[_written(cell) or "" for cell in row] for row in self.rows[:SAMPLE_ROWS]]


def open_workbook(path: Path, given_sheet: str | int | None, has_header: bool | None) -> Table:
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheet, notices = _choose_sheet(book, given_sheet, has_header)
    except (CalamineError, OSError) as error:
        raise DataError(
            f"Cannot read {str(path)!r} as a workbook ({str(error).splitlines()[0]}). It may be damaged or "
            "locked with a password. Save it again as xlsx, or pass --format csv if it is really text."
        ) from None
    if not sheet.rows:
        raise DataError(f"Sheet {sheet.name!r} of {str(path)!r} is empty. Check the export, or --sheet.")
    top = sheet.top()
    header = find_header(top, has_header)
    titles, start = ([], 0) if header.row is None else _titles(top, header.row, sheet.merges)
    names, written_names = column_names(titles, len(top[0]))
    _fill_down(sheet, start)
    cells = {name: list(map(itemgetter(place), sheet.rows[start:])) for place, name in enumerate(names)}
    kinds = {name: _kinds(values) for name, values in cells.items()}
    frame = pl.DataFrame({name: _column(cells[name], kinds[name]) for name in names})
    return Table(
        path,
        "xlsx",
        lambda: slices(frame),
        notices + header.notices(top, has_header),
        first_row=start + 1,
        sheet=sheet.name,
        written_names=written_names,
        mixed_cells={name: cells[name] for name in names if _is_mixed(kinds[name])},
    )


def _load(book: CalamineWorkbook, name: str) -> _Sheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        corners = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # ods
        sheet, corners = book.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None:
        return _Sheet(name, [], [])
    above, left = sheet.start
    rows: list[list[Any]] = [[None] * sheet.width for _ in range(above)]
    rows += sheet.to_python(empty_as_none=True)
    merges = [
        _Merge(range(top, min(bottom + 1, len(rows))), range(first - left, min(last + 1 - left, sheet.width)))
        for (top, first), (bottom, last) in corners
        if first >= left
    ]
    return _Sheet(name, rows, [merge for merge in merges if merge.rows and merge.columns])


def _choose_sheet(
    book: CalamineWorkbook, given: str | int | None, has_header: bool | None
) -> tuple[_Sheet, list[str]]:
    """The given sheet; else the first visible one with familiar column names; else the fullest."""
    if given is not None:
        return _load(book, _sheet_name(book.sheet_names, given)), []
    ranked = []
    for about in book.sheets_metadata:
        sheet = _load(book, about.name)
        familiar = min(2, find_header(sheet.top(), has_header).known_names) if len(sheet.rows) > 1 else 0
        visible = about.visible == SheetVisibleEnum.Visible and bool(sheet.rows)
        ranked.append(((visible, familiar > 1, len(sheet.rows) * (1 + familiar)), sheet))
        if visible and familiar > 1:
            break
    _, sheet = max(ranked, key=lambda each: each[0])
    others = ", ".join(repr(other) for other in book.sheet_names if other != sheet.name)
    return sheet, [f"Read sheet {sheet.name!r}, not {others}. --sheet picks another."] if others else []


def _sheet_name(names: list[str], given: str | int) -> str:
    if given in names:
        return str(given)
    if str(given).isdecimal() and 1 <= int(given) <= len(names):
        return names[int(given) - 1]
    for name in names:
        if name.strip().casefold() == str(given).strip().casefold():
            return name
    raise DataError(f"There is no sheet {given!r}. {nearest(str(given), names)}")


def _titles(top: list[list[str]], row: int, merges: Sequence[_Merge]) -> tuple[list[str], int]:
    """The header's cells, and the row below it. Over two rows, "Review" above "Title" is "Review Title"."""
    tall = [merge.rows for merge in merges if row in merge.rows and len(merge.rows) == 2]
    if not tall:
        return top[row], row + 1
    upper, lower = (list(top[place]) for place in tall[0])
    for merge in merges:
        if merge.rows.start == tall[0].start:
            for place in merge.columns:
                upper[place] = upper[merge.columns.start]
    return [" ".join(filter(None, pair)) for pair in zip(upper, lower, strict=True)], tall[0].stop


def _fill_down(sheet: _Sheet, start: int) -> None:
    """A merged cell holds for each of its rows, except those that only make the first one taller."""
    covered = [
        (sheet.rows[row], merge.columns.start, sheet.rows[merge.rows.start][merge.columns.start])
        for merge in sheet.merges
        for row in merge.rows[1:]
        if merge.rows.start >= start and any(cell is not None for cell in sheet.rows[row])
    ]
    for cells, place, value in covered:
        cells[place] = value


def _kinds(values: list[Any]) -> set[type]:
    """A formula's empty string is a blank."""
    kinds = set(map(type, values)) - {type(None)}
    return kinds if str in set(map(type, filter(None, values))) else kinds - {str}


def _is_mixed(kinds: set[type]) -> bool:
    return len(kinds) > 1 and kinds not in ({int, float}, {date, datetime})


def _column(values: list[Any], kinds: set[type]) -> pl.Series:
    """With a type, if every filled cell has it; otherwise as text."""
    if _is_mixed(kinds):
        return pl.Series(map(_written, values), dtype=pl.String)
    if kinds <= {str}:
        return pl.Series(values, dtype=pl.String)
    values = [None if value == "" else value for value in values]
    if datetime in kinds:
        moments = pl.Series(values, dtype=pl.Datetime("ms"), strict=False)
        return moments.dt.date() if (moments.dt.time() == time()).all() else moments
    if not kinds <= {int, float}:
        return pl.Series(values)
    numbers = pl.Series(values, dtype=pl.Float64, strict=False)  # A workbook stores whole numbers as floats.
    whole = ((numbers == numbers.round()) & (numbers.abs() <= _EXACT_FLOATS)).all()
    return numbers.cast(pl.Int64) if whole else numbers


def _written(cell: Any) -> str | None:
    """A cell as a spreadsheet would show it."""
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) <= _EXACT_FLOATS else f"{cell:.15g}"
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell).total_seconds()), 60)
        return f"{'-' * (cell < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell).lower()
