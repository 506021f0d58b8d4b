"""The container of a model file: a zip of one JSON document and raw arrays. Nothing in it runs."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tonesift.data.atomic import replacing
from tonesift.errors import ModelError
from tonesift.kernels import Array

FORMAT = 2
MOST_BYTES = 2**31
_MOST_EXPANSION = 30  # Only the word lists are compressed, and text does not shrink so far.
_DOCUMENT = "model.json"
_DTYPES = ("<f2", "<f4", "<f8", "<i4", "<i8", "<u8")
# What reading arbitrary bytes as a zip, as JSON and as a model's fields can raise.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ArithmeticError)
DAMAGE += (ValueError, TypeError, LookupError, AttributeError)  # type: ignore[assignment]


def damaged(path: str | os.PathLike[str], reason: object) -> ModelError:
    return ModelError(
        f"{str(path)!r} is not a tonesift model, or is damaged or cut short ({reason}). "
        "Copy or train it again."
    )


def write(path: str | os.PathLike[str], document: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    arrays = {name: array.astype(array.dtype.newbyteorder("<")) for name, array in arrays.items()}
    if (size := sum(array.nbytes for array in arrays.values())) > MOST_BYTES * 0.9:
        raise ModelError(f"This model would take {size / 1e9:.1f} GB; the limit is 2. Set min_df=2 or more.")
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    text = json.dumps({"format": FORMAT, **document, "arrays": layout}, allow_nan=False)
    try:
        with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
            # A bare ZipInfo has a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(_DOCUMENT), text, zipfile.ZIP_DEFLATED)
            for name, array in arrays.items():
                archive.writestr(zipfile.ZipInfo(name), array.tobytes())
    except OSError as error:
        raise ModelError(f"Cannot write {str(path)!r}: {error.strerror}. Nothing was changed.") from None


def read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, Array]]:
    if not Path(path).is_file():
        raise ModelError(f"There is no model file {str(path)!r}. Check the path.")
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > min(MOST_BYTES, _MOST_EXPANSION * Path(path).stat().st_size + 2**24):
                raise ModelError(
                    f"{str(path)!r} would unpack to {unpacked:,} bytes, which is too large for a model."
                )
            document = json.loads(_member(archive, _DOCUMENT))
            if document["format"] not in range(1, FORMAT + 1):
                raise ModelError(
                    f"{str(path)!r} has model format {document['format']!r}, and this tonesift reads "
                    f"up to {FORMAT}. It comes from a newer version: upgrade tonesift."
                )
            return document, {name: _array(archive, name, *form) for name, form in document["arrays"].items()}
    except ModelError:
        raise
    except DAMAGE as error:
        raise damaged(path, error) from None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} has an unknown compression")
    with archive.open(member) as opened:
        return opened.read(member.file_size + 1)  # Bounded, as the stated size may be a lie.


def _array(archive: zipfile.ZipFile, name: str, dtype: str, shape: list[int]) -> Array:
    if dtype not in _DTYPES:
        raise ValueError(f"{name} has the type {dtype!r}")
    stored = np.frombuffer(_member(archive, name), dtype).reshape(shape)
    array = stored.astype(np.float32 if dtype == "<f2" else stored.dtype.newbyteorder("="))
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} holds a number that is not finite")
    return array
