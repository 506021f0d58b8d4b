"""Write tables: whole or not at all, and never over their input."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl

from tonesift.data.atomic import protect, replacing
from tonesift.data.batches import HEAD_ROWS, Table
from tonesift.data.sinks import DelimitedSink, JsonLinesSink, ParquetSink, Sink
from tonesift.errors import DataError, nearest

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")

_AMOUNT = r"^\s*[-+%\p{Sc}]? ?(\d(?:[\d., \u00a0]*\d)?)\s?(?:[%\p{Sc}]|[A-Z]{2,3})?\s*$"
# 1,250 and 1.250 could be either, so they do not count.
_DECIMAL = r"^(?:0{mark}\d+|[^{mark}]+{mark}(?:\d\d?|\d{{4,}}))$"


class Writer:
    def __init__(self, sink: Sink, path: Path | None) -> None:
        self._sink, self._path = sink, path

    def write(self, frame: pl.DataFrame) -> None:
        """Append rows. The first frame's columns are the header."""
        with _reporting(self._path):
            self._sink.write(frame)

    @property
    def guarded(self) -> int:
        """How many cells got an apostrophe so that a spreadsheet would not run them."""
        return self._sink.guarded


@contextmanager
def open_writer(
    path: str | os.PathLike[str] | None, *, like: Table | None = None, verbatim: bool = False
) -> Iterator[Writer]:
    """A writer in the format of `path`'s extension and the manner of the input `like`.

    No path is standard output: JSON Lines if the input was, and otherwise delimited text.
    """
    if path is None or path == "-":
        sys.stdout.flush()
        suffix = ".jsonl" if like and like.format == "jsonl" else ""
        yield Writer(_text_sink(sys.stdout.buffer, suffix, like, verbatim), None)
        return
    target = Path(path)
    suffix = target.suffix.lower()
    if suffix not in EXTENSIONS:
        raise DataError(
            f"Cannot tell the format of {str(path)!r} from its extension. {nearest(suffix, EXTENSIONS)}"
        )
    if like is not None:
        protect([like.path or "-"], [target])
    with ExitStack() as stack:
        with _reporting(target):
            temporary = stack.enter_context(replacing(target))
            if suffix == ".xlsx":
                from tonesift.data.sheets import WorkbookSink

                book = WorkbookSink(temporary, stack.enter_context(_scratch(temporary)), like)
                book.start_sheet(like.sheet if like else None)
                sink: Sink = book
            elif suffix == ".parquet":
                sink = ParquetSink(temporary, stack.enter_context(_scratch(temporary)))
            else:
                sink = _text_sink(stack.enter_context(_opened(temporary)), suffix, like, verbatim)
        yield Writer(sink, target)
        with _reporting(target):
            sink.finish()
            stack.close()


def write_workbook(path: str | os.PathLike[str], sheets: Mapping[str, pl.DataFrame]) -> None:
    """Write each frame as a sheet. Sheet names are trimmed to Excel's rules."""
    from tonesift.data.sheets import WorkbookSink

    with _reporting(Path(path)), replacing(path) as temporary, _scratch(temporary) as scratch:
        sink = WorkbookSink(temporary, scratch)
        for name, frame in sheets.items():
            sink.start_sheet(name)
            sink.write(frame)
        sink.finish()


def _text_sink(file: BinaryIO, suffix: str, like: Table | None, verbatim: bool) -> Sink:
    if suffix in (".jsonl", ".ndjson"):
        return JsonLinesSink(file, like.json_columns if like else frozenset())
    delimiter = "\t" if suffix == ".tsv" else (like and like.delimiter) or ","
    if suffix == ".csv" and delimiter == "\t" and like and like.name.lower().endswith((".tsv", ".tsv.gz")):
        delimiter = ","  # a conversion was asked for
    return DelimitedSink(
        file,
        delimiter=delimiter,
        line_end=like.line_end if like else "\n",
        bom=like is not None and (like.format == "xlsx" or like.encoding not in (None, "utf-8")),
        decimal_comma=like is not None and _has_decimal_commas(like),
        guard=not verbatim,
        names=like.written_names if like else {},
    )


def _has_decimal_commas(table: Table) -> bool:
    """Whether its columns of numbers are written 12,5 more often than 12.5."""
    if table.delimiter in (None, ","):
        return False
    lead = 0
    for cells in table.first_batch.head(HEAD_ROWS):
        amounts = cells.drop_nulls().str.extract(_AMOUNT)
        if amounts.null_count() * 2 < len(amounts):
            commas, points = (amounts.str.contains(_DECIMAL.format(mark=mark)).sum() for mark in (",", r"\."))
            lead += int(commas) - int(points)
    return lead > 0


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    file = path.open("wb")
    try:
        yield file
    finally:
        with suppress(OSError):  # every write was flushed, so this could only repeat an error
            file.close()


@contextmanager
def _scratch(beside: Path) -> Iterator[Path]:
    """On the output's disk, since the system's temporary folder may be held in memory."""
    with TemporaryDirectory(prefix=beside.stem, dir=beside.parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def _reporting(path: Path | None) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.ComputeError) as error:
        if path is None:
            raise
        reason = getattr(error, "strerror", None) or error
        raise DataError(
            f"Cannot write {str(path)!r}: {reason}. Nothing was changed. Free some space, close the file "
            "if a program has it open, or name another."
        ) from None
