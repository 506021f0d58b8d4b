"""CSV, TSV and their kin. Polars reads every block that keeps to the rules."""

from collections.abc import Iterator

import polars as pl

from tonesift.data.batches import Table, at_least_one
from tonesift.data.dialect import NO_DELIMITER, Dialect
from tonesift.data.header import column_names
from tonesift.data.stream import TextStream
from tonesift.errors import DataError


def open_delimited(stream: TextStream, dialect: Dialect, header: bool | None) -> Table:
    cells = [] if dialect.header.row is None else dialect.rows[dialect.header.row]
    names, written_names = column_names(cells, dialect.splitter.width)
    notices = dialect.header.notices(dialect.rows, header)
    reader = _Reader(stream, dialect, names, notices)
    return Table(
        stream.path,
        "delimited",
        lambda: at_least_one(reader.frames(), reader.schema),
        notices,
        first_row=dialect.header.data_start + 1,
        encoding=stream.encoding,
        delimiter=None if dialect.splitter.delimiter == NO_DELIMITER else dialect.splitter.delimiter,
        line_end="\r\n" if stream.first[: stream.first.index("\n")].endswith("\r") else "\n",
        written_names=written_names,
    )


class _Reader:
    def __init__(self, stream: TextStream, dialect: Dialect, names: list[str], notices: list[str]) -> None:
        self.stream, self.dialect, self.splitter, self.notices = stream, dialect, dialect.splitter, notices
        self.schema = dict.fromkeys(names, pl.String())

    def frames(self) -> Iterator[pl.DataFrame]:
        row, skip, held = self.dialect.header.data_start + 1, self.dialect.data_offset, ""
        for block in self.stream.blocks():
            text, skip = held + block[skip:], 0
            end = self._end_of_rows(text)
            frame, used = self._frame(text[:end], row, final=False)
            held = text[used:]
            row += frame.height
            yield frame
        yield self._frame(held[: self._end_of_rows(held)], row, final=True)[0]

    def _end_of_rows(self, text: str) -> int:
        """Blank lines at the very end of a table are not rows, unless it has only one column."""
        if self.splitter.width == 1 or not text.endswith(("\n\n", "\n\r\n")):
            return len(text) if text.strip("\r\n") or self.splitter.width == 1 else 0
        last = len(text.rstrip("\r\n"))
        return last and text.index("\n", last) + 1

    def _frame(self, text: str, row: int, *, final: bool) -> tuple[pl.DataFrame, int]:
        """The complete rows of `text`, and how many characters they take."""
        end = self.splitter.regular_end(text)
        regular = self._regular(text[:end]) if end else None
        if regular is None:
            return self._irregular(text, row, final)
        if end == len(text):
            return regular, end
        rest, used = self._irregular(text[end:], row + regular.height, final)
        return regular.vstack(rest), end + used

    def _regular(self, text: str) -> pl.DataFrame | None:
        mark = self.splitter.delimiter
        # A first line of our own: Polars takes the width from it, and would take "x^" for compressed data.
        stand_ins = [f"c{'' if mark.isalnum() else n}" for n in range(self.splitter.width)]
        try:
            frame = pl.read_csv(
                (mark.join(stand_ins) + "\n" + text).encode(),
                separator=mark,
                quote_char='"' if self.splitter.quotes else None,
                infer_schema=False,
            )
        except pl.exceptions.PolarsError:
            return None
        if self.splitter.swallowed and frame.height != text.count("\n"):
            broken = frame.filter(pl.any_horizontal(pl.all().str.contains("\n", literal=True)))
            lines = broken.select(pl.concat_str(pl.all().fill_null(""), separator=mark)).to_series()
            if lines.str.contains(f"^{self.splitter.swallowed}$").any():
                return None
        frame.columns = list(self.schema)
        return frame

    def _irregular(self, text: str, row: int, final: bool) -> tuple[pl.DataFrame, int]:
        width, used = self.splitter.width, 0
        rows: list[list[str]] = []
        for cells, end in self.splitter.rows(text, final=final):
            if len(cells) != width:
                cells = self._fitted(cells, row + len(rows))
            if self.splitter.quotes and text.count('"', used, end) % 2:
                self._note_stray_quote(row + len(rows))
            rows.append(cells)
            used = end
        columns = [pl.Series(cells, dtype=pl.String).replace("", None) for cells in zip(*rows, strict=True)]
        return pl.DataFrame(dict(zip(self.schema, columns, strict=False)) or None, schema=self.schema), used

    def _fitted(self, cells: list[str], row: int) -> list[str]:
        width = self.splitter.width
        if width == 1 and self.splitter.delimiter == NO_DELIMITER:
            return [NO_DELIMITER.join(cells)]
        if "".join(cells[width:]).strip():
            raise DataError(
                f"Row {row:,} of {self.stream.name!r} has {len(cells)} cells, not {width}: "
                f"{self.splitter.delimiter.join(cells)[:100]!r}. Put quotes around a text that holds "
                f"{self.splitter.delimiter!r}, or pass --delimiter. "
                "If each line is one text, pass --format lines."
            )
        return cells[:width] + [""] * (width - len(cells))

    def _note_stray_quote(self, row: int) -> None:
        start = "Quotes that close no cell were kept as text"
        if not any(notice.startswith(start) for notice in self.notices):
            self.notices.append(f"{start}, first in row {row:,}. If such a cell spans rows, pass --quotes.")
