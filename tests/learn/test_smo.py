import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from tonesift.learn.smo import fit_smo, vote_shares


def fit(rows, targets, classes=2):
    return fit_smo(sparse.csr_array(np.array(rows, np.float32)), np.array(targets), classes)


def test_gives_the_weights_that_weka_prints():
    rows = [[2, 0, 1], [1, 0, 0], [3, 0, 2], [1, 1, 0], [0, 2, 1], [0, 1, 0], [0, 3, 1]]
    weights, bias = fit(rows, [1, 1, 1, 1, 0, 0, 0])
    assert weights[:, 0] * [3, 3, 2] == pytest.approx([1.0769, -1.2821, -0.5], abs=0.005)
    assert bias == pytest.approx([0.5321], abs=0.005)


def test_a_column_is_scaled_by_its_range_and_a_constant_one_is_ignored():
    weights, bias = fit([[1000, 7, 0], [1004, 7, 0]] * 5, [0, 1] * 5)
    assert not weights[1:].any()
    assert np.array([1000, 1004]) * weights[0, 0] + bias == pytest.approx([-1, 1], abs=0.005)


def test_a_bias_that_the_loss_leaves_open_is_the_middle_of_its_range():
    weights, bias = fit([[0], [1]], [0, 1])
    assert (weights[0, 0], bias[0]) == pytest.approx((1, -0.5), abs=0.005)


def test_empty_rows_vote_for_the_larger_class():
    _, bias = fit(np.zeros((12, 2)), [0] * 8 + [1] * 4)
    assert bias == pytest.approx([-1])


def test_an_absent_class_never_wins():
    weights, bias = fit([[0], [3]] * 4, [1, 3] * 4, classes=4)
    assert vote_shares(np.array([[0], [3]]) @ weights + bias, 4).argmax(axis=1).tolist() == [1, 3]


@pytest.mark.parametrize("features", [1, 2, 8, 60])
@pytest.mark.parametrize("seed", range(6))
def test_reaches_the_optimum_that_libsvm_finds(counts, seed, features):
    """Few, uninformative columns are the hard case: there only the bias can balance the classes."""
    matrix, targets = counts(seed, 300, features, 2, fractional=seed % 2)
    weights, bias = fit_smo(matrix, targets, 2)
    scaled = MinMaxScaler().fit_transform(matrix.toarray())
    peer = SVC(kernel="linear", tol=1e-5).fit(scaled, targets)
    assert (matrix @ weights + bias)[:, 0] == pytest.approx(peer.decision_function(scaled), abs=0.03)


def test_repeats_exactly_and_leaves_its_input_alone(counts):
    matrix, targets = counts(1, 200, 30, 3)
    before = matrix.copy()
    first, second = fit_smo(matrix, targets, 3), fit_smo(matrix, targets, 3)
    assert all(map(np.array_equal, first, second))
    assert np.array_equal(matrix.indices, before.indices) and np.array_equal(matrix.data, before.data)


def test_each_pair_casts_one_vote_and_zero_votes_for_the_first():
    scores = np.array([[1.0, 1, 1], [0, 0, 0], [1, -1, 1], [2, -1, -1]])
    assert vote_shares(scores, 3) * 3 == pytest.approx(np.array([[0, 1, 2], [2, 1, 0], [1, 1, 1], [1, 2, 0]]))
