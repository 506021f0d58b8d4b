"""A table of results: exact values for a data frame, and rounded ones for a reader."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl


@dataclass(frozen=True)
class Column:
    name: str  # in a frame or a CSV file
    title: str | None  # in a page or LaTeX; None keeps the column out of them
    values: Sequence[Any]
    show: Callable[[Any], str] = str
    numeric: bool = False

    def shown(self, row: int) -> str:
        return "" if self.values[row] is None else self.show(self.values[row])

    def series(self) -> pl.Series:
        """The values as they are if one type holds them, and otherwise as text."""
        present = [value for value in self.values if value is not None]
        if not present:
            return pl.Series(self.values, dtype=pl.Float64 if self.numeric else pl.String)
        if all(map(is_number, present)) or {type(value) for value in present} == {bool}:
            return pl.Series(self.values, strict=False)
        exact = str if self.numeric else self.show
        return pl.Series([None if value is None else _encodable(exact(value)) for value in self.values])


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    note: str | None = None

    @property
    def rows(self) -> range:
        return range(len(self.columns[0].values))

    @property
    def titled(self) -> list[Column]:
        return [column for column in self.columns if column.title is not None]

    def frame(self) -> pl.DataFrame:
        names = distinct(column.name for column in self.columns)
        return pl.DataFrame({name: column.series() for name, column in zip(names, self.columns, strict=True)})


def _encodable(text: str) -> str:
    """Half of an emoji, as in a tweet cut short, is spelt out: a frame holds only valid UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def count(number: float) -> str:
    return f"{number:,.0f}"


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gains underscores: a class may be called "label" or "other"."""
    found: dict[str, None] = {}
    for name in names:
        while name in found:
            name += "_"
        found[name] = None
    return list(found)
