"""The rows to summarise, and which of them are negative."""

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from tonesift import progress
from tonesift.data import columns
from tonesift.data.columns import Column
from tonesift.data.corpus import Sieve, blank_rows, is_totals_row, repeats_header
from tonesift.data.filters import matching
from tonesift.data.labels import (
    BLANK,
    DROPPED,
    LabelMap,
    clean_labels,
    label_key,
    look_like_ratings,
    wants_stars,
)
from tonesift.data.names import polarity, role_of, roles_of, words_of
from tonesift.data.raters import UNSETTLED, vote
from tonesift.data.table import Table
from tonesift.errors import DataError, nearest
from tonesift.kernels import Array
from tonesift.model.builtin import builtin
from tonesift.model.labeller import OTHER, Labeller

_BATCH_ROWS, _SAMPLE_ROWS, _SEARCHED_ROWS = 100_000, 2000, 10_000
_NO_LABEL = {"blank label": BLANK, "dropped by --map": DROPPED, "raters disagree": UNSETTLED}


@dataclass(frozen=True)
class Labelling:
    """What the user said about the labels."""

    label: Column | Sequence[Column] | None
    label_map: LabelMap | None
    negative: Sequence[Any]
    model: Labeller | None
    lang: str | None


class Reviews:
    """A table's rows on their way to a summary. Those with a label but no text count too."""

    def __init__(
        self,
        table: Table,
        axes: Sequence[str],
        text: Column | Sequence[Column],
        where: str | Sequence[str],
        labelling: Labelling,
    ) -> None:
        self.frame, self._labelling = table.read(), labelling
        if self.frame.is_empty():
            raise DataError(f"{table.name!r} has a header but no rows. Check the export that made it.")
        self.notices = list(table.notices)
        self.label_columns = self._label_columns(axes)
        self.text_columns = self._text_columns(table, axes, text)
        self._name, self._first_row = table.name, table.first_row
        self._texts = (
            columns.joined_texts(self.frame, self.text_columns)
            if self.text_columns
            else pl.repeat("", self.frame.height, eager=True)
        )
        self.sieve = sieve = Sieve(self.frame.height)
        no_text = ~self._texts.str.contains(r"\S").to_numpy()
        if no_text.any():
            sieve.drop("empty row", no_text & blank_rows(self.frame))
        sieve.drop("repeated header", repeats_header(self.frame, [*self.text_columns, *axes]))
        for name in dict.fromkeys([*axes, self.frame.columns[0]]):
            sieve.drop("totals row", is_totals_row(self.frame, self._texts, name, sieve.kept))
        sieve.drop("not matched by --where", ~matching(self.frame, where).to_numpy())
        if not self.label_columns:
            sieve.drop("empty text", no_text)
        self._check_some_left()

    def column(self, name: str) -> pl.Series:
        return self.frame[name].filter(self.sieve.kept)

    @property
    def texts(self) -> pl.Series:
        return self._texts.filter(self.sieve.kept)

    @property
    def row_numbers(self) -> Array:
        return np.flatnonzero(self.sieve.kept) + self._first_row

    def label(self) -> tuple[Array, dict[str, Any]]:
        """Leave out the rows with no label. Which of the others are negative, and how that was decided."""
        cells = [columns.strings_of(self.column(name)) for name in self.label_columns] or [self._predicted()]
        cleaned = clean_labels(pl.concat(cells), self._labelling.label_map)
        votes = cleaned.codes.to_numpy().reshape(len(cells), -1)
        codes = np.zeros(self.frame.height, np.int32)
        codes[self.sieve.kept] = vote(votes)[0] if len(cells) > 1 else votes[0]
        for reason, code in _NO_LABEL.items():
            self.sieve.drop(reason, codes == code)
        self._check_some_left()
        negative = _negative_classes(cleaned.classes, self._labelling.negative)
        self.notices += [each for each in cleaned.notices if "look like ratings" not in each]
        if self.sieve.left_out:
            total = self.frame.height
            self.notices.append(
                f"Left out {total - self.sieve.kept.sum():,} of {total:,} rows ({self.sieve})."
            )
        model = self._labelling.model
        return np.isin(codes[self.sieve.kept], list(map(cleaned.classes.index, negative))), {
            "source": "column"
            if self.label_columns
            else "model"
            if model and not model.untrained
            else "lexicon",
            "column": ",".join(self.label_columns) or None,
            "negative": negative,
            "not_negative": [each for each in cleaned.classes if each not in negative],
        }

    def _check_some_left(self) -> None:
        if not self.sieve.kept.any():
            raise DataError(
                f"{self._name!r} has no usable rows ({self.sieve}). Check --text, --label and --map."
            )

    def _label_columns(self, axes: Sequence[str]) -> list[str]:
        """Empty if a model or the lexicon is to label the texts."""
        given, frame = self._labelling, self.frame
        if given.label is not None and given.model:
            raise DataError("The labels can come from --label or from --model, not both. Leave one out.")
        if given.label is not None:
            return columns.label_columns(frame, given.label)
        if given.model:
            return []
        if wants_stars(given.label_map) and (
            rated := columns.LabelSearch(frame.head(_SEARCHED_ROWS), axes).rating(look_like_ratings)
        ):
            return [rated]
        if "predicted" in frame.columns:
            return ["predicted"]
        found = columns.find_label(frame.head(_SEARCHED_ROWS), axes, by_shape=False)
        if given.label_map or given.negative:
            if not found:
                raise DataError(
                    f"No column looks like labels. Name one with --label: {', '.join(frame.columns)}."
                )
            return [found]
        if found and any(map(polarity, frame[found].unique(maintain_order=True).head(1000))):
            return [found]
        if found:
            how = "--map stars" if role_of(found) == "rating" else "--negative LABEL"
            self.notices.append(f"Column {found!r} is not used. To use it, pass --label {found!r} {how}.")
        return []

    def _text_columns(self, table: Table, axes: Sequence[str], given: Column | Sequence[Column]) -> list[str]:
        if given:
            return columns.text_columns(table, given)
        model = self._labelling.model
        if model and (remembered := model.source.texts_among(table.columns)):
            return remembered
        rest = replace(table, load=lambda: iter([table.first_batch.drop({*axes, *self.label_columns})]))
        with suppress(*[DataError] if self.label_columns else []):
            names = columns.text_columns(rest)
            self.notices += columns.text_notices(rest, names)
            return names
        self.notices.append("No column looks like text, so there are no phrases or examples.")
        return []

    def _predicted(self) -> pl.Series:
        lang, texts = self._labelling.lang, self.texts
        model = self._labelling.model or builtin(lang)
        sample = texts.gather_every(len(texts) // _SAMPLE_ROWS + 1).to_list()
        model.check(sample)
        predicted, totals = [], np.zeros(2, np.int64)
        with progress.task("Labelling", len(texts)) as advance:
            for start in range(0, len(texts), _BATCH_ROWS):
                found = model.label(texts.slice(start, _BATCH_ROWS).to_list())
                predicted.append(found.predicted)
                totals += found.word_totals
                advance(len(found.predicted))
        if doubt := model.doubt(sample, *totals.tolist()):
            self.notices.append(f"Warning: {doubt}")
        return pl.Series([*map(str, model.classes), OTHER]).gather(np.concatenate(predicted))


def _negative_classes(classes: Sequence[Any], named: Sequence[Any]) -> list[Any]:
    """Those that the user named, or else those whose names say so. A bare number says nothing."""
    by_key = {label_key(each): each for each in classes}
    for name in named:
        if label_key(name) not in by_key:
            raise DataError(
                f"--negative {name!r} is not a label. {nearest(str(name), map(str, classes[:20]))}"
            )
    if named:
        return list(dict.fromkeys(by_key[label_key(name)] for name in named))
    negative = [each for each in classes if polarity(each) == "negative"]
    unknown = [str(each) for each in classes if not polarity(each)]
    # Beside "negative", "mixed" is plainly something else, but "very negative" and "awful" are not.
    if doubtful := [name for name in unknown if not negative or _sounds_negative(name)]:
        shown = [name[:30] for name in sorted(doubtful)[:6]]
        both = " ".join(f"--negative {shlex.quote(str(name))}" for name in (*negative, shown[0]))
        raise DataError(
            f"Cannot tell whether these labels are negative: {', '.join(map(repr, shown))}. Pass --map stars "
            f"for ratings, or name each negative label, as in {both}."
        )
    return negative


def _sounds_negative(name: str) -> bool:
    if roles_of(name) == ["polarity"]:  # "mixed" and "irrelevant", which the lexicon takes for blame
        return False
    spoken = re.sub("[-_]", " ", name)
    return "negative" in (*map(polarity, words_of(name)), *builtin().predict([spoken]))
