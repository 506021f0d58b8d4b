"""The main job: try a plan, say what each step does, and train the winner."""

import platform
import time
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import numpy as np

from tonesift import folds, progress
from tonesift.analysis import bootstrap, diagnostics, effects
from tonesift.analysis.audit import audit
from tonesift.analysis.evaluation import targets_among, trimmed
from tonesift.analysis.plan import Plan
from tonesift.analysis.trial import Trial, run, stratified
from tonesift.kernels import Array
from tonesift.metrics import Metric, baseline, confusion, per_class, reliability
from tonesift.model.examples import Examples
from tonesift.model.labeller import OTHER
from tonesift.model.model import Model
from tonesift.model.training import train
from tonesift.model.validation import Runner
from tonesift.recipe import Recipe

# Past these, the usual factorial runs on a sample.
_MOST_ROWS, _MOST_CHARACTERS, _FEWEST_ROWS = 20_000, 12_000_000, 2000
_LIBRARIES = ("tonesift", "numpy", "scipy", "numba", "polars")


@dataclass(frozen=True)
class Findings:
    data: dict[str, Any]  # results.json
    model: Model
    trial: Trial
    tables: dict[str, dict[str, Any]]  # per-row columns, by the name of their file


def _sample(examples: Examples, plan: Plan, fold_count: int) -> Array | None:
    """Whole duplicate groups, stratified. Small classes are kept large enough to split."""
    rows, characters = len(examples.texts), sum(map(len, examples.texts))
    share = max(min(_MOST_ROWS / rows, _MOST_CHARACTERS / characters), _FEWEST_ROWS / rows)
    if not plan.may_sample or share >= 0.9:
        return None
    rng, groups, chosen = np.random.default_rng(examples.seed), examples.groups, []
    for side in range(len(examples.classes)):
        own = rng.permutation(np.unique(groups[examples.targets == side]))
        chosen.append(own[: max(round(share * len(own)), 4 * fold_count)])
    return np.flatnonzero(np.isin(groups, np.concatenate(chosen)))


def _on_test(
    examples: Examples, plan: Plan, metric: Metric, texts: list[str], targets: Array, runner: Runner | None
) -> Trial:
    every = np.arange(len(examples.texts) + len(texts))
    both = replace(
        examples, texts=examples.texts + texts, targets=np.append(examples.targets, targets), positions=every
    )
    split = folds.Split(every[: len(examples.texts)], every[len(examples.texts) :])
    return run(both, plan, metric, [split], runner, "Scoring the test rows")


def _test_summary(test: Trial, winner: int) -> dict[str, Any]:
    classes, groups = test.examples.classes, test.examples.groups
    overlap = np.isin(groups[test.rows], groups[test.splits[0].train])
    fresh = confusion(test.targets[~overlap], test.predicted[winner, ~overlap], len(classes))
    return {
        "rows": len(test.rows),
        **test.summary(winner),
        **test.scores[0].interval(winner),
        "overlap": int(overlap.sum()),
        "without_overlap": test.metric.summary(fresh) if fresh.any() else None,
        "per_class": per_class(test.confusion(winner), classes),
        "confusion": trimmed(test.confusion(winner)),
    }


def _best(trial: Trial, whole: Trial, place: int) -> dict[str, Any]:
    """`whole` has the winner, at `place`, over all rows. What picking added to its score is taken off."""
    winner, key = trial.winner, trial.metric.key
    optimism = float(trial.scores[0].whole[winner.recipe]) - winner.corrected
    plain = whole.summary(place)
    low, high = (
        (winner.low, winner.high) if whole is trial else (bound - optimism for bound in whole.winner[2:])
    )
    corrected = {name: max(score - optimism, 0.0) for name, score in plain.items()}
    recipe = trial.plan.recipes[winner.recipe]
    return {
        "recipe": recipe.to_json(),
        "changes": recipe.changes(),
        "index": winner.recipe,
        "is_default": winner.recipe == trial.plan.default,
        **corrected,
        "low": max(min(low, corrected[key]), 0.0),
        "high": max(high, corrected[key]),
        "uncorrected": plain[key],
        "per_class": per_class(whole.confusion(place), whole.examples.classes),
        "confusion": trimmed(whole.confusion(place)),
    }


def _recipes(trial: Trial, test: Trial | None) -> list[dict[str, Any]]:
    return [
        {
            "recipe": recipe.to_json(),
            "changes": recipe.changes(),
            "features": trial.outcomes[place].features,
            **trial.summary(place),
            **trial.scores[0].interval(place),
            "fold_scores": trial.fold_scores(place),
            "class_f1": [each["f1"] for each in per_class(trial.confusion(place), trial.examples.classes)],
            **({"test": test.summary(place)} if test else {}),
        }
        for place, recipe in enumerate(trial.plan.recipes)
    ]


def _answers(trial: Trial, numbers: Array) -> dict[str, Any]:
    """Every recipe's label for every row."""
    names = np.array([*map(str, trial.examples.classes), OTHER], object)
    answers = {f"recipe_{place}": names[found] for place, found in enumerate(trial.predicted)}
    return {"row": numbers, "label": names[trial.targets], **answers}


def _texts_per_second(examples: Examples, recipe: Recipe) -> float:
    """How fast a recipe labels: its sparse members timed now, plus what its encoder took on these texts."""
    model, encoder = train(examples, replace(recipe, encoder=False)), examples.encoder(recipe.encoder)
    if encoder and not encoder.seconds_per_text:  # The grid ran on a cluster.
        encoder.embed(examples.texts[:256])
    model.label(examples.texts[:2])
    start = time.perf_counter()
    model.label(examples.texts)
    return 1 / (
        (time.perf_counter() - start) / len(examples.texts) + (encoder.seconds_per_text if encoder else 0)
    )


def _effects(trial: Trial, test: Trial | None) -> list[dict[str, Any]]:
    found = effects.effects(
        trial.plan, *trial.scores, test.scores[0] if test else None, chance=1 / len(trial.examples.classes)
    )
    for effect, (key, _, pairs) in zip(found, effects.contrasts(trial.plan), strict=True):
        if key == "encoder":
            speeds = [_texts_per_second(trial.examples, trial.plan.recipes[place]) for place in pairs[0]]
            effect["texts_per_second"] = dict(zip(("from", "to"), speeds, strict=True))
    return found


def _winner_in_depth(
    trial: Trial, whole: Trial, place: int, numbers: Array, sample: Array | None
) -> tuple[Any, ...]:
    examples, recipe, predicted = whole.examples, whole.plan.recipes[place], whole.predicted[place]
    proba = diagnostics.probabilities(whole.outcomes[place], recipe, examples.targets)
    disagreement = np.zeros(len(predicted))
    disagreement[slice(None) if sample is None else sample] = (trial.predicted != trial.targets).mean(axis=0)
    curve = diagnostics.learning_curve(examples, recipe, whole.splits, predicted, trial.metric)
    with progress.task("Training the winner", None):
        model = train(examples, recipe)
        found = {
            "calibration": reliability(proba.max(axis=1), predicted == examples.targets),
            "learning_curve": curve,
            "strongest_words": diagnostics.strongest_words(examples, model),
            **diagnostics.doubtful_rows(examples, recipe, predicted, proba, disagreement, numbers),
            "examples": diagnostics.worked_examples(examples),
        }
    fold_of_row = np.empty(len(predicted), np.int64)
    for number, split in enumerate(whole.splits, 1):
        fold_of_row[split.test] = number
    columns = {
        "row": numbers,
        "fold": fold_of_row,
        "label": model.names(examples.targets),
        "predicted": model.names(predicted),
        "confidence": proba.max(axis=1).round(4),
        "label_probability": proba[examples.rows, examples.targets].round(4),
    }
    return model, found, columns


def conduct(
    examples: Examples,
    plan: Plan,
    *,
    fold_count: int = 5,
    metric_name: str = "macro-f1",
    test: tuple[list[str], list[Any], Array] | None = None,
    row_numbers: Array | None = None,
    runner: Runner | None = None,
) -> Findings:
    """`test` is texts, labels and row numbers. It is scored, and plays no part in the choice."""
    classes, metric = examples.classes, Metric(metric_name, examples.classes)
    numbers = examples.positions if row_numbers is None else row_numbers
    test_targets = targets_among(test[1], classes, "the training file's") if test else None
    splits, sample, notices = (
        stratified(examples, fold_count),
        _sample(examples, plan, fold_count),
        [*plan.notices],
    )
    if sample is None:
        trial = whole = run(examples, plan, metric, splits, runner)
        place = trial.winner.recipe
    else:
        part = examples.take(sample)
        trial = run(part, plan, metric, stratified(part, fold_count), runner)
        alone = Plan([plan.recipes[trial.winner.recipe]], {}, {}, [], 0)
        whole, place = run(examples, alone, metric, splits, runner, "Scoring the winner on all rows"), 0
        notices.append(
            f"The recipes were compared on a sample of {len(sample):,} rows. The winner was then scored and "
            f"trained on all {len(examples.texts):,}."
        )
    tested = (
        _on_test(examples, plan, metric, test[0], test_targets, runner)
        if test and test_targets is not None
        else None
    )
    model, in_depth, predictions = _winner_in_depth(trial, whole, place, numbers, sample)
    if test:
        known = diagnostics.in_this_run(model, examples).label(test[0])
        doubt = model.doubt(test[0], *known.word_totals)
        notices += [f"In the test set: {doubt}"] if doubt else []
    always = baseline(examples.targets, len(classes))
    data = {
        "rows": len(examples.texts),
        "lang": examples.lang,
        "classes": classes,
        "metric": metric.key,
        "baseline": {"label": classes[always.sum(axis=0).argmax()], **metric.summary(always)},
        "best": _best(trial, whole, place),
        "effects": _effects(trial, tested),
        "recipes": _recipes(trial, tested),
        "cumulative": effects.cumulative(plan),
        "test": _test_summary(tested, trial.winner.recipe) if tested else None,
        **in_depth,
        "corpus": audit(examples.texts, model.names(examples.targets), examples.lang, numbers.tolist()),
        "notices": notices,
        "method": {
            "folds": fold_count,
            "seed": examples.seed,
            "sampled_rows": None if sample is None else len(sample),
            "pool_rows": len(examples.pool),
            "default_index": plan.default,
            "bootstrap_samples": bootstrap.SAMPLES,
            "widening": bootstrap.WIDENING,
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        },
    }
    tables = {
        "predictions": predictions,
        "recipe_predictions": _answers(trial, numbers if sample is None else numbers[sample]),
    }
    if tested and test:
        tables["test_predictions"] = _answers(tested, test[2])
    return Findings(data, model, trial, tables)
