"""Every claim of a study comes from one table of out-of-fold predictions, resampled by duplicate group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array
from tonesift.metrics import Metric, Tally

SAMPLES = 1000
# Resampling predictions misses the noise that comes from the training rows, so standard errors are widened.
WIDENING = 1.5
_Z = 1.96
_MOST_CELLS = 8_000_000  # of weights held at once


class Scores(NamedTuple):
    """One metric for each recipe."""

    whole: Array  # (recipes,)
    drawn: Array  # (samples, recipes): on the rows drawn
    left: Array  # (samples, recipes): on the rows left out; NaN if there were none

    def difference(self, pairs: Sequence[tuple[int, int]]) -> tuple[float, float]:
        """The mean of second minus first over the pairs, and half the width of its 95% interval."""
        first, second = np.array(pairs).T
        spread = (self.drawn[:, second] - self.drawn[:, first]).mean(axis=1).std(ddof=1)
        return float((self.whole[second] - self.whole[first]).mean()), float(_Z * WIDENING * spread)

    def interval(self, recipe: int) -> dict[str, float]:
        low, high = np.quantile(self.drawn[:, recipe], [0.025, 0.975]).tolist()
        return {"low": low, "high": high}


def _tally(weights: Array, predicted: Array, targets: Array, classes: int) -> Tally:
    """(samples, recipes, classes). Sums of small whole numbers are exact, so threads cannot change them."""
    right, given, true = (np.empty((len(weights), len(predicted), classes)) for _ in range(3))
    bounds = targets.searchsorted(np.arange(classes + 1))
    for side in range(classes):
        chosen, own = (predicted == side).T.astype(np.float32), slice(bounds[side], bounds[side + 1])
        given[..., side], right[..., side] = weights @ chosen, weights[:, own] @ chosen[own]
        true[..., side] = weights[:, own].sum(axis=1, keepdims=True)
    return Tally(right, given, true)


def resample(
    predicted: Array, targets: Array, groups: Array, classes: int, metric: Metric, seed: int
) -> tuple[Scores, Scores]:
    """The metric and balanced accuracy, from `predicted` (recipes, rows)."""
    order = np.lexsort((groups, targets))
    predicted, targets = predicted[:, order], targets[order]
    distinct, group_of_row = np.unique(groups[order], return_inverse=True)

    def measure(weights: Array) -> Array:
        tally = _tally(weights.astype(np.float32), predicted, targets, classes)
        return np.where(tally.true.any(axis=-1), [metric(tally), tally.balanced_accuracy], np.nan)

    rng, drawn, left = np.random.default_rng(seed), [], []
    at_once = max(1, _MOST_CELLS // max(len(targets), len(predicted) * classes))
    for done in range(0, SAMPLES, at_once):
        draws = rng.integers(
            len(distinct), size=(min(at_once, SAMPLES - done), len(distinct)), dtype=np.int32
        )
        weights = np.array(
            [np.bincount(draw, minlength=len(distinct))[group_of_row] for draw in draws], np.float32
        )
        drawn.append(measure(weights))
        left.append(measure(weights == 0))
    parts = (
        measure(np.ones((1, len(targets))))[:, 0],
        np.concatenate(drawn, axis=1),
        np.concatenate(left, axis=1),
    )
    return Scores(*(part[0] for part in parts)), Scores(*(part[1] for part in parts))


class Pick(NamedTuple):
    recipe: int
    corrected: float
    low: float
    high: float


def pick(scores: Scores, default: int | None) -> Pick:
    """The best of the recipes that clearly beat the default, or else the default.

    The score is corrected for the picking: the rule is replayed on each sample and its choice is scored on
    the rows left out (BBC-CV, Tsamardinos, Greasidou and Borboudakis 2018).
    """
    samples = np.vstack([scores.whole, scores.drawn])
    if default is not None:
        lead = samples - samples[:, [default]]
        clear = lead > _Z * WIDENING * lead[1:].std(axis=0, ddof=1)
        clear[:, default] = True
        samples = np.where(clear, samples, -np.inf)
    winner, *replayed = samples.argmax(axis=1).tolist()
    honest = scores.left[np.arange(len(replayed)), replayed]
    low, high = np.nanquantile(honest, [0.025, 0.975]).tolist()
    return Pick(winner, min(float(np.nanmean(honest)), float(scores.whole[winner])), low, high)
