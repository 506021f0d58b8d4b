"""What a recipe's names mean in a language: its stemmer, stop list and lexicon."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tonesift.data.decoding import read_text
from tonesift.errors import RecipeError, TonesiftWarning
from tonesift.lang.language import Language
from tonesift.lang.lists import entries
from tonesift.lang.stemmer import FunctionStemmer, Stemmer, WordLists
from tonesift.recipe import NAMED_LISTS, Recipe, unknown_value
from tonesift.text.steps import speller_for
from tonesift.text.strings import Strings

# After a tab or a semicolon, a comma is a decimal point, as Turkish Excel writes it.
_SCORED = re.compile(r'"?(.*?)"?\s*(?:[\t;]\s*"?([-+]?[\d.,]+)"?|,\s*"?([-+]?[\d.]+)"?)')
_STOP_LISTS = {"remove": "stop_words.txt", "paper": "stop_words_paper.txt"}


def resolve(choices: Recipe | Mapping[str, Any], language: Language) -> Recipe:
    """A recipe that holds its files' entries, so that it replays anywhere, checked against the language."""
    recipe = choices if isinstance(choices, Recipe) else Recipe.of(choices)
    for key, names in NAMED_LISTS.items():
        value = getattr(recipe, key)
        if isinstance(value, str) and value not in names:
            if not Path(value).is_file():
                raise unknown_value(key, value, (*names, "the path of a file"))
            lines = entries(read_text(value).replace("\r", "\n"))
            if key == "lexicon":
                lines = tuple(map(_tabbed, lines))
            recipe = replace(recipe, **{key: lines})  # type: ignore[arg-type]
    stemmer_name(recipe, language)
    _check_lists(recipe, language)
    if recipe.clean == "arabic-only" and language.rules.code != "ar":
        raise RecipeError(
            f"clean=arabic-only would remove every word of {language.name}. Use it with --lang ar."
        )
    if recipe.stop_words in _STOP_LISTS and not stop_list(recipe, language):
        raise RecipeError(f"There is no stop list for {language.name}. Use stop_words=mined, or name a file.")
    if recipe.classifier == "lexicon" and recipe.lexicon == "builtin" and not language.words("lexicon.tsv"):
        raise RecipeError(f"There is no lexicon for {language.name}. Use lexicon=mined, or name a file.")
    return recipe


def _tabbed(line: str) -> str:
    match = _SCORED.fullmatch(line)
    return f"{match[1]}\t{(match[2] or match[3]).replace(',', '.')}" if match else line


def _check_lists(recipe: Recipe, language: Language) -> None:
    if recipe.lexicon == ():
        raise RecipeError("The lexicon has no entries. Give some, or use lexicon=builtin or mined.")
    if isinstance(recipe.stop_words, tuple):
        tokens = speller_for(language.rules, recipe).cut(Strings.of(recipe.stop_words)).tolist()
        if long := [
            repr(entry) for entry, words in zip(recipe.stop_words, tokens, strict=True) if len(words) > 1
        ]:
            message = f"A stop word must be one token, so {len(long)} have no effect: {', '.join(long[:5])}."
            warnings.warn(message, TonesiftWarning, stacklevel=2)


def stemmer_name(recipe: Recipe, language: Language) -> str | None:
    if not recipe.stem or callable(recipe.stem):
        return None
    if not language.stemmers:
        raise RecipeError(f"There is no stemmer for {language.name}. Name the language with --lang.")
    if recipe.stem is True:
        return next(iter(language.stemmers))
    if recipe.stem not in language.stemmers:
        raise unknown_value("stem", recipe.stem, ("true", "false", *language.stemmers))
    return recipe.stem


def stemmer(recipe: Recipe, language: Language, lists: WordLists | None = None) -> Stemmer | None:
    if callable(recipe.stem):
        return FunctionStemmer(recipe.stem)
    name = stemmer_name(recipe, language)
    return language.stemmers[name](lists) if name else None


def stop_list(recipe: Recipe, language: Language) -> tuple[str, ...]:
    """Empty for a list that has yet to be mined."""
    if isinstance(recipe.stop_words, tuple):
        return recipe.stop_words
    return language.words(_STOP_LISTS[recipe.stop_words]) if recipe.stop_words in _STOP_LISTS else ()


def lexicon_lines(recipe: Recipe, language: Language) -> tuple[str, ...]:
    if isinstance(recipe.lexicon, tuple):
        return recipe.lexicon
    return language.lexicon if recipe.lexicon == "builtin" else ()
