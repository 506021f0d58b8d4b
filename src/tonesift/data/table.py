"""Open any supported source as a table."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import polars as pl

from tonesift.data.batches import HEAD_ROWS, Table, at_least_one, rows_per_batch
from tonesift.data.delimited import open_delimited
from tonesift.data.dialect import find_dialect
from tonesift.data.json_tables import open_json
from tonesift.data.lines import is_fasttext, open_fasttext, open_lines
from tonesift.data.stream import TextStream
from tonesift.errors import DataError, nearest

__all__ = ["FORMATS", "Layout", "Source", "Table", "open_table"]

Source = str | os.PathLike[str]

FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "fasttext", "lines")
_BY_EXTENSION = {
    **{f".{name}": name for name in ("csv", "tsv", "xlsx", "json", "jsonl", "parquet")},
    **dict.fromkeys([".xlsm", ".xlsb", ".xls", ".ods"], "xlsx"),
    **dict.fromkeys([".tar", ".tgz"], "folder"),
    ".ndjson": "jsonl",
    ".pq": "parquet",
}
_OPTIONS_USED = {
    "delimited": ("encoding", "delimiter", "header", "quotes"),
    "xlsx": ("header",),
    "parquet": (),
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


class Layout(TypedDict, total=False):
    """The options of `open_table` that settle an ambiguous file."""

    format: str | None
    delimiter: str | None
    header: bool | None
    quotes: bool | None


def open_table(
    source: Source,
    *,
    encoding: str | None = None,
    sheet: str | int | None = None,
    format: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    quotes: bool | None = None,
) -> Table:
    """Open a file, a folder or, for "-", the lines of standard input. What is not given is worked out."""
    if not isinstance(source, str | os.PathLike):
        raise DataError(
            f"Expected the path of a file or folder, not a {type(source).__name__}. Data in memory needs no "
            "reading: pass its columns to train or study, as in tonesift.train(df['text'], df['label'])."
        )
    if format is not None and format not in FORMATS:
        raise DataError(f"Unknown --format {format!r}. {nearest(format, FORMATS)}")
    path = None if source == "-" else _existing(Path(source))
    kind = format or (_format_of(path) if path else "csv" if delimiter or header else "lines")
    if sheet is not None and kind != "xlsx":
        raise DataError(f"--sheet {sheet!r} needs a workbook, and {str(source)!r} is not one. Leave it out.")
    if kind in ("xlsx", "parquet", "folder"):
        if path is None:
            raise DataError(f"--format {kind} cannot be read from standard input. Name the file.")
        table = _open_binary(path, kind, encoding, sheet, header)
    else:
        table = _open_text(TextStream(path, encoding), kind, delimiter, header, quotes)
    if encoding is None and table.encoding and "cp" in table.encoding:
        table.notices.insert(0, f"Read as {table.encoding}. If letters look wrong, pass --encoding.")
    given = {"encoding": encoding, "delimiter": delimiter, "header": header, "quotes": quotes}
    table.notices += _unused(table, given)
    return table


def _unused(table: Table, given: dict[str, str | bool | None]) -> list[str]:
    """Not an error, since one command may pass the same options to files of several formats."""
    used = _OPTIONS_USED.get(table.format, ("encoding",))
    return [
        f"--{'no-' * (value is False)}{option} does not apply to {table.format} input, and was not used."
        for option, value in given.items()
        if value is not None and option not in used
    ]


def _existing(path: Path) -> Path:
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        raise DataError(f"There is no file {str(path)!r}. Check the path.")
    if path.is_file() and not path.stat().st_size:
        raise DataError(f"{str(path)!r} is empty. Check the export that made it.")
    return path


def _format_of(path: Path) -> str | None:
    if path.is_dir():
        return "folder"
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".zip", ".rar", ".7z", ".bz2", ".xz", ".zst"):
        raise DataError(f"{str(path)!r} is an archive. Unpack it, and name the file or folder inside.")
    return _BY_EXTENSION.get(suffix)


def _open_binary(
    path: Path, kind: str, encoding: str | None, sheet: str | int | None, header: bool | None
) -> Table:
    if kind == "xlsx":
        from tonesift.data.workbooks import open_workbook

        return open_workbook(path, sheet, header)
    if kind == "folder":
        from tonesift.data.folders import open_folder

        return open_folder(path, encoding)
    return Table(path, "parquet", lambda: _parquet_batches(path))


def _open_text(
    stream: TextStream, kind: str | None, delimiter: str | None, header: bool | None, quotes: bool | None
) -> Table:
    if kind == "lines":
        return open_lines(stream)
    if not stream.first or stream.first.isspace():
        raise DataError(f"{stream.name!r} is empty. Check the export that made it.")
    if kind in ("json", "jsonl") or (kind is None and _JSON_START.match(stream.first)):
        return open_json(stream)
    if kind == "fasttext" or (delimiter is None and is_fasttext(stream.first)):
        return open_fasttext(stream)
    dialect = find_dialect(
        stream.first, is_table=kind is not None, delimiter=delimiter, header=header, quotes=quotes
    )
    return open_delimited(stream, dialect, header, quotes) if dialect else open_lines(stream)


def _parquet_batches(path: Path) -> Iterator[pl.DataFrame]:
    try:
        rows = pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)
        sample = rows.head(HEAD_ROWS).collect()
        yield from at_least_one(iter(rows.collect_batches(chunk_size=rows_per_batch(sample))), sample.schema)
    except (pl.exceptions.PolarsError, OSError) as error:
        reason = str(error).splitlines()[0]
        raise DataError(
            f"Cannot read {str(path)!r} as Parquet ({reason}). Export or copy it again."
        ) from None
