"""Tables 6 to 17 of Parlar 2019 and its analysis of variance, with a column for each corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from tonesift.analysis import leak
from tonesift.analysis.presets.anova import Anova
from tonesift.analysis.presets.parlar import ALL_FEATURES, Design, Grid
from tonesift.analysis.presets.parts import Cell, Part, classifier_title, curve, table
from tonesift.analysis.study import Findings
from tonesift.learn.sample import Sample
from tonesift.model.choices import resolve
from tonesift.model.examples import Examples
from tonesift.model.prepare import prepare, steps_for
from tonesift.recipe import PATTERNS, Recipe
from tonesift.text.strings import Strings

Runs: TypeAlias = Mapping[str, tuple[Design, Findings]]  # by the corpus's name
Results: TypeAlias = dict[tuple[Cell, ...], dict[tuple[str, str], dict[str, Any]]]

_STEPS = ("No.", "PN", "SR", "ST")
_STEPS_NOTE = "PN keeps the 13 punctuation patterns, SR removes stop words, and ST stems."
_SELECTION_NOTE = (
    "Features are ranked inside each fold. The paper's QER has no floor; with one, a feature is ranked only "
    "if about √n / 4 of the n training rows hold it, which may leave fewer than were asked for."
)
_LEAKY = "leaky (inflated)"
_PAPER_TABLES = {"naive-bayes": "7 and 11", "smo": "8 and 12", "c45": "9 and 13"}


def _results(runs: Runs, grid: Callable[[Design], Grid]) -> Results:
    """A row's heading -> (corpus, classifier) -> its entry in `recipes`. A language may lack some rows."""
    found: Results = {}
    for name, (design, findings) in sorted(runs.items(), key=lambda run: -len(grid(run[1][0]))):
        for heading, places in grid(design).items():
            entries = {(name, each): findings.data["recipes"][place] for each, place in places.items()}
            found.setdefault(heading, {}).update(entries)
    return found


def _classifiers(results: Results) -> list[str]:
    return list(dict.fromkeys(classifier for row in results.values() for _, classifier in row))


def _scores(
    runs: Runs, results: Results, key: str, part: Part, sources: Mapping[str | None, str]
) -> Iterator[Part]:
    """`part` with scores: a column for each classifier, or with several corpora a table for each."""
    classifiers, leaky = _classifiers(results), f"leaky_{key}"
    leaks = any(leaky in entry for row in results.values() for entry in row.values())
    for only in classifiers if len(runs) > 1 else [None] * bool(results):
        columns = [
            (name if only else classifier_title(classifier), (name, classifier), field)
            for name in runs
            for classifier in ([only] if only else classifiers)
            for field in ([key, leaky] if leaks else [key])
        ]
        source = sources.get(only, sources[None])
        yield table(
            f"{part['name']}-{only}" if only else part["name"],
            f"{part['title']}{f', {classifier_title(only)}' if only else ''} ({source})",
            [
                *part["columns"],
                *(name if field == key else f"{name}, {_LEAKY}" for name, _, field in columns),
            ],
            (
                [*heading, *(row.get(column, {}).get(field) for _, column, field in columns)]
                for heading, row in results.items()
            ),
            f"{part['note']} {leak.WARNING}" if leaks else part["note"],
        )


def _selected(examples: Examples, recipe: Recipe, stop_words: Any) -> list[tuple[list[str], int]]:
    """The stop words, then the patterns: those selected from all rows, and how many the corpus has."""
    reader, problem, columns, _ = prepare(examples, recipe, examples.rows)
    listing = resolve(replace(recipe, stop_words=stop_words), examples.language)
    listed = Strings.of(steps_for(examples, listing, examples.rows).stop_words)
    stopped = {
        words[0] for words in reader.steps.apply(reader.steps.speller.cut(listed)).tolist() if len(words) == 1
    }
    words = np.unique(problem.features.unigrams)
    names = problem.features.names(columns, words)
    chosen = Sample(problem, examples.rows).chosen(recipe)[words]
    found = []
    for wanted in (stopped, set(PATTERNS)):
        present = [at for at, name in enumerate(names) if name in wanted]
        found.append((sorted(names[at] for at in present if chosen[at]), len(present)))
    return found


def _selected_tables(runs: Runs, key: str) -> Iterator[Part]:
    counts: list[list[Cell]] = []
    lists: list[list[Cell]] = []
    for name, (design, findings) in runs.items():
        entries, trial = findings.data["recipes"], findings.trial
        for method in dict.fromkeys(method for method, size in design.selections if size != ALL_FEATURES):
            sweep = [places[design.lead] for (own, _), places in design.selections.items() if own == method]
            best = max(sweep, key=lambda place: entries[place][key])
            found = _selected(trial.examples, trial.plan.recipes[best], design.stop_words)
            numbers = (number for words, total in found for number in (len(words), total))
            counts.append([name, method, entries[best]["features"], *numbers])
            lists.append([name, method, *(" ".join(words) for words, _ in reversed(found))])
    if counts:
        note = "Of a model trained on all rows, at the size that scored best in the folds."
        columns = (
            "Features",
            "Stop words selected",
            "Stop words in all",
            "Patterns selected",
            "Patterns in all",
        )
        title = "stop words and punctuation patterns were selected"
        yield table(
            "selected-counts", f"How many {title} (Table 16)", ("Corpus", "Method", *columns), counts, note
        )
        yield table(
            "selected-words",
            f"Which {title} (Table 17)",
            ("Corpus", "Method", "Patterns", "Stop words"),
            lists,
            note,
        )


def _anova_tables(runs: Runs, results: Results, key: str) -> Iterator[Part]:
    """Corpora are the observations, or else the folds of the one corpus."""
    classifiers, several = _classifiers(results), len(runs) > 1
    shared = {heading[0]: row for heading, row in results.items() if len(row) == len(runs) * len(classifiers)}
    if len(shared) < 2:
        return
    designs = {"one-way": False, "blocked by corpus": True} if several else {"one-way": False}
    rows: list[Sequence[Cell]] = []
    pairs = []
    for classifier in classifiers:
        entries = [[row[name, classifier] for name in runs] for row in shared.values()]
        scores = np.array(
            [[each[key] for each in row] if several else row[0]["fold_scores"] for row in entries]
        )
        for name, blocked in designs.items():
            anova = Anova.of(scores, blocked=blocked)
            rows.append((classifier_title(classifier), name, anova.f, anova.df, anova.error_df, anova.p))
        pairs.append(anova.tukey())
    note = (
        "Each corpus is one observation. One-way counts a corpus's difficulty as noise; blocking does not."
        if several
        else "Each fold is one observation. Folds share training rows, so p is only a rough guide."
    )
    yield table(
        "anova", "ANOVA of the combinations", ("Classifier", "Design", "F", "df", "Error df", "p"), rows, note
    )
    headings = (f"{classifier_title(each)}, {part}" for each in classifiers for part in ("B - A", "p"))
    yield table(
        "tukey",
        "Tukey's test of each pair of combinations",
        ("A", "B", *headings),
        (
            [*pair, *(value for test in tests for value in test)]
            for pair, *tests in zip(combinations(shared, 2), *pairs, strict=True)
        ),
        f"From the ANOVA that is {list(designs)[-1]}. Each p allows for the number of pairs.",
    )


def _curves(runs: Runs, results: Results, key: str, score: str) -> Iterator[Part]:
    for name, (design, _) in runs.items():
        series: dict[str, dict[Cell, float]] = {}
        for (method, size), row in list(results.items())[1:]:
            entry, whole = row[name, design.lead], results["", ALL_FEATURES][name, design.lead]
            series.setdefault(ALL_FEATURES, {})[size] = whole[key]
            series.setdefault(str(method), {})[size] = entry[key]
            if f"leaky_{key}" in entry:
                series.setdefault(f"{method}, {_LEAKY}", {})[size] = entry[f"leaky_{key}"]
        if series:
            title = f"Feature selection with {classifier_title(design.lead)}" + f": {name}" * (len(runs) > 1)
            yield curve(title, "Features kept", score, series)


def report(runs: Runs) -> tuple[list[Part], list[Part]]:
    """The tables and the curves."""
    design, findings = next(iter(runs.values()))
    key, score = findings.trial.metric.key, findings.trial.metric.title
    main, subsets = _results(runs, lambda each: each.combinations), _results(runs, lambda each: each.subsets)
    selections = _results(runs, lambda each: each.selections)
    counts = (
        [*heading, *(row.get((name, design.lead), {}).get("features") for name in runs)]
        for heading, row in main.items()
    )
    named = score[0].upper() + score[1:]
    tables = [
        table("features", "Features of each combination (Table 6)", (*_STEPS, *runs), counts, _STEPS_NOTE),
        *_scores(
            runs,
            main,
            key,
            table("combinations", f"{named} of each combination", _STEPS, (), _STEPS_NOTE),
            {None: "Tables 7-9 and 11-13"}
            | {each: f"Tables {numbers}" for each, numbers in _PAPER_TABLES.items()},
        ),
        *_scores(
            runs,
            subsets,
            key,
            table("punctuation", f"{named} with some of the punctuation", ("No.", "Patterns kept"), ()),
            {None: "Table 10"},
        ),
        *_scores(
            runs,
            selections,
            key,
            table(
                "selection", f"{named} after feature selection", ("Method", "Features"), (), _SELECTION_NOTE
            ),
            {None: "Tables 14 and 15"},
        ),
        *_selected_tables(runs, key),
        *_anova_tables(runs, main, key),
    ]
    if findings.data["test"]:
        tested = {heading: {at: each["test"] for at, each in row.items()} for heading, row in main.items()}
        part = table("test", f"{named} of each combination", _STEPS, (), _STEPS_NOTE)
        tables += _scores(runs, tested, key, part, {None: "on the test rows"})
    return tables, list(_curves(runs, selections, key, score))
