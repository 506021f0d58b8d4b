import numpy as np
import pytest

import tonesift


def test_the_leak_scores_on_noise_and_changes_nothing_else():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.integers(2000, size=40)) for _ in range(300)]
    choices = {
        "vary": {"select": "none,qer", "keep": "400"},
        "min_df": 1,
        "ngrams": 1,
        "classifier": "naive-bayes",
    }
    clean, shown = (
        tonesift.study(texts, [0, 1] * 150, lang="en", show_leak=on, **choices) for on in (False, True)
    )
    everything, selected = shown.recipes
    assert "leaky_weighted_f1" not in everything
    assert selected.leaky_weighted_f1 > 0.85
    assert selected.weighted_f1 == pytest.approx(0.5, abs=0.08)
    assert (shown.best, shown.effects) == (clean.best, clean.effects)
    assert [
        {key: value for key, value in each.items() if "leaky" not in key} for each in shown.recipes
    ] == clean.recipes
    assert "inflated" in shown.data["notices"][-1]
