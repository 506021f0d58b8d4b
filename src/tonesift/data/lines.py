"""A text on each line, with or without fastText's labels."""

import re
from collections.abc import Iterator

import polars as pl

from tonesift.data.batches import Table, at_least_one
from tonesift.data.stream import TextStream
from tonesift.errors import DataError

_LABEL = r"(?:^|[ \t])__label__(\S+)(?:[ \t]+,[ \t]|[ \t]|$)"


def lines_of(utf8: bytes) -> pl.Series:
    """Only LF and CRLF end a line: U+0085 and U+2028 occur inside texts."""
    whole = pl.Series("text", [utf8.removesuffix(b"\n")] if utf8 else [], pl.Binary).cast(pl.String)
    return whole.str.split("\n").explode().str.strip_suffix("\r")


def open_lines(stream: TextStream) -> Table:
    def load() -> Iterator[pl.DataFrame]:
        return at_least_one(_frames(stream), {"text": pl.String()})

    return Table(stream.path, "lines", load, encoding=stream.encoding)


def is_fasttext(text: str) -> bool:
    """Whether the first line starts or ends with a label, and is not a row of CSV that holds one."""
    first = text[:1_000_000].lstrip().partition("\n")[0].strip()
    return re.search(r"^__label__[^\s,;]+(\s|$)|\s__label__\S+$", first) is not None


def open_fasttext(stream: TextStream) -> Table:
    def labelled() -> Iterator[pl.DataFrame]:
        row, line = 1, pl.col("text")
        for frame in _frames(stream):
            several = frame["text"].str.count_matches(r"(?:^|[ \t])__label__\S") > 1
            if several.any():
                at = several.arg_true()[0]
                raise DataError(
                    f"Line {row + at:,} of {stream.name!r} has several labels: {frame['text'][at][:80]!r}. "
                    "Keep one label on each line."
                )
            row += frame.height
            yield frame.select(
                text=line.str.replace(_LABEL, " ").str.strip_chars(" \t"), label=line.str.extract(_LABEL)
            )

    schema = {"text": pl.String(), "label": pl.String()}
    return Table(stream.path, "fasttext", lambda: at_least_one(labelled(), schema), encoding=stream.encoding)


def _frames(stream: TextStream) -> Iterator[pl.DataFrame]:
    return (lines_of(block).to_frame() for block in stream.blocks())
