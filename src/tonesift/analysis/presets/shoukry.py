"""The recipes of Shoukry and Rafea (2012): stages that accumulate, for an SVM and for a word list."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tonesift.analysis.plan import Plan, title
from tonesift.analysis.presets.parts import Recipes, Vary, adjustments, distinct
from tonesift.errors import RecipeError
from tonesift.lang.language import Language
from tonesift.recipe import show
from tonesift.text.lexicon import scored, split_mark

NAME = "shoukry2012"

_PAPER: dict[str, list[Any]] = {
    "normalize": [False, True],
    "stem": [False, True, "light"],
    "stop_words": ["keep", "mined"],
    "ngrams": [1, 2, 3],
    "classifier": ["smo", "lexicon"],
}
_COMMON = {"clean": "arabic-only", "punctuation": "drop", "negation": False}
_LEARNERS_ONLY = ("weighting", "select", "keep", "min_df", "char_ngrams", "encoder")
_STEMMERS = {True: "the Egyptian stemmer", "egyptian": "the Egyptian stemmer", "light": "the light stemmer"}


class Stage(NamedTuple):
    title: str
    table: int  # the paper's, for the SVM
    choices: dict[str, Any]


class Design(NamedTuple):
    plan: Plan
    titles: dict[str, str]  # plainer names for the steps
    learnt: list[tuple[Stage, str, dict[int, int]]]  # a classifier, and its recipe's place for each `ngrams`
    oriented: list[tuple[Stage, int]]  # the place of the recipe with classifier=lexicon


def sentiment_words(language: Language) -> tuple[str, ...]:
    """The lexicon's Arabic words as a plain list, which like the paper's matches no inflections."""
    entries, scores = scored(language.words("lexicon.tsv"))
    words = (split_mark(entry)[0] for entry, score in zip(entries, scores, strict=True) if score)
    return tuple(dict.fromkeys(word for word in words if word.isalpha() and not word.isascii()))


def _stemmer_title(stem: Any) -> str:
    return _STEMMERS.get(stem, show(stem))


def _stages(axes: Mapping[str, list[Any]]) -> Iterator[Stage]:
    """Stop words are removed after the first stemmer, and any others are its rivals."""
    choices: dict[str, Any] = {"normalize": False, "stem": False, "stop_words": "keep"}
    yield Stage("raw text", 2, choices)
    yield Stage("normalised text", 3, choices := {**choices, "normalize": True})
    stemmers = [stem for stem in axes["stem"] if stem]
    for at, stem in enumerate(stemmers):
        yield Stage(f"stems from {_stemmer_title(stem)}", 5 if at else 4, {**choices, "stem": stem})
    for words in axes["stop_words"]:
        if words != "keep":
            which = "mined stop words" if words == "mined" else f"stop words ({show(words)})"
            stem = stemmers[0] if stemmers else False
            yield Stage(
                f"{'stems' if stem else 'normalised text'} without {which}",
                6,
                {**choices, "stem": stem, "stop_words": words},
            )


def _allowed(axes: Mapping[str, list[Any]], keys: tuple[str, ...]) -> list[Stage]:
    found: dict[str, Stage] = {}
    for stage in _stages(axes):
        if all(stage.choices[key] in axes[key] for key in keys):
            name = distinct(stage.title, found)
            found[name] = stage._replace(title=name)
    if not found:
        raise RecipeError(
            f"{NAME} normalises before it stems or removes stop words, so with normalize=false it has no "
            "such stage. Leave out one of those choices, or --preset."
        )
    return list(found.values())


def design(language: Language, pinned: Mapping[str, Any], vary: Vary) -> Design:
    if language.rules.code != "ar":
        raise RecipeError(
            f"{NAME} is for Arabic, and this text is in {language.name}. Use --lang ar if that is wrong, "
            "or else --preset parlar2019."
        )
    given, others = adjustments(NAME, tuple(_PAPER), pinned, vary)
    axes = _PAPER | given
    axes["stop_words"] = sorted(axes["stop_words"], key=lambda words: words != "keep")
    learners = [each for each in axes["classifier"] if each != "lexicon"]
    orients = "lexicon" in axes["classifier"]
    # Each half of the paper takes the keys that it can use. A key that neither can is left to fail.
    for_learners = {key: value for key, value in others.items() if key != "lexicon" or not orients}
    for_list = {key: value for key, value in others.items() if key not in _LEARNERS_ONLY or not learners}
    # The main stemmer goes last, so that the factors' last values make the paper's whole pipeline.
    stems = sorted(axes["stem"], key=lambda stem: (bool(stem), -axes["stem"].index(stem)))
    factors = {**axes, "stem": stems, "classifier": learners or ["lexicon"]}
    recipes, cells = Recipes(language), {}

    def place(choices: Mapping[str, Any], *, in_factorial: bool) -> int:
        found = recipes.place(**{**_COMMON, **choices})
        if in_factorial:
            cells[tuple(values.index(choices[key]) for key, values in factors.items())] = found
        return found

    learnt = []
    for classifier in learners:
        own = {
            "weighting": None if classifier == "blend" else "pool-frequency",
            **for_learners,
            "classifier": classifier,
        }
        for stage in _allowed(axes, ("normalize", "stem", "stop_words")):
            places = {
                n: place({**own, **stage.choices, "ngrams": n}, in_factorial=True) for n in axes["ngrams"]
            }
            learnt.append((stage, classifier, places))

    oriented = []
    if orients:
        # The paper removes stop words first, and says that its list has no sentiment word.
        fixed = {
            "stop_words": axes["stop_words"][-1] if "stop_words" in given else "remove",
            "ngrams": min(axes["ngrams"]),
        }
        if not learners:
            for key, value in fixed.items():
                if len(given.get(key, ())) > 1:
                    raise RecipeError(
                        f"{NAME} does not vary {key} for classifier=lexicon. Pin it with --set."
                    )
                factors[key] = [value]
        own = {"lexicon": sentiment_words(language), **for_list, **fixed, "classifier": "lexicon"}
        for stage in _allowed({**axes, "stop_words": []}, ("normalize", "stem")):
            oriented.append((stage, place({**stage.choices, **own}, in_factorial=not learners)))

    titles = {title("stem", False, stem): f"Stemming with {_stemmer_title(stem)}" for stem in axes["stem"]}
    titles[title("stop_words", "keep", "mined")] = "Removing mined stop words"
    titles[title("ngrams", 1, 3)] = "Adding word pairs and triples"
    compared = [key for key, values in factors.items() if len(values) > 1]
    return Design(Plan(list(recipes.places), factors, cells, compared, None), titles, learnt, oriented)
