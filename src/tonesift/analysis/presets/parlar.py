"""The recipes of Parlar, Özel and Song (2019), and where each belongs in the paper's tables."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from tonesift.analysis.plan import Plan, title
from tonesift.analysis.presets.parts import Cell, Recipes, Vary, adjustments, distinct
from tonesift.errors import RecipeError
from tonesift.lang.language import Language
from tonesift.recipe import PATTERNS, SUBSETS, show

NAME = "parlar2019"
ALL_FEATURES = "All features"
Grid: TypeAlias = dict[tuple[Cell, ...], dict[str, int]]  # a row's heading -> classifier -> recipe's place

_AXES = ("punctuation", "stop_words", "stem", "classifier", "select", "keep", "min_df")
_COMMON = {"normalize": False, "negation": False, "ngrams": 1}  # lower-cased single words, counted
_CLASSIFIERS = ["naive-bayes", "smo", "c45"]
_SIZES = [500, 1000, 1500, 2000, 2500, 3000]
_FLOORS = [1, None]  # the paper's QER, and the ordinary one
_METHODS = {"qer": "QER", "info-gain": "Information gain", "chi2": "Chi-squared"}
_STEP_TITLES = {
    "punctuation": "Dropping punctuation",
    "stop_words": "Removing stop words",
    "stem": "Stemming",
}
_RAISED = {"6^1": "6¹", "6^2": "6²", "6^3": "6³"}


class Design(NamedTuple):
    plan: Plan
    titles: dict[str, str]  # plainer names for the steps
    combinations: Grid  # headed by number, PN, SR and ST
    subsets: Grid  # headed by number and patterns
    selections: Grid  # headed by method and size
    lead: str  # the classifier of the tables that the paper gives for only one
    stop_words: Any  # the list whose words are looked for among the selected features


def _steps(language: Language) -> dict[str, list[Any]]:
    """Each step not done, then done as the paper did."""
    stemmer = "roots" if "roots" in language.stemmers else True
    return {
        "punctuation": [tuple(range(1, len(PATTERNS) + 1)), "drop"],
        "stop_words": ["keep", "paper" if language.words("stop_words_paper.txt") else "mined"],
        "stem": [False, stemmer] if language.stemmers else [False],
    }


def _done(key: str, value: Any) -> bool:
    return bool(value == "drop" if key == "punctuation" else value not in ("keep", False))


def _heading(choices: Mapping[str, Any], paper: Mapping[str, list[Any]]) -> tuple[str, ...]:
    """A row of Table 6. A value that is not the paper's is named."""
    dropped, stopped, stemmed = (_done(key, value) for key, value in choices.items())
    number = 1 + (not dropped) + 2 * stemmed + 4 * (not stopped)
    others = " ".join(f"{key}={show(value)}" for key, value in choices.items() if value not in paper[key])
    answers = ("yes" if answer else "no" for answer in (not dropped, stopped, stemmed))
    return f"{number} ({others})" if others else str(number), *answers


def _method_title(method: str, floor: int | None) -> str:
    return _METHODS[method] + {None: " with a floor", 1: ""}.get(floor, f" with min_df={floor}")


def _selections(
    recipes: Recipes, given: Mapping[str, list[Any]], base: Mapping[str, Any], classifiers: list[str]
) -> Grid:
    methods = [method for method in given.get("select", ["qer"]) if method != "none"]
    if not methods:
        if "keep" in given or len(given.get("min_df", ())) > 1:
            raise RecipeError(
                "With select=none there are no sizes or floors to compare. Leave one of them out."
            )
        return {}
    for classifier in classifiers:
        if classifier in ("blend", "lexicon"):
            raise RecipeError(
                f"{NAME} selects features, which classifier={classifier} cannot do. Add --set select=none."
            )
    grid: Grid = {("", ALL_FEATURES): {each: recipes.place(**base, classifier=each) for each in classifiers}}
    for method in methods:
        floors = given.get("min_df") or (_FLOORS if method == "qer" else [1])
        for floor, size in product(floors, sorted(given.get("keep", _SIZES))):
            choices = {**base, "select": method, "keep": size, "min_df": floor}
            grid[_method_title(method, floor), size] = {
                each: recipes.place(**choices, classifier=each) for each in classifiers
            }
    return grid


def design(language: Language, pinned: Mapping[str, Any], vary: Vary) -> Design:
    given, common = adjustments(NAME, _AXES, pinned, vary)
    common = {**_COMMON, **common, "min_df": pinned.get("min_df")}
    paper, classifiers = _steps(language), given.get("classifier", _CLASSIFIERS)
    steps = {key: sorted(given.get(key, paper[key]), key=lambda value: _done(key, value)) for key in paper}

    recipes, numbers = Recipes(language), set[str]()
    cells: dict[tuple[int, ...], int] = {}
    combinations: Grid = {}
    rows = {
        cell: {key: steps[key][at] for key, at in zip(steps, cell, strict=True)}
        for cell in product(*(range(len(values)) for values in steps.values()))
    }
    for cell in sorted(rows, key=lambda cell: _heading(rows[cell], paper)):
        number, *answers = _heading(rows[cell], paper)
        numbers.add(number := distinct(number, numbers))
        places = {each: recipes.place(**common, **rows[cell], classifier=each) for each in classifiers}
        combinations[number, *answers] = places
        cells |= {(*cell, at): place for at, place in enumerate(places.values())}

    # The paper goes on from combination 6, which does the least to the text.
    base = {**common, **{key: values[0] for key, values in steps.items()}}
    lead = "naive-bayes" if "naive-bayes" in classifiers else classifiers[0]
    subsets: Grid = {}
    if "punctuation" not in given:
        for patterns in ("drop", *SUBSETS, paper["punctuation"][0]):
            choices = {**base, "punctuation": patterns}
            number = _heading({key: choices[key] for key in steps}, paper)[0]
            kept = " ".join(PATTERNS[at - 1] for at in SUBSETS.get(patterns, ()))
            heading = (_RAISED[patterns], kept) if kept else (number, "none" if patterns == "drop" else "all")
            subsets[heading] = {lead: recipes.place(**choices, classifier=lead)}
    selections = _selections(recipes, given, base, classifiers)

    factors = {**steps, "classifier": classifiers}
    notices = [
        notice
        for key, lacking, notice in (
            (
                "stem",
                not language.stemmers,
                "There is no stemmer, so the combinations that stem are left out.",
            ),
            ("stop_words", "mined" in paper["stop_words"], "There is no stop list, so each fold mines one."),
        )
        if lacking and key not in given
    ]
    compared = [key for key, values in factors.items() if len(values) > 1]
    return Design(
        Plan(list(recipes.places), factors, cells, compared, None, notices=notices),
        {title(key, values[0], values[-1]): _STEP_TITLES[key] for key, values in paper.items()},
        combinations,
        subsets,
        selections,
        lead,
        next((value for value in steps["stop_words"] if value != "keep"), paper["stop_words"][1]),
    )
