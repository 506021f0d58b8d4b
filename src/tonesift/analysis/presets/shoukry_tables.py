"""Tables 2 to 10 and Figures 4 and 5 of Shoukry 2012."""

from collections.abc import Iterator, Mapping

import numpy as np

from tonesift import folds
from tonesift.analysis import leak
from tonesift.analysis.presets.parts import Cell, Part, classifier_title, curve, distinct, table
from tonesift.analysis.presets.shoukry import Design
from tonesift.analysis.study import Findings
from tonesift.analysis.trial import Trial
from tonesift.data.names import polarity
from tonesift.kernels import Array
from tonesift.metrics import Tally, confusion
from tonesift.model.examples import Examples
from tonesift.model.prepare import mined_stop_list
from tonesift.model.validation import held_out, validate

_MEASURES = ("Accuracy", "Precision", "Recall", "F-measure")
_NGRAMS = {1: "Unigrams", 2: "Unigrams + bigrams", 3: "Unigrams + bigrams + trigrams"}
_PARTS, _TESTED_PARTS = 5, 2
_ORIENTATION_NOTE = (
    "Each column is one class against the rest, and a score of zero is neither. Words are weighted on "
    "60% of the rows and tested on the other 40%, five times over. Precision and recall are weighted by "
    "class size, and F is their harmonic mean."
)


def _weighted(tally: Tally) -> list[float]:
    """Accuracy, then precision and recall weighted by class size."""
    means = (np.average(values, weights=tally.true) for values in (tally.precision, tally.recall))
    return [float(tally.accuracy), *map(float, means)]


def against_other(targets: Array, predicted: Array, side: int) -> list[float]:
    """The four measures of the classifier that tells one class from everything else."""
    accuracy, precision, recall = _weighted(Tally.of(confusion(targets == side, 1 * (predicted == side), 2)))
    return [accuracy, precision, recall, 2 * precision * recall / (precision + recall or 1)]


def _learnt_tables(design: Design, findings: Findings) -> Iterator[Part]:
    for stage, classifier, places in design.learnt:
        entries = [findings.data["recipes"][place] for place in places.values()]
        leaks = "leaky_weighted_f1" in entries[0]
        fields = ("weighted_f1", *["leaky_weighted_f1"] * leaks, "features")
        yield table(
            f"table-{stage.table}" + f"-{classifier}" * (classifier != "smo"),
            f"{classifier_title(classifier)} on {stage.title} (Table {stage.table})",
            ("N-grams", *_MEASURES, *["Leaky F-measure (inflated)"] * leaks, "Features"),
            (
                [_NGRAMS[n], *_weighted(Tally.of(findings.trial.confusion(place))), *map(entry.get, fields)]
                for (n, place), entry in zip(places.items(), entries, strict=True)
            ),
            leak.WARNING if leaks else None,
        )


def sixty_forty(examples: Examples) -> list[folds.Split]:
    """The paper's one split, turned so that every row is tested twice."""
    part = folds.assign(examples.targets, examples.groups, _PARTS, examples.seed)
    tested = ((part + turn) % _PARTS < _TESTED_PARTS for turn in range(_PARTS))
    return [
        folds.Split(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in tested if 0 < rows.mean() < 1
    ]


def _orientation_tables(design: Design, trial: Trial) -> Iterator[Part]:
    examples, splits = trial.examples, sixty_forty(trial.examples)
    recipes = [trial.plan.recipes[place] for _, place in design.oriented]
    outcomes = validate(examples, recipes, splits, title="Semantic orientation")
    targets, classes = examples.targets[held_out(splits)], examples.classes
    sides = sorted(range(len(classes)), key=lambda side: polarity(classes[side]) != "positive")
    for (stage, _), outcome in zip(design.oriented, outcomes, strict=True):
        scores = np.array([against_other(targets, outcome.predicted, side) for side in sides]).T
        yield table(
            f"table-{stage.table + 5}",
            f"Semantic orientation on {stage.title} (Table {stage.table + 5})",
            ("Measure", *(str(classes[side]) for side in sides), "Average"),
            ([name, *row.tolist(), float(row.mean())] for name, row in zip(_MEASURES, scores, strict=True)),
            _ORIENTATION_NOTE if stage is design.oriented[0][0] else None,
        )


def _test_table(design: Design, findings: Findings) -> Part:
    metric, recipes = findings.trial.metric, findings.trial.plan.recipes
    cells = [(stage, place) for stage, _, places in design.learnt for place in places.values()]
    rows: list[list[Cell]] = [
        [
            classifier_title(recipes[place].classifier),
            stage.title,
            _NGRAMS[recipes[place].ngrams],
            findings.data["recipes"][place]["test"][metric.key],
        ]
        for stage, place in cells + design.oriented
    ]
    return table(
        "test", "Every stage on the test rows", ("Classifier", "Stage", "N-grams", metric.title), rows
    )


def _stage_curve(design: Design, findings: Findings) -> Iterator[Part]:
    metric, several = findings.trial.metric, len(design.plan.factors["classifier"]) > 1
    series = {
        f"{classifier_title(classifier)}, " * several + stage.title: {
            n: findings.data["recipes"][place][metric.key] for n, place in sorted(places.items())
        }
        for stage, classifier, places in design.learnt
        if len(places) > 1
    }
    if series:
        yield curve("Each stage with longer n-grams", "Longest n-gram", metric.title, series)


def _mining_curves(trial: Trial) -> Iterator[Part]:
    """Of the list that a model trained on all rows would have."""
    for recipe in [recipe for recipe in trial.plan.recipes if recipe.stop_words == "mined"][:1]:
        mined = mined_stop_list(trial.examples, recipe, trial.examples.rows)
        bands = {band.low.bit_length() - 1: band.words for band in reversed(mined.bands)}
        yield curve(
            "Words in each frequency band (Figure 4)",
            "Band: uses, as a power of 2",
            "Words",
            {"Words": bands},
        )
        if mined.words:
            uses = {"Stop words": dict(enumerate(mined.uses, 1))}
            yield curve("Frequency of each mined stop word (Figure 5)", "Stop word, by rank", "Uses", uses)


def report(runs: Mapping[str, tuple[Design, Findings]]) -> tuple[list[Part], list[Part]]:
    """The tables and the curves of the one corpus."""
    ((design, findings),) = runs.values()
    tables = [*_learnt_tables(design, findings), *_orientation_tables(design, findings.trial)]
    if findings.data["test"]:
        tables.append(_test_table(design, findings))
    named: dict[str, Part] = {}  # Several rival stemmers share a table's number.
    for part in tables:
        named[distinct(part["name"], named)] = part
    tables = [{**part, "name": name} for name, part in named.items()]
    return tables, [*_stage_curve(design, findings), *_mining_curves(findings.trial)]
