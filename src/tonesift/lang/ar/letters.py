"""Arabic words as small integers, so that a whole vocabulary is stemmed in a few array operations.

A stem's key holds five bits for each letter, the first letter lowest, and its kind above them.
"""

from collections.abc import Sequence

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.lang.ar.spelling import FOLD

ALPHABET = "\0ءابتثجحخدذرزسشصضطظعغفقكلمنهوي"
BITS, LETTER_MASK = 5, 31
LONGEST_STEM, LONGEST_WORD = 12, 20
KIND_SHIFT = BITS * LONGEST_STEM
_SHIFTS = BITS * np.arange(LONGEST_STEM)
_ALEF, _WAW, _YEH, _NOON = map(ALPHABET.index, "اوين")
_CODE_POINTS = np.array([ord(letter) for letter in ALPHABET], np.uint32)

# Per code point: its letter, 0 for a mark that normalising deletes, or -1.
_LETTER_OF = np.full(0x700, -1, np.int8)
_LETTER_OF[_CODE_POINTS[1:]] = range(1, len(ALPHABET))
for _character, _folded in FOLD.items():
    if len(_folded) < 2:
        _LETTER_OF[ord(_character)] = ALPHABET.index(_folded)


def spell(words: Sequence[str]) -> Array:
    """A row of normalised letters for each word, padded with 0. All 0 if it is not an Arabic word."""
    codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    letters = np.zeros((len(words), LONGEST_WORD + 1), np.int8)
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    _spell(_LETTER_OF.take(codes, mode="clip"), lengths, letters)
    return letters


@kernel
def _spell(typed: Array, lengths: Array, letters: Array) -> None:
    end = 0
    for row in range(len(lengths)):
        start, end = end, end + lengths[row]
        count = previous = 0
        for at in range(start, end):
            letter = typed[at]
            if letter < 0 or (letter and count == LONGEST_WORD):
                for place in range(count):
                    letters[row, place] = 0
                break
            # A doubled long vowel is emphasis, except in the plural of an adjective such as مصريين.
            long_vowel = letter in (_ALEF, _WAW, _YEH)
            plural = letter == _YEH and at == end - 2 and typed[at + 1] == _NOON
            if letter and not (letter == previous and long_vowel and not plural):
                letters[row, count] = previous = letter
                count += 1


def keys_of(stems: Sequence[str], kind: int) -> Array:
    keys: Array = (spell(stems)[:, :LONGEST_STEM].astype(np.int64) << _SHIFTS).sum(axis=1)
    return keys | kind << KIND_SHIFT


def letters_of(keys: Array) -> Array:
    return keys[:, None] >> _SHIFTS & LETTER_MASK


def strings_of(letters: Array) -> list[str]:
    strings: list[str] = _CODE_POINTS[letters].view(f"U{letters.shape[1]}").ravel().tolist()
    return strings


class Table:
    """A value for each of some keys. The values of a repeated key are added."""

    def __init__(self, keys: Array, values: Array) -> None:
        # Key 0 is no stem. Having it makes every search land on an entry.
        self.keys, ids = np.unique(np.append(keys, 0), return_inverse=True)
        self.values = np.zeros(len(self.keys), values.dtype)
        np.add.at(self.values, ids[:-1], values)

    def __getitem__(self, keys: Array) -> Array:
        """0 for a key that is not here."""
        places = self.keys.searchsorted(keys, side="right") - 1
        return np.where(self.keys[places] == keys, self.values[places], 0)
