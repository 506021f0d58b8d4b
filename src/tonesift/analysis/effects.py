"""What each step does: its mean paired difference over the factorial, and a verdict."""

from collections.abc import Iterator
from typing import Any

from tonesift.analysis.bootstrap import Scores
from tonesift.analysis.plan import Plan, title
from tonesift.recipe import json_value

NEGLIGIBLE = 0.01


def verdict(delta: float, margin: float, balanced_delta: float, balanced_margin: float) -> str:
    """Balanced accuracy must agree, as on skewed classes a mere shift of the threshold moves the metric."""
    if delta > margin and balanced_delta > balanced_margin:
        return "helps"
    if delta < -margin and balanced_delta < -balanced_margin:
        return "hurts"
    return "no real difference" if abs(delta) + margin < NEGLIGIBLE else "unclear"


def contrasts(plan: Plan) -> Iterator[tuple[str, int, list[tuple[int, int]]]]:
    """For each later value of a compared key: the pairs of recipes that differ only in it."""
    for axis, (key, values) in enumerate(plan.factors.items()):
        for level in range(1, len(values) if key in plan.compared else 0):
            moved = {cell: (*cell[:axis], level, *cell[axis + 1 :]) for cell in plan.cells if cell[axis] == 0}
            pairs = [
                (plan.cells[cell], plan.cells[other]) for cell, other in moved.items() if other in plan.cells
            ]
            if pairs := [(first, second) for first, second in dict.fromkeys(pairs) if first != second]:
                yield key, level, pairs


def effects(
    plan: Plan, scores: Scores, balanced: Scores, on_test: Scores | None = None, chance: float = 0.0
) -> list[dict[str, Any]]:
    found = []
    for key, level, pairs in contrasts(plan):
        before, after = plan.factors[key][0], plan.factors[key][level]
        delta, margin = scores.difference(pairs)
        # Classifiers that only ever give the commonest label tie, and that says nothing of the step.
        learnt = balanced.whole[[place for pair in pairs for place in pair]].max() > chance + NEGLIGIBLE
        found.append(
            {
                "step": key,
                "from": json_value(before),
                "to": json_value(after),
                "title": title(key, before, after),
                "delta": delta,
                "low": delta - margin,
                "high": delta + margin,
                "verdict": verdict(delta, margin, *balanced.difference(pairs)) if learnt else "unclear",
                "pairs": len(pairs),
                **({"test_delta": on_test.difference(pairs)[0]} if on_test else {}),
            }
        )
    return found


def cumulative(plan: Plan) -> list[dict[str, Any]]:
    """From every key's first value, one step added at a time: each classifier's place among the recipes."""
    keys = [key for key in plan.factors if key != "classifier"]
    stages = []
    for added in range(len(keys) + 1):
        if added and len(plan.factors[keys[added - 1]]) == 1:
            continue
        levels = {key: (len(plan.factors[key]) - 1) * (at < added) for at, key in enumerate(keys)}
        cells = {
            classifier: tuple(levels.get(key, place) for key in plan.factors)
            for place, classifier in enumerate(plan.factors.get("classifier", ()))
        }
        key = keys[added - 1] if added else None
        name = title(key, plan.factors[key][0], plan.factors[key][-1]) if key else "Raw text"
        recipes = {classifier: plan.cells[cell] for classifier, cell in cells.items() if cell in plan.cells}
        stages.append({"step": key, "title": name, "recipes": recipes})
    return stages if len(stages) > 1 else []
