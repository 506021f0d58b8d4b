"""Many strings in one UTF-8 buffer, which compiled loops can read."""

from collections.abc import Sequence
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
        try:
            encoded = list(map(str.encode, strings))
        except UnicodeEncodeError:  # Half an emoji, left by a tool that cut the text short.
            encoded = [string.encode(errors="surrogatepass") for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        ends = lengths.cumsum()
        return cls(np.frombuffer(bytearray().join(encoded), np.uint8), ends - lengths, ends)

    @property
    def size(self) -> int:
        return len(self.starts)

    def take(self, which: Array | slice) -> "Strings":
        return Strings(self.data, self.starts[which], self.ends[which])

    def keys(self) -> Array:
        keys = np.empty(self.size, np.uint64)
        _hash_all(self.data, self.starts, self.ends, keys)
        return keys

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [data[start:end].decode(errors="surrogatepass") for start, end in spans]


@kernel
def _hash_all(data: Array, starts: Array, ends: Array, keys: Array) -> None:
    for at in range(len(keys)):
        keys[at] = key_of(data, starts[at], ends[at])
