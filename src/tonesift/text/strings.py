"""Many strings in one UTF-8 buffer, which compiled loops can read."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.text.keys import key_of


class Strings(NamedTuple):
    """String i is `data[starts[i]:ends[i]]`."""

    data: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        # Half an emoji, left by a tool that cut the text short, must pass.
        joined = "".join(strings)
        data = np.frombuffer(bytearray(joined, "utf-8", "surrogatepass"), np.uint8)
        bounds = np.fromiter(chain([0], map(len, strings)), np.int64, len(strings) + 1).cumsum()
        if len(data) > len(joined):
            _to_bytes(data, bounds)
        return cls(data, bounds[:-1], bounds[1:])

    @property
    def size(self) -> int:
        return len(self.starts)

    def take(self, which: Array | slice) -> "Strings":
        return Strings(self.data, self.starts[which], self.ends[which])

    def keys(self) -> Array:
        keys = np.empty(self.size, np.uint64)
        _hash_all(self.data, self.starts, self.ends, keys)
        return keys

    def characters(self) -> Array:
        """Each string's length."""
        lengths = np.empty(self.size, np.int64)
        _count_characters(self.data, self.starts, self.ends, lengths)
        return lengths

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [data[start:end].decode(errors="surrogatepass") for start, end in spans]


@kernel
def _to_bytes(data: Array, bounds: Array) -> None:
    """Turn positions in characters into positions in bytes."""
    at = characters = 0
    for bound in range(len(bounds)):
        while characters < bounds[bound]:  # A character has at least one byte, so this never goes too far.
            after = at + bounds[bound] - characters
            for byte in data[at:after]:
                characters += byte & 0xC0 != 0x80
            at = after
        while at < len(data) and data[at] & 0xC0 == 0x80:
            at += 1
        bounds[bound] = at


@kernel
def _count_characters(data: Array, starts: Array, ends: Array, lengths: Array) -> None:
    for string in range(len(lengths)):
        length = 0
        for at in range(np.uint64(starts[string]), np.uint64(ends[string])):
            length += data[at] & 0xC0 != 0x80
        lengths[string] = length


@kernel
def _hash_all(data: Array, starts: Array, ends: Array, keys: Array) -> None:
    for at in range(len(keys)):
        keys[at] = key_of(data, starts[at], ends[at])
