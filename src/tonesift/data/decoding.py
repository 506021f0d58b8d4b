"""Bytes to text."""

import codecs
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tonesift.errors import DataError

# cp1254 stands for cp1252 too: it only has ğ, ı and ş in place of Icelandic letters.
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1254", "cp1256")


def encoding_of(sample: bytes, given: str | None = None) -> str:
    """Python's name for the encoding: the given one, or chardet's answer."""
    if given is not None:
        try:
            "".encode(given)
        except LookupError:
            raise DataError(
                f"Unknown --encoding {given!r}. Try utf-8, utf-16, cp1254 (Turkish) or cp1256 (Arabic)."
            ) from None
        return codecs.lookup(given).name
    import chardet

    found = chardet.detect(
        sample, max_bytes=len(sample) or 1, include_encodings=_CANDIDATES, no_match_encoding="utf-8"
    )
    return codecs.lookup(found["encoding"] or "utf-8").name


def decoded(blocks: Iterable[bytes], encoding: str, name: str, offset: int = 0) -> Iterator[str]:
    """The text of each block, without a byte-order mark. A byte that does not fit is an error."""
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for block in blocks:
            text = decoder.decode(block)
            yield text if offset else text.removeprefix("\ufeff")
            offset += len(block)
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        where = ""
        if isinstance(error, UnicodeDecodeError):
            where = f" near byte {offset + error.start:,} ({error.object[error.start : error.end + 8]!r})"
        raise DataError(
            f"{name!r} is not {encoding} text{where}. Name its encoding, as in --encoding cp1254 (Turkish), "
            "cp1256 (Arabic), cp1252 or utf-16."
        ) from None


def unreadable(path: str | os.PathLike[str], error: OSError) -> DataError:
    """The error for a file that the system would not open."""
    return DataError(f"Cannot read {str(path)!r}: {error.strerror or error}. Check the path and the file.")


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """A whole file as text, with its line ends as they are."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    return "".join(decoded([data], encoding_of(data, encoding), str(path)))
