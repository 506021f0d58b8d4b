"""The training rows of a feature matrix. Learners see nothing else, so nothing can leak."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tonesift.features.extract import Features
from tonesift.features.selection import qer_floor, rank
from tonesift.features.sparse import class_totals
from tonesift.folds import assign, splits
from tonesift.kernels import Array
from tonesift.learn.head import Head
from tonesift.recipe import Recipe

_INNER_FOLDS = 5
_ENOUGH_HELD_OUT = 4000  # rows, to fit the few numbers of a mix or a calibration


class Truth(NamedTuple):
    """The labels of all rows, training or not, and how to split them."""

    targets: Array
    classes: int
    groups: Array
    seed: int


@dataclass(frozen=True)
class Problem:
    features: Features
    keys: Array  # of the columns
    letter_columns: int
    truth: Truth
    pool_counts: Array | None = None  # per column
    listed: Array | None = None  # per column: is it in the word list of `classifier=lexicon`?
    heads: dict[bytes, tuple[Head, Array]] = field(default_factory=dict)  # those fitted so far, by their rows

    @property
    def columns(self) -> int:
        return len(self.keys)

    @property
    def classes(self) -> int:
        return self.truth.classes


@dataclass(frozen=True)
class Sample:
    problem: Problem
    rows: Array
    ranked_on: "Sample | None" = None  # Only to show what a leak would score.
    _rankings: dict[str, Array] = field(default_factory=dict, init=False)

    @cached_property
    def targets(self) -> Array:
        targets: Array = self.problem.truth.targets[self.rows]
        return targets

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.targets, minlength=self.problem.classes)

    @cached_property
    def balance(self) -> Array:
        """Per row: a weight that makes every class count the same."""
        weights: Array = len(self.rows) / np.count_nonzero(self.sizes) / self.sizes[self.targets]
        return weights

    def totals(self, weighting: str | None, factors: Array | None = None) -> Array:
        """(classes, columns): each class's sum of weighted values."""
        matrix, shape = (
            self.problem.features.weighted(weighting),
            (self.problem.classes, self.problem.columns),
        )
        return class_totals(matrix, self.rows, self.targets, shape, factors)

    @cached_property
    def class_frequencies(self) -> Array:
        """(classes, columns): how many rows of each class hold the column."""
        return self.totals("binary")

    @cached_property
    def frequencies(self) -> Array:
        frequencies: Array = self.class_frequencies.sum(axis=0)
        return frequencies

    def idf(self, frequencies: Array) -> Array:
        idf: Array = np.log((1 + max(len(self.rows), frequencies.max(initial=0))) / (1 + frequencies)) + 1
        return idf

    def common(self, recipe: Recipe) -> Array:
        """Per column: is it in at least `min_df` rows?"""
        common: Array = self.frequencies >= (recipe.min_df or qer_floor(len(self.rows)))
        return common

    def chosen(self, recipe: Recipe) -> Array:
        """Per column: does it survive `min_df` and selection?"""
        if self.ranked_on:
            return self.ranked_on.chosen(recipe) & (self.frequencies > 0)
        common = self.common(recipe)
        if recipe.select == "none":
            return common
        ranking = self.ranking(recipe.select)
        chosen = np.zeros_like(common)
        chosen[ranking[common[ranking]][: recipe.keep]] = True
        return chosen

    def ranking(self, method: str) -> Array:
        if method not in self._rankings:
            # Columns are numbered over all rows, test rows too, so ties go by key.
            self._rankings[method] = rank(method, self.class_frequencies.T, self.sizes, self.problem.keys)
        return self._rankings[method]

    def inner_splits(self) -> Iterator[tuple["Sample", Array]]:
        """Inner folds as a smaller sample and the rows held out of it, until enough rows have been."""
        folds = assign(
            self.targets, self.problem.truth.groups[self.rows], _INNER_FOLDS, self.problem.truth.seed
        )
        held_out = 0
        for split in splits(folds):
            if len(split.train) and held_out < _ENOUGH_HELD_OUT:
                held_out += len(split.test)
                yield replace(self, rows=self.rows[split.train]), self.rows[split.test]
