"""What trained and built-in models have in common: labelling any number of texts, on every core."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tonesift.errors import TonesiftWarning
from tonesift.kernels import Array, cores, in_threads
from tonesift.model.columns import as_texts
from tonesift.model.explain import Explanation

OTHER = "other"  # The answer of `classifier=lexicon` when its score is zero.

# In characters. A larger batch repeats less work on common words, but falls out of the cache.
_SMALLEST_BATCH, _LARGEST_BATCH = 20_000, 6_000_000


class Predictions(NamedTuple):
    """One entry for each text."""

    predicted: Array  # its place in `classes`
    proba: Array
    scores: Array  # before calibration
    known_words: Array
    words: Array

    @property
    def confidence(self) -> Array:
        confidence: Array = self.proba.max(axis=1)
        return confidence

    @property
    def word_totals(self) -> tuple[int, int]:
        """The known words and all words, over every text."""
        return int(self.known_words.sum()), int(self.words.sum())


class Source(NamedTuple):
    """How the training file was read, so that the next file can be read in the same way."""

    text_columns: Sequence[str] = ()
    label_column: str | None = None
    label_map: dict[str, Any] | None = None

    def texts_among(self, columns: Iterable[str]) -> list[str]:
        """Its text columns, if all of them are among these; otherwise none."""
        return list(self.text_columns) if set(self.text_columns) <= set(columns) else []


class Labeller(ABC):
    classes: list[Any]
    lang: str
    source = Source()

    @property
    def untrained(self) -> bool:
        """Is this a built-in lexicon?"""
        return True

    @property
    def answers_other(self) -> bool:
        return False

    @abstractmethod
    def label_batch(self, texts: list[str]) -> Predictions: ...

    @abstractmethod
    def explain(self, text: str, label: Any = None) -> Explanation:
        """Each word's part in the score of `label`, or else of the predicted class."""

    @abstractmethod
    def doubt(self, texts: Sequence[str], known_words: int, words: int) -> str | None:
        """Why texts like these, with so many known words, may be the wrong kind for this model."""

    def check(self, texts: Sequence[str]) -> None:  # noqa: B027 - most models take any text
        """Raise if a file that begins with these texts should not be labelled at all."""

    def label(self, texts: Iterable[Any]) -> Predictions:
        """Everything that is known of each text, in one pass."""
        return self._in_batches(as_texts(texts))

    def _in_batches(self, texts: list[str]) -> Predictions:
        if len(texts) < 2:
            return self.label_batch(texts)
        ends = (np.fromiter(map(len, texts), np.int64, len(texts)) + 1).cumsum()
        threads = min(cores(), int(ends[-1]) // _SMALLEST_BATCH)
        if threads == 0:
            return self.label_batch(texts)
        batches = threads * -(-int(ends[-1]) // (_LARGEST_BATCH * threads))
        cuts = sorted(
            {0, *ends.searchsorted(ends[-1] * np.arange(1, batches) // batches).tolist(), len(texts)}
        )
        parts = in_threads(lambda span: self.label_batch(texts[span[0] : span[1]]), pairwise(cuts))
        return Predictions(*map(np.concatenate, zip(*parts, strict=True)))

    def names(self, predicted: Array) -> list[Any]:
        """Places in `classes`, as labels."""
        return list(map([*self.classes, OTHER].__getitem__, predicted.tolist()))

    def predict(self, texts: Iterable[Any]) -> list[Any]:
        """Each text's label, as the labels were given in training."""
        return self.names(self._checked(texts).predicted)

    def predict_proba(self, texts: Iterable[Any]) -> Array:
        """(texts, classes): calibrated probabilities, in the order of `classes`."""
        return self._checked(texts).proba

    def _checked(self, texts: Iterable[Any]) -> Predictions:
        texts = as_texts(texts)
        found = self._in_batches(texts)
        if len(texts) > 1 and (doubt := self.doubt(texts, *found.word_totals)):
            warnings.warn(doubt, TonesiftWarning, stacklevel=3)
        return found
