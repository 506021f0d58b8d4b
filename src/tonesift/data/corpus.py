"""Read labelled texts, and account for every row that is left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tonesift.data import columns
from tonesift.data.columns import Column
from tonesift.data.filters import matching
from tonesift.data.labels import BLANK, DROPPED, LabelMap, clean_labels, look_like_ratings, wants_stars
from tonesift.data.limits import MAX_CLASSES
from tonesift.data.names import role_of, roles_of
from tonesift.data.raters import UNSETTLED, Agreement, vote
from tonesift.data.table import Layout, Source, Table, open_table
from tonesift.errors import DataError

_FEWEST_IDS = 10


@dataclass(frozen=True)
class Rows:
    """The usable rows of a labelled file."""

    texts: list[str] = field(repr=False)
    labels: list[Any] = field(repr=False)
    frame: pl.DataFrame = field(repr=False)
    row_numbers: list[int] = field(repr=False)
    text_columns: list[str]
    label_column: str  # "a,b,c" for raters; it can be passed back as `label`
    label_map: dict[str, Any]
    left_out: dict[str, int]
    agreement: Agreement | None
    notices: list[str]


def read_corpus(
    source: Source | Table,
    *,
    text: Column | Sequence[Column] = (),
    label: Column | Sequence[Column] | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    label_map: LabelMap | None = None,
    where: str | Sequence[str] = (),
    **layout: Unpack[Layout],
) -> Rows:
    """The texts and labels of a file, a folder, an opened table or, for "-", a table on standard input."""
    if isinstance(source, str) and source == "-" and not layout.get("format"):
        layout["format"] = "csv"
    table = (
        source if isinstance(source, Table) else open_table(source, encoding=encoding, sheet=sheet, **layout)
    )
    frame = table.read()
    if frame.is_empty():
        raise DataError(f"{table.name!r} has a header but no rows. Check the export that made it.")
    text_names = columns.text_columns(table, text)
    notices = [*table.notices, *columns.text_notices(table, text_names, guessed=not text)]
    label_names = (
        [_found_label(table, frame, text_names, label_map, notices)]
        if label is None
        else _given_labels(frame, text_names, label)
    )

    sieve = Sieve(frame.height)
    texts = columns.joined_texts(frame, text_names)
    no_text = ~texts.str.contains(r"\S").to_numpy()
    if no_text.any():
        sieve.drop("empty row", no_text & blank_rows(frame))
    sieve.drop("repeated header", repeats_header(frame, [*text_names, *label_names]))
    sieve.drop("totals row", is_totals_row(frame, texts, label_names[0], sieve.kept))
    sieve.drop("not matched by --where", ~matching(frame, where).to_numpy())
    sieve.drop("empty text", no_text)

    rated = [frame[name].filter(sieve.kept) for name in label_names]
    if len({cells.dtype for cells in rated}) > 1:
        rated = [columns.strings_of(cells) for cells in rated]
    cleaned = clean_labels(pl.concat(rated), label_map)
    votes = cleaned.codes.to_numpy().reshape(len(rated), -1)
    codes = np.zeros(frame.height, np.int32)
    codes[sieve.kept], agreement = vote(votes) if len(rated) > 1 else (votes[0], None)
    for reason, code in (
        ("blank label", BLANK),
        ("dropped by --map", DROPPED),
        ("raters disagree", UNSETTLED),
    ):
        sieve.drop(reason, codes == code)

    label_column = ",".join(label_names)
    labels = [cleaned.classes[code] for code in codes[sieve.kept].tolist()]
    if not labels:
        raise DataError(f"{table.name!r} has no usable rows ({sieve}). Check --text, --label and --map.")
    _check_classes(label_column, labels)
    notices += cleaned.notices
    if agreement:
        kappa = "" if agreement.kappa is None else f"; {agreement.method}'s kappa is {agreement.kappa:.2f}"
        notices.append(f"The {agreement.raters} raters agree {agreement.agreement:.0%} of the time{kappa}.")
    if sieve.left_out:
        notices.append(f"Left out {frame.height - len(labels):,} of {frame.height:,} rows ({sieve}).")
    return Rows(
        texts=texts.filter(sieve.kept).to_list(),
        labels=labels,
        frame=frame.filter(sieve.kept),
        row_numbers=(np.flatnonzero(sieve.kept) + table.first_row).tolist(),
        text_columns=text_names,
        label_column=label_column,
        label_map=cleaned.label_map,
        left_out=sieve.left_out,
        agreement=agreement,
        notices=notices,
    )


class Sieve:
    """The rows still kept, and the first reason for which each other one went."""

    def __init__(self, rows: int) -> None:
        self.kept = np.ones(rows, np.bool_)
        self.left_out: dict[str, int] = {}

    def drop(self, reason: str, rows: NDArray[np.bool_]) -> None:
        if count := int((rows & self.kept).sum()):
            self.left_out[reason] = count
            self.kept = self.kept & ~rows

    def __str__(self) -> str:
        return ", ".join(f"{reason}: {count:,}" for reason, count in self.left_out.items())


def _given_labels(frame: pl.DataFrame, text_names: list[str], given: Column | Sequence[Column]) -> list[str]:
    names = columns.label_columns(frame, given)
    if both := [name for name in names if name in text_names]:
        raise DataError(
            f"Column {both[0]!r} cannot be both the text and the label. Check --text and --label."
        )
    return names


def _found_label(
    table: Table, frame: pl.DataFrame, text_names: list[str], label_map: LabelMap | None, notices: list[str]
) -> str:
    search = columns.LabelSearch(frame, text_names)
    if found := (wants_stars(label_map) and search.rating(look_like_ratings)) or search.best():
        notices += [f"Label column: {found!r}.", *search.rival_notices([found])]
        return found
    if frame.width == 1:
        raise DataError(
            f"{table.name!r} has texts but no labels: it was read as one column. Add a column of labels, "
            "or name the character that separates the columns with --delimiter."
        )
    raise DataError(
        f"No column of {table.name!r} looks like labels. Name one with --label: {', '.join(frame.columns)}."
    )


def blank_rows(frame: pl.DataFrame) -> NDArray[np.bool_]:
    blank = np.ones(frame.height, np.bool_)
    for cells in frame:
        filled = (
            cells.str.contains(r"\S").fill_null(False) if cells.dtype == pl.String else cells.is_not_null()
        )
        blank &= ~filled.to_numpy()
    return blank


def repeats_header(frame: pl.DataFrame, names: list[str]) -> NDArray[np.bool_]:
    """Joining two exports leaves the second one's header, and perhaps its byte-order mark, among the rows."""
    same = [columns.strings_of(frame[name]).is_in([name, "\ufeff" + name]).fill_null(False) for name in names]
    return np.asarray(np.logical_and.reduce([each.to_numpy() for each in same]))


def is_totals_row(
    frame: pl.DataFrame, texts: pl.Series, label: str, kept: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """A last row that says "Total" in place of a text or a label, and whose label no other row has."""
    totals = np.zeros(frame.height, np.bool_)
    if kept.any():
        last, labels = int(np.flatnonzero(kept)[-1]), columns.strings_of(frame[label])
        says_so = ["total"] in (roles_of(texts[last]), roles_of(labels[last] or ""))
        totals[last] = says_so and labels.is_unique()[last]
    return totals


def _check_classes(name: str, labels: list[Any]) -> None:
    classes = list(dict.fromkeys(labels))
    shown = ", ".join(repr(str(each)[:30]) for each in classes[:3])
    fewest = 3 if role_of(name) == "id" else _FEWEST_IDS
    if len(classes) >= fewest and len(classes) > 0.8 * len(labels):
        raise DataError(
            f"Column {name!r} looks like an id, not a label: it has {len(classes):,} different values in "
            f"{len(labels):,} rows ({shown}, ...). Name the column of classes with --label."
        )
    if len(classes) > MAX_CLASSES:
        raise DataError(
            f"Column {name!r} has {len(classes):,} classes ({shown}, ...); the limit is {MAX_CLASSES}. "
            "Name another with --label, or merge classes with --map."
        )
