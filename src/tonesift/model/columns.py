"""Texts and labels from whatever holds them: a sequence, or a NumPy, pandas, Polars or Arrow column."""

from collections.abc import Iterable, Mapping
from typing import Any

from tonesift.errors import DataError


def _as_list(column: Iterable[Any], name: str) -> list[Any]:
    if isinstance(column, list):
        return column
    if isinstance(column, str | bytes):
        raise DataError(f"The {name} must be a list or a column, not one string. Put it in a list.")
    shape = getattr(column, "shape", ())
    if len(shape) > 1 or isinstance(column, Mapping | set) or not isinstance(column, Iterable):
        found = type(column).__name__ + (f" of shape {shape}" if shape else "")
        raise DataError(f"The {name} must be a list or one column, not a {found}.")
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def _plain(value: Any) -> Any:
    """A Python value for a NumPy scalar, and None for every library's way to say "missing"."""
    if type(value).__name__ in ("NAType", "NaTType") or value != value:
        return None
    return value.item() if hasattr(value, "item") else value


def _text(value: Any) -> str:
    if isinstance(value, bytes | list | tuple | dict) or getattr(value, "ndim", 0) > 0:
        raise DataError(f"A text must be a string, not {type(value).__name__}: {str(value)[:40]}")
    return "" if _plain(value) is None else str(value)


def as_texts(texts: Iterable[Any]) -> list[str]:
    """A missing text is empty."""
    values = _as_list(texts, "texts")
    return values if set(map(type, values)) <= {str} else list(map(_text, values))


def as_labels(labels: Iterable[Any]) -> list[Any]:
    """A missing or blank label is None."""
    values = _as_list(labels, "labels")
    try:
        plain = {label: None if str(label).strip() == "" else _plain(label) for label in set(values)}
    except TypeError:
        raise DataError(
            "Each row needs one label, such as a string or a number, not a list of them."
        ) from None
    return list(map(plain.get, values))
