import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from tonesift.learn.tree import Tree

TREE = Tree(
    feature=np.array([2, -1, 0, -1, -1], np.int32),
    threshold=np.array([0, 0, 1, 0, 0], np.float32),
    left=np.array([1, -1, 3, -1, -1], np.int32),
    right=np.array([2, -1, 4, -1, -1], np.int32),
    counts=np.array([[6, 6], [3, 1], [3, 5], [0, 4], [3, 1]], np.int32),
)


def test_rows_reach_their_leaves_and_leave_nothing_for_the_next():
    rows = sparse.csr_array(np.array([[2, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0], [1, 5, 3, 9]], np.float32))
    proba = TREE.proba(rows.indptr, rows.indices, rows.data)
    assert proba.tolist() == [[0.75, 0.25], [0, 1], [0.75, 0.25], [0, 1]]


def test_the_path_gives_each_test_and_the_shares_after_it():
    steps = TREE.path(np.array([2, 1]), np.array([3, 7], np.float32))
    assert [(*step[:3], step.above, step.shares.tolist()) for step in steps] == [
        (2, 0, 3, True, [3 / 8, 5 / 8]),
        (0, 1, 0, False, [0, 1]),
    ]


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [
        ("feature", [3, -1, 0, -1, -1], "node 0 tests a column outside 0..2"),
        ("feature", [2, -2, 0, -1, -1], "node 1 tests a column outside"),
        ("feature", [2.0, -1, 0, -1, -1], "feature is not an array of int32"),
        ("feature", 2, r"feature has shape \(\)"),
        ("left", [1, -1, 2, -1, -1], "node 2 has a child that is not a later node"),
        ("left", [-1, -1, 3, -1, -1], "node 0 has a child"),
        ("right", [2, -1, 5, -1, -1], "node 2 has a child"),
        ("right", [2, -1, 4], r"right has shape \(3,\)"),
        ("threshold", [0, 0, np.nan, 0, 0], "node 2 has a threshold that is not finite"),
        ("counts", [[1, 1, 1]] * 5, r"counts has shape \(5, 3\)"),
        ("counts", [[1, 1]] * 4 + [[0, 0]], "node 4 has negative counts, or none"),
        ("counts", [[1, 1]] * 4 + [[2, -1]], "node 4 has negative counts"),
    ],
)
def test_a_damaged_tree_is_refused(field, value, fault):
    TREE.check(3, 2)
    with pytest.raises(ValueError, match=fault):
        TREE._replace(**{field: np.array(value)}).check(3, 2)


def test_a_tree_needs_a_root():
    with pytest.raises(ValueError, match="no nodes"):
        Tree(*(array[:0] for array in TREE)).check(3, 2)


def test_labelling_does_not_pay_for_importing_sparse_matrices():
    code = "import sys, tonesift.learn.tree, tonesift.learn.smo; print('scipy.sparse' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
