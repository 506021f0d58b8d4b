"""CSV, TSV and their kin. Polars reads every block that keeps to the rules."""

from collections.abc import Iterator

import polars as pl

from tonesift.data.batches import Table, at_least_one
from tonesift.data.dialect import NO_DELIMITER, Dialect
from tonesift.data.header import column_names
from tonesift.data.stream import TextStream
from tonesift.errors import DataError


def open_delimited(stream: TextStream, dialect: Dialect, header: bool | None, quotes: bool | None) -> Table:
    cells = [] if dialect.header.row is None else dialect.rows[dialect.header.row]
    names, written_names = column_names(cells, dialect.splitter.width)
    notices = dialect.header.notices(dialect.rows, header)
    if quotes is None and not dialect.splitter.quotes:
        notices.append("Quotes were read as part of the texts. If they enclose cells, pass --quotes.")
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
        self.noted_stray = False

    def frames(self) -> Iterator[pl.DataFrame]:
        row, held = self.dialect.header.data_start + 1, b""
        skip = len(self.stream.first[: self.dialect.data_offset].encode())
        for block in self.stream.blocks():
            block, skip = held + block[skip:], 0
            frame, used = self._frame(block[: self._end_of_rows(block)], row, final=False)
            held = block[used:]
            row += frame.height
            yield frame
        yield self._frame(held[: self._end_of_rows(held)], row, final=True)[0]

    def _end_of_rows(self, block: bytes) -> int:
        """Blank lines at the very end of a table are not rows, unless it has only one column."""
        if self.splitter.width == 1 or block[-3:].rpartition(b"\n")[0].rstrip(b"\r")[-1:] not in b"\n":
            return len(block)
        last = len(block.rstrip(b"\r\n"))
        return last and block.index(b"\n", last) + 1

    def _frame(self, block: bytes, row: int, *, final: bool) -> tuple[pl.DataFrame, int]:
        """The complete rows of `block`, and how many bytes they take."""
        end = self.splitter.regular_end(block)
        regular = self._regular(block[:end]) if end else None
        if regular is None:
            return self._irregular(block, row, final)
        if end == len(block):
            return regular, end
        rest, used = self._irregular(block[end:], row + regular.height, final)
        return regular.vstack(rest), end + used

    def _regular(self, block: bytes) -> pl.DataFrame | None:
        mark = self.splitter.delimiter
        # A first line of our own: Polars takes the width from it, and would take "x^" for compressed data.
        stand_ins = mark.join(chr(0x4E00 + place) for place in range(self.splitter.width))
        try:
            frame = pl.read_csv(
                f"{stand_ins}\n".encode() + block,
                separator=mark,
                quote_char='"' if self.splitter.quotes else None,
                infer_schema=False,
            )
        except pl.exceptions.PolarsError:
            return None
        if self.splitter.swallowed:
            broken = frame.filter(pl.any_horizontal(pl.all().str.contains("\n", literal=True)))
            lines = broken.select(pl.concat_str(pl.all().fill_null(""), separator=mark)).to_series()
            if lines.str.contains(f"^{self.splitter.swallowed}$").any():
                return None
        frame.columns = list(self.schema)
        return frame

    def _irregular(self, block: bytes, row: int, final: bool) -> tuple[pl.DataFrame, int]:
        text, used = block.decode(), 0
        rows: list[list[str]] = []
        for cells, end in self.splitter.rows(text, final=final):
            if len(cells) != self.splitter.width:
                cells = self._fitted(cells, row + len(rows))
            if not self.noted_stray and self.splitter.quotes and text.count('"', used, end) % 2:
                self.noted_stray = True
                self.notices.append(
                    f"Quotes that close no cell were kept as text, first in row {row + len(rows):,}. "
                    "If such a cell does run over several rows, pass --quotes."
                )
            rows.append(cells)
            used = end
        columns = [pl.Series(cells, dtype=pl.String).replace("", None) for cells in zip(*rows, strict=True)]
        frame = pl.DataFrame(dict(zip(self.schema, columns, strict=False)) or None, schema=self.schema)
        return frame, len(block) - len(text[used:].encode())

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
