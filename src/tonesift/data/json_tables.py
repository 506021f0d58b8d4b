"""JSON and JSON Lines as tables, with no key lost and no value changed."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl

from tonesift.data.batches import Table, at_least_one, slices
from tonesift.data.limits import MAX_COLUMNS
from tonesift.data.records import Record, check_depth, parse, parse_lines, records_of, rows_of_document
from tonesift.data.stream import TextStream
from tonesift.errors import DataError

_DTYPES: dict[frozenset[str], pl.DataType] = {
    frozenset(kinds.split()): dtype
    for dtype, options in (
        (pl.String(), ["", "str"]),
        (pl.Boolean(), ["bool"]),
        (pl.Int64(), ["int", "long", "int long"]),
        (pl.Float64(), ["float", "int float"]),
    )
    for kinds in options
}


def open_json(stream: TextStream) -> Table:
    """Either layout, whatever the extension says: the first lines tell them apart."""
    first, _, rest = stream.first.strip().partition("\n")
    may_be_document = stream.path is not None and ".json" in map(str.lower, stream.path.suffixes)
    if (rest or (first.startswith("{") and not may_be_document)) and _is_whole_value(first):
        return _open_lines(stream)
    records = records_of(
        rows_of_document(parse(b"".join(stream.blocks()).decode(), stream.name), stream.name)
    )
    survey = _Survey(stream.name)
    survey.add(records)
    frame = survey.frame(records)
    return Table(
        stream.path, "json", lambda: slices(frame), encoding=stream.encoding, json_columns=survey.as_text
    )


def _is_whole_value(line: str) -> bool:
    try:
        parse(line, "")
    except DataError:
        return False
    return True


def _open_lines(stream: TextStream) -> Table:
    # Any line may bring a new key or type, and every batch must have one schema: a file is surveyed first.
    survey, flat = _Survey(stream.name), stream.repeatable
    for block, line in _numbered(stream.blocks() if stream.repeatable else iter([stream.first.encode()])):
        values = parse_lines(block, stream.name, line)
        records = records_of(values)
        survey.add(records)
        flat = flat and records is values
    schema = survey.schema

    def frames() -> Iterator[pl.DataFrame]:
        for block, line in _numbered(stream.blocks()):
            frame = _read_flat(block, schema) if flat and not survey.as_text else None
            if frame is None:
                records = records_of(parse_lines(block, stream.name, line))
                if not stream.repeatable:
                    survey.require_known(records)
                frame = survey.frame(records)
            yield frame

    return Table(
        stream.path,
        "jsonl",
        lambda: at_least_one(frames(), schema),
        encoding=stream.encoding,
        json_columns=survey.as_text,
    )


def _numbered(blocks: Iterator[bytes]) -> Iterator[tuple[bytes, int]]:
    line = 1
    for block in blocks:
        yield block, line
        line += block.count(b"\n")


def _read_flat(block: bytes, schema: dict[str, pl.DataType]) -> pl.DataFrame | None:
    """None if Polars, which is stricter than the survey, does not take the block."""
    try:
        frame = pl.read_ndjson(block, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    # Polars turns half of a surrogate pair into a NUL.
    doubtful = frame.select(pl.col(pl.String).str.contains("\0", literal=True).any())
    return None if any(map(any, doubtful.rows())) else frame


class _Survey:
    """The kinds of value seen under each key."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kinds: dict[str, frozenset[str]] = {}

    def add(self, records: list[Record]) -> None:
        keys = dict.fromkeys(chain.from_iterable(records))
        if len(keys.keys() | self.kinds.keys()) > MAX_COLUMNS:
            raise DataError(
                f"{self.name!r} has more than {MAX_COLUMNS:,} keys, the limit. Use a record per row."
            )
        for key in keys:
            values = [record.get(key) for record in records]
            kinds = {kind.__name__ for kind in set(map(type, values))} - {"NoneType"}
            if "int" in kinds and (largest := max(abs(n) for n in values if type(n) is int)) > 2**53:
                kinds.add("long" if largest < 2**63 else "huge")
            if kinds & {"dict", "list"}:
                check_depth(values, self.name)
            self.kinds[key] = self.kinds.get(key, frozenset()) | kinds

    def require_known(self, records: list[Record]) -> None:
        before = self.schema
        self.add(records)
        if changed := [key for key, dtype in self.schema.items() if before.get(key) != dtype]:
            raise DataError(
                f"The key {changed[0]!r} is new or changes type part-way through {self.name}. "
                "Save the input to a file and name that."
            )

    @property
    def schema(self) -> dict[str, pl.DataType]:
        if not self.kinds:
            raise DataError(f"{self.name!r} holds no records. Check the export.")
        return {key: _DTYPES.get(kinds, pl.String()) for key, kinds in self.kinds.items()}

    @property
    def as_text(self) -> frozenset[str]:
        return frozenset(key for key, kinds in self.kinds.items() if kinds not in _DTYPES)

    def frame(self, records: list[Record]) -> pl.DataFrame:
        columns, as_text = {}, self.as_text
        for key, dtype in self.schema.items():
            values = [record.get(key) for record in records]
            columns[key] = _series(list(map(_json_text, values)) if key in as_text else values, dtype)
        return pl.DataFrame(columns)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _json_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else _encode(value)


def _series(values: list[Any], dtype: pl.DataType) -> pl.Series:
    try:
        return pl.Series(values, dtype=dtype)
    except UnicodeError:  # half an emoji, where an API cut a text short
        mended = [
            text and text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in values
        ]
        return pl.Series(mended, dtype=dtype)
