"""Which recipes a study tries, and which steps it compares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from tonesift.errors import RecipeError
from tonesift.lang.language import Language
from tonesift.model.choices import resolve
from tonesift.recipe import Recipe, parse, show

CHEAP = ("svm", "naive-bayes")
_MOST_RECIPES = 2000
_BLEND_ONLY = ("lexicon", "encoder")
_NOT_BLEND = ("weighting", "select", "keep")


@dataclass(frozen=True)
class Plan:
    recipes: list[Recipe]
    factors: dict[str, list[Any]]  # each key's values, the one that the others are compared with first
    cells: dict[tuple[int, ...], int]  # each factor's place in its values -> the recipe's place
    compared: list[str]  # the factors whose effects are reported
    default: int | None  # the recipe to keep unless another is clearly better
    may_sample: bool = False
    notices: list[str] = field(default_factory=list)


def usual_steps(language: Language) -> dict[str, list[Any]]:
    """The steps that apply to the language, in the order in which they are usually added to raw text."""
    rules = language.rules
    steps: dict[str, list[Any] | None] = {
        "normalize": [False, True],
        "punctuation": ["keep", "drop"],
        "stem": [False, True] if language.stemmers else None,
        "stop_words": ["keep", "remove"] if language.words("stop_words.txt") else None,
        "negation": [False, True] if rules.negators or rules.negators_after else None,
        "ngrams": [1, 2],
    }
    return {key: values for key, values in steps.items() if values}


def levels(vary: Mapping[str, Iterable[Any] | str], pinned: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The checked values of each varied key."""
    found = {}
    for key, values in vary.items():
        if key in pinned:
            raise RecipeError(f"{key} is both set and varied. Choose one.")
        given = (
            values.split(",")
            if isinstance(values, str)
            else values
            if isinstance(values, Iterable)
            else [values]
        )
        found[key] = list(dict.fromkeys(parse(key, value) for value in given))
        if not found[key]:
            raise RecipeError(f"Give {key} some values to vary over, as in --vary ngrams=1,2.")
        if False in found[key]:  # A step's effect is that of doing it.
            found[key].sort(key=lambda value: value is not False)
    return found


def factorial(
    factors: Mapping[str, list[Any]], pinned: Mapping[str, Any], language: Language
) -> tuple[list[Recipe], dict[tuple[int, ...], int], list[str]]:
    """The recipes of every combination that means something, their cells, and notices about the others."""
    places = list(
        zip(range(_MOST_RECIPES + 1), product(*(range(len(each)) for each in factors.values())), strict=False)
    )
    if len(places) > _MOST_RECIPES:
        raise RecipeError(f"That makes more than {_MOST_RECIPES:,} recipes. Vary fewer keys or values.")
    recipes: dict[Recipe, int] = {}
    cells, faults = {}, {}
    for _, cell in places:
        choices = {
            **pinned,
            **{key: values[at] for (key, values), at in zip(factors.items(), cell, strict=True)},
        }
        if "select" in factors and choices["select"] == "none":
            choices.pop("keep", None)
        try:
            cells[cell] = recipes.setdefault(resolve(choices, language), len(recipes))
        except RecipeError as error:
            faults[cell] = error
    for cell, fault in faults.items():
        if not cells or any(all(other[axis] != at for other in cells) for axis, at in enumerate(cell)):
            raise fault
    notices = [
        f"Skipped {len(faults)} combinations that mean nothing. {error}"
        for error in list(faults.values())[:1]
    ]
    return list(recipes), cells, notices


def make_plan(language: Language, pinned: Mapping[str, Any], vary: Mapping[str, Iterable[Any] | str]) -> Plan:
    """The usual steps, or else the varied keys; with the cheap classifiers, unless others are named."""
    pinned = {key: parse(key, value) for key, value in pinned.items() if value is not None}
    varied = levels(vary, pinned)
    steps = {key: values for key, values in varied.items() if key != "classifier"}
    usual = not steps
    if usual:
        steps = {key: values for key, values in usual_steps(language).items() if key not in pinned}
    named = varied.get("classifier") or ([pinned["classifier"]] if "classifier" in pinned else None)
    classifiers = named or (["blend"] if any(key in steps for key in _BLEND_ONLY) else list(CHEAP))
    cheap = not named and "blend" not in classifiers
    common = {key: value for key, value in pinned.items() if not (cheap and key in _BLEND_ONLY)}
    factors = {**steps, "classifier": classifiers}
    recipes, cells, notices = factorial(factors, common, language)

    plain = any(pinned.get(key, "none") != "none" for key in _NOT_BLEND)
    pinned = {key: value for key, value in pinned.items() if key != "keep" or "select" not in steps}
    first = "blend" if not plain and (not named or "blend" in named) else classifiers[0]
    default = resolve({"classifier": first, **pinned}, language)
    if cheap and first == "blend":
        recipes.append(default)
    compared = [key for key, values in factors.items() if len(values) > 1 and (named or key != "classifier")]
    has_default = default in recipes and (default.classifier == "blend" or len(named or ()) < 2)
    return Plan(
        recipes, factors, cells, compared, recipes.index(default) if has_default else None, usual, notices
    )


_TITLES = {
    ("normalize", True): "Normalising the spelling",
    ("punctuation", "drop"): "Dropping punctuation",
    ("stop_words", "remove"): "Removing stop words",
    ("stem", True): "Stemming",
    ("negation", True): "Marking negation",
    ("char_ngrams", True): "Adding character n-grams",
    ("encoder", True): "Adding the encoder",
}


def title(key: str, before: Any, after: Any) -> str:
    """A change of one key, in plain words."""
    if key == "ngrams" and (before, after) == (1, 2):
        return "Adding word pairs"
    if before in (False, "keep") and (key, after) in _TITLES:
        return _TITLES[key, after]
    return f"{key}={show(after)} instead of {show(before)}"
