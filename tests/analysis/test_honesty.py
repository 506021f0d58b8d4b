"""With labels that mean nothing, a study must find nothing."""

import numpy as np
import pytest
from honesty import null_studies


@pytest.mark.parametrize("minority", [0.5, 0.2])
def test_shuffled_labels_score_at_chance_and_rarely_flag_a_step(samples, minority):
    found = null_studies(samples["en"].texts, minority, studies=30)
    assert np.mean([each.flagged for each in found]) <= 0.14
    assert np.mean([each.corrected for each in found]) == pytest.approx(0.5, abs=0.015)
    assert np.mean([each.uncorrected - each.corrected for each in found]) > 0.015
