"""A fitted classifier of any kind: from features to scores, classes and probabilities."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tonesift.features.extract import Features
from tonesift.features.sparse import Sparse
from tonesift.kernels import Array
from tonesift.learn.calibration import softmax
from tonesift.learn.smo import vote_shares
from tonesift.learn.table import Table
from tonesift.learn.tree import LEAF, Tree
from tonesift.metrics import NO_CLASS
from tonesift.recipe import Recipe

_LEAF_DOUBT = 0.05  # Added to a leaf's shares, so that a pure leaf has a finite score.


class Verdicts(NamedTuple):
    scores: Array  # (rows, classes), before calibration
    predicted: Array
    known_words: Array
    words: Array
    blind: Array  # Nothing in the row was of use, so it gets the class prior.


def leaf_scores(shares: Array) -> Array:
    scores: Array = np.log(shares + _LEAF_DOUBT)
    return scores


def calibrated(recipe: Recipe, scores: Array, predicted: Array, blind: Array, prior: Array) -> Array:
    """Probabilities from sharpened scores."""
    if recipe.classifier == "smo":  # Votes decide, and may overrule the summed margins.
        scores = scores.copy()
        scores[np.arange(len(scores)), predicted] = scores.max(axis=1) + 1e-9
    proba = softmax(scores)
    proba[blind] = prior
    return proba


def tree_values(table: Table, features: Features, weighting: str | None) -> Sparse:
    """What a tree tests. A column's scale cannot change a split, but a row's norm can."""
    matrix = features.weighted(weighting)
    if weighting != "tfidf":
        return matrix
    norms = np.sqrt(table.sums(features, np.arange(matrix.rows), weighting)[:, 0, 1] + table.floors[0])
    return matrix._replace(values=(matrix.values / norms.repeat(np.diff(matrix.indptr))).astype(np.float32))


@dataclass(frozen=True)
class Classifier:
    recipe: Recipe
    table: Table
    prior: Array
    sharpness: float = 1.0
    tree: Tree | None = None
    seen: Array | None = None  # Per column, while columns that training never met are still there.

    def judge(self, features: Features, rows: Array) -> Verdicts:
        kind, weighting = self.recipe.classifier, self.recipe.weighting
        if self.tree:
            scores = leaf_scores(self.tree.proba(*tree_values(self.table, features, weighting))[rows])
        else:
            inputs = self.table.inputs(features, rows, weighting)
            scores = self.table.scores(inputs)
        predicted = (vote_shares(inputs, len(self.prior)) if kind == "smo" else scores).argmax(axis=1)
        known, words = features.word_counts(rows, self.seen).T
        if self.recipe.char_ngrams and len(strange := np.flatnonzero((known == 0) & (words > 0))):
            parts = self.table.letters[:, -1, 1] > 0 if features.letters else self.seen
            parts = np.ones(len(self.table.grams), np.bool_) if parts is None else parts
            known[strange] = features.known_by_parts(rows[strange], parts)
        blind = (words if self.table.head else known) == 0
        predicted[blind] = self.prior.argmax()
        if kind == "lexicon":
            ordered = np.sort(scores, axis=1)
            blind = ordered[:, -1] - ordered[:, -2] < 1e-6
            predicted[blind] = NO_CLASS
        return Verdicts(scores, predicted, known, words, blind)

    def proba(self, verdicts: Verdicts) -> Array:
        return calibrated(
            self.recipe, verdicts.scores * self.sharpness, verdicts.predicted, verdicts.blind, self.prior
        )

    def compact(self) -> tuple["Classifier", Array, Array]:
        """Without the columns that training never met; and which columns of grams and letters are left."""
        assert self.seen is not None
        grams, letters = np.flatnonzero(self.seen), np.flatnonzero(self.table.letters.any(axis=(1, 2)))
        tree = self.tree
        if tree:
            feature = np.where(tree.feature == LEAF, LEAF, grams.searchsorted(tree.feature))
            tree = tree._replace(feature=feature.astype(tree.feature.dtype))
        return replace(self, table=self.table.keeping(grams, letters), tree=tree, seen=None), grams, letters
