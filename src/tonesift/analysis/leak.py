"""What feature selection would score if its ranking had seen the test rows. It is only ever shown."""

from tonesift.analysis.plan import Plan
from tonesift.analysis.study import Findings
from tonesift.errors import RecipeError
from tonesift.metrics import confusion
from tonesift.model.validation import held_out, validate

WARNING = (
    "The leaky scores are inflated: their features were ranked on all rows, the test rows included. "
    "They rank and pick nothing."
)


def selecting(plan: Plan) -> list[int]:
    """The places of the recipes that can leak."""
    places = [place for place, recipe in enumerate(plan.recipes) if recipe.select != "none"]
    if not places:
        raise RecipeError(
            "--show-leak needs a recipe that selects features. Add --vary select=none,qer, or use "
            "--preset parlar2019."
        )
    return places


def add_leak(findings: Findings) -> None:
    """Give each selection result its `leaky_weighted_f1`, and the same for the study's own metric."""
    trial, places = findings.trial, selecting(findings.trial.plan)
    examples, recipes = trial.examples, [trial.plan.recipes[place] for place in places]
    targets = examples.targets[held_out(trial.splits)]
    outcomes = validate(examples, recipes, trial.splits, leak=True, title="Measuring the leak")
    for place, outcome in zip(places, outcomes, strict=True):
        scores = trial.metric.summary(confusion(targets, outcome.predicted, len(examples.classes)))
        findings.data["recipes"][place] |= {
            f"leaky_{key}": scores[key] for key in ("weighted_f1", trial.metric.key)
        }
    findings.data["notices"].append(WARNING)
