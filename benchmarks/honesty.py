"""The usual factorial on shuffled labels: how often it flags a step, and what its winner scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from common import arguments, header, load, row

from tonesift.analysis import trial
from tonesift.analysis.bootstrap import pick
from tonesift.analysis.effects import effects
from tonesift.analysis.plan import CHEAP, make_plan
from tonesift.metrics import Metric
from tonesift.model.examples import Examples

STUDIES, ROWS = 40, 1000


class Null(NamedTuple):
    flagged: bool
    # The balanced accuracy, which is 0.5 by chance at any skew, of the best recipe.
    corrected: float
    uncorrected: float


def null_studies(texts: Sequence[str], minority: float, studies: int) -> list[Null]:
    found = []
    for seed in range(studies):
        labels = np.random.default_rng(seed).permutation(len(texts)) < minority * len(texts)
        examples = Examples.of(texts, labels, seed=seed)
        plan = make_plan(examples.language, {}, {"classifier": CHEAP})
        plan = replace(plan, compared=[key for key in plan.compared if key != "classifier"])
        ran = trial.run(examples, plan, Metric("macro-f1", examples.classes), trial.stratified(examples, 5))
        flagged = any(effect["verdict"] in ("helps", "hurts") for effect in effects(plan, *ran.scores))
        balanced = ran.scores[1]
        found.append(Null(flagged, pick(balanced, None).corrected, float(balanced.whole.max())))
    return found


if __name__ == "__main__":
    args = arguments(__doc__)
    header("Texts", "Classes", "Studies that flag a step", "Best balanced accuracy", "Corrected")
    for name in ("en-rt-polarity", "tr-demirtas-products", "ar-nu-eg"):
        texts = load(args.corpora, name).texts
        for minority in (0.5, 0.2):
            found = null_studies(texts[:: len(texts) // ROWS][:ROWS], minority, STUDIES)
            flagged, corrected, uncorrected = np.mean(found, axis=0).tolist()
            split = f"{100 - 100 * minority:.0f}/{100 * minority:.0f}"
            row(name, split, f"{flagged * STUDIES:.0f} of {STUDIES}", 100 * uncorrected, 100 * corrected)
