"""Mining a stop list by frequency band (Shoukry and Rafea 2012)."""

from typing import NamedTuple

import numpy as np

from tonesift.features.extract import Columns, extract
from tonesift.kernels import Array
from tonesift.lang.language import Language
from tonesift.learn.fit import fit
from tonesift.learn.sample import Problem, Sample, Truth
from tonesift.recipe import Recipe
from tonesift.text.cutter import WORD
from tonesift.text.keys import KeyIndex
from tonesift.text.lexicon import lexicon
from tonesift.text.steps import Speller
from tonesift.text.strings import Strings
from tonesift.text.tokens import Tokens

_MOST_CANDIDATES = 200
_FEWEST_USES = 4
_JUDGE = Recipe.of({"classifier": "svm", "ngrams": 1, "negation": False})


class Band(NamedTuple):
    """The words used from `low` to `high` times."""

    low: int
    high: int
    words: int
    candidates: list[str]  # those that are not protected, most frequent first
    accuracy: float | None  # of inner validation without it and the kept bands above, if tried
    kept: bool


class StopList(NamedTuple):
    words: tuple[str, ...]
    uses: tuple[int, ...]  # of each word
    bands: list[Band]
    accuracy: float | None  # with every word left in


def _candidates(words: list[str], speller: Speller, language: Language) -> list[str]:
    rules = language.rules
    intensifiers = [line.partition("\t")[0] for line in rules.intensifiers]
    listed = (
        *rules.negators,
        *rules.negators_after,
        *rules.contrast,
        *intensifiers,
        *language.words("protected.txt"),
    )
    protected = KeyIndex(speller.listed(listed)[0].keys).holds(Strings.of(words).keys())
    tokens = speller.cut(Strings.of(words))
    protected |= np.diff(lexicon(speller, language.lexicon).find(tokens).offsets) > 0
    protected |= np.diff(tokens.keeping(tokens.vocabulary.kinds >= WORD).offsets) != 1
    return [word for word, spared in zip(words, protected, strict=True) if not spared and word.isalpha()]


def _right(tokens: Tokens, stop_words: list[str], rows: Array, truth: Truth) -> Array:
    """Per held-out row: is it labelled rightly without these words?"""
    stopped = KeyIndex(Strings.of(stop_words).keys()).holds(tokens.vocabulary.keys)
    columns = Columns()
    features = extract(tokens.keeping(~stopped), _JUDGE, columns, Columns())
    problem = Problem(features, columns.keys, 0, truth)
    right = [
        fit(inner, _JUDGE).judge(features, held_out).predicted == truth.targets[held_out]
        for inner, held_out in Sample(problem, rows).inner_splits()
    ]
    return np.concatenate([np.empty(0), *right])


def mine(
    counts: dict[str, int], tokens: Tokens, rows: Array, truth: Truth, speller: Speller, language: Language
) -> StopList:
    """Bands halve in frequency. From the top, each is kept unless accuracy then drops by more than noise."""
    by_band: dict[int, list[str]] = {}
    for word, count in counts.items():
        if word[:1].isalnum():
            by_band.setdefault(count.bit_length(), []).append(word)
    before = _right(tokens, [], rows, truth)
    stop_words: list[str] = []
    bands, untried = [], _MOST_CANDIDATES if len(before) else 0
    for bits, words in sorted(by_band.items(), reverse=True):
        low, candidates, accuracy, kept = 1 << bits - 1, [], None, False
        if untried and low >= _FEWEST_USES:
            words.sort(key=lambda word: (-counts[word], word))
            candidates = _candidates(words, speller, language)[:untried]
        if candidates:
            after = _right(tokens, stop_words + candidates, rows, truth)
            accuracy, change = float(after.mean()), after - before
            # A drop may be chance, or the fault of one word, so the bands below are still tried.
            kept = bool(change.sum() >= -np.sqrt(np.abs(change).sum()))
            stop_words += candidates * kept
            untried -= len(candidates)
        bands.append(Band(low, 2 * low - 1, len(words), candidates, accuracy, kept))
    uses = tuple(counts[word] for word in stop_words)
    return StopList(tuple(stop_words), uses, bands, float(before.mean()) if len(before) else None)
