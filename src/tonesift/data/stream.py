"""A file or a pipe as blocks of whole lines."""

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

from tonesift.data.decoding import decoded, encoding_of, unreadable
from tonesift.data.limits import MAX_ROW_CHARACTERS
from tonesift.errors import DataError

BLOCK_BYTES = 8 << 20
_BURST_BYTES = 4096  # a program that writes this much at once is not waiting for an answer
_BURST_SECONDS = 0.2


class TextStream:
    """Decoded text in blocks that each end with a line feed. A file can be read again; a pipe cannot."""

    def __init__(self, path: Path | None, encoding: str | None = None) -> None:
        self.path = path
        self.name = "standard input" if path is None else str(path)
        self.repeatable = path is not None and path.is_file()
        raw = self._raw()
        sample = next(raw, b"")
        # One piped line is too little to tell an encoding from.
        self.encoding = encoding_of(sample, encoding or ("utf-8" if path is None else None))
        blocks = self._lines(chain([sample], raw))
        self.first = next(blocks, "")
        self._unread: Iterator[str] | None = chain([self.first] if self.first else [], blocks)

    def blocks(self) -> Iterator[str]:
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

    def _lines(self, raw: Iterable[bytes]) -> Iterator[str]:
        rest = ""
        odd_end: re.Pattern[str] | None = None
        started = False
        for text in decoded(raw, self.encoding, self.name):
            text = rest + text
            if not started:
                odd_end = _odd_line_end(text)
                started = odd_end is not None or "\n" in text
            if odd_end:
                text = odd_end.sub("\n", text)
            if len(rest) + BLOCK_BYTES > MAX_ROW_CHARACTERS:
                self._check_length(text)
            cut = text.rfind("\n") + 1
            rest = text[cut:]
            if cut:
                yield text[:cut]
        if rest:
            yield rest + "\n"

    def _check_length(self, text: str) -> None:
        # A JSON document is often one long line of short texts.
        too_long = len(text) > MAX_ROW_CHARACTERS and text.find("\n", 0, MAX_ROW_CHARACTERS + 1) < 0
        if too_long and not (self.path and ".json" in map(str.lower, self.path.suffixes)):
            raise DataError(
                f"{self.name!r} has a line of more than {MAX_ROW_CHARACTERS:,} characters, the limit. "
                f"It starts {text[:40]!r}. Put each text on a line of its own."
            )


def _odd_line_end(text: str) -> re.Pattern[str] | None:
    """The line end, if it is neither LF nor CRLF: an old Mac's CR, or the CRCRLF of a script on Windows."""
    start = text[:100_000]
    if start.count("\r\r\n") * 2 > start.count("\n"):
        return re.compile(r"\r\r\n")
    if (
        start.rstrip("\r").count("\r") - start.count("\r\n") > start.count("\n")
        and "\r" in start.split("\n")[0][:-1]
    ):
        return re.compile(r"\r\n|\r(?!\Z)")
    return None


def _arrivals(pipe: BinaryIO) -> Iterator[bytes]:
    """What has come so far: one typed line at once, a fast writer's output in big blocks."""
    while part := pipe.read(BLOCK_BYTES):
        parts, size = [part], len(part)
        deadline = time.monotonic() + _BURST_SECONDS
        while size < BLOCK_BYTES and time.monotonic() < deadline and _more_is_coming(pipe, size):
            if not (part := pipe.read(BLOCK_BYTES - size)):
                yield b"".join(parts)
                return
            parts.append(part)
            size += len(part)
        yield b"".join(parts)


def _more_is_coming(pipe: BinaryIO, received: int) -> bool:
    try:
        return bool(select.select([pipe], [], [], 0.02 if received >= _BURST_BYTES else 0)[0])
    except (OSError, ValueError):  # Windows cannot watch a pipe
        return False
