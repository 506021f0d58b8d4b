"""The keys of word and character n-grams, and counting them by row."""

import numpy as np

from tonesift.errors import DataError
from tonesift.features.sparse import Sparse
from tonesift.kernels import Array, inline, kernel
from tonesift.text.keys import EMPTY_KEY, combine, extend
from tonesift.text.strings import Strings

SHORTEST_LETTERS, LONGEST_LETTERS = 2, 5
_NEGATED = np.uint64(0xA24BAED4963EE407)
_EDGE = ord(" ")


@inline
def _term_key(key: np.uint64, negated: bool) -> np.uint64:
    return combine(_NEGATED, key) if negated else key


@kernel
def term_keys(word_keys: Array, negated: Array) -> Array:
    keys = word_keys.copy()
    for at in range(len(keys)):
        keys[at] = _term_key(keys[at], negated[at])
    return keys


@kernel
def _terms(ids: Array, negated: Array, numbers: Array, terms: Array, first: Array) -> int:
    count = 0
    for at in range(len(ids)):
        slot = np.uint64(2 * ids[at] + negated[at])
        if numbers[slot] == 0:
            first[count] = at
            count += 1
            numbers[slot] = count
        terms[at] = numbers[slot] - 1
    return count


def terms_of(ids: Array, negated: Array, keys: Array) -> tuple[Array, Array, Array]:
    """A term is a word, negated or not. Each token's term, and each term's first token and key."""
    terms, first = np.empty(len(ids), np.int32), np.empty(2 * len(keys), np.int64)
    first = first[: _terms(ids, negated, np.zeros(2 * len(keys), np.int32), terms, first)]
    return terms, first, term_keys(keys[ids[first]], negated[first])


@kernel
def _phrase_keys(ids: Array, offsets: Array, word_keys: Array, keys: Array) -> None:
    for more in range(keys.shape[1]):
        column = np.uint64(more)
        for at in range(np.uint64(max(len(ids) - more - 1, 0))):
            shorter = keys[at, column - np.uint64(1)] if more else word_keys[np.uint32(ids[at])]
            keys[at, column] = combine(shorter, word_keys[np.uint32(ids[at + column + np.uint64(1)])])
        for end in offsets[1:]:
            keys[max(end - more - 1, 0) : end, more] = EMPTY_KEY


def with_phrase_keys(keys: Array, terms: Array, offsets: Array, spread: Array, longest: int) -> Array:
    """The terms' keys; then those of the longer n-grams at each token, EMPTY_KEY past a row's end."""
    every = np.empty(len(keys) + len(terms) * (longest - 1), np.uint64)
    every[: len(keys)] = keys
    _phrase_keys(terms, offsets, keys[spread[:-1]], every[len(keys) :].reshape(len(terms), longest - 1))
    return every


@kernel
def _letter_keys(words: Strings, negated: Array, keys: Array, offsets: Array) -> int:
    data, starts, ends = words
    count = 0
    for word in range(len(starts)):
        before, end = starts[word] - 1, ends[word]
        seed = _term_key(_NEGATED, negated[word])
        for begin in range(before, end):
            if begin > before and data[begin] & 0xC0 == 0x80:
                continue
            key, letters = seed, 0
            for at in range(begin, end + 1):
                key = extend(key, data[at] if before < at < end else _EDGE)
                if at + 1 >= end or data[at + 1] & 0xC0 != 0x80:
                    letters += 1
                    if letters >= SHORTEST_LETTERS:
                        keys[count] = key
                        count += 1
                    if letters == LONGEST_LETTERS:
                        break
        offsets[word + 1] = count
    return count


def letter_keys(words: Strings, negated: Array) -> tuple[Array, Array]:
    """The keys of each word's character n-grams, its edges included, and where each word's begin."""
    most = (LONGEST_LETTERS - SHORTEST_LETTERS + 1) * words.characters().sum()
    keys, offsets = np.empty(most, np.uint64), np.zeros(words.size + 1, np.int64)
    return keys[: _letter_keys(words, negated, keys, offsets)], offsets


def letter_names(word: str) -> list[str]:
    """A word's character n-grams as text, in the order of their keys."""
    edged, lengths = f" {word} ", range(SHORTEST_LETTERS, LONGEST_LETTERS + 1)
    return [
        edged[at : at + length] for at in range(len(edged)) for length in lengths if at + length <= len(edged)
    ]


@inline
def _bump(column: int, first: int, count: int, places: Array, indices: Array, values: Array) -> int:
    """Count one more of `column` in the row that begins at `first`. Places before that are stale.

    There is no branch to mispredict: place 0 is a bin, into which the unknown column goes.
    """
    slot = np.uint64(column + 1)
    is_new = (places[slot] < first) & (column >= 0)
    place = np.uint64(count if is_new else places[slot])
    places[slot], indices[place] = place, column
    values[place] += 1
    return count + is_new  # type: ignore[no-any-return]


@kernel
def _count(
    terms: Array, offsets: Array, spread: Array, columns: Array, phrases: Array, into: Sparse, places: Array
) -> None:
    indptr, indices, values = into
    count, one_each = 1, len(columns) == len(spread) - 1
    for row in range(len(offsets) - 1):
        first, begin, end = count, np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        for at in range(begin, end):
            term = np.uint32(terms[at])
            if one_each:
                count = _bump(columns[term], first, count, places, indices, values)
            else:
                for part in range(spread[term], spread[term + 1]):
                    count = _bump(columns[part], first, count, places, indices, values)
        for more in range(phrases.shape[1]):
            for at in range(begin, np.uint64(max(offsets[row + 1] - more - 1, 0))):
                count = _bump(phrases[at, more], first, count, places, indices, values)
        indptr[row + 1] = count - 1


def count(
    terms: Array, offsets: Array, spread: Array, columns: Array, phrases: Array | None = None
) -> Sparse:
    """Rows of counts. Term t stands for `columns[spread[t]:spread[t + 1]]`; a column of -1 is unknown."""
    phrases = np.empty((0, 0), np.int32) if phrases is None else phrases
    most = (
        1 + phrases.size + (len(terms) if len(columns) < len(spread) else int(np.diff(spread)[terms].sum()))
    )
    if most >= 2**32:
        raise DataError(
            "These texts have too many n-grams for one matrix. Use fewer rows, or char_ngrams=false."
        )
    into = Sparse(np.zeros(len(offsets), np.int64), np.empty(most, np.int32), np.zeros(most, np.float32))
    places = np.zeros(max(columns.max(initial=0), phrases.max(initial=0)) + 2, np.uint32)
    _count(terms, offsets, spread, columns, phrases, into, places)
    filled = slice(1, into.indptr[-1] + 1)
    return Sparse(into.indptr, into.indices[filled], into.values[filled])
