import numpy as np
import pytest

from tonesift.learn import head
from tonesift.learn.head import fit_head


@pytest.fixture
def vectors():
    return np.random.default_rng(0).normal(3, np.arange(1, 7), (400, 6)).astype(np.float32)


def test_it_is_kernel_ridge_regression(vectors, monkeypatch):
    monkeypatch.setattr(head, "_TOLERANCE", 1e-6)
    rng, train, test = np.random.default_rng(1), np.arange(300), np.arange(300, 400)
    positive, costs = rng.random((3, 300)) < 0.3, rng.uniform(0.5, 2, 300)
    fitted, offsets = fit_head(vectors, train, positive, costs)
    z = (vectors - vectors[train].mean(axis=0)) * fitted.scales.astype(float)
    z /= np.linalg.norm(z, axis=1, keepdims=True)
    kernel = 1 + z @ z[train].T + (z @ z[train].T) ** 2
    duals = np.linalg.solve(kernel[train] + np.diag(head._RIDGE / costs), 2.0 * positive.T - 1)
    assert fitted.scores(vectors, test) + offsets == pytest.approx(kernel[test] @ duals, abs=1e-3)


def test_it_learns_what_no_line_can(vectors):
    truth = (vectors[:, 0] > 3) != (vectors[:, 1] > 3)
    fitted, offsets = fit_head(vectors, np.arange(300), truth[None, :300], np.ones(300))
    assert (((fitted.scores(vectors, np.arange(300, 400)) + offsets)[:, 0] > 0) == truth[300:]).mean() > 0.85


def test_other_rows_do_not_touch_the_fit_and_no_vector_is_changed(vectors):
    given, changed = vectors.copy(), np.vstack([vectors[:300], vectors[300:] * -50])
    first, second = (
        fit_head(each, np.arange(300), vectors[None, :300, 0] > 3, np.ones(300))[0]
        for each in (given, changed)
    )
    first.scores(given, np.arange(400))
    assert all(map(np.array_equal, (*first, given), (*second, vectors)))


@pytest.mark.parametrize("rows", [[0], [0, 0], [0, 1]])
def test_one_or_two_rows_give_modest_scores(vectors, rows):
    fitted, offsets = fit_head(vectors, np.array(rows), np.arange(len(rows))[None] == 0, np.ones(len(rows)))
    assert np.abs(fitted.scores(vectors, np.arange(400)) + offsets).max() < 1
