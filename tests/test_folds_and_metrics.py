import numpy as np
import pytest
from sklearn import metrics as reference

from tonesift import folds
from tonesift.errors import DataError
from tonesift.metrics import Metric, confusion, reliability


def test_folds_are_stratified_and_keep_groups_together():
    rng = np.random.default_rng(0)
    groups = np.concatenate([rng.integers(600, size=1000), np.full(40, 600)])
    targets = np.digitize(groups % 10, [7, 9])
    found = folds.assign(targets, groups, 5, seed=1)
    assert all(len(set(found[groups == group])) == 1 for group in set(groups))
    assert all(np.ptp(np.bincount(found[targets == side])) <= 1 for side in range(3))
    assert (found == folds.assign(targets, groups, 5, seed=1)).all()
    assert (found != folds.assign(targets, groups, 5, seed=2)).any()


def test_small_classes_do_not_pile_into_the_first_folds():
    assert np.bincount(folds.assign(np.arange(10) // 2, np.arange(10), 5, 0)).tolist() == [2] * 5


def test_scores_match_scikit_learn():
    targets, predicted = np.random.default_rng(0).integers(3, size=(2, 200))
    found = Metric("f1-pn", ["NEG", "neutral", "Olumlu"]).summary(confusion(targets, predicted, 3))
    assert found == pytest.approx(
        {
            "accuracy": reference.accuracy_score(targets, predicted),
            "macro_f1": reference.f1_score(targets, predicted, average="macro"),
            "weighted_f1": reference.f1_score(targets, predicted, average="weighted"),
            "balanced_accuracy": reference.balanced_accuracy_score(targets, predicted),
            "f1_pn": reference.f1_score(targets, predicted, average="macro", labels=[0, 2]),
        }
    )


def test_no_answer_is_a_miss():
    assert confusion(np.array([0, 1, 1]), np.array([0, -1, 1]), 2).tolist() == [[1, 0, 0], [0, 1, 1]]


def test_polarity_is_not_guessed_from_numbers():
    with pytest.raises(DataError, match="--map"):
        Metric("f1-pn", [0, 1, 2])


def test_calibration_error():
    found = reliability(np.array([0.95, 0.95, 0.55, 0.55]), np.array([True, True, False, False]))
    assert found["error"] == pytest.approx((2 * 0.05 + 2 * 0.55) / 4)


def test_a_class_that_no_row_has_is_not_averaged():
    matrix = confusion(np.array([0, 0, 2, 2]), np.array([0, 1, 2, 2]), 3)
    assert Metric("macro-f1", "abc").summary(matrix)["macro_f1"] == pytest.approx((2 / 3 + 1) / 2)
