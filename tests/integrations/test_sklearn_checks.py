"""scikit-learn's checks feed numbers, and skip an estimator of texts. So each row is first spelt as words."""

import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.utils.estimator_checks import parametrize_with_checks

from tonesift.integrations.sklearn import TonesiftClassifier, TonesiftVectorizer

pytestmark = pytest.mark.filterwarnings("ignore::tonesift.TonesiftWarning")


def spelt(X):
    if hasattr(X, "nnz"):
        return X
    cells = np.nan_to_num(np.asarray(X, float)).reshape(len(np.asarray(X)), -1)
    letters = (np.floor(cells * 2) % 26).astype(int) + ord("a")
    return [" ".join(f"{chr(97 + at % 26)}x{chr(cell)}" for at, cell in enumerate(row)) for row in letters]


class Spelling:
    def fit(self, X, y=None):
        return super().fit(spelt(X), y)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = tags.no_validation = True  # of numbers, which never arrive
        tags.input_tags.string = tags.input_tags.one_d_array = False
        return tags


class Classifier(Spelling, TonesiftClassifier):
    def predict_proba(self, X):
        return super().predict_proba(spelt(X))


class Vectorizer(Spelling, TonesiftVectorizer):
    def transform(self, X):
        return super().transform(spelt(X))


@parametrize_with_checks(
    [Classifier(lang="en"), Vectorizer(lang="en")],
    expected_failed_checks=lambda _: {"check_transformer_general": "It wants texts of one length only."},
    xfail_strict=True,
)
def test_estimator_check(estimator, check):
    check(estimator)
