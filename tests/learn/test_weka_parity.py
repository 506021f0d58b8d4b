"""The three classifiers against the real Weka."""

import numpy as np
import polars as pl
import pytest
import weka
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer

from tonesift.learn.c45 import grow
from tonesift.learn.naive_bayes import fit_naive_bayes
from tonesift.learn.smo import fit_smo, vote_shares

pytestmark = pytest.mark.skipif(not weka.available(), reason="Weka is not installed")

TEST_ROWS = 500


def synthetic(counts):
    for seed, (rows, features) in enumerate([(60, 8), (300, 40), (900, 12)]):
        for classes in (2, 3):
            for fractional in (False, True):
                yield *counts(seed, rows + TEST_ROWS, features, classes, fractional), classes
    matrix, targets = counts(4, 200 + TEST_ROWS, 20, 2)
    awkward = matrix.toarray()
    awkward[:, :3] += 5  # never zero
    awkward[:200, 3] = 2  # constant in training
    awkward[:200, 4] = 0  # unseen in training
    yield sparse.csr_array(awkward), 2 * targets, 3  # and one class is absent


def public(folder):
    for name in ("en-blitzer-kitchen", "tr-magaza"):
        table = pl.read_csv(folder / "corpora" / f"{name}.csv")
        table = table[np.random.default_rng(0).permutation(len(table))[: 250 + TEST_ROWS]]
        matrix = CountVectorizer(token_pattern=r"\w+", dtype=np.float32).fit_transform(table["text"])
        labels, targets = np.unique(table["label"].to_numpy(), return_inverse=True)
        yield sparse.csr_array(matrix), targets, len(labels)


@pytest.fixture(scope="module", params=["synthetic", "public"])
def results(request, counts):
    """For each classifier, its jobs and what Weka made of them."""
    is_public = request.param == "public"
    corpora = public(request.getfixturevalue("public_data")) if is_public else synthetic(counts)
    jobs = [
        weka.Job(classifier, matrix[:-TEST_ROWS], targets[:-TEST_ROWS], matrix[-TEST_ROWS:], classes)
        for matrix, targets, classes in corpora
        for classifier in weka.CLASSIFIERS
    ]
    pairs = list(zip(jobs, weka.run(jobs), strict=True))
    return {name: [pair for pair in pairs if pair[0].classifier == name] for name in weka.CLASSIFIERS}


def test_naive_bayes_gives_the_same_probabilities(results):
    for job, outcome in results["naive-bayes"]:
        membership = np.eye(job.classes)[job.targets]
        weights, bias = fit_naive_bayes(job.train.T @ membership, membership.sum(axis=0))
        assert np.abs(softmax(job.test @ weights + bias, axis=1) - outcome.proba).max() < 1e-9


def test_c45_gives_the_same_size_and_probabilities(results):
    for job, outcome in results["c45"]:
        tree = grow(job.train, job.targets, job.classes)
        assert tree.size == outcome.tree_size
        assert (
            np.abs(tree.proba(job.test.indptr, job.test.indices, job.test.data) - outcome.proba).max() < 1e-12
        )


@pytest.mark.parametrize("classes", [2, 3])
def test_smo_gives_99_in_100_of_the_same_predictions(results, classes):
    """Pooled, because on 60 rows Weka changes up to 4% of its own predictions when the rows are reordered."""
    agreements = []
    for job, outcome in results["smo"]:
        if job.classes == classes:
            weights, bias = fit_smo(job.train, job.targets, classes)
            predicted = vote_shares(job.test @ weights + bias, classes).argmax(axis=1)
            agreements.append(np.mean(predicted == outcome.proba.argmax(axis=1)))
    assert np.mean(agreements) >= 0.99
    assert min(agreements) >= 0.96
