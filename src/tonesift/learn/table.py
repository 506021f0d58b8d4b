"""The weight table in which every linear learner ends."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from tonesift.errors import ModelError
from tonesift.features.cues import CUES
from tonesift.features.extract import Features
from tonesift.features.sparse import accumulate, fold
from tonesift.kernels import Array, kernel
from tonesift.learn.head import Head

TINY = 1e-12  # The floor of a plain norm: it only keeps an empty row from dividing by zero.
BLOCKS = ("grams", "letters")


@dataclass(frozen=True)
class Table:
    """A column's value for a row is Σ value x weight / √(Σ value² x scale² + floor) + offset.

    A column without a norm has scales of 0 and a floor of 1. The inputs are the columns of `grams`, `letters`
    and the `head`, which has no norm, then any lexicon cues; the class scores are `inputs @ mix + bias`.
    """

    grams: Array  # (features, columns, 2): weight and scale²
    floors: Array
    offsets: Array
    mix: Array  # (inputs, classes)
    bias: Array
    letters: Array = field(default_factory=lambda: np.zeros((0, 0, 2), np.float32))
    head: Head | None = None

    def _block_sums(self, features: Features, rows: Array, weighting: str | None) -> Iterator[Array]:
        yield accumulate(features.weighted(weighting), rows, self.grams)
        if features.words:
            yield accumulate(features.words, rows, fold(features.letters, self.letters))
        if self.head and features.embeddings is not None:
            scores = self.head.scores(features.embeddings, rows)
            yield np.stack([scores, np.zeros_like(scores)], axis=2)

    def sums(self, features: Features, rows: Array, weighting: str | None) -> Array:
        return np.concatenate(list(self._block_sums(features, rows, weighting)), axis=1)

    def inputs(self, features: Features, rows: Array, weighting: str | None) -> Array:
        columns, done = len(self.floors), 0
        inputs = np.empty((len(rows), columns + (0 if features.cues is None else CUES)))
        for sums in self._block_sums(features, rows, weighting):
            _normalise(sums, self.floors, self.offsets, done, inputs)
            done += sums.shape[1]
        if done != columns:
            raise ModelError("The weights do not fit the recipe.")
        if features.cues is not None:
            inputs[:, columns:] = features.cues.take(rows, axis=0)
        return inputs

    def scores(self, inputs: Array) -> Array:
        scores = np.empty((len(inputs), len(self.bias)))
        _mix(inputs, self.mix, self.bias, scores)
        return scores

    def keeping(self, grams: Array, letters: Array) -> "Table":
        return replace(self, grams=self.grams[grams], letters=self.letters[letters])


@kernel
def _normalise(sums: Array, floors: Array, offsets: Array, first: int, inputs: Array) -> None:
    for row in range(len(sums)):
        for column in range(sums.shape[1]):
            norm = np.sqrt(sums[row, column, 1] + floors[first + column])
            inputs[row, first + column] = sums[row, column, 0] / norm + offsets[first + column]


@kernel
def _mix(inputs: Array, mix: Array, bias: Array, scores: Array) -> None:
    """Unlike BLAS, this gives a row the same bits alone as in a batch."""
    for row in range(len(inputs)):
        for side in range(len(bias)):
            score = bias[side]
            for column in range(len(mix)):
                score += inputs[row, column] * mix[column, side]
            scores[row, side] = score


def sides(classes: int) -> range:
    """The classes that get a column, each against the rest. Of two, one is enough."""
    return range(classes == 2, classes)


def side_mix(classes: int) -> Array:
    """(sides, classes): what each such column says about every class."""
    return np.array([[-1.0, 1.0]]) if classes == 2 else np.eye(classes)
