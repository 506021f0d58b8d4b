"""Temperature scaling (Guo et al. 2017): one factor on the scores, so the chosen class never changes."""

import numpy as np

from tonesift.kernels import Array


def softmax(scores: Array) -> Array:
    # Reducing over a short last axis is slow, so the classes go first.
    by_class = np.ascontiguousarray(scores.T)
    odds = np.exp(by_class - by_class.max(axis=0, initial=-np.inf))
    shares: Array = (odds / sum(odds)).T
    return shares


def sharpness(scores: Array, targets: Array) -> float:
    """The factor that makes held-out scores likeliest. Platt's soft targets keep it finite."""
    if len(targets) == 0:
        return 1.0
    doubt = 1 / (len(targets) + 2)
    wanted = (1 - doubt) * scores[np.arange(len(targets)), targets].sum() + doubt * scores.mean(axis=1).sum()
    low, high = -10.0, 4.0
    for _ in range(20):  # The expected score rises with the factor, so bisect its logarithm.
        middle = (low + high) / 2
        low, high = (
            (middle, high) if (softmax(np.exp(middle) * scores) * scores).sum() < wanted else (low, middle)
        )
    return float(np.exp(low))
