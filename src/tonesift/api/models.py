"""Training a model, or getting one that needs no training."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from tonesift.analysis import evaluation
from tonesift.api.record import Record
from tonesift.errors import RecipeError, TonesiftWarning
from tonesift.lang.registry import language
from tonesift.model import choices, training
from tonesift.model.columns import as_texts
from tonesift.model.detect import detect
from tonesift.model.examples import Examples, labelled
from tonesift.model.file import load
from tonesift.model.labeller import Labeller
from tonesift.model.model import Model
from tonesift.model.prepare import uses_pool
from tonesift.recipe import Recipe
from tonesift.text.steps import Steps
from tonesift.text.tokens import encode


def combined(recipe: Recipe | Mapping[str, Any] | None, keys: Mapping[str, Any]) -> dict[str, Any]:
    """A whole recipe with some keys changed. What it only implied follows the new keys."""
    if isinstance(recipe, Recipe):
        recipe = {key: getattr(recipe, key) for key in recipe.changes()}
    if not isinstance(recipe, Mapping | None):
        raise RecipeError(f"A recipe is a dict of keys, such as json.load gives, not {recipe!r}.")
    return {**(recipe or {}), **keys}


def train(
    texts: Iterable[Any],
    labels: Iterable[Any],
    *,
    lang: str | None = None,
    seed: int = 0,
    pool: Iterable[Any] | None = None,
    recipe: Recipe | Mapping[str, Any] | None = None,
    **keys: Any,
) -> Model:
    """Fit one recipe: the default one, changed by any recipe keys such as `stem=True`."""
    chosen = Recipe.of(combined(recipe, keys))
    examples = Examples.of(texts, labels, lang, pool, seed)
    chosen = choices.resolve(chosen, examples.language)
    if examples.pool and not uses_pool(examples, chosen):
        message = (
            "The pool has no effect: only the Egyptian stemmer, mined stop words and pool-frequency read it."
        )
        warnings.warn(message, TonesiftWarning, stacklevel=2)
    return training.train(examples, chosen)


def evaluate(
    model: Labeller | str | os.PathLike[str],
    texts: Iterable[Any],
    labels: Iterable[Any],
    *,
    metric: str = "macro-f1",
) -> Record:
    """A model's scores on labelled texts."""
    model = load(model) if isinstance(model, str | os.PathLike) else model
    return Record(evaluation.evaluate(model, *labelled(texts, labels)[:2], metric))


def fixed_steps(texts: list[str], lang: str | None, keys: Mapping[str, Any]) -> Steps:
    """A recipe's steps with nothing learnt."""
    spoken = language(lang or detect(texts))
    recipe = choices.resolve(keys, spoken)
    if recipe.stop_words == "mined":
        raise RecipeError(
            "stop_words=mined needs labelled rows. Mine a list with `tonesift stopwords`, and name it."
        )
    return Steps(spoken.rules, recipe, choices.stemmer(recipe, spoken), choices.stop_list(recipe, spoken))


def tokenize(
    texts: Iterable[Any],
    *,
    lang: str | None = None,
    recipe: Recipe | Mapping[str, Any] | None = None,
    **keys: Any,
) -> list[list[str]]:
    """Each text's tokens after a recipe's steps. A negated word begins with ¬."""
    texts = as_texts(texts)
    steps = fixed_steps(texts, lang, combined(recipe, keys))
    return steps.apply(steps.speller.cut(encode(texts))).tolist()
