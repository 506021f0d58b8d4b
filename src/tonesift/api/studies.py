"""Running a study."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from tonesift.analysis import leak
from tonesift.analysis.plan import make_plan
from tonesift.analysis.presets.registry import preset_named
from tonesift.analysis.study import Findings, conduct
from tonesift.analysis.trial import stratified
from tonesift.api.corpus import Corpus
from tonesift.api.models import combined
from tonesift.api.results import Study
from tonesift.errors import DataError, RecipeError, TonesiftError
from tonesift.model.examples import Examples, labelled
from tonesift.model.validation import Runner
from tonesift.recipe import Recipe

Labelled: TypeAlias = Corpus | tuple[Iterable[Any], Iterable[Any]]

_ONLY = "This corpus"
_OF_EACH = ("rows", "lang", "best", "effects", "recipes")


class Comparison(Study):
    """A preset on several corpora. It is the first one's study, and `studies` has every one by name."""

    def __init__(self, findings: Mapping[str, Findings]) -> None:
        self.studies = {name: Study(each) for name, each in findings.items()}
        super().__init__(next(iter(findings.values())))
        for name, each in findings.items():
            each.data["name"] = name
        self.data["corpora"] = [
            {"name": name, **{key: each.data[key] for key in _OF_EACH}} for name, each in findings.items()
        ]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """The first corpus's files, and each other's in a folder under `corpora`."""
        super().save(folder)
        for number, (name, each) in list(enumerate(self.studies.items(), 1))[1:]:
            each.save(Path(folder, "corpora", re.sub(r"\W+", "-", f"{number} {name[:60]}")))


def study(
    texts: Iterable[Any] | Corpus | Mapping[str, Labelled],
    labels: Iterable[Any] | None = None,
    *,
    lang: str | None = None,
    vary: Mapping[str, Iterable[Any] | str] | None = None,
    preset: str | None = None,
    show_leak: bool = False,
    folds: int | None = None,
    metric: str | None = None,
    test: Labelled | None = None,
    seed: int = 0,
    pool: Iterable[Any] | None = None,
    recipe: Recipe | Mapping[str, Any] | None = None,
    runner: Runner | None = None,
    **keys: Any,
) -> Study:
    """Measure which steps help, and train the best recipe. Recipe keys such as `stem=True` pin a choice.

    Given a corpus in place of texts and labels, the results name its rows and the model its columns.
    `preset` runs a paper's experiments, and parlar2019 also takes a dict of corpora by name.
    `show_leak` adds the inflated score that ranking features on all rows would give.
    """
    chosen = None if preset is None else preset_named(preset)
    sources, pinned = _sources(texts, labels), combined(recipe, keys)
    if len(sources) > 1 and not (chosen and chosen.compares_corpora):
        raise RecipeError(
            "Only --preset parlar2019 compares several corpora. Add it, or study one at a time."
        )
    if len(sources) > 1 and test is not None:
        raise RecipeError("A test set belongs to one corpus. Leave out --test, or study one at a time.")
    if not (test is None or isinstance(test, Corpus) or (isinstance(test, tuple | list) and len(test) == 2)):
        raise DataError("test must be a corpus from tonesift.read, or a tuple of texts and labels.")
    fold_count = (chosen.folds if chosen else 5) if folds is None else folds
    pool = list(pool) if pool is not None and iter(pool) is pool else pool  # Each corpus reads it.

    # Every corpus is checked before any is run.
    jobs = {}
    for name, source in sources.items():
        try:
            examples = _examples(source, lang, pool, seed)
            design = chosen.design(examples.language, pinned, vary or {}) if chosen else None
            plan = design.plan if design else make_plan(examples.language, pinned, vary or {})
            if len(sources) > 1:
                stratified(examples, fold_count)
        except TonesiftError as error:
            if len(sources) == 1:
                raise
            raise type(error)(f"{name}: {error}") from None
        if show_leak:
            leak.selecting(plan)
        jobs[name] = source if isinstance(source, Corpus) else None, examples, design, plan

    runs = {}
    for name, (corpus, examples, design, plan) in jobs.items():
        findings = conduct(
            examples,
            plan,
            fold_count=fold_count,
            metric_name=metric or (chosen.metric if chosen else "macro-f1"),
            test=None if test is None else _test_rows(test),
            row_numbers=np.array(corpus.row_numbers)[examples.positions] if corpus else None,
            runner=runner,
        )
        findings.data["reading"] = corpus and corpus.reading()
        findings.data["name"] = findings.data["command"] = findings.data["preset"] = None
        if corpus:
            findings.model.source = corpus.source
        if show_leak:
            leak.add_leak(findings)
        runs[name] = design, findings
    if chosen:
        chosen.add_results(runs)
    return Comparison({name: each for name, (_, each) in runs.items()}) if len(runs) > 1 else Study(findings)


def _sources(texts: Any, labels: Iterable[Any] | None) -> dict[str, Labelled]:
    if isinstance(texts, Corpus):
        if labels is not None:
            raise DataError("A corpus has its own labels. To use others, pass corpus.texts with them.")
        return {_ONLY: texts}
    if labels is not None:
        return {_ONLY: (texts, labels)}
    if isinstance(texts, Sequence) and all(isinstance(each, Corpus) for each in texts):
        texts = {f"Corpus {number}": each for number, each in enumerate(texts, 1)}
    if not (isinstance(texts, Mapping) and texts):
        raise DataError("A study needs labels: tonesift.study(texts, labels).")
    for name, each in texts.items():
        if not (isinstance(each, Corpus) or (isinstance(each, tuple) and len(each) == 2)):
            raise DataError(f"{name!r} must be a corpus from tonesift.read, or a tuple of texts and labels.")
    return {str(name): each for name, each in texts.items()}


def _examples(source: Labelled, lang: str | None, pool: Iterable[Any] | None, seed: int) -> Examples:
    if isinstance(source, Corpus):
        return Examples.of(source.texts, source.labels, lang or source.lang, pool, seed)
    return Examples.of(*source, lang, pool, seed)


def _test_rows(test: Labelled) -> tuple[list[str], list[Any], Any]:
    texts, labels, rows = (
        (test.texts, test.labels, test.row_numbers) if isinstance(test, Corpus) else labelled(*test)
    )
    if not texts:
        raise DataError("The test set has no rows with both a text and a label.")
    return texts, labels, np.array(rows)
