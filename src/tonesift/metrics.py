"""Scores from confusion matrices. Any leading axes (recipes, bootstrap samples) are kept.

A matrix is (true class, predicted class), with one more column for rows that got no class.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tonesift.data.names import polarity
from tonesift.errors import DataError, RecipeError, nearest
from tonesift.kernels import Array

NO_CLASS = -1
METRICS = {"macro-f1": "macro-F1", "accuracy": "accuracy", "weighted-f1": "weighted F1", "f1-pn": "F1-PN"}


def confusion(targets: Array, predicted: Array, classes: int) -> Array:
    cells = targets.astype(np.int64) * (classes + 1) + predicted % (classes + 1)
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, classes + 1)


class Tally(NamedTuple):
    """Per class: the rows rightly given it, all rows given it, and the rows that truly have it."""

    right: Array
    given: Array
    true: Array

    @classmethod
    def of(cls, matrix: Array) -> "Tally":
        return cls(
            np.diagonal(matrix, axis1=-2, axis2=-1), matrix.sum(axis=-2)[..., :-1], matrix.sum(axis=-1)
        )

    @property
    def precision(self) -> Array:
        return _ratio(self.right, self.given)

    @property
    def recall(self) -> Array:
        return _ratio(self.right, self.true)

    @property
    def f1(self) -> Array:
        return _ratio(2 * self.right, self.given + self.true)

    @property
    def accuracy(self) -> Array:
        return _ratio(self.right.sum(axis=-1), self.true.sum(axis=-1))

    @property
    def balanced_accuracy(self) -> Array:
        return _mean(self.recall, self.true > 0)

    @property
    def macro_f1(self) -> Array:
        """Over the classes that the rows truly have. Giving any other is a miss, but not a class."""
        return _mean(self.f1, self.true > 0)

    @property
    def weighted_f1(self) -> Array:
        return _mean(self.f1, self.true)


def _ratio(top: Array, bottom: Array) -> Array:
    ratio: Array = top / np.where(bottom == 0, 1, bottom)
    return ratio


def _mean(values: Array, weights: Array) -> Array:
    return _ratio((values * weights).sum(axis=-1), weights.sum(axis=-1))


class Metric:
    def __init__(self, name: str, classes: Sequence[Any]) -> None:
        self.name = name.lower().replace("_", "-")
        if self.name not in METRICS:
            raise RecipeError(f"Unknown metric {name!r}. {nearest(name, METRICS)}")
        self.key, self.title = self.name.replace("-", "_"), METRICS[self.name]
        self._polar = np.array([polarity(label) in ("positive", "negative") for label in classes])
        if self.name == "f1-pn" and self._polar.sum() != 2:
            raise DataError(
                f"f1-pn needs a positive and a negative class, and the labels are "
                f"{', '.join(map(repr, classes))}. Name them with --map A=positive --map B=negative."
            )

    def __call__(self, tally: Tally) -> Array:
        score: Array = _mean(tally.f1, self._polar) if self.name == "f1-pn" else getattr(tally, self.key)
        return score

    def summary(self, matrix: Array) -> dict[str, float]:
        """The usual scores, and this one."""
        tally = Tally.of(matrix)
        usual = ("accuracy", "macro_f1", "weighted_f1", "balanced_accuracy")
        return {**{key: float(getattr(tally, key)) for key in usual}, self.key: float(self(tally))}


def baseline(targets: Array, classes: int) -> Array:
    """The confusion matrix of always giving the commonest class."""
    return confusion(targets, np.full(len(targets), np.bincount(targets).argmax()), classes)


def per_class(matrix: Array, classes: Sequence[Any]) -> list[dict[str, Any]]:
    tally = Tally.of(matrix)
    columns = (
        classes,
        *(values.tolist() for values in (tally.precision, tally.recall, tally.f1, tally.true)),
    )
    return [
        dict(zip(("label", "precision", "recall", "f1", "rows"), row, strict=True))
        for row in zip(*columns, strict=True)
    ]


def reliability(confidence: Array, right: Array, bins: int = 10) -> dict[str, Any]:
    """The expected calibration error over equal-width bins, and each bin's rows, confidence and accuracy."""
    bin_of_row = np.minimum(confidence * bins, bins - 1).astype(np.int64)
    rows, sure, correct = (np.bincount(bin_of_row, values, bins) for values in (None, confidence, right))
    points = [
        {"rows": int(count), "confidence": float(stated / count), "accuracy": float(found / count)}
        for count, stated, found in zip(rows, sure, correct, strict=True)
        if count
    ]
    return {"error": float(np.abs(sure - correct).sum() / max(len(right), 1)), "bins": points}
