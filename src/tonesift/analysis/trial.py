"""A plan run over stratified folds: the table of out-of-fold predictions, and the winner."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tonesift import folds
from tonesift.analysis.bootstrap import Pick, Scores, pick, resample
from tonesift.analysis.plan import Plan
from tonesift.errors import DataError
from tonesift.kernels import Array
from tonesift.metrics import Metric, confusion
from tonesift.model.examples import Examples
from tonesift.model.validation import Outcome, Runner, held_out, validate


@dataclass(frozen=True)
class Trial:
    """Each recipe's answers for some rows, by models that never saw them."""

    examples: Examples
    plan: Plan
    metric: Metric
    splits: list[folds.Split]
    outcomes: list[Outcome]  # in the order of `rows`
    rows: Array

    @cached_property
    def targets(self) -> Array:
        targets: Array = self.examples.targets[self.rows]
        return targets

    @cached_property
    def predicted(self) -> Array:
        """(recipes, rows)."""
        return np.array([outcome.predicted for outcome in self.outcomes])

    @cached_property
    def scores(self) -> tuple[Scores, Scores]:
        """The metric, and balanced accuracy."""
        examples = self.examples
        groups, classes = examples.groups[self.rows], len(examples.classes)
        return resample(self.predicted, self.targets, groups, classes, self.metric, examples.seed)

    @cached_property
    def winner(self) -> Pick:
        return pick(self.scores[0], self.plan.default)

    def confusion(self, recipe: int) -> Array:
        return confusion(self.targets, self.predicted[recipe], len(self.examples.classes))

    def summary(self, recipe: int) -> dict[str, Any]:
        return dict(self.metric.summary(self.confusion(recipe)))

    def fold_scores(self, recipe: int) -> list[float]:
        found = []
        for split in self.splits:
            places = self.rows.searchsorted(split.test)
            matrix = confusion(
                self.targets[places], self.predicted[recipe, places], len(self.examples.classes)
            )
            found.append(self.metric.summary(matrix)[self.metric.key])
        return found


def stratified(examples: Examples, count: int) -> list[folds.Split]:
    if not isinstance(count, int | np.integer) or not 2 <= count <= 100:
        raise DataError(f"The number of folds must be from 2 to 100, not {count!r}.")
    for side, label in enumerate(examples.classes):
        if (distinct := len(np.unique(examples.groups[examples.targets == side]))) < count:
            fewer = f"use --folds {distinct}, " if distinct > 1 else ""
            raise DataError(
                f"The class {label!r} has {distinct} different text{'s' * (distinct != 1)}, fewer than the "
                f"{count} folds. Add rows, {fewer}merge it with --map {label}=OTHER, "
                f"or leave it out with --map {label}="
            )
    return folds.splits(folds.assign(examples.targets, examples.groups, count, examples.seed))


def run(
    examples: Examples,
    plan: Plan,
    metric: Metric,
    splits: list[folds.Split],
    runner: Runner | None = None,
    title: str = "Trying recipes",
) -> Trial:
    rows = held_out(splits)
    order = rows.argsort()
    outcomes = [
        Outcome(predicted[order], scores[order], blind[order], features)
        for predicted, scores, blind, features in validate(
            examples, plan.recipes, splits, runner=runner, title=title
        )
    ]
    return Trial(examples, plan, metric, splits, outcomes, rows[order])
