"""Rank features by how well their presence tells the classes apart.

Every function takes `class_frequencies` (features, classes), the training documents of each class that hold
each feature, and `class_sizes` (classes,), the training documents of each class.
"""

import math
from collections.abc import Callable

import numpy as np

from tonesift.errors import RecipeError, nearest
from tonesift.kernels import Array

# Scores that differ only by rounding are ties, so a ranking is the same on every machine.
_DECIMALS = 11


def rank(method: str, class_frequencies: Array, class_sizes: Array, keys: Array | None = None) -> Array:
    """Column numbers, best first, without the features that no training document holds.

    Of two features with one score, the commoner goes first, and then the lower key, or else column.
    """
    if method not in _MERITS:
        raise RecipeError(f"Unknown selection method {method!r}. {nearest(method, _MERITS)}")
    frequencies = class_frequencies.sum(axis=1, dtype=np.int64)
    seen = np.flatnonzero(frequencies)
    merits = _MERITS[method](class_frequencies[seen], class_sizes).round(_DECIMALS)
    return seen[np.lexsort((seen if keys is None else keys[seen], -frequencies[seen], -merits))]


def qer_scores(class_frequencies: Array, class_sizes: Array) -> Array:
    """Query expansion ranking (Parlar, Özel and Song 2019, equations 2-4). The smallest score is best.

    Of two classes, the second is the paper's positive one. With more, a feature takes its best score for one
    class against the rest.
    """
    holding, sizes = _present_classes(class_frequencies, class_sizes)
    p = (holding + 0.5) / (sizes + 1.0)
    q = (holding.sum(axis=1, keepdims=True) - holding + 0.5) / (sizes.sum() - sizes + 0.5)
    scores: Array = (p + q) / np.abs(p - q)  # The unequal smoothing means that p is never exactly q.
    return scores[:, 1] if len(sizes) == 2 else scores.min(axis=1)


def qer_floor(training_rows: int) -> int:
    """The fewest training documents that must hold a feature before QER ranks it.

    QER is a ratio, so with no floor its best features are rare words that happen to fall in one class.
    """
    return max(1, round(math.sqrt(training_rows) / 4))


def info_gain_scores(class_frequencies: Array, class_sizes: Array) -> Array:
    """H(class) - H(class | the feature is present or not), in bits. The largest score is best."""
    observed, expected = _contingency(class_frequencies, class_sizes)
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    scores: Array = (observed * np.log2(ratios)).sum(axis=(0, 2)) / np.sum(class_sizes)
    return scores


def chi2_scores(class_frequencies: Array, class_sizes: Array) -> Array:
    """Pearson's statistic of the presence x class table, uncorrected. The largest score is best."""
    observed, expected = _contingency(class_frequencies, class_sizes)
    terms = np.divide((observed - expected) ** 2, expected, out=np.zeros_like(observed), where=expected > 0)
    scores: Array = terms.sum(axis=(0, 2))
    return scores


def _present_classes(class_frequencies: Array, class_sizes: Array) -> tuple[Array, Array]:
    sizes = np.asarray(class_sizes, np.float64)
    return np.asarray(class_frequencies, np.float64)[:, sizes > 0], sizes[sizes > 0]


def _contingency(class_frequencies: Array, class_sizes: Array) -> tuple[Array, Array]:
    """Observed and expected documents, each (with or without the feature, features, classes)."""
    holding, sizes = _present_classes(class_frequencies, class_sizes)
    observed = np.stack([holding, sizes - holding])
    return observed, observed.sum(axis=2, keepdims=True) * sizes / sizes.sum()


_MERITS: dict[str, Callable[[Array, Array], Array]] = {
    "qer": lambda class_frequencies, class_sizes: 1 / qer_scores(class_frequencies, class_sizes),
    "info-gain": info_gain_scores,
    "chi2": chi2_scores,
}
