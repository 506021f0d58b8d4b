"""Running a study."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from tonesift.analysis.plan import make_plan
from tonesift.analysis.study import conduct
from tonesift.api.corpus import Corpus
from tonesift.api.models import combined
from tonesift.api.results import Study
from tonesift.errors import DataError
from tonesift.model.examples import Examples, labelled
from tonesift.model.validation import Runner
from tonesift.recipe import Recipe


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
        labels, lang, texts = texts.labels, lang or texts.lang, texts.texts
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
