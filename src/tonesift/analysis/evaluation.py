"""Scoring a model on labelled texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tonesift.analysis.bootstrap import resample
from tonesift.data.labels import label_key
from tonesift.data.names import polarity
from tonesift.errors import DataError
from tonesift.kernels import Array
from tonesift.metrics import Metric, baseline, confusion, per_class, reliability
from tonesift.model.builtin import CLASSES
from tonesift.model.labeller import Labeller


def targets_among(labels: Sequence[Any], classes: Sequence[Any], owner: str) -> Array:
    """Each label's place in `classes`. One that is not there stops the work, as a score would mislead."""
    by_key = {label_key(label): place for place, label in enumerate(classes)}
    exact = {label: place for place, label in enumerate(classes)}
    places = {label: exact.get(label, by_key.get(label_key(label))) for label in dict.fromkeys(labels)}
    if unknown := [label for label, place in places.items() if place is None]:
        by_polarity = {polarity(label): label for label in classes if polarity(label)}
        rules = " ".join(
            f"--map {label}={by_polarity.get(polarity(label), 'CLASS')}" for label in unknown[:5]
        )
        raise DataError(
            f"The labels {', '.join(map(repr, unknown[:5]))} are not among {owner} classes "
            f"({', '.join(map(repr, classes))}). Rename them with {rules}; "
            f"--map {unknown[0]}= leaves one out, and --map stars reads ratings."
        )
    return np.fromiter(map(places.get, labels), np.int64, len(labels))


def evaluate(model: Labeller, texts: list[str], labels: list[Any], metric_name: str) -> dict[str, Any]:
    if not texts:
        raise DataError("There are no rows with both a text and a label.")
    classes, metric = model.classes, Metric(metric_name, model.classes)
    targets, found = targets_among(labels, classes, "the model's"), model.label(texts)
    predicted, proba = found.predicted, found.proba
    known_words, words = found.word_totals
    notices = [doubt] if (doubt := model.doubt(texts, known_words, words)) else []
    if model.untrained and CLASSES.index("neutral") not in targets:
        proba = proba * [1, 0, 1] / (proba @ [1, 0, 1])[:, None]
        predicted = np.where(proba[:, 2] > proba[:, 0], 2, 0)
        notices.append("No row is neutral, so the lexicon chose between positive and negative.")
    matrix, rows = confusion(targets, predicted, len(classes)), np.arange(len(texts))
    scores = resample(predicted[None], targets, rows, len(classes), metric, 0)[0]
    return {
        "rows": len(texts),
        "classes": classes,
        "metric": metric.key,
        **metric.summary(matrix),
        **scores.interval(0),
        "baseline": metric.summary(baseline(targets, len(classes))),
        "per_class": per_class(matrix, classes),
        "confusion": trimmed(matrix),
        "calibration_error": reliability(proba.max(axis=1), predicted == targets)["error"],
        "no_known_words": int((found.known_words == 0).sum()),
        "unknown_word_share": 1 - known_words / words if words else 0.0,
        "notices": notices,
    }


def trimmed(matrix: Array) -> list[list[int]]:
    """A confusion matrix, with its column for "other" only if that was ever the answer."""
    rows: list[list[int]] = (matrix if matrix[:, -1].any() else matrix[:, :-1]).tolist()
    return rows
