"""From a piece's bytes to its code points: UTF-8, HTML entities, and accents joined to their letters."""

import unicodedata
from html.entities import name2codepoint

import numpy as np

from tonesift.kernels import Array, inline, kernel
from tonesift.text.strings import Strings

_AMPERSAND, _HASH, _SEMICOLON, _X = b"&#;x"
_LONGEST_ENTITY = 8
_ENTITIES = np.array(
    sorted((int.from_bytes(name.encode()), code) for name, code in {**name2codepoint, "apos": 39}.items())
)


def _compositions() -> Array:
    """(letter and mark, composed letter), for the alphabets whose accents are also typed apart."""
    pairs = []
    for code in (*range(0xC0, 0x700), *range(0x1E00, 0x2000), *range(0x3040, 0x3100)):
        parts = unicodedata.decomposition(chr(code)).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.is_normalized("NFC", chr(code)):
            pairs.append((int(parts[0], 16) << 21 | int(parts[1], 16), code))
    return np.array(sorted(pairs))


_COMPOSITIONS = _compositions()


@inline
def _look_up(pairs: Array, key: int) -> int:
    low, high = 0, len(pairs) - 1
    while low < high:
        middle = (low + high) // 2
        if pairs[middle, 0] < key:
            low = middle + 1
        else:
            high = middle
    return pairs[low, 1] if pairs[low, 0] == key else 0


@kernel
def _entity(data: Array, start: int, end: int, entities: Array) -> tuple[int, int]:
    """The code point of the entity whose name begins at `start`, and the position after it."""
    name = number = 0
    base = 10
    for at in range(start, min(end, start + _LONGEST_ENTITY + 1)):
        byte = data[at]
        if byte == _SEMICOLON:
            code = number if data[start] == _HASH else _look_up(entities, name)
            return (code, at + 1) if 0 < code < 0x110000 else (_AMPERSAND, start)
        name = name << 8 | byte
        if at == start + 1 and byte | 32 == _X:
            base = 16
        elif 48 <= byte <= 57:
            number = number * base + byte - 48
        elif base == 16 and 97 <= byte | 32 <= 102:
            number = number * base + (byte | 32) - 87
        elif at > start:
            number = 0x110000
    return _AMPERSAND, start


@kernel
def _decode(
    pieces: Strings, entities: Array, compositions: Array, codes: Array, origins: Array, offsets: Array
) -> int:
    data, starts, ends = pieces
    count = 0
    for piece in range(len(starts)):
        at, end = starts[piece], ends[piece]
        while at < end:
            origin, code = at - starts[piece], np.int64(data[at])
            at += 1
            if code >= 0xC0:
                following = 1 + (code >= 0xE0) + (code >= 0xF0)
                code &= 0x3F >> following
                for _ in range(following):
                    code = code << 6 | data[at] & 0x3F
                    at += 1
            elif code == _AMPERSAND and len(entities):
                code, at = _entity(data, at, end, entities)  # type: ignore[assignment]
            is_mark = 0x300 <= code < 0x370 or 0x653 <= code <= 0x655 or 0x3099 <= code <= 0x309A
            if is_mark and count > offsets[piece]:
                composed = _look_up(compositions, codes[count - 1] << 21 | code)
                if composed:
                    codes[count - 1] = composed
                    continue
            codes[count], origins[count] = code, origin
            count += 1
        offsets[piece + 1] = count
    return count


def decode(pieces: Strings, *, entities: bool) -> tuple[Array, Array, Array]:
    """The code points, the byte of its piece at which each begins, and where each piece's begin."""
    most = int((pieces.ends - pieces.starts).sum())
    codes, origins = np.empty(most, np.int32), np.empty(most, np.int32)
    offsets = np.zeros(pieces.size + 1, np.int64)
    count = _decode(pieces, _ENTITIES if entities else _ENTITIES[:0], _COMPOSITIONS, codes, origins, offsets)
    return codes[:count], origins[:count], offsets
