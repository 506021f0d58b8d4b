"""A score taken apart again, token by token."""

import html
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tonesift.features.cues import CUES, cues
from tonesift.features.extract import Features
from tonesift.features.sparse import fold
from tonesift.kernels import Array
from tonesift.learn.classifier import Classifier, leaf_scores, tree_values
from tonesift.text.strings import Strings
from tonesift.text.tokens import Tokens

ENCODER_LINE = "(the encoder)"


class Contribution(NamedTuple):
    word: str  # as typed; or a tree's test; or the encoder
    value: float
    start: int | None = None  # `text[start:end]` is the word
    end: int | None = None


@dataclass(frozen=True)
class Explanation:
    """`bias` plus the values of `words` is `score`: the score of `label`, before calibration."""

    text: str
    label: Any
    confidence: float
    known_words: int
    score: float
    bias: float
    words: list[Contribution]

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "words": [word._asdict() for word in self.words]}

    def _repr_html_(self) -> str:
        rows = [*self.words, Contribution("(bias)", self.bias), Contribution("(score)", self.score)]
        cells = "".join(
            f"<tr><td><bdi>{html.escape(row.word)}</bdi></td><td>{row.value:+.3f}</td></tr>" for row in rows
        )
        return (
            f"<table><caption>{html.escape(str(self.label))}, {self.confidence:.0%}</caption>{cells}</table>"
        )


def _gram_shares(classifier: Classifier, features: Features, effects: Array) -> Array:
    """Per token. A feature's part is split evenly among its occurrences, and an n-gram's among its words."""
    tokens, counts = len(features.terms), features.grams
    values = features.weighted(classifier.recipe.weighting).values.astype(np.float64)
    parts = classifier.table.grams[counts.indices, :, 0] @ effects * values / counts.values
    order = counts.indices.argsort()
    known, parts = np.append(-1, counts.indices[order]), np.append(0, parts[order])

    def part(columns: Array) -> Array:
        return parts[known.searchsorted(columns)]

    owners = np.arange(len(features.spread) - 1).repeat(np.diff(features.spread))
    shares: Array = np.bincount(owners, part(features.term_columns)).astype(np.float64)[features.terms]
    for more in range(features.phrases.shape[1]):
        starts = np.arange(max(tokens - more - 1, 0))
        for step in range(more + 2):
            shares[starts + step] += part(features.phrases[starts, more]) / (more + 2)
    return shares


def _linear(
    classifier: Classifier, features: Features, cut: Tokens, side: int
) -> tuple[Array, float, list[Contribution]]:
    table, mix = classifier.table, classifier.table.mix[:, side]
    sums = table.sums(features, np.arange(1), classifier.recipe.weighting)[0]
    effects = mix[: len(sums)] / np.sqrt(sums[:, 1] + table.floors)
    grams, letters = table.grams.shape[1], table.grams.shape[1] + table.letters.shape[1]
    shares = _gram_shares(classifier, features, effects[:grams])
    if features.words:
        by_term = fold(features.letters, table.letters)[:, :, 0] @ effects[grams:letters]
        shares += (by_term / np.bincount(features.terms))[features.terms]
    by_token = np.zeros(len(cut.ids))
    by_token[slice(None) if features.tokens.origins is None else features.tokens.origins] = shares
    if features.hits:
        by_hit = cues(features.hits, cut.offsets, each_hit=True) @ mix[-CUES:]
        for (start, end), value in zip(features.hits.spans.tolist(), by_hit.tolist(), strict=True):
            by_token[start:end] += value / (end - start)
    whole = [Contribution(ENCODER_LINE, float(sums[letters:, 0] @ effects[letters:]))] if table.head else []
    return by_token, float(table.bias[side] + table.offsets @ mix[: len(sums)]), whole


def _path(
    classifier: Classifier, features: Features, side: int, names: dict[int, str]
) -> tuple[float, list[Contribution]]:
    assert classifier.tree
    steps = classifier.tree.path(*tree_values(classifier.table, features, classifier.recipe.weighting)[1:])
    scores = leaf_scores(np.array([classifier.tree.shares(0), *(step.shares for step in steps)]))[:, side]
    tests = [
        f"{names[step.column]}: {'present' if step.above else 'absent'}"
        if step.threshold == 0
        else f"{names[step.column]}: {'more than' if step.above else 'at most'} {step.threshold:.3g}"
        for step in steps
    ]
    return float(scores[0]), list(map(Contribution, tests, np.diff(scores).tolist()))


def contributions(
    classifier: Classifier, features: Features, text: Strings, cut: Tokens, side: int, names: dict[int, str]
) -> tuple[float, list[Contribution]]:
    """The bias and the contributions to one class's score, for one text that was cut with spans."""
    if classifier.tree:
        return _path(classifier, features, side, names)
    by_token, bias, whole = _linear(classifier, features, cut, side)
    assert cut.spans is not None
    characters = np.append(0, (text.data & 0xC0 != 0x80).cumsum())[cut.spans].tolist()
    typed = text.tolist()[0]
    words = [
        Contribution(typed[start:end], value, start, end)
        for (start, end), value in zip(characters, by_token.tolist(), strict=True)
    ]
    return bias, words + whole
