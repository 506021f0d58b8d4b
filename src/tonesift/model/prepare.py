"""From examples and a recipe to a feature matrix. Whatever is learnt comes from the given rows."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tonesift.features.extract import Columns, Features, extract
from tonesift.features.ngrams import term_keys
from tonesift.kernels import Array
from tonesift.lang.stemmer import Stemmer
from tonesift.learn.head import Head
from tonesift.learn.sample import Problem
from tonesift.model import choices
from tonesift.model.examples import Examples
from tonesift.model.reader import Reader
from tonesift.model.stop_mining import StopList, mine
from tonesift.recipe import Recipe
from tonesift.text.keys import KeyIndex, sequence_keys
from tonesift.text.lexicon import lexicon, scored, split_mark
from tonesift.text.steps import Steps, speller_for
from tonesift.text.strings import Strings
from tonesift.text.tokens import Vocabulary

_TEXT_KEYS = ("clean", "normalize", "punctuation", "stop_words", "stem", "negation", "ngrams", "char_ngrams")


class Prepared(NamedTuple):
    reader: Reader
    problem: Problem
    columns: Columns
    letter_columns: Columns


def _counts_pool(recipe: Recipe) -> bool:
    """SMO rescales each column and a tree only orders it, so to them pool frequency is plain presence."""
    return recipe.weighting == "pool-frequency" and recipe.classifier not in ("smo", "c45")


def matrix_key(recipe: Recipe) -> Hashable:
    """Equal for recipes that can share a matrix."""
    own = recipe.classifier if recipe.classifier in ("blend", "lexicon") else _counts_pool(recipe)
    return (*(getattr(recipe, key) for key in _TEXT_KEYS), recipe.lexicon, recipe.encoder, own)


def _steps_learn(examples: Examples, recipe: Recipe) -> bool:
    stemmer = _stemmer(examples, recipe)
    return bool(stemmer and stemmer.learns) or recipe.stop_words == "mined"


def learns(examples: Examples, recipe: Recipe) -> bool:
    """Does the matrix depend on which rows are for training?"""
    return _steps_learn(examples, recipe) or recipe.classifier == "lexicon"


def uses_pool(examples: Examples, recipe: Recipe) -> bool:
    return _steps_learn(examples, recipe) or recipe.weighting == "pool-frequency"


def _stemmer(examples: Examples, recipe: Recipe) -> Stemmer | None:
    return examples.remember(("stemmer", recipe.stem), lambda: choices.stemmer(recipe, examples.language))


def _stemming(examples: Examples, recipe: Recipe, rows: Array) -> tuple[Stemmer | None, Hashable]:
    """The fitted stemmer, and a key for remembering its stems."""
    stemmer, speller = _stemmer(examples, recipe), speller_for(examples.language.rules, recipe)
    if not (stemmer and stemmer.learns):
        return stemmer, (recipe.stem, speller)
    key = (recipe.stem, speller, rows.tobytes())
    return examples.remember(key, lambda: stemmer.fitted(examples.word_counts(speller, rows))), key


def _stems(examples: Examples, steps: Steps, key: Hashable, *, pool: bool) -> tuple[Vocabulary, Array] | None:
    if not steps.stemmer:
        return None
    vocabulary, words = (
        examples.cut(steps.speller, pool=pool).vocabulary,
        examples.words(steps.speller, pool=pool),
    )
    return examples.remember(("stems", key, pool), lambda: steps.stems(vocabulary, words))


def mined_stop_list(examples: Examples, recipe: Recipe, rows: Array) -> StopList:
    speller = speller_for(examples.language.rules, recipe)

    def make() -> StopList:
        counts = examples.word_counts(speller, rows)
        return mine(counts, examples.cut(speller), rows, examples.truth, speller, examples.language)

    return examples.remember(("stop words", speller, rows.tobytes()), make)


def steps_for(examples: Examples, recipe: Recipe, rows: Array) -> Steps:
    mined, language = recipe.stop_words == "mined", examples.language
    stop_words = (
        mined_stop_list(examples, recipe, rows).words if mined else choices.stop_list(recipe, language)
    )
    return Steps(language.rules, recipe, _stemming(examples, recipe, rows)[0], stop_words)


def prepare(examples: Examples, recipe: Recipe, rows: Array) -> Prepared:
    steps, stems_key = steps_for(examples, recipe, rows), _stemming(examples, recipe, rows)[1]
    lines = choices.lexicon_lines(recipe, examples.language)
    encoder = examples.encoder(recipe.encoder)
    reader = Reader(steps, lines if recipe.classifier == "blend" else (), encoder)
    columns, letter_columns = Columns(), Columns()
    stems = _stems(examples, steps, stems_key, pool=False)
    features = reader.features(examples.texts, examples.cut(steps.speller), (columns, letter_columns), stems)
    heads = examples.remember(("heads", recipe.encoder), dict[bytes, tuple[Head, Array]])
    problem = Problem(features, columns.keys, len(letter_columns), examples.truth, heads=heads)
    if _counts_pool(recipe) and examples.pool:
        tokens = steps.apply(
            examples.cut(steps.speller, pool=True), _stems(examples, steps, stems_key, pool=True)
        )
        pool = extract(tokens, recipe, KeyIndex(columns.keys).find, Columns()).grams
        problem = replace(problem, pool_counts=np.bincount(pool.indices, pool.values, len(columns)))
    if recipe.classifier == "lexicon" and recipe.lexicon != "mined":
        problem = replace(problem, listed=_listed(examples, steps, lines, rows, features, columns))
    return Prepared(reader, problem, columns, letter_columns)


def _listed(
    examples: Examples,
    steps: Steps,
    lines: tuple[str, ...],
    rows: Array,
    features: Features,
    columns: Columns,
) -> Array:
    """Per column: is it an entry, preprocessed like the text? Inflections of scored or marked ones too."""
    graded = any("\t" in line for line in lines)
    entries = [entry for entry, score in zip(*scored(lines), strict=True) if score] if graded else lines
    bare = [" ".join(split_mark(word)[0] for word in entry.split()) for entry in entries]
    tokens = steps.apply(steps.speller.cut(Strings.of(bare)))
    words = tokens.vocabulary.keys[tokens.ids]
    forms = (term_keys(words, tokens.negated), term_keys(words, np.ones(len(words), np.bool_)))
    keys = np.concatenate([sequence_keys(form, tokens.offsets) for form in forms])
    listed = KeyIndex(keys).holds(columns.keys)
    marked = tuple(
        f"{entry}\t1" for entry, plain in zip(entries, bare, strict=True) if entry.split() != plain.split()
    )
    if graded or marked:
        cut = examples.cut(steps.speller)
        hits = lexicon(steps.speller, lines if graded else marked).find(cut)
        in_training = np.isin(np.arange(cut.rows), rows).repeat(np.diff(hits.offsets))
        found = np.zeros(len(cut.ids), np.bool_)
        found[hits.spans[in_training & (np.diff(hits.spans)[:, 0] == 1), 0]] = True
        origins = features.tokens.origins
        listed[features.unigrams[features.terms[found if origins is None else found[origins]]]] = True
    return listed
