"""Running a study, and saving what it found."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tonesift.analysis.plan import make_plan
from tonesift.analysis.study import Findings, conduct
from tonesift.api.corpus import Corpus
from tonesift.api.models import combined
from tonesift.api.record import Record
from tonesift.data.atomic import replacing
from tonesift.data.writer import open_writer
from tonesift.errors import DataError, nearest
from tonesift.model.examples import Examples, labelled
from tonesift.model.validation import Runner
from tonesift.recipe import Recipe
from tonesift.report import words


class Study:
    """`recipes`, `effects` and `best` are parts of `data`, which is what results.json holds."""

    def __init__(self, findings: Findings) -> None:
        self.data, self.model, self._rows = findings.data, findings.model, findings.tables
        self.recipes = list(map(Record, self.data["recipes"]))
        self.effects = list(map(Record, self.data["effects"]))
        self.best = Record(self.data["best"])

    def __repr__(self) -> str:
        return "\n".join(words.verdict(self.data))

    def frame(self, name: str = "recipes") -> pl.DataFrame:
        """A table of the report, or the per-row `predictions`. `.to_pandas()` converts it."""
        if name not in self._rows:
            raise DataError(f"There is no table {name!r}. {nearest(name, self._rows)}")
        return pl.DataFrame(
            {
                key: list(cells) if getattr(cells, "dtype", None) == np.object_ else cells
                for key, cells in self._rows[name].items()
            },
            strict=False,
        )

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write report.html, results.json, model.tonesift, recipe.json and the tables."""
        folder = make_folder(folder)
        if not callable(self.model.recipe.stem):
            self.model.save(folder / "model.tonesift")
        for name, content in (("results.json", self.data), ("recipe.json", self.data["best"]["recipe"])):
            with replacing(folder / name) as temporary:
                temporary.write_text(json.dumps(content, indent=1, default=str) + "\n", encoding="utf-8")
        for name in self._rows:
            with open_writer(folder / f"{name}.csv") as writer:
                writer.write(self.frame(name))


def check_folder(folder: Path) -> None:
    """Fail before the work, not after it, and leave nothing behind."""
    nearest_existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if not nearest_existing.is_dir() or not os.access(nearest_existing, os.W_OK):
        raise DataError(
            f"Cannot write to {str(folder)!r}: it is not in a writable folder. Name another with -o."
        )


def make_folder(folder: str | os.PathLike[str]) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(
            f"Cannot make the folder {str(folder)!r}: {error.strerror}. Name another with -o."
        ) from None
    return Path(folder)


def study(
    texts: Iterable[Any] | Corpus,
    labels: Iterable[Any] | None = None,
    *,
    lang: str | None = None,
    vary: Mapping[str, Iterable[Any] | str] | None = None,
    folds: int | None = None,
    metric: str | None = None,
    test: tuple[Iterable[Any], Iterable[Any]] | Corpus | None = None,
    seed: int = 0,
    pool: Iterable[Any] | None = None,
    recipe: Recipe | Mapping[str, Any] | None = None,
    runner: Runner | None = None,
    **keys: Any,
) -> Study:
    """Measure which steps help, and train the best recipe. Recipe keys such as `stem=True` pin a choice.

    Given a corpus in place of texts and labels, the results name its rows and the model its columns.
    """
    corpus = texts if isinstance(texts, Corpus) else None
    if isinstance(texts, Corpus):
        texts, labels, lang = texts.texts, texts.labels, lang or texts.lang
    if labels is None:
        raise DataError("A study needs labels: tonesift.study(texts, labels).")
    examples = Examples.of(texts, labels, lang, pool, seed)
    findings = conduct(
        examples,
        make_plan(examples.language, combined(recipe, keys), vary or {}),
        fold_count=5 if folds is None else folds,
        metric_name=metric or "macro-f1",
        test=None if test is None else _test_rows(test),
        row_numbers=np.array(corpus.row_numbers)[examples.positions] if corpus else None,
        runner=runner,
    )
    findings.data["reading"] = corpus and corpus.reading()
    findings.data["name"] = findings.data["command"] = None
    if corpus:
        findings.model.source = corpus.source
    return Study(findings)


def _test_rows(test: tuple[Iterable[Any], Iterable[Any]] | Corpus) -> tuple[list[str], list[Any], Any]:
    texts, labels, rows = (
        (test.texts, test.labels, test.row_numbers) if isinstance(test, Corpus) else labelled(*test)
    )
    if not texts:
        raise DataError("The test set has no rows with both a text and a label.")
    return texts, labels, np.array(rows)
