"""The weight table in which every linear learner ends."""

from dataclasses import dataclass, field, replace

import numpy as np

from tonesift.errors import ModelError
from tonesift.features.extract import Features
from tonesift.features.sparse import accumulate, fold
from tonesift.kernels import Array

TINY = 1e-12  # The floor of a plain norm: it only keeps an empty row from dividing by zero.


@dataclass(frozen=True)
class Table:
    """A column's value for a row is Σ value x weight / √(Σ value² x scale² + floor) + offset.

    A column without a norm has scales of 0 and a floor of 1. The inputs are the columns of `grams`, `letters`
    and `embedding`, then any lexicon cues; the class scores are `inputs @ mix + bias`.
    """

    grams: Array  # (features, columns, 2): weight and scale²
    floors: Array
    offsets: Array
    mix: Array  # (inputs, classes)
    bias: Array
    letters: Array = field(default_factory=lambda: np.zeros((0, 0, 2), np.float32))
    embedding: Array = field(default_factory=lambda: np.zeros((0, 0, 2), np.float32))

    def sums(self, features: Features, rows: Array, weighting: str | None) -> Array:
        sums = [accumulate(features.weighted(weighting), rows, self.grams)]
        if features.words:
            sums.append(accumulate(features.words, rows, fold(features.letters, self.letters)))
        if features.embeddings:
            if len(features.embeddings.indices) != features.embeddings.rows * len(self.embedding):
                raise ModelError("The encoder's vectors do not fit this model. Train it again.")
            sums.append(accumulate(features.embeddings, rows, self.embedding))
        return np.concatenate(sums, axis=1)

    def inputs(self, features: Features, rows: Array, weighting: str | None) -> Array:
        sums = self.sums(features, rows, weighting)
        values: Array = sums[..., 0] / np.sqrt(sums[..., 1] + self.floors) + self.offsets
        return values if features.cues is None else np.concatenate([values, features.cues[rows]], axis=1)

    def scores(self, inputs: Array) -> Array:
        # Unlike BLAS, einsum gives a row the same bits alone as in a batch.
        scores: Array = np.einsum("ri,ic->rc", inputs, self.mix) + self.bias
        return scores

    def keeping(self, grams: Array, letters: Array) -> "Table":
        return replace(self, grams=self.grams[grams], letters=self.letters[letters])


def sides(classes: int) -> range:
    """The classes that get a column, each against the rest. Of two, one is enough."""
    return range(classes == 2, classes)


def side_mix(classes: int) -> Array:
    """(sides, classes): what each such column says about every class."""
    return np.array([[-1.0, 1.0]]) if classes == 2 else np.eye(classes)
