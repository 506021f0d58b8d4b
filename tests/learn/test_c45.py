import sys

import numpy as np
import pytest
from scipy import sparse

from tonesift.learn.c45 import grow


def grown(rows, targets, classes=2):
    return grow(sparse.csr_array(np.array(rows, np.float32)), np.array(targets), classes)


def test_the_threshold_is_a_training_value_and_the_first_of_equal_columns_wins():
    tree = grown([[0, 1, 1], [0, 2, 2], [0, 8, 8], [0, 9, 9]] * 3, [0, 0, 1, 1] * 3)
    assert tree.feature.tolist() == [1, -1, -1]
    assert tree.threshold[0] == 2
    assert tree.counts.tolist() == [[6, 6], [6, 0], [0, 6]]


@pytest.mark.parametrize(
    ("rows", "targets"),
    [
        ([[0], [1], [1]], [0, 1, 1]),
        ([[0], [0], [1], [1]], [1, 1, 1, 1]),
        ([[0]] * 6, [0, 1] * 3),
        ([[]] * 6, [0, 1] * 3),
        ([[0]] * 9 + [[1]], [0] * 9 + [1]),
        ([[1]], [0]),
    ],
    ids=["three rows", "one class", "no values", "no columns", "a leaf of one", "one row"],
)
def test_nothing_to_split_gives_one_leaf(rows, targets):
    assert grown(rows, targets).counts.tolist() == [np.bincount(targets, minlength=2).tolist()]


def test_a_test_is_kept_only_if_it_lowers_the_estimated_errors():
    assert grown([[0]] * 11 + [[1]] * 5, [0] * 7 + [1] * 4 + [0] * 2 + [1] * 3).size == 1
    assert grown([[0]] * 11 + [[1]] * 5, [0] * 10 + [1] * 6).size == 3


def test_stored_zeros_and_unsorted_columns_change_nothing_and_are_left_alone(counts):
    matrix, targets = counts(3, 300, 20, 3)
    matrix.data[::7] = 0
    before = matrix.copy()
    tree, tidy = grow(matrix, targets, 3), grown(before.toarray(), targets, 3)
    assert tree.size > 20
    assert all(map(np.array_equal, tree, tidy))
    assert np.array_equal(matrix.indices, before.indices) and np.array_equal(matrix.data, before.data)


def test_a_tree_may_be_deeper_than_python_can_recurse():
    words, repeats = sys.getrecursionlimit() + 100, 25
    marked = sparse.kron(sparse.eye_array(words), np.ones((repeats, 1)))
    matrix = sparse.vstack([marked, sparse.csr_array(marked.shape)], format="csr", dtype=np.float32)
    targets = np.repeat([1, 0], words * repeats)
    tree = grow(matrix, targets, 2)
    tree.check(words, 2)
    assert len(tree.path(np.array([], np.int32), np.array([], np.float32))) == words
    assert np.array_equal(tree.proba(matrix.indptr, matrix.indices, matrix.data).argmax(axis=1), targets)
