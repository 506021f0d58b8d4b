"""What each character becomes, and what sort of character it is. Worked out once for each one seen."""

import threading
import unicodedata
from functools import lru_cache

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.lang.language import Spelling

SPACE, LETTER, ARABIC, DIGIT, MARK, EMOJI, FLAG, JOINER, IDEOGRAPH, SYMBOL = range(10)
SORT_SHIFT = 21  # A spelt character is its code point, with its sort in the bits above.

# Needed to cut words and clauses correctly, so applied even when the spelling is kept.
_ALWAYS = {
    **dict.fromkeys("’‘ʼ`´′", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–—―", "-"),
    **dict(zip("؟،؛٫٪۔。、！？，：；।İ\u200b", "?,;.%..,!?,:;.i ", strict=True)),
    **dict.fromkeys("\u0307\u20e3\ufffd", ""),
    "…": "...",
}
_EMOJI_RANGES = ((0x2300, 0x23FF), (0x25A0, 0x27BF), (0x2B00, 0x2BFF), (0x1F000, 0x1FAFF))
_ARABIC_RANGES = ((0x600, 0x6FF), (0x750, 0x77F), (0x8A0, 0x8FF), (0xFB50, 0xFDFF), (0xFE70, 0xFEFF))
_IDEOGRAPH_RANGES = ((0x3040, 0x30FF), (0x3400, 0x9FFF), (0x20000, 0x323AF))
_EMOJI_MODIFIERS = ((0xFE00, 0xFE0F), (0x1F3FB, 0x1F3FF), (0xE0000, 0xE01EF))
_ZERO_WIDTH_JOINER = "\u200d"


def _within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(low <= ord(character) <= high for low, high in ranges)


def _sort(character: str) -> int:
    category = unicodedata.category(character)
    if character == _ZERO_WIDTH_JOINER:
        return JOINER
    if "\U0001f1e6" <= character <= "\U0001f1ff":
        return FLAG
    if _within(character, _EMOJI_RANGES):
        return EMOJI
    if category[0] == "L":
        if _within(character, _ARABIC_RANGES):
            return ARABIC
        return IDEOGRAPH if _within(character, _IDEOGRAPH_RANGES) else LETTER
    return {"M": MARK, "N": DIGIT, "P": SYMBOL, "S": SYMBOL}.get(category[0], SPACE)


class Alphabet:
    def __init__(self, spelling: Spelling, normalize: bool) -> None:
        self._normalize = normalize
        self._lower = str.maketrans({**_ALWAYS, **dict(spelling.lower)})
        self._fold = str.maketrans(dict(spelling.fold))
        # Per code point: 0 until it is seen, then its start in `_spelt` << 8 | its length.
        self._entries = np.zeros(0x110000, np.int32)
        self._spelt = np.zeros(0x120000, np.int32)
        self._used = 1
        self._lock = threading.Lock()

    def spell(self, character: str) -> str:
        text = character.translate(self._lower)
        if _within(character, _EMOJI_MODIFIERS):
            return ""
        if text == character != _ZERO_WIDTH_JOINER and unicodedata.category(character) == "Cf":
            return ""
        if not self._normalize:
            return text.lower()
        if unicodedata.category(character) == "Nd":
            return str(unicodedata.decimal(character))
        if _sort(character) != EMOJI and character not in "™℠":
            text = unicodedata.normalize("NFKC", text).translate(self._lower)
        return text.lower().translate(self._fold)

    def respell(self, codes: Array, origins: Array, offsets: Array) -> tuple[Array, Array, Array]:
        """Replace each code point by its spelt characters, keeping their origins and the pieces' offsets."""
        while (length := _spelt_length(codes, self._entries)) < 0:
            self._learn(codes[self._entries[codes] == 0])
        spelt, new_origins = np.empty(length, np.int32), np.empty(length, np.int32)
        new_offsets = np.zeros(len(offsets), np.int64)
        _respell(codes, origins, offsets, self._entries, self._spelt, spelt, new_origins, new_offsets)
        return spelt, new_origins, new_offsets

    def _learn(self, codes: Array) -> None:
        with self._lock:
            for code in set(codes.tolist()):
                if not self._entries[code]:
                    spelt = [ord(letter) | _sort(letter) << SORT_SHIFT for letter in self.spell(chr(code))]
                    self._spelt[self._used : self._used + len(spelt)] = spelt
                    self._entries[code] = self._used << 8 | len(spelt)  # Last, as other threads are reading.
                    self._used += len(spelt)


@lru_cache(maxsize=16)
def alphabet(spelling: Spelling, normalize: bool) -> Alphabet:
    return Alphabet(spelling, normalize)


@kernel
def _spelt_length(codes: Array, entries: Array) -> int:
    length = 0
    for code in codes:
        if entries[code] == 0:
            return -1
        length += entries[code] & 0xFF
    return length


@kernel
def _respell(
    codes: Array,
    origins: Array,
    offsets: Array,
    entries: Array,
    table: Array,
    spelt: Array,
    new_origins: Array,
    new_offsets: Array,
) -> None:
    count = 0
    for piece in range(len(offsets) - 1):
        for at in range(offsets[piece], offsets[piece + 1]):
            entry = entries[codes[at]]
            for part in range(entry & 0xFF):
                spelt[count], new_origins[count] = table[(entry >> 8) + part], origins[at]
                count += 1
        new_offsets[piece + 1] = count
