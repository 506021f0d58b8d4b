"""Fitting the classifier that a recipe names."""

from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from tonesift.features.sparse import Sparse, accumulate
from tonesift.kernels import Array, in_threads
from tonesift.learn import orientation
from tonesift.learn.blend import fit_blend
from tonesift.learn.c45 import grow
from tonesift.learn.calibration import sharpness
from tonesift.learn.classifier import Classifier, tree_values
from tonesift.learn.naive_bayes import fit_naive_bayes
from tonesift.learn.sample import Sample
from tonesift.learn.smo import fit_smo
from tonesift.learn.svm import fit_svm
from tonesift.learn.table import TINY, Table, side_mix, sides
from tonesift.recipe import Recipe

_SVM_COST = 1.0


class Weighted(NamedTuple):
    """A training row's values are its `matrix` values x the column's scale x the row's factor."""

    sample: Sample
    weighting: str | None
    scales: Array  # 0 for a column that is not chosen

    @property
    def matrix(self) -> Sparse:
        return self.sample.problem.features.weighted(self.weighting)

    @property
    def floor(self) -> float | None:
        return TINY if self.weighting == "tfidf" else None

    def table(self, weights: Array, offsets: Array, mix: Array) -> Table:
        """From (columns, features) weights that act on the scaled values."""
        grams = np.zeros((len(self.scales), len(weights), 2), np.float32)
        for column, values in enumerate(weights):
            grams[:, column, 0] = values * self.scales
            if self.floor:
                grams[:, column, 1] = self.scales**2
        return Table(grams, np.full(len(weights), self.floor or 1.0), offsets, mix, np.zeros(mix.shape[1]))

    def norms_only(self) -> Table:
        return self.table(
            np.zeros((1, len(self.scales))), np.zeros(1), np.zeros((1, self.sample.problem.classes))
        )

    def factors(self) -> Array:
        if not self.floor:
            return np.ones(len(self.sample.rows))
        factors: Array = (
            accumulate(self.matrix, self.sample.rows, self.norms_only().grams)[:, 0, 1] + TINY
        ) ** -0.5
        return factors

    def training_rows(self, matrix: Sparse) -> Any:
        """As a SciPy matrix, without the columns that are not chosen."""
        rows = matrix.to_scipy(len(self.scales))[self.sample.rows]
        rows.data *= self.scales[rows.indices] > 0
        rows.eliminate_zeros()
        return rows


def weigh(sample: Sample, recipe: Recipe) -> Weighted:
    scales = sample.chosen(recipe).astype(np.float32)
    if recipe.weighting == "tfidf":
        scales *= sample.idf(sample.frequencies)
    elif recipe.weighting == "pool-frequency":
        pool_counts = sample.problem.pool_counts
        scales *= sample.totals("count").sum(axis=0) + (0 if pool_counts is None else pool_counts)
    return Weighted(sample, recipe.weighting, scales)


def _svm(data: Weighted) -> Table:
    sample, classes = data.sample, data.sample.problem.classes
    costs, squared_scales = _SVM_COST * sample.balance, data.scales**2
    fits = [
        fit_svm(data.matrix, sample.rows, sample.targets == side, costs, squared_scales, floor=TINY)
        for side in sides(classes)
    ]
    grams, offsets = np.stack([column for column, _ in fits], axis=1), np.array([bias for _, bias in fits])
    return Table(grams, np.full(len(fits), TINY), offsets, side_mix(classes), np.zeros(classes))


def _naive_bayes(data: Weighted) -> Table:
    totals = data.sample.totals(data.weighting, data.factors()) * data.scales
    weights, bias = fit_naive_bayes(totals.T, data.sample.sizes)
    # Only differences between classes matter. Without the common part, single precision is enough.
    by_class = np.ascontiguousarray(weights.T)
    by_class -= by_class.mean(axis=0)
    kept = sides(len(bias))
    return data.table(by_class[kept.start :], (bias - bias.mean())[kept.start :], side_mix(len(bias)))


def _smo(data: Weighted) -> Table:
    rows, classes = data.training_rows(data.matrix), data.sample.problem.classes
    rows.data *= data.scales[rows.indices] * data.factors().repeat(np.diff(rows.indptr))
    weights, bias = fit_smo(rows, data.sample.targets, classes)
    first, second = np.array(list(combinations(range(classes), 2))).T
    return data.table(weights.T, bias, np.eye(classes)[second] - np.eye(classes)[first])


def _orientation(data: Weighted) -> Table:
    sample, classes = data.sample, data.sample.problem.classes
    listed = orientation.mined(sample) if sample.problem.listed is None else sample.problem.listed
    return data.table(
        orientation.orientations(sample, listed, data.weighting), np.zeros(classes), np.eye(classes)
    )


_LINEAR = {"svm": _svm, "naive-bayes": _naive_bayes, "smo": _smo, "lexicon": _orientation}


def fit(sample: Sample, recipe: Recipe) -> Classifier:
    """Only the blend comes calibrated, as it holds rows out anyway."""
    prior = sample.sizes / sample.sizes.sum()
    if recipe.classifier == "blend":
        table, factor = fit_blend(sample, recipe)
        return Classifier(recipe, table, prior, factor, seen=table.grams[:, len(sides(len(prior))), 1] > 0)
    data, features = weigh(sample, recipe), sample.problem.features
    # A word that selection dropped is still a known word.
    seen = data.scales > 0
    seen[features.unigrams] |= sample.frequencies[features.unigrams] > 0
    if recipe.classifier != "c45":
        return Classifier(recipe, _LINEAR[recipe.classifier](data), prior, seen=seen)
    table = data.norms_only()
    tree = grow(
        data.training_rows(tree_values(table, features, recipe.weighting)), sample.targets, len(prior)
    )
    return Classifier(recipe, table, prior, tree=tree, seen=seen)


def fit_calibrated(sample: Sample, recipe: Recipe) -> Classifier:
    if recipe.classifier == "blend":
        return fit(sample, recipe)
    problem, inner = sample.problem, list(sample.inner_splits())
    held = in_threads(lambda job: fit(job[0], recipe).judge(problem.features, job[1]).scores, inner)
    targets = problem.truth.targets[np.concatenate([sample.rows[:0], *(rows for _, rows in inner)])]
    factor = sharpness(np.vstack([np.empty((0, problem.classes)), *held]), targets)
    return replace(fit(sample, recipe), sharpness=factor)
