"""A file or a pipe as blocks of whole lines."""

import codecs
import gzip
import re
import select
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from tonesift.data.decoding import decoded, encoding_of, unreadable
from tonesift.data.limits import MAX_ROW_BYTES
from tonesift.errors import DataError

BLOCK_BYTES = 8 << 20
_BURST_BYTES = 4096  # a program that writes this much at once is not waiting for an answer
_BURST_SECONDS = 0.2


class TextStream:
    """Text as UTF-8, in blocks that each end with a line feed. A file can be read again; a pipe cannot.

    Blocks stay bytes on their way to Polars: one emoji would make a Python string four times as big.
    """

    def __init__(self, path: Path | None, encoding: str | None = None) -> None:
        self.path = path
        self.name = "standard input" if path is None else str(path)
        self.repeatable = path is not None and path.is_file()
        raw = self._raw()
        sample = next(raw, b"")
        # One piped line is too little to tell an encoding from.
        self.encoding = encoding_of(sample, encoding or ("utf-8" if path is None else None))
        blocks = self._lines(chain([sample], raw))
        first = next(blocks, b"")
        self.first = first.decode()
        self._unread: Iterator[bytes] | None = chain([first] if first else [], blocks)

    def blocks(self) -> Iterator[bytes]:
        """Every block, from the start."""
        unread, self._unread = self._unread, None
        if unread is not None:
            return unread
        if not self.repeatable:
            raise DataError(f"{self.name!r} can be read only once. Save it to a file first.")
        return self._lines(self._raw())

    def _raw(self) -> Iterator[bytes]:
        try:
            if self.path is None:
                yield from _arrivals(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
                return
            with self.path.open("rb") as file:
                source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
                while block := source.read(BLOCK_BYTES):
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError(f"{self.name!r} is damaged or cut short ({error}). Copy it again.") from None
        except OSError as error:
            raise unreadable(self.name, error) from None

    def _lines(self, raw: Iterable[bytes]) -> Iterator[bytes]:
        if self.encoding not in ("utf-8", "utf-8-sig"):
            raw = (text.encode() for text in decoded(raw, self.encoding, self.name))
        offset = 0
        for block in self._whole_lines(raw):
            try:
                pl.Series([block], dtype=pl.Binary).cast(pl.String)
            except pl.exceptions.PolarsError:
                list(decoded([block], "utf-8", self.name, offset))  # raises, and says where
            yield block if offset else block.removeprefix(codecs.BOM_UTF8)
            offset += len(block)

    def _whole_lines(self, raw: Iterable[bytes]) -> Iterator[bytes]:
        rest: list[bytes] = []
        odd_end: re.Pattern[bytes] | None = None
        for number, data in enumerate(raw):
            odd_end = odd_end if number else _odd_line_end(data)
            if odd_end:
                data, rest = odd_end.sub(b"\n", b"".join([*rest, data])), []
            cut = data.rfind(b"\n") + 1
            self._check_length(rest, data.index(b"\n") if cut else len(data))
            if cut:
                yield b"".join([*rest, memoryview(data)[:cut]])
                rest = []
            rest.append(data[cut:])
        if any(rest):
            yield b"".join([*rest, b"\n"])

    def _check_length(self, start: list[bytes], more: int) -> None:
        too_long = start and sum(map(len, start)) + more > MAX_ROW_BYTES
        # A JSON document is often one long line of short texts.
        if too_long and not (self.path and ".json" in map(str.lower, self.path.suffixes)):
            raise DataError(
                f"{self.name!r} has a line of more than {MAX_ROW_BYTES:,} bytes, the limit. It starts "
                f"{b''.join(start)[:60].decode(errors='ignore')!r}. Put each text on a line of its own."
            )


def _odd_line_end(data: bytes) -> re.Pattern[bytes] | None:
    """The line end, if it is neither LF nor CRLF: the CRCRLF of a script on Windows, or an old Mac's CR."""
    start = data[:100_000]
    line_feeds = start.count(b"\n")
    if start.count(b"\r\r\n") * 2 > line_feeds:
        return re.compile(rb"\r\r\n")
    lone_returns = start.rstrip(b"\r").count(b"\r") - start.count(b"\r\n")
    if lone_returns > line_feeds and b"\r" in start.partition(b"\n")[0][:-1]:
        return re.compile(rb"\r\n|\r(?!\Z)")
    return None


def _arrivals(pipe: BinaryIO) -> Iterator[bytes]:
    """What has come so far: one typed line at once, a fast writer's output in big blocks."""
    while True:
        while _ready(pipe, 0.2) is False:  # Under Polars' signal handler, a read would sleep through Ctrl-C.
            pass
        if not (part := pipe.read(BLOCK_BYTES)):
            return
        parts, size = [part], len(part)
        deadline = time.monotonic() + _BURST_SECONDS
        while (
            size < BLOCK_BYTES and time.monotonic() < deadline and _ready(pipe, 0.02 * (size >= _BURST_BYTES))
        ):
            if not (part := pipe.read(BLOCK_BYTES - size)):
                yield b"".join(parts)
                return
            parts.append(part)
            size += len(part)
        yield b"".join(parts)


def _ready(pipe: BinaryIO, timeout: float) -> bool | None:
    try:
        return bool(select.select([pipe], [], [], timeout)[0])
    except (OSError, ValueError):  # Windows cannot watch a pipe
        return None
