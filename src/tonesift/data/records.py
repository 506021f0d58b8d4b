"""Parse JSON into records, and unwrap those of X's API v2."""

import json
from itertools import chain
from typing import Any

from tonesift.data.limits import MAX_JSON_DEPTH
from tonesift.errors import DataError

Record = dict[str, Any]

_PAGE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None if name == "NaN" else name)


def parse(text: str, name: str, first_line: int = 1) -> Any:
    """One JSON value. NaN, which is how pandas writes a missing cell, is null."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 30) : error.pos + 30]
        raise DataError(
            f"Line {first_line + error.lineno - 1:,} of {name!r} is not valid JSON ({error.msg}): {near!r}. "
            "Mend or remove it, or name the file's real --format."
        ) from None
    except RecursionError:
        raise too_deep(name) from None
    except ValueError:
        raise DataError(f"{name!r} holds a number of thousands of digits. Put it in quotes.") from None


def parse_lines(block: bytes, name: str, first_line: int) -> list[Any]:
    """The value on each line that is not blank."""
    lines = block.split(b"\n")
    filled = [line for line in lines if line and not line.isspace()]
    try:
        values: list[Any] = _DECODER.decode((b"[%b]" % b",".join(filled)).decode())  # far faster as one call
        if len(values) == len(filled):
            return values
    except (ValueError, RecursionError):
        pass
    # Joining files leaves a byte-order mark at the start of a line.
    numbered = enumerate(lines, first_line)
    return [parse(line.decode("utf-8-sig"), name, number) for number, line in numbered if line.strip()]


def too_deep(name: str) -> DataError:
    return DataError(f"{name!r} nests JSON more than {MAX_JSON_DEPTH} levels deep, the limit. Flatten it.")


def check_depth(values: list[Any], name: str) -> None:
    for _ in range(MAX_JSON_DEPTH):
        nests = (
            value.values() if type(value) is dict else value
            for value in values
            if type(value) in (dict, list)
        )
        if not (values := [inner for nest in nests for inner in nest]):
            return
    raise too_deep(name)


def records_of(values: list[Any]) -> list[Record]:
    """A record for each row. `values` itself comes back when it already is that."""
    if set(map(type, values)) <= {dict} and {*_PAGE_KEYS, "note_tweet"}.isdisjoint(
        chain.from_iterable(values)
    ):
        return values
    records: list[Record] = []
    for value in values:
        if isinstance(value, list):
            records.append({f"column_{n}": cell for n, cell in enumerate(value, 1)})
        elif not isinstance(value, dict):
            records.append({"text": value})
        elif _is_page(value):
            data = value.get("data", [])
            records.extend(map(_with_full_text, data if isinstance(data, list) else [data]))
        else:
            records.append(_with_full_text(value))
    return records


def rows_of_document(document: Any, name: str) -> list[Any]:
    """The rows of a whole JSON file: an array, an object around one, or one of pandas' layouts."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or _is_page(document):
        return [document]
    members = list(document.values())
    if _all_are(document.get("data"), list) and _all_are(document.get("columns"), str):
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    arrays = [key for key, member in document.items() if _all_are(member, dict)]
    if len(arrays) > 1 and "text" not in document:
        raise DataError(
            f"{name!r} holds several tables ({', '.join(arrays[:5])}). Save each to its own file."
        )
    if arrays and "text" not in document:
        return list(document[arrays[0]])
    if _all_are(members, list) and len(set(map(len, members))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*members, strict=True)]
    if _all_are(members, dict):
        if all(key.isdigit() for key in members[0]):
            return [{key: cells.get(row) for key, cells in document.items()} for row in members[0]]
        return [{"key": key, **record} for key, record in document.items()]
    return [document]


def _all_are(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)


def _is_page(value: Record) -> bool:
    if not value or not value.keys() <= _PAGE_KEYS:
        return False
    data = value.get("data", [])
    return isinstance(data, dict) or data == [] or _all_are(data, dict)


def _with_full_text(tweet: Record) -> Record:
    """X cuts a long post's `text` at 280 characters and puts the whole in `note_tweet`."""
    note = tweet.get("note_tweet")
    return {**tweet, "text": note["text"]} if isinstance(note, dict) and "text" in note else tweet
