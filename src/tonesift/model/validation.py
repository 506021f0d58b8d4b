"""Fitting recipes on some rows and judging them on others."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from tonesift import progress
from tonesift.folds import Split
from tonesift.kernels import Array, in_threads
from tonesift.learn import blend
from tonesift.learn.fit import fit
from tonesift.learn.sample import Sample
from tonesift.model.examples import Examples
from tonesift.model.prepare import Prepared, learns, matrix_key, prepare
from tonesift.recipe import Recipe

_BLEND_WORK = 25  # in fits of a plain classifier


class Outcome(NamedTuple):
    """One recipe's answers for the test rows of every split, one split after another."""

    predicted: Array
    scores: Array  # The blend's are calibrated.
    blind: Array
    features: int  # what a model trained on all the rows would have


def held_out(splits: Sequence[Split]) -> Array:
    """The rows that an outcome is about."""
    return np.concatenate([split.test for split in splits])


def batches(recipes: Sequence[Recipe]) -> list[list[Recipe]]:
    """The distinct recipes, with those that share a matrix together."""
    by_matrix: dict[Hashable, list[Recipe]] = {}
    for recipe in dict.fromkeys(recipes):
        by_matrix.setdefault(matrix_key(recipe), []).append(recipe)
    return list(by_matrix.values())


def work(recipes: Sequence[Recipe]) -> int:
    return sum(_BLEND_WORK if recipe.classifier == "blend" else 1 for recipe in recipes)


def _feature_count(prepared: Prepared, whole: Sample, recipe: Recipe) -> int:
    if prepared.problem.listed is not None:
        return int((prepared.problem.listed & whole.chosen(recipe)).sum())
    if recipe.classifier == "blend":
        return blend.feature_count(whole, recipe)
    return min(int(whole.common(recipe).sum()), recipe.keep or 2**62)


def validate_batch(
    examples: Examples,
    recipes: Sequence[Recipe],
    splits: Sequence[Split],
    leak: bool = False,
    advance: progress.Advance = lambda _amount: None,
) -> list[Outcome]:
    """Recipes that share a matrix. With `leak`, features are ranked on all rows, which inflates the score."""
    shared = None if learns(examples, recipes[0]) else prepare(examples, recipes[0], examples.rows)

    def run(number: int) -> list[Outcome]:
        train, test = splits[number]
        prepared = shared or prepare(examples, recipes[0], train)
        whole = Sample(prepared.problem, examples.rows)
        sample, outcomes = Sample(prepared.problem, train, whole if leak else None), []
        for recipe in recipes:
            classifier = fit(sample, recipe)
            verdicts = classifier.judge(prepared.problem.features, test)
            scores = (verdicts.scores * classifier.sharpness).astype(np.float32)
            features = 0 if number else _feature_count(prepared, whole, recipe)
            outcomes.append(Outcome(verdicts.predicted.astype(np.int8), scores, verdicts.blind, features))
            advance(work([recipe]))
        return outcomes

    return list(map(_joined, zip(*in_threads(run, range(len(splits))), strict=True)))


def _joined(parts: Sequence[Outcome]) -> Outcome:
    predicted, scores, blind, features = zip(*parts, strict=True)
    return Outcome(np.concatenate(predicted), np.concatenate(scores), np.concatenate(blind), features[0])


Runner = Callable[[Examples, list[list[Recipe]], Sequence[Split], progress.Advance], list[list[Outcome]]]


def validate(
    examples: Examples,
    recipes: Sequence[Recipe],
    splits: Sequence[Split],
    *,
    leak: bool = False,
    runner: Runner | None = None,
    title: str = "Trying recipes",
) -> list[Outcome]:
    """An outcome for each recipe. `runner` runs the batches somewhere else, such as on a cluster."""
    jobs = batches(recipes)
    with progress.task(title, len(splits) * sum(map(work, jobs))) as advance:
        if runner and not leak:
            results = runner(examples, jobs, splits, advance)
        else:
            # Light batches share the cores among themselves, and a heavy one among its folds.
            light = [job for job in jobs if job[0].classifier != "blend"]
            heavy = [job for job in jobs if job[0].classifier == "blend"]
            results = in_threads(lambda job: validate_batch(examples, job, splits, leak, advance), light)
            results += [validate_batch(examples, job, splits, leak, advance) for job in heavy]
            jobs = light + heavy
    found = {
        recipe: outcome
        for pair in zip(jobs, results, strict=True)
        for recipe, outcome in zip(*pair, strict=True)
    }
    return [found[recipe] for recipe in recipes]
