"""Labelling files batch by batch, in flat memory."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from tonesift import progress
from tonesift.data import columns
from tonesift.data.atomic import protect, replacing
from tonesift.data.batches import HEAD_ROWS
from tonesift.data.table import Table, open_table
from tonesift.data.writer import EXTENSIONS, open_writer
from tonesift.errors import DataError, TonesiftError
from tonesift.model.labeller import OTHER, Labeller, Predictions

_KEPT_TEXTS = 500  # to tell their language by
_WRITTEN_AS = {".json": ".jsonl", ".pq": ".parquet"} | dict.fromkeys(
    (".xls", ".xlsm", ".xlsb", ".ods"), ".xlsx"
)

# Runs `work(0)` to `work(count - 1)` somewhere, and yields each number with its result, in any order.
Spread: TypeAlias = Callable[[Callable[[int], Any], int], Generator[tuple[int, Any], None, None]]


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
        values: list[Any] = [predicted, found.confidence.round(4), found.known_words, *found.proba.T.round(4)]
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
        known_words, words = found.word_totals
        self.known_words += known_words
        self.words += words
        spread = texts[:: len(texts) // _KEPT_TEXTS + 1]
        self.texts += [text[:400] for text in spread[: _KEPT_TEXTS - len(self.texts)]]

    def merge(self, other: "Totals") -> None:
        for name in (each.name for each in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))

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
    if not given and model.source.texts_among(table.columns):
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
    first_texts = columns.joined_texts(table.first_batch, names)
    model.check(first_texts.filter(first_texts != "").head(HEAD_ROWS).to_list())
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


def output_names(sources: Sequence[Path], suffix: str | None = None) -> list[Path]:
    """Each input's own name, in its own format if we write it. Names that clash keep more of their paths."""
    whole = [Path(os.path.abspath(source)) for source in sources]  # noqa: PTH100 - a link keeps its own name
    if repeated := [path for path, count in Counter(whole).items() if count > 1]:
        raise DataError(f"{str(sources[whole.index(repeated[0])])!r} is given twice. Name each input once.")

    def name(path: Path, keep_extension: bool = False) -> str:
        unzipped = Path(path.stem if path.suffix.lower() == ".gz" else path.name)
        own = unzipped.suffix.lower()
        new = suffix or (own if own in EXTENSIONS else _WRITTEN_AS.get(own, ".csv"))
        return (path.name if keep_extension and path.suffix.lower() != new else unzipped.stem) + new

    shared = set.intersection(*(set(path.parents) for path in whole))
    folders = [Path(*path.parent.parts[max(len(shared), 1) :]) for path in whole]
    for keep_folder, keep_extension in ((False, False), (True, False), (True, True)):
        names = [
            (folder if keep_folder else Path()) / name(path, keep_extension)
            for folder, path in zip(folders, whole, strict=True)
        ]
        folded = [str(each).casefold() for each in names]  # as Windows and macOS compare them
        clash, count = Counter(folded).most_common(1)[0]
        if count == 1:
            return names
    first, second, *_ = (str(source) for source, each in zip(sources, folded, strict=True) if each == clash)
    raise DataError(f"{first!r} and {second!r} would both be written as {clash!r}. Rename one.")


class Labelled(NamedTuple):
    """One file of many. If it has an error, its output was left as it was."""

    totals: Totals
    summary: dict[str, Any]
    notices: list[str]
    error: str | None = None


@dataclass(frozen=True)
class Job:
    """How to label any file."""

    model: Labeller
    output: Output
    text: Sequence[columns.Column] = ()
    layout: Mapping[str, Any] = field(default_factory=dict)  # the options of `open_table`
    verbatim: bool = False

    def label(self, sources: Sequence[Path], drafts: Sequence[Path], number: int) -> Labelled:
        source, draft = sources[number], drafts[number]
        try:
            if unseen := [path for path in (source, draft.parent) if not path.exists()]:
                raise DataError(
                    f"Cannot see {str(unseen[0])!r}. Every worker must see the same paths as you."
                )
            table = open_table(source, **self.layout)
            names, notices = text_columns(table, self.model, self.text)
            totals = label_table(table, self.model, names, draft, self.output, verbatim=self.verbatim)
        except (TonesiftError, OSError) as error:
            return Labelled(Totals(), {}, [], str(error))
        summary = totals.summary(self.model)
        del totals.texts[_KEPT_TEXTS // len(sources) + 1 :]
        return Labelled(totals, summary, [*notices, *table.notices])


def _in_turn(work: Callable[[int], Any], count: int) -> Generator[tuple[int, Any], None, None]:
    return ((number, work(number)) for number in range(count))


def _check_paths(sources: Sequence[Path], targets: Sequence[Path]) -> None:
    for source in sources:
        if not (source.is_file() or source.is_dir()):
            raise DataError(f"There is no file {str(source)!r}. Check the path.")
    # An input may be a folder, which must not gain files.
    protect(sources, (path for target in targets for path in (target, *target.resolve().parents)))


@contextmanager
def _drafts_folder(folder: Path) -> Iterator[Path]:
    """Outputs are written here first, so whatever a dead worker leaves goes with it."""
    drafts = folder.absolute() / f".tonesift.{os.urandom(6).hex()}.part"
    try:
        drafts.mkdir(parents=True)
    except OSError as error:
        raise DataError(f"Cannot write to {str(folder)!r}: {error.strerror}. Name another with -o.") from None
    try:
        yield drafts
    finally:
        try:  # Under another name, a worker that is still running can add nothing to it.
            drafts = drafts.rename(drafts.with_suffix(".old"))
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def label_files(
    job: Job, sources: Sequence[Path], folder: Path, names: Sequence[Path], spread: Spread | None = None
) -> list[Labelled]:
    """Label each source into `folder / name`, whole or not at all. A bad file does not stop the others."""
    targets = [folder / name for name in names]
    _check_paths(sources, targets)
    found: dict[int, Labelled] = {}
    with _drafts_folder(folder) as scratch, progress.task("Labelling files", len(sources)) as advance:
        drafts = [scratch / f"{number}{name.suffix}" for number, name in enumerate(names)]
        work = partial(job.label, [source.absolute() for source in sources] if spread else sources, drafts)
        with closing((spread or _in_turn)(work, len(sources))) as results:
            for number, result in results:
                draft, target = drafts[number], targets[number]
                if result.error:
                    result = result._replace(error=result.error.replace(str(draft), str(target)))
                else:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with replacing(target) as temporary:
                        shutil.move(draft, temporary)
                found[number] = result
                advance(1)
    return [found[number] for number in range(len(sources))]
