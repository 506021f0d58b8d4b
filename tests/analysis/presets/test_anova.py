from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from tonesift.analysis.presets.anova import Anova

SCORES = np.random.default_rng(0).normal(size=(4, 6)) + np.arange(4)[:, None] / 2 + np.arange(6)


def test_one_way_and_tukey_equal_scipys():
    anova, theirs = Anova.of(SCORES), stats.tukey_hsd(*SCORES)
    assert (anova.f, anova.p) == pytest.approx(tuple(stats.f_oneway(*SCORES)))
    expected = [(theirs.statistic[b, a], theirs.pvalue[b, a]) for a, b in combinations(range(4), 2)]
    assert np.allclose(anova.tukey(), expected)


def test_two_blocked_treatments_are_a_paired_t_test():
    anova, paired = Anova.of(SCORES[:2], blocked=True), stats.ttest_rel(*SCORES[:2])
    assert (anova.f, anova.p, anova.error_df) == pytest.approx((paired.statistic**2, paired.pvalue, 5))
    assert anova.tukey()[0][1] == pytest.approx(paired.pvalue)


def test_scores_with_no_noise_have_no_test():
    anova = Anova.of(np.array([[1.0, 1.0], [0.5, 0.5]]))
    assert (anova.f, anova.p, anova.tukey()) == (None, None, [(-0.5, None)])
