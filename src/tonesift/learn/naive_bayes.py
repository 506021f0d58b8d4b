"""Multinomial naive Bayes with the smoothing of Weka's NaiveBayesMultinomial."""

import numpy as np

from tonesift.kernels import Array


def fit_naive_bayes(class_totals: Array, class_sizes: Array, alpha: float = 1.0) -> tuple[Array, Array]:
    """Weights (features, classes) and bias (classes,): softmax(x @ weights + bias) is P(class | x).

    `class_totals` (features, classes) sums each feature over each class's training rows, and `class_sizes`
    counts those rows. A feature that no training row holds is outside the vocabulary and weighs nothing.
    """
    totals = np.asarray(class_totals, np.float64)
    seen: Array = np.asarray(totals.any(axis=1))
    weights = np.log((totals + alpha) / (totals.sum(axis=0) + alpha * max(seen.sum(), 1)))
    weights *= seen[:, None]
    priors = np.asarray(class_sizes, np.float64) + 1
    return weights, np.log(priors / priors.sum())
