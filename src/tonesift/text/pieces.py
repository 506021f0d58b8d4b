"""The one pass over every byte: drop HTML tags and split on white space."""

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.text.keys import EMPTY_KEY, extend
from tonesift.text.strings import Strings

# Only real tags go: in "<great movie>" the words are the user's.
_TAG_NAMES = (
    "a b blockquote body br center code div em font h1 h2 h3 h4 h5 h6 hr html i img li ol p pre s small span "
    "strong sub sup table tbody td th tr u ul"
)
_TAGS = np.array([int.from_bytes(name.encode()[-7:]) for name in _TAG_NAMES.split()])
_SPACE, _OPEN, _CLOSE, _SLASH, _EQUALS = b" <>/="


@kernel
def _tag_end(data: Array, start: int, end: int) -> int:
    """The position after the tag that opens at `start`, or `start` if none does."""
    at = start + 1
    if at < end and data[at] == _SLASH:
        at += 1
    name = 0
    while at < end and (97 <= data[at] | 32 <= 122 or 48 <= data[at] <= 57):
        name = (name & 0xFFFFFFFFFFFF) << 8 | data[at] | 32
        at += 1
    known = False
    for tag in _TAGS:
        known |= tag == name
    has_words = has_attributes = False
    while known and at < end and data[at] != _OPEN:
        if data[at] == _CLOSE:
            return at + 1 if has_attributes or not has_words else start
        has_attributes |= data[at] == _EQUALS
        has_words |= data[at] > _SPACE and data[at] != _SLASH
        at += 1
    return start


@kernel
def _split(
    data: Array, starts: Array, ends: Array, markup: bool, keys: Array, spans: Array, offsets: Array
) -> int:
    count = 0
    for row in range(len(starts)):
        at, end = starts[row], ends[row]
        while at < end:
            start, key, after = at, EMPTY_KEY, 0
            while at < end:
                byte = data[np.uint64(at)]
                if byte <= _SPACE:
                    break
                if byte == _OPEN and markup:
                    after = _tag_end(data, at, end)
                    if after > at:
                        break
                key = extend(key, byte)
                at += 1
            if at > start:
                keys[count], spans[count, 0], spans[count, 1] = key, start, at
                count += 1
            at = max(after, at + 1)
        offsets[row + 1] = count
    return count


def split(texts: Strings, *, markup: bool) -> tuple[Array, Array, Array]:
    """Each piece's key and (start, end) in the buffer, and where each row's pieces begin."""
    most = (
        np.count_nonzero(texts.data <= _OPEN) + texts.size
    )  # A piece ends at a space, a tag or its text's end.
    keys, spans = np.empty(most, np.uint64), np.empty((most, 2), np.int64)
    offsets = np.zeros(texts.size + 1, np.int64)
    count = _split(texts.data, texts.starts, texts.ends, markup, keys, spans, offsets)
    return keys[:count], spans[:count], offsets
