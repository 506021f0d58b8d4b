"""Write a file so that its name never holds half of it, and never over an input."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tonesift.errors import DataError


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    try:
        status = os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()
    except OSError:  # no such file, or standard input has no descriptor
        return None
    return status.st_dev, status.st_ino


def protect(
    inputs: Iterable[str | os.PathLike[str] | None], outputs: Iterable[str | os.PathLike[str] | None]
) -> None:
    """Stop if an output is an input, by any name. The input "-" is whatever standard input reads."""
    read = {identity: path for path in inputs if path and (identity := _identity(path))}
    for output in outputs:
        if output and (identity := _identity(Path(output))) in read:
            raise DataError(
                f"Writing to {str(output)!r} would change the input {str(read[identity])!r}. "
                "Name another place with -o."
            )


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path beside `path`: renamed over it on success, removed on any failure or interrupt."""
    target = Path(path).resolve()  # write through a link, not over it
    if target.exists() and not target.is_file():
        raise DataError(f"Cannot write {str(path)!r}: it is a folder or a device. Name a file.")
    temporary = target.with_name(f".{target.stem[:40]}.{os.urandom(6).hex()}.part{target.suffix}")
    try:
        temporary.touch(exist_ok=False)
    except FileNotFoundError:
        raise DataError(f"Cannot write {str(path)!r}: its folder does not exist. Create it first.") from None
    except OSError as error:
        raise DataError(f"Cannot write {str(path)!r}: {error.strerror}. Name another place.") from None
    try:
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())  # a full disk may only show here
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
