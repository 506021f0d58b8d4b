"""A fitted recipe."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tonesift.errors import DataError, nearest
from tonesift.features.extract import Features, Numbering
from tonesift.kernels import Array
from tonesift.lang.registry import UNKNOWN, language
from tonesift.learn.classifier import Classifier, Verdicts
from tonesift.model.columns import as_texts
from tonesift.model.detect import detect, language_shares
from tonesift.model.explain import Explanation, contributions
from tonesift.model.labeller import Labeller, Predictions, Source
from tonesift.model.reader import Reader
from tonesift.recipe import Recipe
from tonesift.text.keys import KeyIndex
from tonesift.text.tokens import encode

_DRIFT = 0.2  # how far the share of unknown words may rise above training's
_FOREIGN, _JUDGED_TEXTS = 0.2, 200  # the share of another language that is worth a warning, in a sample
_ENCODED_AT_ONCE = 10_000
_FEWEST_WORDS = 20  # to judge that share by


@dataclass(eq=False, repr=False)
class Model(Labeller):
    """Made by `tonesift.train`, `tonesift.study` or `tonesift.load`. Safe to share between threads."""

    classes: list[Any]
    reader: Reader
    classifier: Classifier
    keys: Array  # of the table's rows
    letter_keys: Array
    unknown_share: float = 1.0  # of words, as expected in new text like the training rows
    tested: dict[int, str] = field(default_factory=dict)  # the names of the features that a tree tests
    source: Source = field(default_factory=Source)

    def __post_init__(self) -> None:
        self.lang = self.reader.steps.rules.code

    @property
    def recipe(self) -> Recipe:
        return self.classifier.recipe

    @property
    def untrained(self) -> bool:
        return len(self.keys) == 0 and len(self.classifier.table.floors) == 0

    @property
    def answers_other(self) -> bool:
        return self.recipe.classifier == "lexicon"

    @property
    def features(self) -> int:
        return len(self.keys) + len(self.letter_keys)

    def __repr__(self) -> str:
        return f"<tonesift model: {self.lang}, {self.classes}, {self.features:,} features, {self.recipe}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_numberings"}

    @cached_property
    def _numberings(self) -> tuple[Numbering, Numbering]:
        return KeyIndex(self.keys).find, KeyIndex(self.letter_keys).find

    def _judge(self, features: Features) -> tuple[Verdicts, Array]:
        verdicts = self.classifier.judge(features, np.arange(features.tokens.rows))
        return verdicts, self.classifier.proba(verdicts)

    def label_batch(self, texts: list[str]) -> Predictions:
        cut = self.reader.steps.speller.cut(encode(texts))
        verdicts, proba = self._judge(self.reader.features(texts, cut, self._numberings))
        return Predictions(verdicts.predicted, proba, verdicts.scores, verdicts.known_words, verdicts.words)

    def _in_batches(self, texts: list[str]) -> Predictions:
        if not (self.reader.encoder and texts):
            return super()._in_batches(texts)
        # Encoding is slow and its vectors are large: do each distinct text once, and only so many at a time.
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        distinct, rows = list(places), [places[text] for text in texts]
        starts = range(0, len(distinct), _ENCODED_AT_ONCE)
        parts = [self.label_batch(distinct[start : start + _ENCODED_AT_ONCE]) for start in starts]
        return Predictions(*(np.concatenate(part)[rows] for part in zip(*parts, strict=True)))

    def explain(self, text: str, label: Any = None) -> Explanation:
        texts = as_texts([text])
        encoded = encode(texts)
        cut = self.reader.steps.speller.cut(encoded, spans=True)
        features = self.reader.features(texts, cut, self._numberings)
        verdicts, proba = self._judge(features)
        side = int(proba[0].argmax() if verdicts.blind[0] else verdicts.predicted[0])
        if label is None:
            label = self.names(verdicts.predicted)[0]
        elif label in self.classes:
            side = self.classes.index(label)
        else:
            raise DataError(
                f"The model has no class {label!r}. {nearest(str(label), map(str, self.classes))}"
            )
        bias, words = contributions(self.classifier, features, encoded, cut, side, self.tested)
        confidence, known, score = (
            proba[0, side].item(),
            verdicts.known_words.item(),
            verdicts.scores[0, side].item(),
        )
        return Explanation(texts[0], label, confidence, known, score, bias, words)

    def doubt(self, texts: Sequence[str], known_words: int, words: int) -> str | None:
        unknown = 1 - known_words / max(words, 1)
        usual = self.unknown_share
        if words < _FEWEST_WORDS or unknown <= usual + _DRIFT / 10:
            return None
        drifted, own = unknown > usual + min(_DRIFT, (1 - usual) / 2), language(self.lang).name
        if drifted and (found := detect(texts)) not in (self.lang, UNKNOWN):
            return (
                f"These texts look like {language(found).name}, but the model is for {own}, "
                "so its labels mean little. Train a model on their language."
            )
        shares = language_shares(texts[:: len(texts) // _JUDGED_TEXTS + 1])
        if others := [
            code for code in shares if code not in (self.lang, UNKNOWN) and shares[code] >= _FOREIGN
        ]:
            return (
                f"About {shares[others[0]]:.0%} of these texts look like {language(others[0]).name}, but the "
                f"model is for {own}, so their labels mean little."
            )
        if not drifted:
            return None
        return (
            f"The vocabulary has drifted: {unknown:.0%} of these words are unknown to the model, "
            f"against about {usual:.0%} in text like its training rows. Check its labels, or retrain it."
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file of data only, whole or not at all."""
        from tonesift.model.file import save  # That module needs this class.

        save(self, path)
