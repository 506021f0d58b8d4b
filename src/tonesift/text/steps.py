"""The preprocessing steps of a recipe. After the cut, each is a look-up from word to word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from tonesift.kernels import Array
from tonesift.lang.language import Rules
from tonesift.lang.stemmer import Stemmer
from tonesift.recipe import PATTERNS, Recipe
from tonesift.text import negation
from tonesift.text.cutter import ARABIC_WORD, EMOTICON, KINDS, OTHER_MARK, PICTURE, PLACEHOLDER, WORD
from tonesift.text.keys import KeyIndex
from tonesift.text.strings import Strings
from tonesift.text.tokens import Tokens, Vocabulary, tokenize

_ROLE_OF_KIND = np.full(KINDS, negation.STOP, np.uint8)
_ROLE_OF_KIND[[OTHER_MARK, PLACEHOLDER]] = negation.SILENT
_ROLE_OF_KIND[[WORD, ARABIC_WORD]] = negation.PLAIN


class Speller:
    """Cuts texts, and word lists in just the same way."""

    def __init__(self, rules: Rules, clean: bool, normalize: bool) -> None:
        self.rules, self.clean, self.normalize = rules, clean, normalize

    def __hash__(self) -> int:
        return hash((self.rules.code, self.clean, self.normalize))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Speller) and hash(self) == hash(other) and self.rules == other.rules

    def cut(self, texts: Strings, *, spans: bool = False) -> Tokens:
        return tokenize(texts, self.rules.spelling, clean=self.clean, normalize=self.normalize, spans=spans)

    def listed(self, entries: Sequence[str]) -> tuple[Vocabulary, Array]:
        """The entries that are one word, and which entry each is. "Don't" also stands for "dont"."""
        tokens = self.cut(Strings.of([*entries, *(entry.replace("'t", "t") for entry in entries)]))
        rows = np.flatnonzero(np.diff(tokens.offsets) == 1)
        ids, first = np.unique(tokens.ids[tokens.offsets[rows]], return_index=True)
        words, keys, kinds = tokens.vocabulary
        return Vocabulary(words.take(ids), keys[ids], kinds[ids]), rows[first] % max(len(entries), 1)

    @cached_property
    def _special_words(self) -> tuple[KeyIndex, Array]:
        rules = self.rules
        lists = (rules.negators, rules.negators_after, rules.contrast, rules.fillers)
        roles = np.repeat(
            [negation.NEGATOR, negation.NEGATOR_AFTER, negation.CONTRAST, negation.SILENT],
            list(map(len, lists)),
        )
        words, entries = self.listed([word for words in lists for word in words])
        return KeyIndex(words.keys), np.append(roles[entries], negation.PLAIN).astype(np.uint8)

    @cached_property
    def _negating_pairs(self) -> list[tuple[int, Array]]:
        """Some words negate only before certain others: each one's key, and the others' keys."""
        tokens = self.cut(Strings.of(self.rules.negators))
        starts = tokens.offsets[:-1][np.diff(tokens.offsets) == 2]
        firsts, seconds = (tokens.vocabulary.keys[tokens.ids[starts + step]] for step in (0, 1))
        return [(first, seconds[firsts == first]) for first in np.unique(firsts)]

    def roles(self, tokens: Tokens) -> Array:
        """What each token does in its clause."""
        index, listed = self._special_words
        (_, keys, kinds), ids = tokens.vocabulary, tokens.ids
        roles: Array = np.maximum(_ROLE_OF_KIND[kinds], listed[index.find(keys)]).take(ids)
        for first, seconds in self._negating_pairs:
            for word in np.flatnonzero(keys == first).tolist():
                after = np.flatnonzero(ids[:-1] == word) + 1
                in_same_text = tokens.offsets[tokens.offsets.searchsorted(after)] != after
                roles[after[in_same_text & np.isin(keys[ids[after]], seconds)] - 1] = negation.NEGATOR
        return roles


_speller = lru_cache(maxsize=32)(Speller)


def speller(rules: Rules, clean: bool = True, normalize: bool = True) -> Speller:
    return _speller(rules, clean, normalize)


def speller_for(rules: Rules, recipe: Recipe) -> Speller:
    return speller(rules, recipe.clean != "none", recipe.normalize)


@dataclass(frozen=True)
class Steps:
    rules: Rules
    recipe: Recipe
    stemmer: Stemmer | None = None
    stop_words: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Steps, (self.rules, self.recipe, self.stemmer, self.stop_words)

    @cached_property
    def speller(self) -> Speller:
        return speller_for(self.rules, self.recipe)

    def stems(
        self, vocabulary: Vocabulary, words: list[str] | None = None
    ) -> tuple[Vocabulary, Array] | None:
        """`words` is the vocabulary as a list, if that is at hand."""
        return (
            vocabulary.respelt(self.stemmer.stem(words or vocabulary.words.tolist()))
            if self.stemmer
            else None
        )

    def apply(self, tokens: Tokens, stems: tuple[Vocabulary, Array] | None = None) -> Tokens:
        """The cut tokens after every step. `stems` saves working them out again."""
        return [tokens, *(after for _, after in self.trace(tokens, stems))][-1]

    def trace(
        self, tokens: Tokens, stems: tuple[Vocabulary, Array] | None = None
    ) -> Iterator[tuple[str, Tokens]]:
        """The name of each step that the recipe has, and the tokens after it."""
        words = tokens.vocabulary
        if self.recipe.negation:
            marks = negation.scope(self.speller.roles(tokens), tokens.offsets, *self.rules.reach)
            yield "negation", (tokens := replace(tokens, negated=marks))
        if self.recipe.clean == "arabic-only":
            kept = (words.kinds == ARABIC_WORD) | (words.kinds <= len(PATTERNS))
            yield "arabic-only", (tokens := tokens.keeping(kept))
        if self.recipe.punctuation != "keep":
            patterns = () if isinstance(self.recipe.punctuation, str) else self.recipe.punctuation
            kept = _kinds([*patterns, *range(PICTURE, KINDS)])[words.kinds]
            yield "punctuation", (tokens := tokens.keeping(kept))
        stems = stems or self.stems(words)
        if self.stop_words:
            listed, listed_stems = self._stop_indexes
            stopped = listed.holds(words.keys)
            if stems and listed_stems:
                stopped |= listed_stems.holds(stems[0].keys)[stems[1]]
            yield "stop_words", (tokens := tokens.keeping(~stopped))
        if stems:
            yield "stem", replace(tokens, vocabulary=stems[0], ids=stems[1].take(tokens.ids))

    @cached_property
    def _stop_indexes(self) -> tuple[KeyIndex, KeyIndex | None]:
        words = self.speller.listed(self.stop_words)[0]
        # The built-in list promises to spare sentiment words, and one might share a stop word's stem.
        stems = None if self.recipe.stop_words == "remove" else self.stems(words)
        return KeyIndex(words.keys), KeyIndex(stems[0].keys) if stems else None


def _kinds(chosen: Iterable[int]) -> Array:
    mask = np.zeros(KINDS, np.bool_)
    mask[list(chosen)] = True
    return mask


# Emoticons and emoji count as words; other punctuation, links and user names do not.
IS_WORD = _kinds([1, 2, 3, 4, EMOTICON, PICTURE, WORD, ARABIC_WORD])
