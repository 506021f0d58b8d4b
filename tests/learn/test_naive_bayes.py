import numpy as np
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import MultinomialNB

from tonesift.learn.naive_bayes import fit_naive_bayes


def test_words_and_priors_are_both_smoothed():
    weights, bias = fit_naive_bayes(np.array([[0, 7], [6, 1], [2, 3]]), np.array([3, 4]))
    assert np.exp(weights) == pytest.approx(np.array([[1, 8], [7, 2], [3, 4]]) / [11, 14])
    assert np.exp(bias) == pytest.approx([4 / 9, 5 / 9])


def test_an_unseen_word_weighs_nothing_and_is_not_counted():
    weights, _ = fit_naive_bayes(np.array([[1, 3], [0, 0], [1, 1]]), np.array([1, 1]))
    assert weights == pytest.approx(np.log([[2 / 4, 4 / 6], [1, 1], [2 / 4, 2 / 6]]))


def test_with_no_words_the_prior_decides():
    weights, bias = fit_naive_bayes(np.zeros((2, 2)), np.array([1, 5]))
    assert not weights.any()
    assert np.exp(bias) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("alpha", [1.0, 0.3])
def test_matches_scikit_learn(counts, alpha):
    matrix, targets = counts(0, 200, 20, 3)
    matrix, sizes = matrix[:, np.flatnonzero(matrix.sum(axis=0))], np.bincount(targets)
    weights, bias = fit_naive_bayes(matrix.T @ np.eye(3)[targets], sizes, alpha)
    peer = MultinomialNB(alpha=alpha, class_prior=(sizes + 1) / 203).fit(matrix.astype(float), targets)
    assert softmax(matrix @ weights + bias, axis=1) == pytest.approx(peer.predict_proba(matrix))
