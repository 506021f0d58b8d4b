"""Every way to read a word as a prefix, a stem and a suffix."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.lang.ar.affixes import FRAMES, Affix, spelt_out
from tonesift.lang.ar.letters import ALPHABET, BITS, KIND_SHIFT, LONGEST_STEM

_HEH = ALPHABET.index("ه")


class Readings(NamedTuple):
    """One entry for each word and stem, in the order of the words."""

    word: Array
    key: Array
    frame: Array
    prefix: Array  # its length
    suffix: Array
    chance: Array  # of these affixes

    def take(self, rows: Array) -> "Readings":
        return Readings(*(column[rows] for column in self))


class _Grammar(NamedTuple):
    kinds: Array
    restores: Array
    listed_only: Array
    after_prefix: Array
    prefix_chances: Array
    before_suffix: Array
    suffix_chances: Array


@cache
def affixes() -> tuple[list[dict[str, Affix]], list[dict[str, Affix]]]:
    """Each frame's prefixes, and each frame's suffixes."""
    return [spelt_out(frame.before) for frame in FRAMES], [spelt_out(frame.after) for frame in FRAMES]


@cache
def _grammar() -> _Grammar:
    prefixes, suffixes = affixes()
    after_prefix, prefix_chances = _trie(prefixes, 1)
    return _Grammar(
        np.array([frame.kind for frame in FRAMES]),
        np.array([ALPHABET.index(frame.restores) for frame in FRAMES]),
        np.array([frame.listed_only for frame in FRAMES]),
        after_prefix,
        prefix_chances * [frame.share for frame in FRAMES],
        *_trie(suffixes, -1),
    )


def _trie(frames: Sequence[dict[str, Affix]], direction: int) -> tuple[Array, Array]:
    """Each node's child by letter (0 for none), and its chance by frame."""
    paths = {affix[::direction] for frame in frames for affix in frame}
    starts = sorted({path[:length] for path in paths for length in range(len(path) + 1)})
    nodes = {start: node for node, start in enumerate(starts)}
    children, chances = np.zeros((len(nodes), len(ALPHABET)), np.int32), np.zeros((len(nodes), len(frames)))
    for start in starts[1:]:
        children[nodes[start[:-1]], ALPHABET.index(start[-1])] = nodes[start]
    for column, frame in enumerate(frames):
        chances[[nodes[affix[::direction]] for affix in frame], column] = [a.chance for a in frame.values()]
    return children, chances


def readings_of(letters: Array, known: Array) -> Readings:
    """`known` holds the sorted keys of the listed stems."""
    lengths = np.count_nonzero(letters, axis=1)
    room = 8 * len(letters) + 64
    while True:
        rows, chances = np.empty((5, room), np.int64), np.empty(room)
        count = _read(letters, lengths, known, _grammar(), rows, chances)
        if count >= 0:
            word, key, frame, prefix, suffix = rows[:, :count]
            return Readings(word, key, frame, prefix, suffix, chances[:count])
        room *= 2


@kernel
def _read(
    letters: Array, lengths: Array, known: Array, grammar: _Grammar, rows: Array, chances: Array
) -> int:
    """How many readings were written, or -1 if there was no room."""
    kinds, restores, listed_only, after_prefix, prefix_chances, before_suffix, suffix_chances = grammar
    count = 0
    for word in range(len(lengths)):
        first, head = count, 0
        for start in range(lengths[word] - 1):
            tail = 0
            for end in range(lengths[word], start + 1, -1):
                length, stem = end - start, 0
                for at in range(min(length, LONGEST_STEM)):
                    stem |= letters[word, start + at] << BITS * at
                for frame in range(len(kinds)):
                    chance = prefix_chances[head, frame] * suffix_chances[tail, frame]
                    restored = restores[frame]
                    if (
                        chance == 0
                        or length + (restored > 0) > LONGEST_STEM
                        or (restored == _HEH and length > 2)
                    ):
                        continue
                    key = stem | restored << BITS * length | kinds[frame] << KIND_SHIFT
                    # Two letters match too much by chance.
                    if (length == 2 or listed_only[frame]) and not _holds(known, key):
                        continue
                    row = first
                    while row < count and rows[1, row] != key:
                        row += 1
                    if row == count:
                        if count == len(chances):
                            return -1
                        count += 1
                    elif chance <= chances[row]:
                        continue
                    rows[0, row], rows[1, row], rows[2, row] = word, key, frame
                    rows[3, row], rows[4, row], chances[row] = start, lengths[word] - end, chance
                tail = before_suffix[tail, letters[word, end - 1]]
                if not tail:
                    break
            head = after_prefix[head, letters[word, start]]
            if not head:
                break
    return count


@kernel
def _holds(keys: Array, key: int) -> bool:
    low, high = 0, len(keys) - 1
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return bool(keys[low] == key)
