"""Labelling a file batch by batch, in flat memory."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from tonesift import progress
from tonesift.data import columns
from tonesift.data.table import Table
from tonesift.data.writer import open_writer
from tonesift.errors import DataError
from tonesift.model.labeller import OTHER, Labeller, Predictions

_KEPT_TEXTS = 500  # to tell their language by


@dataclass(frozen=True)
class Output:
    """The columns that labelling adds."""

    prefix: str = ""
    proba: bool = False
    min_confidence: float = 0.0  # Below it, `predicted` is left empty.

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise DataError(
                f"--min-confidence is a fraction from 0 to 1, such as 0.8, not {self.min_confidence}."
            )

    def names(self, model: Labeller) -> list[str]:
        probabilities = [f"proba_{label}" for label in model.classes] if self.proba else []
        return [self.prefix + name for name in ("predicted", "confidence", "known_words", *probabilities)]

    def check(self, model: Labeller, existing: Sequence[str]) -> None:
        if taken := [name for name in self.names(model) if name in existing]:
            raise DataError(
                f"The input already has a column {taken[0]!r}. Add a --prefix such as new_ to keep both."
            )

    def columns(self, model: Labeller, found: Predictions) -> list[pl.Series]:
        uniform = len(set(map(type, model.classes))) == 1 and not model.answers_other
        classes = model.classes if uniform else [*map(str, model.classes), OTHER]
        unsure = np.flatnonzero(found.confidence < self.min_confidence)
        predicted = pl.Series(classes).gather(found.predicted).scatter(unsure, None)
        values = [predicted, found.confidence.round(4), found.known_words, *found.proba.T.round(4)]
        return [pl.Series(name, cells) for name, cells in zip(self.names(model), values, strict=False)]


@dataclass
class Totals:
    """What a run has labelled so far."""

    rows: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    unsure: int = 0
    no_known_words: int = 0
    known_words: int = 0
    words: int = 0
    guarded: int = 0
    texts: list[str] = field(default_factory=list)

    def add(self, model: Labeller, texts: list[str], found: Predictions, output: Output) -> None:
        sure = found.predicted[found.confidence >= output.min_confidence]
        places, counts = np.unique(sure, return_counts=True)
        self.counts.update(dict(zip(map(str, model.names(places)), counts.tolist(), strict=True)))
        self.rows += len(texts)
        self.unsure += len(texts) - len(sure)
        self.no_known_words += int(np.count_nonzero(found.known_words == 0))
        self.known_words += int(found.known_words.sum())
        self.words += int(found.words.sum())
        spread = texts[:: len(texts) // _KEPT_TEXTS + 1]
        self.texts += [text[:400] for text in spread[: _KEPT_TEXTS - len(self.texts)]]

    def summary(self, model: Labeller) -> dict[str, Any]:
        counts = {**dict.fromkeys(map(str, model.classes), 0), **self.counts}
        doubt = model.doubt(self.texts, self.known_words, self.words)
        return {
            "rows": self.rows,
            "classes": counts,
            "shares": {label: count / max(self.rows, 1) for label, count in counts.items()},
            "below_min_confidence": self.unsure,
            "no_known_words": self.no_known_words,
            "unknown_word_share": 1 - self.known_words / self.words if self.words else 0.0,
            "guarded_cells": self.guarded,
            "warnings": [doubt] if doubt else [],
        }


def text_columns(
    table: Table, model: Labeller, given: Sequence[columns.Column] = ()
) -> tuple[list[str], list[str]]:
    """The given columns, or else the model's own if the table has them, or else a guess; and notices."""
    remembered = list(model.source.text_columns)
    if not given and remembered and set(remembered) <= set(table.columns):
        return remembered, [f"Text from {', '.join(map(repr, remembered))}, as in training."] * (
            len(table.columns) > 1
        )
    names = columns.text_columns(table, given)
    notices = columns.text_notices(table, names, guessed=not given)
    if not given and len(remembered) > 1:
        notices.append(
            f"The model was trained on {', '.join(map(repr, remembered))} joined; this file lacks some."
        )
    return names, notices


def label_table(
    table: Table,
    model: Labeller,
    names: Sequence[str],
    target: str | os.PathLike[str] | None,
    output: Output,
    *,
    verbatim: bool = False,
) -> Totals:
    """Write every row of the table with its label. No target is standard output."""
    output.check(model, table.columns)
    model.check(columns.texts_of(table.head, names))
    totals = Totals()
    with (
        open_writer(target, like=table, verbatim=verbatim) as writer,
        progress.task("Labelling", None) as advance,
    ):
        for frame in table.batches():
            texts = columns.texts_of(frame, names)
            found = model.label(texts)
            writer.write(frame.hstack(output.columns(model, found)))
            totals.add(model, texts, found, output)
            advance(len(texts))
    totals.guarded = writer.guarded
    return totals
