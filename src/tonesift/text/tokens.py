"""Texts as token ids. Only the distinct pieces are ever spelt and cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from tonesift.errors import DataError
from tonesift.kernels import Array, kernel
from tonesift.lang.language import Spelling
from tonesift.text.alphabet import alphabet
from tonesift.text.cutter import cut
from tonesift.text.decode import decode
from tonesift.text.keys import intern, sequence_keys
from tonesift.text.pieces import split
from tonesift.text.strings import Strings

LONGEST_TEXT = 16_000_000  # bytes
NEGATION_MARK = "¬"


class Vocabulary(NamedTuple):
    words: Strings
    keys: Array
    kinds: Array

    @classmethod
    def of(cls, words: Strings, kinds: Array) -> tuple[Self, Array]:
        """The distinct words, and each given word's id."""
        keys = words.keys()
        ids, first = intern(keys)
        return cls(words.take(first), keys[first], kinds[first]), ids

    def respelt(self, words: Sequence[str]) -> "tuple[Vocabulary, Array]":
        """With each word replaced: the new vocabulary, and each old word's id in it."""
        return Vocabulary.of(Strings.of(words), self.kinds)


@dataclass(frozen=True)
class Tokens:
    """Row r is `ids[offsets[r]:offsets[r + 1]]`."""

    vocabulary: Vocabulary
    ids: Array
    offsets: Array
    negated: Array  # per token
    spans: Array | None = None  # per token as first cut, if asked for: its bytes in the texts' buffer
    origins: Array | None = None  # per token, once any are removed: its place among those first cut

    @property
    def rows(self) -> int:
        return len(self.offsets) - 1

    def keeping(self, wanted: Array) -> "Tokens":
        """Only the tokens whose word is `wanted`."""
        if wanted.all():
            return self
        kept = np.flatnonzero(wanted.take(self.ids))
        origins = kept if self.origins is None else self.origins[kept]
        offsets = kept.searchsorted(self.offsets)
        return Tokens(self.vocabulary, self.ids[kept], offsets, self.negated[kept], self.spans, origins)

    def word_counts(self, rows: Array | None = None) -> Array:
        """How often each word occurs, in the given rows or in all."""
        ids = self.ids
        if rows is not None:
            chosen = np.zeros(self.rows, np.bool_)
            chosen[rows] = True
            ids = ids[chosen.repeat(np.diff(self.offsets))]
        return np.bincount(ids, minlength=len(self.vocabulary.keys))

    def row_keys(self) -> Array:
        """Equal for rows with the same tokens."""
        return sequence_keys(self.vocabulary.keys[self.ids], self.offsets)

    def tolist(self) -> list[list[str]]:
        words = np.array(self.vocabulary.words.tolist(), dtype=object)[self.ids]
        words[self.negated] = NEGATION_MARK + words[self.negated]
        flat = words.tolist()
        return [flat[start:end] for start, end in pairwise(self.offsets.tolist())]


@kernel
def _gather(pieces: Array, offsets: Array, counts: Array, values: Array) -> tuple[Array, Array]:
    """Replace each piece by its tokens' values."""
    total = 0
    for piece in pieces:
        total += counts[np.uint32(piece + 1)] - counts[np.uint32(piece)]
    gathered, new_offsets = np.empty(total + 2, np.int32), np.zeros(len(offsets), np.int64)
    padded, one, two = np.append(values, np.zeros(2, np.int32)), np.uint64(1), np.uint64(2)
    filled = np.uint64(0)
    for row in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            first, after = (
                np.uint64(counts[np.uint32(pieces[at])]),
                np.uint64(counts[np.uint32(pieces[at] + 1)]),
            )
            # Most pieces are one token or two. Copying two, and overwriting a spare, saves a branch.
            gathered[filled], gathered[filled + one] = padded[first], padded[first + one]
            for token in range(first + two, after):
                gathered[filled + token - first] = padded[token]
            filled += after - first
        new_offsets[row + 1] = filled
    return gathered[:total], new_offsets


def encode(texts: Sequence[str]) -> Strings:
    encoded = Strings.of(texts)
    if len(encoded.data) > LONGEST_TEXT and (lengths := encoded.ends - encoded.starts).max() > LONGEST_TEXT:
        raise DataError(
            f"The text that begins {texts[int(lengths.argmax())][:30]!r} has {lengths.max():,} bytes; "
            f"the limit for one text is {LONGEST_TEXT:,}."
        )
    return encoded


def tokenize(
    texts: Strings, spelling: Spelling, *, clean: bool, normalize: bool, spans: bool = False
) -> Tokens:
    piece_keys, piece_spans, offsets = split(texts, markup=clean)
    piece_ids, first = intern(piece_keys)
    pieces = Strings(texts.data, piece_spans[first, 0], piece_spans[first, 1])
    spelt, origins, spelt_offsets = alphabet(spelling, normalize).respell(*decode(pieces, entities=clean))
    words, kinds, characters, counts = cut(
        spelt, spelt_offsets, clean=clean, repeat_to=spelling.repeat_to if normalize else 0
    )
    vocabulary, word_ids = Vocabulary.of(words, kinds)
    ids, token_offsets = _gather(piece_ids, offsets, counts, word_ids)
    tokens = Tokens(vocabulary, ids, token_offsets, np.zeros(len(ids), np.bool_))
    if not spans:
        return tokens

    start, after = characters[_gather(piece_ids, offsets, counts, np.arange(words.size, dtype=np.int32))[0]].T
    piece = np.arange(len(piece_ids)).repeat(np.diff(counts)[piece_ids])
    ends_piece = after == spelt_offsets[piece_ids[piece] + 1]
    begins = piece_spans[piece, 0]
    ends = np.where(ends_piece, piece_spans[piece, 1], begins + origins.take(after, mode="clip"))
    return replace(tokens, spans=np.column_stack([begins + origins[start], ends]))
