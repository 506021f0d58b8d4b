"""A folder per class or a file per class, on disk or in a tar archive."""

import os
import re
import tarfile
import zlib
from pathlib import Path, PurePosixPath

import polars as pl

from tonesift.data.batches import Table, slices
from tonesift.data.decoding import decoded, encoding_of, unreadable
from tonesift.data.lines import lines_of
from tonesift.errors import DataError

_MOST_CLASS_FILES = 12
_NOT_DATA = re.compile(r"^(\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$|licen[cs]e)|readme", re.IGNORECASE)
_NOT_PLAIN = {".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".xls", ".parquet", ".gz", ".zip", ".docx", ".pdf"}
_SPLITS = {"train", "test", "dev", "valid", "validation"}

Files = dict[PurePosixPath, bytes]


def open_folder(path: Path, encoding: str | None) -> Table:
    files, notices = _corpus_files(path)
    texts, encodings = _decode(files, encoding)
    names = list(files)
    if len(names[0].parts) > 1:
        rows = [(text.rstrip("\r\n"), name.parts[0], str(name)) for name, text in texts.items()]
        notices.append("Each folder was read as a class, and each file as one text.")
    elif 1 < len(names) <= _MOST_CLASS_FILES and not all(map(str.isdigit, labels := _labels_of(names))):
        rows = [
            (line, label, str(name))
            for name, label in zip(names, labels, strict=True)
            for line in lines_of(texts[name].encode())
        ]
        notices.append("Each file was read as a class, and each line as one text.")
    else:
        rows = [(text.rstrip("\r\n"), "", str(name)) for name, text in texts.items()]
        notices.append("Each file was read as one text, with no label.")
    frame = pl.DataFrame(rows, schema=dict.fromkeys(["text", "label", "file"], pl.String), orient="row")
    if not frame["label"].str.len_bytes().sum():
        frame = frame.drop("label")
    other = sorted(encodings - {"utf-8"})
    return Table(path, "folder", lambda: slices(frame), notices, encoding=", ".join(other) or "utf-8")


def _corpus_files(path: Path) -> tuple[Files, list[str]]:
    """The texts' files, named from the folder that holds the classes."""
    try:
        packed = None if path.is_dir() else _unpacked(path)
        found = packed or [
            PurePosixPath(f.relative_to(path).as_posix()) for f in path.rglob("*") if f.is_file()
        ]
        names = sorted(name for name in found if not any(map(_NOT_DATA.search, name.parts)))
        depth = 0
        while len({name.parts[: depth + 1] for name in names}) == 1 and len(names[0].parts) > depth + 1:
            depth += 1
        loose = [name for name in names if len(name.parts) == depth + 1]
        kept = [name for name in names if len(name.parts) > depth + 1]
        if len({name.parts[depth] for name in kept}) < 2 and loose:
            kept, loose = loose, kept
        _check(path, kept, depth)
        files = {_shown(name, depth): packed[name] if packed else (path / name).read_bytes() for name in kept}
    except OSError as error:
        raise unreadable(error.filename or path, error) from None
    return files, [
        f"{len(loose):,} files outside the classes were skipped, such as {str(loose[0])!r}."
    ] if loose else []


def _shown(name: PurePosixPath, depth: int) -> PurePosixPath:
    return PurePosixPath(
        *(os.fsencode(part).decode(errors="backslashreplace") for part in name.parts[depth:])
    )


def _check(path: Path, names: list[PurePosixPath], depth: int) -> None:
    if not names:
        raise DataError(f"{str(path)!r} holds no files. Name a folder of texts, or one file.")
    for name in names:
        if name.suffix.lower() in _NOT_PLAIN:
            raise DataError(
                f"{str(path)!r} holds {str(name)!r}, which is not plain text. Name one file instead."
            )
        if PurePosixPath(name.parts[depth]).stem.lower() in _SPLITS:
            raise DataError(
                f"{name.parts[depth]!r} in {str(path)!r} is a split, not a class. Name it directly."
            )


def _unpacked(path: Path) -> Files:
    try:
        with tarfile.open(path) as archive:
            members = ((each.name, archive.extractfile(each)) for each in archive if each.isfile())
            return {PurePosixPath(name): file.read() for name, file in members if file}
    except (tarfile.TarError, EOFError, zlib.error):
        raise DataError(f"{str(path)!r} is damaged or not a tar archive. Copy it again.") from None


def _decode(files: Files, given: str | None) -> tuple[dict[PurePosixPath, str], set[str]]:
    encodings = {
        name: encoding_of(data, given or ("utf-8" if data.isascii() else None))
        for name, data in files.items()
    }
    # One short review is too little to tell the Windows code pages apart.
    if legacy := [name for name, encoding in encodings.items() if encoding.startswith("cp")]:
        encodings |= dict.fromkeys(legacy, encoding_of(b"\n".join(files[name] for name in legacy), given))
    texts = {name: "".join(decoded([data], encodings[name], str(name))) for name, data in files.items()}
    return texts, set(encodings.values())


def _labels_of(names: list[PurePosixPath]) -> list[str]:
    """The part of each name that the others do not share: `pos` of `reviews.pos` or `pos_reviews.txt`."""
    parts = [re.split(r"([._ -])", name.name) for name in names]
    for end in (0, -1):
        while all(len(each) > 1 and each[end] == parts[0][end] for each in parts):
            parts = [each[1:] if end == 0 else each[:-1] for each in parts]
    return ["".join(each) for each in parts]
