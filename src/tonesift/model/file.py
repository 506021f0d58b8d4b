"""A model as a document and arrays, and back. docs/model-file.md describes the format."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tonesift.errors import ModelError
from tonesift.features.cues import CUES
from tonesift.kernels import Array
from tonesift.lang.language import Rules
from tonesift.lang.registry import language
from tonesift.learn.classifier import Classifier
from tonesift.learn.head import Head
from tonesift.learn.table import BLOCKS, Table
from tonesift.learn.tree import LEAF, Tree
from tonesift.model import archive, choices
from tonesift.model.encoder import Encoder
from tonesift.model.labeller import Source
from tonesift.model.migration import migrated
from tonesift.model.model import Model
from tonesift.model.reader import Reader
from tonesift.recipe import Recipe
from tonesift.text.steps import Steps

# The version of the code that cuts, stems, hashes and cues. A saved model must keep its own behaviour.
TEXT_RULES = 1

IN_FOLDER = "model.tonesift"
_MIXING = ("floors", "offsets", "mix", "bias")


def _halved(weights: Array) -> Array:
    with np.errstate(over="ignore"):
        half = weights.astype(np.float16)
    return half if np.array_equal(half, weights) else weights


def save(model: Model, path: str | os.PathLike[str]) -> None:
    steps, classifier = model.reader.steps, model.classifier
    if callable(model.recipe.stem):
        raise ModelError(
            "A model that stems with a function cannot be saved, as the file holds no code. Pickle it."
        )
    if odd := [label for label in model.classes if type(label) not in (str, int, float, bool)]:
        raise ModelError(f"The label {odd[0]!r} cannot be saved. Use strings, numbers or booleans.")
    document = {
        "text_rules": TEXT_RULES,
        "recipe": model.recipe.to_json(),
        "classes": model.classes,
        "source": model.source._asdict(),
        "unknown_share": model.unknown_share,
        "sharpness": classifier.sharpness,
        "encoder": model.reader.encoder and model.reader.encoder.to_json(),
        "tested": model.tested,
        "rules": asdict(steps.rules),
        "stemmer": choices.stemmer_name(model.recipe, language(model.lang)),
        "stemmer_lists": steps.stemmer and {name: list(words) for name, words in steps.stemmer.lists.items()},
        "stop_words": steps.stop_words,
        "lexicon": model.reader.lexicon_lines,
    }
    arrays = {"keys": model.keys, "letter_keys": model.letter_keys, "prior": classifier.prior}
    arrays |= {name: getattr(classifier.table, name) for name in _MIXING}
    arrays |= {name: _halved(getattr(classifier.table, name)) for name in BLOCKS}
    for part, fields in (("tree", classifier.tree), ("head", classifier.table.head)):
        arrays |= {f"{part}_{name}": array for name, array in (fields._asdict() if fields else {}).items()}
    archive.write(path, document, arrays)


def load(path: str | os.PathLike[str]) -> Model:
    """The model in a file, or in a study's folder."""
    path = Path(path, IN_FOLDER) if Path(path).is_dir() else path
    document, arrays = archive.read(path)
    if document.get("text_rules", TEXT_RULES) != TEXT_RULES:
        raise ModelError(f"{str(path)!r} uses text rules from a newer version: upgrade tonesift.")
    try:
        model = _build(*migrated(document, arrays))
        _check(model)
        if not model.reader.encoder:
            model.label_batch(["a"])  # Builds every look-up table, so a bad word list shows now.
    except archive.DAMAGE as error:
        raise archive.damaged(path, error) from None
    return model


def _build(document: dict[str, Any], arrays: dict[str, Array]) -> Model:
    recipe, rules = Recipe.of(document["recipe"]), Rules.from_json(document["rules"])
    name = document["stemmer"]
    stemmer = language(rules.code).stemmers[name](document["stemmer_lists"]) if name else None
    encoder = Encoder(**document["encoder"]) if recipe.encoder else None
    reader = Reader(
        Steps(rules, recipe, stemmer, tuple(document["stop_words"])), tuple(document["lexicon"]), encoder
    )
    head = Head(*(arrays[f"head_{name}"] for name in Head._fields)) if encoder else None
    table = Table(**{name: arrays[name] for name in (*BLOCKS, *_MIXING)}, head=head)
    tree = Tree(*(arrays[f"tree_{name}"] for name in Tree._fields)) if recipe.classifier == "c45" else None
    classifier = Classifier(recipe, table, arrays["prior"], float(document["sharpness"]), tree)
    tested = {int(column): str(name) for column, name in document["tested"].items()}
    keys, source = (arrays["keys"], arrays["letter_keys"]), Source(**document["source"])
    return Model(
        list(document["classes"]), reader, classifier, *keys, float(document["unknown_share"]), tested, source
    )


def _check(model: Model) -> None:
    """Compiled loops trust their indices, so every shape must agree before one runs."""
    table, tree, classes = model.classifier.table, model.classifier.tree, len(model.classes)
    weights = [getattr(table, name) for name in BLOCKS]
    columns = sum(array.shape[1] for array in weights) + (len(table.head.forms) if table.head else 0)
    inputs = columns + CUES * bool(model.reader.lexicon_lines)
    sound = {
        "weights": all(array.dtype == np.float32 and array.shape[2:] == (2,) for array in weights)
        and all((array[..., 1] >= 0).all() for array in weights),
        "keys": all(
            keys.dtype == np.uint64 and keys.shape == array.shape[:1]
            for keys, array in ((model.keys, table.grams), (model.letter_keys, table.letters))
        ),
        "numbers": all(
            part.dtype == np.float64 for part in (table.floors, table.offsets, table.mix, table.bias)
        ),
        "norms": table.floors.shape == table.offsets.shape == (columns,) and (table.floors > 0).all(),
        "mix": table.mix.shape == (inputs, classes) and table.bias.shape == (classes,),
        "classes": classes > 1 and model.classifier.prior.shape == (classes,),
        "columns": all(
            isinstance(name, str) for name in (*model.source.text_columns, model.source.label_column or "")
        )
        and isinstance(model.source.label_map or {}, dict),
        "calibration": 0 < model.classifier.sharpness < np.inf,
        "encoder's weights": not table.head or table.head.is_sound(),
        "tree's names": not tree or set(tree.feature.tolist()) <= {LEAF, *model.tested},
    }
    for part, is_sound in sound.items():
        if not is_sound:
            raise ValueError(f"its {part} do not fit the rest")
    if tree:
        tree.check(len(model.keys), classes)
