"""Semantic orientation (Shoukry and Rafea 2012): listed words, weighted by their class frequencies."""

import numpy as np

from tonesift.features.selection import chi2_scores
from tonesift.kernels import Array
from tonesift.learn.sample import Sample

_FEWEST_ROWS = 3
_CHI2 = 2.71  # p = 0.1 with two classes


def mined(sample: Sample) -> Array:
    """Per column: does it lean to a class in the training rows?"""
    common = np.flatnonzero(sample.frequencies >= _FEWEST_ROWS)
    leaning = np.zeros(sample.problem.columns, np.bool_)
    leaning[common] = chi2_scores(sample.class_frequencies.T[common], sample.sizes) >= _CHI2
    return leaning


def orientations(sample: Sample, listed: Array, weighting: str | None) -> Array:
    """(classes, columns): each listed word's share of its uses in each class, allowing for class size."""
    rates = sample.totals(weighting) / np.maximum(sample.sizes, 1)[:, None]
    totals = rates.sum(axis=0)
    shares: Array = rates * listed / np.where(totals > 0, totals, 1)
    return shares
