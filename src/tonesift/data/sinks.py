"""Write batches as delimited text, JSON Lines or Parquet."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import polars as pl

from tonesift.data.columns import strings_of
from tonesift.data.printable import printable

_FORMULA = r"^(?:[\t\r]|\s*[=＝]|\s*[-+@＋－＠]\s*\S)"
_NUMBER = r"^\s*[-+](?:\d+(?:[., \u00a0]\d+)*\.?|[.,]\d+)(?:[eE][-+]?\d+)?%?\s*$"
_JSON_VALUE = re.compile(r"[\[{]|(-?\d+(\.\d+)?(e[-+]?\d+)?|true|false)$")


class Sink:
    """Takes frames that share a schema."""

    guarded = 0

    def write(self, frame: pl.DataFrame) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Complete the file. Not called after a failure."""


class DelimitedSink(Sink):
    def __init__(
        self,
        file: BinaryIO,
        *,
        delimiter: str,
        line_end: str,
        bom: bool,
        decimal_comma: bool,
        guard: bool,
        names: Mapping[str, str],
    ) -> None:
        self._file, self._delimiter, self._line_end = file, delimiter, line_end
        self._bom, self._guard, self._names = bom, guard, names
        self._decimal_comma = decimal_comma
        self._terminal = file.isatty()
        self._started = False

    def write(self, frame: pl.DataFrame) -> None:
        if not self._started:
            self._started = True
            if self._bom and not self._terminal:
                self._file.write("\ufeff".encode())
            header = pl.Series(
                [self._names.get(name, name) or None for name in frame.columns], dtype=pl.String
            )
            self._write_rows([pl.Series([name], dtype=pl.String) for name in self._cells(header)])
        self._write_rows([self._cells(cells) for cells in frame])

    def _write_rows(self, columns: list[pl.Series]) -> None:
        rows = io.BytesIO()  # Polars would hide a closed pipe's error number.
        pl.DataFrame({str(place): cells for place, cells in enumerate(columns)}).write_csv(
            rows,
            include_header=False,
            separator=self._delimiter,
            line_terminator=self._line_end,
            decimal_comma=self._decimal_comma,
        )
        self._file.write(rows.getbuffer())
        self._file.flush()

    def _cells(self, cells: pl.Series) -> pl.Series:
        if cells.dtype.is_numeric():
            return cells
        cells = strings_of(cells)
        if self._terminal:
            return pl.Series([cell and printable(cell) for cell in cells], dtype=pl.String)
        if not self._guard or not (suspect := cells.str.contains(_FORMULA)).any():
            return cells
        formula = suspect & ~cells.str.contains(_NUMBER)
        self.guarded += int(formula.sum())
        return cells.clone().scatter(formula.arg_true(), "'" + cells.filter(formula))


class JsonLinesSink(Sink):
    def __init__(self, file: BinaryIO, json_columns: frozenset[str]) -> None:
        self._file, self._json_columns = file, json_columns

    def write(self, frame: pl.DataFrame) -> None:
        frame = pl.DataFrame(
            {cells.name: strings_of(cells) if cells.dtype == pl.Binary else cells for cells in frame}
        )
        lines = (
            self._with_json_restored(frame)
            if self._json_columns & set(frame.columns)
            else frame.write_ndjson()
        )
        if self._file.isatty():  # JSON escapes the C0 controls, but not C1 or bidi overrides
            lines = printable(lines, lines=True)
        self._file.write(lines.encode())
        self._file.flush()

    def _with_json_restored(self, frame: pl.DataFrame) -> str:
        members = []
        for cells in frame:
            encoded = [line[1:-1] for line in cells.to_frame().write_ndjson().split("\n")[:-1]]
            if cells.name in self._json_columns:
                key = json.dumps(cells.name, ensure_ascii=False)
                encoded = [
                    f"{key}:{cell}" if _is_json(cell) else plain
                    for cell, plain in zip(cells, encoded, strict=True)
                ]
            members.append(encoded)
        return "".join(f"{{{','.join(row)}}}\n" for row in zip(*members, strict=True))


def _is_json(cell: object) -> bool:
    if not isinstance(cell, str) or not _JSON_VALUE.match(cell) or "\n" in cell:
        return False
    try:
        json.loads(cell)
    except (ValueError, RecursionError):
        return False
    return True


class ParquetSink(Sink):
    """Polars cannot append to a Parquet file, so batches wait on disk and are joined at the end."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self._path, self._scratch = path, scratch
        self._parts: list[Path] = []
        self._rows = 0

    def write(self, frame: pl.DataFrame) -> None:
        self._parts.append(self._scratch / f"{len(self._parts)}.parquet")
        self._rows = max(self._rows, frame.height)
        frame.write_parquet(self._parts[-1], compression="lz4", statistics=False)

    def finish(self) -> None:
        parts = (
            pl.scan_parquet(self._parts, glob=False, hive_partitioning=False)
            if self._parts
            else pl.LazyFrame()
        )
        parts.sink_parquet(self._path, row_group_size=self._rows or None)
