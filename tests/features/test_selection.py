import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

from tonesift.errors import RecipeError
from tonesift.features.selection import chi2_scores, info_gain_scores, qer_floor, qer_scores, rank

METHODS = ["qer", "info-gain", "chi2"]


def test_qer_follows_the_papers_equations_with_the_second_class_positive():
    p, q = 6.5 / 11, 1.5 / 8.5
    assert qer_scores(np.array([[1, 6]]), np.array([8, 10])) == pytest.approx([(p + q) / (p - q)])


def test_qer_ranks_a_feature_that_every_document_holds_last():
    frequencies, sizes = np.array([[2, 2], [2, 1]]), np.array([2, 2])
    assert qer_scores(frequencies, sizes) == pytest.approx([11, 3])
    assert rank("qer", frequencies, sizes).tolist() == [1, 0]


def test_qer_takes_the_best_class_against_the_rest():
    p, q = 8.5 / 11, 2.5 / 20.5
    assert qer_scores(np.array([[8, 1, 1]]), np.array([10, 10, 10])) == pytest.approx([(p + q) / (p - q)])


def test_qer_prefers_a_rare_pure_word_where_the_others_prefer_a_common_telling_one():
    frequencies, sizes = np.array([[10, 60], [0, 4]]), np.array([100, 100])
    assert [rank(method, frequencies, sizes)[0] for method in METHODS] == [1, 0, 0]


@pytest.mark.parametrize("sizes", [[30, 50], [20, 30, 40]])
def test_scores_match_scipy_and_scikit_learn(sizes):
    sizes = np.array(sizes)
    frequencies = np.random.default_rng(0).integers(0, 8, (30, len(sizes))) + np.eye(len(sizes), dtype=int)[0]
    tables = [np.stack([row, sizes - row]) for row in frequencies]
    pearson = [chi2_contingency(table, correction=False).statistic for table in tables]
    nats = [mutual_info_score(None, None, contingency=table) for table in tables]
    assert chi2_scores(frequencies, sizes) == pytest.approx(pearson)
    assert info_gain_scores(frequencies, sizes) * np.log(2) == pytest.approx(nats)


@pytest.mark.parametrize("method", METHODS)
def test_unseen_features_and_absent_classes_are_left_out(method):
    frequencies, sizes = np.array([[10, 10], [0, 0], [1, 9], [3, 6], [1, 9]]), np.array([10, 10])
    assert rank(method, frequencies, sizes).tolist() == [2, 4, 3, 0]
    assert rank(method, np.insert(frequencies, 1, 0, axis=1), np.insert(sizes, 1, 0)).tolist() == [2, 4, 3, 0]
    assert rank(method, 0 * frequencies, sizes).tolist() == []


@pytest.mark.parametrize("method", ["info-gain", "chi2"])
def test_ties_go_to_the_commoner_feature_and_then_the_lower_column(method):
    frequencies = np.array([[3, 1, 0], [0, 1, 3], [7, 6, 4], [1, 3, 0]])
    assert rank(method, frequencies, np.array([7, 7, 7])).tolist() == [2, 0, 1, 3]


def test_the_floor_is_a_quarter_of_the_root_of_the_rows():
    assert [qer_floor(rows) for rows in (2, 64, 400, 1600, 20_000)] == [1, 2, 5, 10, 35]


def test_an_unknown_method_names_the_nearest():
    with pytest.raises(RecipeError, match=r"'chi'.*Did you mean 'chi2'"):
        rank("chi", np.ones((1, 2), int), np.ones(2, int))
