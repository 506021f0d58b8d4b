"""docs/parlar-2019.md. Every result that the page states is computed here."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from common import Data, load
from papers_page import PUBLISHED, VISIBLE, cell, points, render, table, tables_of, verdict

import tonesift
from tonesift.analysis.presets.parts import classifier_title
from tonesift.kernels import Array

DOMAINS = ("books", "dvd", "electronics", "kitchen")
CORPORA = {
    "en": ("en-pang-lee", *(f"en-blitzer-{domain}" for domain in DOMAINS)),
    "tr": ("tr-demirtas-movie", "tr-demirtas-products"),
}
NAMES = ("EN movie", "EN books", "EN DVD", "EN electronics", "EN kitchen", "TR movie", "TR products")
CLASSIFIERS = ("naive-bayes", "smo", "c45")
SIZES = (500, 1000, 1500, 2000, 2500, 3000)
PER_CLASS, SHUFFLED_SIZE = 700, 2500


def as_in_the_paper(folder: Path, name: str) -> Data:
    """The paper's counts fit 700 + 700 of each English product corpus."""
    data = load(folder, name)
    if "blitzer" not in name:
        return data
    rng, labels = np.random.default_rng(0), np.array(data.labels)
    drawn = [rng.permutation(np.flatnonzero(labels == label))[:PER_CLASS] for label in np.unique(labels)]
    return data.take(np.isin(np.arange(len(labels)), np.concatenate(drawn)))


def measure(folder: Path) -> dict[str, Any]:
    found: dict[str, Any] = {"tables": {}, "shuffled": [], "corpora": []}
    for lang, names in CORPORA.items():
        corpora = {name: as_in_the_paper(folder, name) for name in names}
        result = tonesift.study(corpora, lang=lang, preset="parlar2019", show_leak=True)
        found["tables"][lang] = tables_of(result.data)
        for texts, labels in corpora.values():
            found["corpora"].append(tonesift.inspect(texts, labels, lang=lang))
            # With the paper's combination 6, on labels that mean nothing.
            recipe = next(
                each["recipe"] for each in result.recipes if each["recipe"]["keep"] == SHUFFLED_SIZE
            )
            shuffled = np.random.default_rng(0).permutation(labels)
            (entry,) = tonesift.study(texts, shuffled, lang=lang, recipe=recipe, show_leak=True).recipes
            found["shuffled"].append((entry["weighted_f1"], entry["leaky_weighted_f1"]))
    return found


def _ours(found: Mapping[str, Any], name: str, headings: int) -> Array:
    """A table of the preset without its headings, with the two languages side by side."""
    return np.hstack(
        [[row[headings:] for row in tables[name]["rows"]] for tables in found["tables"].values()]
    )


def _published(name: str) -> Array:
    """In our columns: the mean of the four Turkish product domains stands beside our merged corpus."""
    turkish = np.array(PUBLISHED["parlar"]["tr"][name])
    english = PUBLISHED["parlar"]["en"].get(name, np.full(turkish.shape, None))
    return np.column_stack([english, turkish[:, 0], turkish[:, 1:].mean(axis=1).astype(turkish.dtype)])


def _beside(heading: str, labels: Any, *layers: Array) -> str:
    rows = zip(labels, np.stack(layers, axis=-1).tolist(), strict=True)
    return table((heading, *NAMES), ([label, *map(tuple, row)] for label, row in rows))


def _step(scores: Array, done: list[int]) -> Array:
    """Per corpus: the mean change from a step, given the combinations that do it."""
    chosen = np.isin(np.arange(1, 9), done)
    change: Array = scores[:, chosen].mean(axis=(0, 1)) - scores[:, ~chosen].mean(axis=(0, 1))
    return change


def _claims(paper: Array, ours: Array) -> Iterator[tuple[str, ...]]:
    """Both are (classifiers, combinations, corpora)."""
    english, turkish = slice(0, 5), slice(5, 7)
    stop, stem, punctuation = [1, 2, 3, 4], [3, 4, 7, 8], [1, 3, 5, 7]
    for claim, done, corpora, test in (
        ("Removing stop words hurts", stop, slice(7), lambda change: change <= -VISIBLE),
        ("Stemming costs English 2 points or more", stem, english, lambda change: change <= -0.02),
        ("Stemming hurts Turkish", stem, turkish, lambda change: change <= -VISIBLE),
        (
            "Dropping punctuation changes under a point",
            punctuation,
            slice(7),
            lambda change: abs(change) < 0.01,
        ),
    ):
        theirs, mine = (_step(scores, done)[corpora] for scores in (paper, ours))
        yield claim, points(theirs), points(mine), verdict(test(mine))
    theirs, mine = (np.isin(scores.max(axis=0).argmax(axis=0), (4, 5)) for scores in (paper, ours))
    yield "The best cell is combination 5 or 6", f"{theirs.sum()} of 7", f"{mine.sum()} of 7", verdict(mine)
    theirs, mine = (scores[2].max(axis=0) - scores[:2].max(axis=1).min(axis=0) for scores in (paper, ours))
    yield "C4.5 is behind both other classifiers", points(theirs), points(mine), verdict(mine <= -VISIBLE)
    theirs, mine = ((scores[0].max(axis=0) - scores[1].max(axis=0))[turkish] for scores in (paper, ours))
    yield "Naive Bayes beats the SVM on Turkish", points(theirs), points(mine), verdict(mine >= VISIBLE)


def _anova(found: Mapping[str, Any]) -> str:
    rows = []
    for lang, tables in found["tables"].items():
        pair = next(row for row in tables["tukey"]["rows"] if row[:2] == ["5", "6"])
        tests = tables["anova"]["rows"]
        for plain, blocked, p in zip(tests[::2], tests[1::2], pair[3::2], strict=True):
            both = (f"F({df}, {error}) = {f:.2f}, p = {cell(p)}" for *_, f, df, error, p in (plain, blocked))
            rows.append((lang.upper(), plain[0], *(each.replace("= .000", "< .001") for each in both), p))
    return table(("Language", "Classifier", "One-way", "Blocked by corpus", "Tukey's p, 5 against 6"), rows)


def _selected(found: Mapping[str, Any]) -> str:
    ours = [row[2:] for each in found["tables"].values() for row in each["selected-counts"]["rows"][::2]]
    published = PUBLISHED["parlar"]
    theirs = [*published["en"]["selected"], published["tr"]["selected"][0], [None] * 5]
    return table(
        (
            "Corpus",
            "Features",
            "Stop words selected",
            "Stop words in all",
            "Patterns selected",
            "Patterns in all",
        ),
        ([name, *zip(*pair, strict=True)] for name, *pair in zip(NAMES, theirs, ours, strict=True)),
    )


def page(found: Mapping[str, Any]) -> str:
    paper = np.array([_published(each) for each in CLASSIFIERS])
    ours = np.array([_ours(found, f"combinations-{each}", 4) for each in CLASSIFIERS])
    selection, whole = _ours(found, "selection-naive-bayes", 2)[1:].astype(float), ours[0, 5]
    plain, floored, leaky = selection[:6, ::2], selection[6:, ::2], selection[:6, 1::2]
    published, shuffled = _published("selection"), np.array(found["shuffled"])
    at = SIZES.index(SHUFFLED_SIZE)
    gain = plain.max(axis=0) - whole
    claims = [
        *_claims(paper, ours),
        (
            "QER, at its best size, beats all features",
            points(published.max(axis=0) - paper[0, 5]),
            points(gain),
            verdict(gain >= VISIBLE),
        ),
    ]
    gaps = ours[:, 5, :5] - paper[:, 5, :5]
    numbers = range(1, 9)
    lists = next(row for row in found["tables"]["en"]["selected-words"]["rows"] if "electronics" in row[0])
    return render(
        "papers_parlar.md.j2",
        claims=table(("The paper's finding", "Paper", "Here", "Reproduces"), claims),
        gaps=gaps,
        size=SHUFFLED_SIZE,
        close=int((abs(gaps) <= 0.03).sum()),
        sizes=table(
            ("", *NAMES),
            [
                ("Rows", *(each["rows"] for each in found["corpora"])),
                ("Words", *(each["statistics"]["words"] for each in found["corpora"])),
            ],
        ),
        features=_beside("No.", numbers, _published("features"), _ours(found, "features", 4)),
        scores={
            classifier_title(each): _beside("No.", numbers, *pair)
            for each, *pair in zip(CLASSIFIERS, paper, ours, strict=True)
        },
        subsets=_beside(
            "No.",
            ("6¹", "6²", "6³"),
            _published("punctuation"),
            _ours(found, "punctuation-naive-bayes", 2)[1:4],
        ),
        selection=_beside("Features", SIZES, published, leaky, plain),
        whole=_beside("", ["All features"], paper[0, 5:6], ours[0, 5:6]),
        floor=_beside("Features", SIZES, plain, floored),
        shuffled=_beside("", [f"{SHUFFLED_SIZE:,} features"], shuffled[None, :, 1], shuffled[None, :, 0]),
        shuffled_range=[(cell(float(column.min())), cell(float(column.max()))) for column in shuffled.T],
        gains=table(
            ("", "English", "Turkish"),
            (
                (name, points(change[:5]), points(change[5:]))
                for name, change in {
                    "The paper": published[at] - paper[0, 5],
                    "Ranked on all rows, test rows included (inflated)": leaky[at] - whole,
                    "Ranked inside each fold": plain[at] - whole,
                    "Ranked inside each fold, with a floor": floored[at] - whole,
                }.items()
            ),
        ),
        floor_gain=floored - plain,
        floor_wins=int((floored > plain).sum()),
        floor_best=floored.max(axis=0) - whole,
        selected=_selected(found),
        electronics={"patterns": lists[2] or "none", "words": ", ".join(lists[3].split())},
        anova=_anova(found),
        significant={
            lang: [sum(row[-1] < 0.05 for row in tables["anova"]["rows"][design::2]) for design in (0, 1)]
            for lang, tables in found["tables"].items()
        },
    )
