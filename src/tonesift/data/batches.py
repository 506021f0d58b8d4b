"""What every reader returns: a table that is read a batch at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from tonesift.data import stream
from tonesift.data.names import is_pattern
from tonesift.errors import DataError

HEAD_ROWS = 1000


@dataclass(eq=False)
class Table:
    """An opened file. `notices` may grow while it is read."""

    path: Path | None  # None is standard input
    format: str
    load: Callable[[], Iterator[pl.DataFrame]] = field(repr=False)  # yields at least one frame
    notices: list[str] = field(default_factory=list)
    first_row: int = 1  # the number that the user sees beside the first row of data
    encoding: str | None = None
    sheet: str | None = None
    delimiter: str | None = None
    line_end: str = "\n"
    written_names: Mapping[str, str] = field(default_factory=dict)  # of blank and repeated header cells
    json_columns: frozenset[str] = frozenset()  # nested or mixed JSON values, held as their JSON text
    # A sheet's columns that mix types are held as text. These are their cells as they were.
    mixed_cells: Mapping[str, Sequence[Any]] = field(default_factory=dict, repr=False)
    first_batch: pl.DataFrame = field(init=False, repr=False)

    def __post_init__(self) -> None:
        frames = self.load()
        first = next(frames)
        if unusable := list(filter(is_pattern, first.columns)):
            raise DataError(
                f"{self.name!r} has a column named {unusable[0]!r}, which is reserved. Rename it."
            )
        self.first_batch = first
        self._unread: Iterator[pl.DataFrame] | None = chain([first], frames)

    @property
    def name(self) -> str:
        return "standard input" if self.path is None else str(self.path)

    @property
    def columns(self) -> list[str]:
        return self.first_batch.columns

    def batches(self) -> Iterator[pl.DataFrame]:
        """Every row in order, in frames of some megabytes with one schema. No rows give one empty frame."""
        unread, self._unread = self._unread, None
        return self.load() if unread is None else unread

    def read(self) -> pl.DataFrame:
        """Every row in one frame."""
        return pl.concat(self.batches())


def rows_per_batch(sample: pl.DataFrame) -> int:
    return max(1, int(stream.BLOCK_BYTES * sample.height / max(1, sample.estimated_size())))


def slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The batches of a format that has to be read whole."""
    return frame.iter_slices(rows_per_batch(frame)) if frame.height else iter([frame])


def at_least_one(frames: Iterator[pl.DataFrame], schema: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]:
    """The frames that hold rows, or else one empty frame."""
    filled = (frame for frame in frames if frame.height)
    yield next(filled, pl.DataFrame(schema=schema))
    yield from filled
