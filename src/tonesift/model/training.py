"""Training a model on the examples."""

import numpy as np

from tonesift.kernels import Array
from tonesift.learn.fit import fit_calibrated
from tonesift.learn.sample import Sample
from tonesift.learn.tree import LEAF
from tonesift.model.examples import Examples
from tonesift.model.model import Model
from tonesift.model.prepare import prepare
from tonesift.recipe import Recipe


def train(examples: Examples, recipe: Recipe, rows: Array | None = None) -> Model:
    rows = examples.rows if rows is None else rows
    reader, problem, columns, letter_columns = prepare(examples, recipe, rows)
    sample = Sample(problem, rows)
    fitted = fit_calibrated(sample, recipe)
    classifier, kept, kept_letters = fitted.compact()
    # A word that only one row has would have been unknown without that row (Good and Turing).
    repeated = np.zeros(problem.columns, np.bool_)
    repeated[kept] = sample.frequencies[kept] > 1
    known, words = problem.features.word_counts(rows, repeated).sum(axis=0)
    tested = {}
    if classifier.tree:
        used = np.setdiff1d(classifier.tree.feature, LEAF)
        tested = dict(zip(used.tolist(), problem.features.names(columns, kept[used]), strict=True))
    keys = columns.keys[kept], letter_columns.keys[kept_letters]
    return Model(
        examples.classes, reader.forgetful(), classifier, *keys, float(1 - known / max(words, 1)), tested
    )
