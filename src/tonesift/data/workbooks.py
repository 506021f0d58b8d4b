"""Read a sheet of a workbook."""

from datetime import date, time
from pathlib import Path

import fastexcel
import polars as pl

from tonesift.data.batches import Table, slices
from tonesift.data.header import SAMPLE_ROWS, Header, column_names, find_header
from tonesift.errors import DataError, nearest

_MAYBE_TYPED = r"^(-?\d[\d.:eE +-]*|true|false|PT[\d.]+S)$"
_DAY_ZERO = date(1899, 12, 31)  # the date that a bare time of day is given


def open_workbook(path: Path, sheet: str | int | None, has_header: bool | None) -> Table:
    try:
        book = fastexcel.read_excel(path)
        name, cells, notices = _choose_sheet(book, sheet, has_header)
        if cells.is_empty():
            raise DataError(f"Sheet {name!r} of {str(path)!r} is empty. Check the export, or --sheet.")
        rows = _top(cells)
        header = find_header(rows, has_header)
        frame = _typed(book, name, cells.slice(header.data_start), header)
    except fastexcel.FastExcelError as error:
        raise DataError(
            f"Cannot read {str(path)!r} as a workbook ({str(error).splitlines()[0]}). It may be damaged or "
            "locked with a password. Save it again as xlsx, or pass --format csv if it is really text."
        ) from None
    frame.columns, written_names = column_names([] if header.row is None else rows[header.row], frame.width)
    notices += header.notices(rows, has_header)
    return Table(
        path,
        "xlsx",
        lambda: slices(frame),
        notices,
        first_row=header.data_start + 1,
        sheet=name,
        written_names=written_names,
    )


def _choose_sheet(
    book: fastexcel.ExcelReader, given: str | int | None, has_header: bool | None
) -> tuple[str, pl.DataFrame, list[str]]:
    """The given sheet; else the first visible one with familiar column names; else the fullest."""

    def load(name: str) -> fastexcel.ExcelSheet:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")

    if given is not None:
        name = _sheet_name(book.sheet_names, given)
        return name, load(name).to_polars(), []
    ranked = []
    for name in book.sheet_names:
        sheet = load(name)
        cells = sheet.to_polars()
        familiar = min(2, find_header(_top(cells), has_header).known_names) if cells.height > 1 else 0
        visible = sheet.visible == "visible" and not cells.is_empty()
        ranked.append(((visible, familiar > 1, cells.height * (1 + familiar)), name, cells))
        if visible and familiar > 1:
            break
    _, name, cells = max(ranked, key=lambda each: each[0])
    others = ", ".join(repr(other) for other in book.sheet_names if other != name)
    return name, cells, [f"Read sheet {name!r}, not {others}. --sheet picks another."] if others else []


def _sheet_name(names: list[str], given: str | int) -> str:
    if given in names:
        return str(given)
    if str(given).isdecimal() and 1 <= int(given) <= len(names):
        return names[int(given) - 1]
    for name in names:
        if name.strip().casefold() == str(given).strip().casefold():
            return name
    raise DataError(f"There is no sheet {given!r}. {nearest(str(given), names)}")


def _top(cells: pl.DataFrame) -> list[list[str]]:
    return [[cell or "" for cell in row] for row in cells.head(SAMPLE_ROWS).iter_rows()]


def _typed(book: fastexcel.ExcelReader, sheet: str, cells: pl.DataFrame, header: Header) -> pl.DataFrame:
    """`cells`, with each column that holds only numbers, dates or booleans given its type."""
    names = [
        column.name
        for column in cells
        if column.null_count() < cells.height and column.str.contains(_MAYBE_TYPED).all()
    ]
    if not names:
        return cells
    typed = book.load_sheet(
        sheet, header_row=None, skip_rows=header.data_start, schema_sample_rows=None, use_columns=names
    ).to_polars()
    return cells.with_columns(
        _narrowed(column) for column in typed if column.is_null().equals(cells[column.name].is_null())
    )


def _narrowed(column: pl.Series) -> pl.Series:
    """A workbook stores whole numbers as floats, and both dates and times as moments."""
    if column.dtype.is_float() and ((column == column.round()) & (column.abs() <= 2**53)).all():
        return column.cast(pl.Int64)
    if column.dtype == pl.Datetime and (column.dt.date() == _DAY_ZERO).all():
        return column.dt.time()
    if column.dtype == pl.Datetime and (column.dt.time() == time()).all():
        return column.dt.date()
    return column
