import numpy as np
import pytest
from scipy.stats import binomtest, fisher_exact

from tonesift.analysis.summary.changes import Series, find_changes
from tonesift.analysis.summary.shares import clearly_higher, p_higher, wilson


def changes(*negative):
    series = Series(np.arange(len(negative)), np.array(negative), np.full(len(negative), 200))
    return sorted((each.during.periods.tolist(), each.worse) for each in find_changes(series, 0.05))


@pytest.mark.parametrize(
    ("negative", "expected"),
    [
        ((30, 33, 28, 31, 35, 27), []),
        ((30, 33, 90, 31, 35, 27), [([2], True)]),
        ((90, 33, 28, 31, 35, 27), [([0], True)]),
        ((30, 33, 28, 31, 35, 90), [([5], True)]),
        ((30, 33, 28, 80, 85, 78), [([3, 4, 5], True)]),
        ((30, 83, 78, 80, 85, 78), [([1, 2, 3, 4, 5], True)]),
        ((80, 83, 78, 30, 25, 28), [([3, 4, 5], False)]),
        ((30, 80, 85, 31, 35, 27), [([1, 2], True)]),
        ((30, 100, 30, 100, 35, 27, 30, 31, 29, 30, 33, 28), [([1], True), ([3], True)]),
        ((30, 90), [([1], True)]),
        ((90, 30), [([1], False)]),
        ((0, 0, 0), []),
        ((200, 200, 200), []),
        ((90,), []),
    ],
)
def test_a_change_is_told_once_and_where_it_was(negative, expected):
    assert changes(*negative) == expected


def test_intervals_and_tests_agree_with_scipy():
    for negative, rows in ((0, 10), (3, 17), (40, 40), (150, 1000)):
        assert wilson(negative, rows) == pytest.approx(
            binomtest(negative, rows).proportion_ci(method="wilson")
        )
    assert p_higher(9, 20, 10, 100) == pytest.approx(fisher_exact([[9, 11], [10, 90]], "greater").pvalue)


@pytest.mark.parametrize("level", [1e-2, 1e-4, 1e-7])
def test_the_quick_screen_loses_nothing_that_the_exact_test_would_find(level):
    random = np.random.default_rng(0)
    rows, other_rows = random.integers(3, 300, (2, 2000))
    counts = random.binomial(rows, 0.3), rows, random.binomial(other_rows, 0.15), other_rows
    assert sorted(clearly_higher(*counts, level)[0]) == np.flatnonzero(p_higher(*counts) <= level).tolist()
