"""Words, n-grams and whole texts are known by 64-bit keys, and found in one kind of hash table.

Saved models hold these keys, so the two hash functions are part of the file format.
"""

import numpy as np

from tonesift.kernels import Array, inline, kernel, prefetch

EMPTY_KEY = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_BLOCK = 512
_AHEAD = np.uint64(32)


@inline
def extend(key: np.uint64, byte: int) -> np.uint64:
    """The key of a string one byte longer (FNV-1a)."""
    return (key ^ np.uint64(byte)) * _FNV_PRIME


@inline
def combine(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of an ordered pair."""
    scrambled = first * _GOLDEN
    return (scrambled ^ (scrambled >> np.uint64(29))) * _FNV_PRIME + second


@inline
def key_of(data: Array, start: int, end: int) -> np.uint64:
    key = EMPTY_KEY
    for at in range(start, end):
        key = extend(key, data[np.uint64(at)])
    return key


@inline
def _home(slots: Array, key: np.uint64) -> np.uint64:
    return ((key * _GOLDEN) >> np.uint64(32)) & np.uint64(len(slots) - 1)


@inline
def _slot(slots: Array, key: np.uint64) -> np.uint64:
    """Where the key is, or would go. A slot is (key, number + 1), so one cache line answers a look-up."""
    mask, slot = np.uint64(len(slots) - 1), _home(slots, key)
    while slots[slot, 0] != key and slots[slot, 1] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inline
def find(slots: Array, key: np.uint64) -> int:
    """The key's number, or -1."""
    return np.int64(slots[_slot(slots, key), 1]) - 1  # type: ignore[return-value]


@kernel
def _find_all(slots: Array, keys: Array, numbers: Array) -> None:
    """Keys that are not in their home slot are left for a second loop, so that the first has no branch."""
    displaced, last = np.empty(_BLOCK + 1, np.uint64), np.uint64(len(keys) - 1)
    for start in range(0, len(keys), _BLOCK):
        count = np.uint64(0)
        for at in range(np.uint64(start), np.uint64(min(start + _BLOCK, len(keys)))):
            prefetch(slots, _home(slots, keys[min(at + _AHEAD, last)]))
            home = _home(slots, keys[at])
            numbers[at], displaced[count] = np.int64(slots[home, 1]) - 1, at
            count += np.uint64((slots[home, 0] != keys[at]) & (slots[home, 1] != 0))
        for at in displaced[:count]:
            numbers[at] = find(slots, keys[at])


@kernel
def _number(
    slots: Array, keys: Array, start: int, distinct: int, numbers: Array, first: Array
) -> tuple[int, int]:
    """Number the keys from `start` on, until they end or the table is half full."""
    for at in range(distinct):
        slot = _slot(slots, keys[first[at]])
        slots[slot, 0] = keys[first[at]]
        slots[slot, 1] = at + 1
    for at in range(np.uint64(start), np.uint64(len(keys))):
        prefetch(slots, _home(slots, keys[min(at + _AHEAD, np.uint64(len(keys) - 1))]))
        slot = _slot(slots, keys[at])
        if slots[slot, 1] == 0:
            if 2 * distinct >= len(slots):
                return int(np.int64(at)), distinct
            first[distinct] = at
            distinct += 1
            slots[slot, 0] = keys[at]
            slots[slot, 1] = distinct
        numbers[at] = slots[slot, 1] - np.uint64(1)
    return len(keys), distinct


def _build(keys: Array, expected: int) -> tuple[Array, Array, Array]:
    numbers, first = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    size, done, distinct = 2 << expected.bit_length(), 0, 0
    while True:
        slots = np.zeros((size, 2), np.uint64)
        done, distinct = _number(slots, keys, done, distinct, numbers, first)
        if done == len(keys):
            return slots, numbers, first[:distinct]
        size *= 4


def intern(keys: Array) -> tuple[Array, Array]:
    """Each key's number, in order of first appearance, and where each number first appears."""
    return _build(keys, min(len(keys), (1 << 17) - 1))[1:]


class KeyIndex:
    """A fixed set of keys, numbered in order of first appearance."""

    def __init__(self, keys: Array) -> None:
        self.slots = _build(keys, len(keys) * (2 if len(keys) < 200_000 else 1))[0]  # Sparser is faster.

    def find(self, keys: Array) -> Array:
        numbers = np.empty(len(keys), np.int32)
        _find_all(self.slots, keys, numbers)
        return numbers

    def holds(self, keys: Array) -> Array:
        return self.find(keys) >= 0


@kernel
def _combine_rows(keys: Array, offsets: Array, combined: Array) -> None:
    for row in range(len(combined)):
        key = EMPTY_KEY
        for at in range(offsets[row], offsets[row + 1]):
            key = keys[at] if at == offsets[row] else combine(key, keys[at])
        combined[row] = key


def sequence_keys(keys: Array, offsets: Array) -> Array:
    """One key for each row of keys: the key that the row would have as an n-gram."""
    combined = np.empty(len(offsets) - 1, np.uint64)
    _combine_rows(keys, offsets, combined)
    return combined
