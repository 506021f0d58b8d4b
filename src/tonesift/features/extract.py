"""Tokens to matrices. Training and labelling differ only in how a key becomes a column."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from tonesift.features import ngrams
from tonesift.features.cues import cues
from tonesift.features.sparse import Sparse, accumulate
from tonesift.kernels import Array, kernel
from tonesift.recipe import Recipe
from tonesift.text.keys import intern
from tonesift.text.lexicon import Hits, Lexicon
from tonesift.text.steps import IS_WORD
from tonesift.text.tokens import NEGATION_MARK, Tokens

Numbering: TypeAlias = Callable[[Array], Array]

# A word is known by its parts if this share of them is, or this many: some scripts have no spaces.
_MOST_PARTS, _MANY_PARTS = 0.7, 40


class Columns:
    """The numbering of training: every distinct key gets a column."""

    def __init__(self) -> None:
        self.keys: Array = np.empty(0, np.uint64)
        self.first: Array = np.empty(0, np.int64)

    def __call__(self, keys: Array) -> Array:
        numbers, self.first = intern(keys)
        self.keys = keys[self.first]
        return numbers

    def __len__(self) -> int:
        return len(self.keys)


@dataclass
class Features:
    """A term is a word, negated or not; it stands for the columns `term_columns[spread[t]:spread[t + 1]]`."""

    tokens: Tokens
    terms: Array  # per token
    term_tokens: Array  # each term's first token
    spread: Array
    term_columns: Array  # A term's own column comes first.
    phrases: Array  # (tokens, ngrams - 1): the columns of the longer n-grams that begin there
    grams: Sparse  # rows x columns, as counts
    # The blend keeps character n-grams apart, so that they fold to one weight for each term.
    words: Sparse | None = None  # rows x terms, as presence
    letters: Sparse | None = None  # terms x character n-grams
    hits: Hits | None = None
    cues: Array | None = None
    embeddings: Array | None = None  # (rows, dimensions)
    in_lexicon: Array | None = None  # per token

    @cached_property
    def _views(self) -> dict[str | None, Sparse]:
        return {}

    def weighted(self, weighting: str | None) -> Sparse:
        weighting = weighting if weighting in ("count", "tfidf") else "binary"
        if weighting not in self._views:
            self._views[weighting] = self.grams.weighted(weighting)
        return self._views[weighting]

    @cached_property
    def unigrams(self) -> Array:
        """Each term's own column."""
        columns: Array = self.term_columns[self.spread[:-1]]
        return columns

    def word_counts(self, rows: Array, seen: Array | None = None) -> Array:
        """(rows, 2): the known words, and all words. A word is known by its column or from the lexicon."""
        known = self.unigrams >= 0 if seen is None else seen[self.unigrams]
        is_word = IS_WORD[self.tokens.vocabulary.kinds[self.tokens.ids[self.term_tokens]]]
        in_lexicon = np.zeros(len(self.terms), np.bool_) if self.in_lexicon is None else self.in_lexicon
        counts = np.zeros((len(rows), 2), np.int64)
        _count_words(self.terms, self.tokens.offsets, rows, is_word, known, in_lexicon, counts)
        return counts

    def known_by_parts(self, rows: Array, seen: Array) -> Array:
        """Per row: its words whose character n-grams are mostly known. `seen` is per such column."""
        parts = self.letters or Sparse.of_presence(self.spread, self.term_columns)
        lengths = np.diff(self.tokens.offsets)[rows]
        owners = np.arange(len(rows)).repeat(lengths)
        tokens = np.arange(len(owners)) + (self.tokens.offsets[rows] - lengths.cumsum() + lengths)[owners]
        table = np.zeros((len(seen), 1, 2), np.float32)
        table[:, 0, 0] = seen
        found = accumulate(parts, self.terms[tokens].astype(np.int64), table)[:, 0, 0]
        ids, vocabulary = self.tokens.ids[tokens], self.tokens.vocabulary
        total = np.maximum(4 * vocabulary.words.take(ids).characters() - 2, 3)
        known = IS_WORD[vocabulary.kinds[ids]] & (found >= np.minimum(_MOST_PARTS * total, _MANY_PARTS))
        return np.bincount(owners[known], minlength=len(rows))

    def names(self, columns: Columns, which: Array) -> list[str]:
        """Training columns as text. Character n-grams are in square brackets."""
        (data, starts, ends), tokens = self.tokens.vocabulary.words, self.tokens

        def word(token: int) -> str:
            return bytes(data[starts[tokens.ids[token]] : ends[tokens.ids[token]]]).decode(errors="replace")

        def name(first: int) -> str:
            if first >= len(self.term_columns):
                token, more = divmod(first - len(self.term_columns), self.phrases.shape[1])
                span = range(token, min(token + more + 2, len(tokens.ids)))
                return " ".join(NEGATION_MARK * bool(tokens.negated[at]) + word(at) for at in span)
            term = self.spread.searchsorted(first, side="right") - 1
            token, part = self.term_tokens[term], first - self.spread[term]
            text = f"[{ngrams.letter_names(word(token))[part - 1]}]" if part else word(token)
            return NEGATION_MARK * bool(tokens.negated[token]) + text

        return [name(first) for first in columns.first[which].tolist()]


@kernel
def _count_words(
    terms: Array, offsets: Array, rows: Array, is_word: Array, known: Array, in_lexicon: Array, counts: Array
) -> None:
    for number, row in enumerate(rows):
        found = words = 0
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            term = np.uint32(terms[at])
            found += is_word[term] & (known[term] | in_lexicon[at])
            words += is_word[term]
        counts[number, 0], counts[number, 1] = found, words


def extract(tokens: Tokens, recipe: Recipe, number: Numbering, number_letters: Numbering) -> Features:
    terms, first, keys = ngrams.terms_of(tokens.ids, tokens.negated, tokens.vocabulary.keys)
    spread = np.arange(len(keys) + 1)
    words = letters = None
    if recipe.char_ngrams:
        spellings = tokens.vocabulary.words.take(tokens.ids[first])
        letter_keys, offsets = ngrams.letter_keys(spellings, tokens.negated[first])
        if recipe.classifier == "blend":
            letter_keys = number_letters(letter_keys)  # The keys are large, so they go at once.
            letters = Sparse.of_presence(offsets, letter_keys)
            words = ngrams.count(terms, tokens.offsets, spread, spread.astype(np.int32))
            words.values[:] = 1
        else:
            keys, spread = np.insert(letter_keys, offsets[:-1], keys), offsets + spread
    columns = number(ngrams.with_phrase_keys(keys, terms, tokens.offsets, spread, recipe.ngrams))
    term_columns, phrases = columns[: len(keys)], columns[len(keys) :].reshape(len(terms), recipe.ngrams - 1)
    grams = ngrams.count(terms, tokens.offsets, spread, term_columns, phrases)
    return Features(tokens, terms, first, spread, term_columns, phrases, grams, words, letters)


def add_lexicon(features: Features, lexicon: Lexicon, cut: Tokens) -> None:
    """Entries are found in the text as first cut, and count unless a step has removed all their tokens."""
    hits, origins = lexicon.find(cut), features.tokens.origins
    covered = hits.covered()
    if origins is not None:
        hits.scores[origins.searchsorted(hits.spans[:, 0]) == origins.searchsorted(hits.spans[:, 1])] = 0
    features.hits, features.cues = hits, cues(hits, cut.offsets)
    features.in_lexicon = covered if origins is None else covered[origins]
