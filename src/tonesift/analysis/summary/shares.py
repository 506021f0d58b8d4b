"""The statistics of a share: its interval, and whether two of them differ."""

from typing import Any

import numpy as np
from scipy.special import xlogy
from scipy.stats import hypergeom

from tonesift.kernels import Array

_Z = 1.959964


def wilson(negative: Array, rows: Array) -> tuple[Array, Array]:
    """The 95% score interval (Wilson 1927)."""
    centre, spread = negative + _Z**2 / 2, _Z * np.sqrt(negative * (rows - negative) / rows + _Z**2 / 4)
    low, high = (centre - spread) / (rows + _Z**2), (centre + spread) / (rows + _Z**2)
    return np.where(negative == 0, 0.0, low), np.where(negative == rows, 1.0, high)


def log_likelihood(hits: Any, rows: Any, share: Any) -> Array:
    likelihood: Array = xlogy(hits, share) + xlogy(rows - hits, 1 - share)
    return likelihood


def evidence(hits: Any, rows: Any, other_hits: Any, other_rows: Any) -> Array:
    """The log-likelihood ratio of two shares against one. Cheap, so it ranks and screens."""
    pooled = hits + other_hits, rows + other_rows
    first, second, both = (
        log_likelihood(k, n, k / n) for k, n in ((hits, rows), (other_hits, other_rows), pooled)
    )
    ratio: Array = first + second - both
    return ratio


def p_higher(hits: Any, rows: Any, other_hits: Any, other_rows: Any) -> Array:
    """Fisher's exact test that the first share is the higher."""
    p: Array = hypergeom.sf(hits - 1, rows + other_rows, hits + other_hits, rows)
    return p


def clearly_higher(
    hits: Array, rows: Any, other_hits: Array, other_rows: Any, level: float
) -> tuple[Array, Array]:
    """The places whose share is the higher at this level, strongest first, and their p values."""
    counts = np.stack(np.broadcast_arrays(hits, rows, other_hits, other_rows))
    strength = np.where(hits * other_rows > other_hits * rows, evidence(*counts), -np.inf)
    hopeful = np.flatnonzero(could_reach(strength, level))
    hopeful = hopeful[np.argsort(-strength[hopeful], kind="stable")]
    distinct, places = np.unique(counts[:, hopeful], axis=1, return_inverse=True)
    p = p_higher(*distinct)[places]
    return hopeful[p <= level], p[p <= level]


def could_reach(strength: Any, level: Any) -> Any:
    """Spares the slow exact test where it has no hope: a p value is never far below exp(-evidence)."""
    return strength > -np.log(level) - 4
