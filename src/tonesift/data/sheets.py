"""Write sheets of a workbook: text as strings, and nothing cut to fit."""

import math
import re
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter

from tonesift.data.batches import Table
from tonesift.data.columns import strings_of
from tonesift.data.limits import MAX_COLUMNS, XLSX_CELL_CHARACTERS, XLSX_ROWS
from tonesift.data.sinks import Sink
from tonesift.errors import DataError

_EXACT_INTEGERS = 10**15  # Excel keeps 15 digits
_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_OTHER_FORMAT = "Write .csv, .jsonl or .parquet instead."


class WorkbookSink(Sink):
    def __init__(self, path: Path, scratch: Path, like: Table | None = None) -> None:
        self._book = xlsxwriter.Workbook(
            path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        )
        self._names, self._mixed_cells = (like.written_names, like.mixed_cells) if like else ({}, {})
        self._bold = self._book.add_format({"bold": True})
        self._formats = {kind: self._book.add_format({"num_format": form}) for kind, form in _FORMATS.items()}
        self._sheet: Any = None
        self._row = 0

    def start_sheet(self, name: str | None = None) -> None:
        self._sheet = self._book.add_worksheet(name and self._legal(name))
        self._row = 0

    def write(self, frame: pl.DataFrame) -> None:
        if max(self._row, 1) + frame.height > XLSX_ROWS or frame.width > MAX_COLUMNS:
            raise DataError(
                f"A sheet holds at most {XLSX_ROWS:,} rows and {MAX_COLUMNS:,} columns. {_OTHER_FORMAT}"
            )
        names = frame.columns
        columns = [cells if _has_cell_type(cells.dtype) else strings_of(cells) for cells in frame]
        if not self._row:
            self._write_header(columns)
        rows = slice(self._row - 1, self._row - 1 + frame.height)
        values = [
            self._mixed_cells[cells.name][rows] if cells.name in self._mixed_cells else cells.to_list()
            for cells in columns
        ]
        for row in zip(*values, strict=True):
            for place, value in enumerate(row):
                if value is not None:
                    self._write_cell(place, value, names[place])
            self._row += 1

    def finish(self) -> None:
        try:
            self._book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None

    def _legal(self, name: str) -> str:
        """Excel's rules: 31 characters, none of []:*?/\\, and unique whatever the case."""
        base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:31].strip("' ") or "Sheet"
        taken = {sheet.name.lower() for sheet in self._book.worksheets()}
        options = (base if n == 1 else f"{base[:26]} {n}" for n in range(1, len(taken) + 2))
        return next(option for option in options if option.lower() not in taken)

    def _write_header(self, columns: list[pl.Series]) -> None:
        for place, cells in enumerate(columns):
            # A date in too narrow a column shows as ####.
            longest = max(len(str(cell)) for cell in [cells.name, *cells.head(100)])
            self._sheet.set_column(place, place, min(longest + 2, 60))
            self._write_string(place, self._names.get(cells.name, cells.name), cells.name, self._bold)
        self._sheet.freeze_panes(1, 0)
        self._row = 1

    def _write_cell(self, place: int, value: Any, column: str) -> None:
        kind = type(value)
        if kind is bool:
            self._sheet.write_boolean(self._row, place, value)
        elif (kind is int and abs(value) < _EXACT_INTEGERS) or (kind is float and math.isfinite(value)):
            self._sheet.write_number(self._row, place, value)
        elif kind in (time, timedelta) or (kind in self._formats and value.year > 1900):
            self._sheet.write_datetime(self._row, place, value, self._formats[kind])
        else:
            self._write_string(place, str(value), column)

    def _write_string(self, place: int, text: str, column: str, style: Any = None) -> None:
        # Excel counts an emoji as two characters.
        if len(text) * 2 > XLSX_CELL_CHARACTERS and len(text.encode("utf-16-le")) > 2 * XLSX_CELL_CHARACTERS:
            raise DataError(
                f"Row {self._row + 1:,} of column {column[:60]!r} is longer than the "
                f"{XLSX_CELL_CHARACTERS:,} characters that an xlsx cell holds. {_OTHER_FORMAT}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this on as its own XML
            self._sheet.write_rich_string(self._row, place, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._row, place, text, style)


def _has_cell_type(dtype: pl.DataType) -> bool:
    if isinstance(dtype, pl.Datetime):
        return dtype.time_zone is None
    return dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.Date, pl.Time, pl.Duration)
