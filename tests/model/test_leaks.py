"""Whatever learns, learns from training rows only."""

from dataclasses import replace

import numpy as np
import pytest

from tonesift.folds import Split
from tonesift.model.choices import resolve
from tonesift.model.examples import Examples
from tonesift.model.training import train
from tonesift.model.validation import validate


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"stem": True, "lexicon": "mined"},
        {"classifier": "svm", "stem": True, "stop_words": "mined"},
        {"classifier": "naive-bayes", "select": "qer", "keep": 100, "weighting": "tfidf"},
        {"classifier": "svm", "select": "chi2", "keep": 1500},
        {"classifier": "smo", "weighting": "pool-frequency", "min_df": 2},
        {"classifier": "lexicon", "stem": True},
    ],
    ids=str,
)
def test_a_fold_scores_as_a_model_that_never_saw_its_test_rows(samples, keys):
    examples = Examples.of(samples["ar"].texts, samples["ar"].labels)
    # The test rows come first, so they also decide how the columns are numbered.
    recipe, split = resolve(keys, examples.language), Split(examples.rows[80:], examples.rows[:80])
    shuffled = replace(examples, targets=np.append(examples.targets[:80][::-1], examples.targets[80:]))
    alone = train(examples.take(split.train), recipe)
    scores = alone.label(examples.texts[:80]).scores * (
        alone.classifier.sharpness if recipe.classifier == "blend" else 1
    )
    assert validate(shuffled, [recipe], [split])[0].scores == pytest.approx(scores, abs=1e-4)


def test_texts_that_are_equal_after_normalising_are_one_group():
    texts = ["ÇOK güzel!", "cok guzel http://t.co/a", "çok kötü", "çoook güzel"]
    groups = Examples.of(texts, [1, 1, 0, 1], "tr").groups
    assert groups[0] == groups[1] == groups[3] != groups[2]
