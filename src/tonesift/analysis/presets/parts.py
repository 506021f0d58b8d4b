"""What the presets share: reading the user's choices, and the shape of their tables and curves."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from tonesift.analysis.plan import levels
from tonesift.errors import RecipeError
from tonesift.lang.language import Language
from tonesift.model.choices import resolve
from tonesift.recipe import Recipe, parse

Vary: TypeAlias = Mapping[str, Iterable[Any] | str]
Cell: TypeAlias = str | int | float | None
Part: TypeAlias = dict[str, Any]  # a table or a curve, as results.json holds it

_CLASSIFIERS = {
    "naive-bayes": "naive Bayes",
    "smo": "SVM (SMO)",
    "c45": "C4.5",
    "svm": "SVM",
    "blend": "Blend",
}


def classifier_title(classifier: str) -> str:
    return _CLASSIFIERS.get(classifier, classifier)


def adjustments(
    preset: str, axes: Sequence[str], pinned: Mapping[str, Any], vary: Vary
) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """The values that the user gave for the preset's own axes, and the other pinned keys."""
    pinned = {key: parse(key, value) for key, value in pinned.items() if value is not None}
    given = levels(vary, pinned)
    for key in given:
        if key not in axes:
            raise RecipeError(
                f"{preset} has no table that varies {key}; it varies {', '.join(axes)}. "
                f"Pin it with --set {key}=VALUE, or leave out --preset."
            )
    given |= {key: [value] for key, value in pinned.items() if key in axes}
    return given, {key: value for key, value in pinned.items() if key not in axes}


class Recipes:
    """The distinct recipes of a plan, in the order in which they were asked for."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.places: dict[Recipe, int] = {}

    def place(self, **choices: Any) -> int:
        return self.places.setdefault(resolve(choices, self.language), len(self.places))


def distinct(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    found, number = name, 1
    while found in taken:
        found = f"{name}-{(number := number + 1)}"
    return found


def table(
    name: str, title: str, columns: Iterable[str], rows: Iterable[Iterable[Cell]], note: str | None = None
) -> Part:
    return {
        "name": name,
        "title": title,
        "columns": list(columns),
        "rows": list(map(list, rows)),
        "note": note,
    }


def curve(title: str, x_label: str, y_label: str, series: Mapping[str, Mapping[Any, Any]]) -> Part:
    """Each series maps x to y."""
    lines = [{"name": name, "x": list(line), "y": list(line.values())} for name, line in series.items()]
    return {"title": title, "x_label": x_label, "y_label": y_label, "series": lines}
