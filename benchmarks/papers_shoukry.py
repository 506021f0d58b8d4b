"""docs/shoukry-2012.md. Every result that the page states is computed here."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from common import load
from papers_page import PUBLISHED, VISIBLE, points, render, table, tables_of, verdict

import tonesift
from tonesift.kernels import Array

CORPORA = ("ar-nu-eg-binary", "ar-astd-binary")
# Each stage's table for the SVM and for semantic orientation. The paper has no `stem=light`.
STAGES = {
    "Raw": ("table-2", "table-7"),
    "Normalised": ("table-3", "table-8"),
    "Egyptian stemmer": ("table-4", "table-9"),
    "Tashaphyne": ("table-5", "table-10"),
    "`stem=light`": ("table-5-2", "table-10-2"),
    "Egyptian stemmer, stop words removed": ("table-6", None),
}
RAW, NORMALISED, EGYPTIAN, TASHAPHYNE, LIGHT, STOPPED = range(6)


def tashaphyne() -> Callable[[str], str]:
    from tashaphyne.stemming import ArabicLightStemmer

    stemmer, lock = ArabicLightStemmer(), Lock()

    @cache
    def stem(word: str) -> str:
        with lock:  # It keeps the word that it is working on.
            return str(stemmer.light_stem(word))

    return stem


def measure(folder: Path) -> list[dict[str, Any]]:
    pool, stemmers, found = load(folder, "ar-egyptian-pool").texts, [False, True, tashaphyne(), "light"], []
    for name in CORPORA:
        texts, labels = load(folder, name)
        result = tonesift.study(
            texts, labels, lang="ar", preset="shoukry2012", vary={"stem": stemmers}, pool=pool
        )
        found.append({**result.data, "stop_list": tonesift.stopwords(texts, labels, lang="ar", pool=pool)})
    return found


def _figures(found: list[dict[str, Any]], approach: int, column: int) -> Array:
    """(the paper and then each corpus, stages, the table's rows)."""
    names = [pair[approach] for pair in STAGES.values() if pair[approach]]
    ours = np.array(
        [[[row[column] for row in tables_of(data)[name]["rows"]] for name in names] for data in found]
    )
    lacking = [np.nan] * ours.shape[-1]
    return np.array(
        [[PUBLISHED["shoukry"].get(name.removeprefix("table-"), lacking) for name in names], *ours]
    )


def _claims(svm: Array, orientation: Array) -> Iterator[tuple[str, ...]]:
    mean, accuracy = svm.mean(axis=2), orientation[..., 0]
    for claim, change in {
        "Preprocessing helps the SVM (best of Table 6 against best of Table 2)": svm[:, STOPPED].max(axis=1)
        - svm[:, RAW].max(axis=1),
        "Normalising helps": mean[:, NORMALISED] - mean[:, RAW],
        "The Egyptian stemmer helps": mean[:, EGYPTIAN] - mean[:, NORMALISED],
        "It beats Tashaphyne": mean[:, EGYPTIAN] - mean[:, TASHAPHYNE],
        "Removing stop words helps": mean[:, STOPPED] - mean[:, EGYPTIAN],
        "After stemming, bigrams help": svm[:, EGYPTIAN, 1] - svm[:, EGYPTIAN, 0],
        "Preprocessing helps semantic orientation": accuracy[:, EGYPTIAN] - accuracy[:, RAW],
        "There too the Egyptian stemmer beats Tashaphyne": accuracy[:, EGYPTIAN] - accuracy[:, TASHAPHYNE],
        "The SVM beats semantic orientation, each at its best": svm[:, STOPPED].max(axis=1)
        - accuracy[:, EGYPTIAN],
    }.items():
        yield claim, *map(points, change), verdict(change[1:] >= VISIBLE)


def _beside(figures: Array, approach: int) -> str:
    rows = []
    for (stage, names), values in zip(STAGES.items(), figures.transpose(1, 0, 2), strict=False):
        cells = [None if np.isnan(each).any() else tuple(each.tolist()) for each in values]
        rows.append([str(names[approach]).split("-")[1] if cells[0] else None, stage, *cells])
    return table(("Table", "Stage", "Paper", *CORPORA), rows)


def _interval(effect: Mapping[str, Any]) -> str:
    return f"{points(effect['delta'])} ({points([effect['low'], effect['high']])}), {effect['verdict']}"


def page(found: list[dict[str, Any]]) -> str:
    svm, orientation = _figures(found, 0, 1), _figures(found, 1, -1)
    steps = zip(*(data["effects"] for data in found), strict=True)
    lists = [data["stop_list"] for data in found]
    bands = [{band["low"]: band for band in each["bands"]} for each in lists]
    return render(
        "papers_shoukry.md.j2",
        claims=table(("The paper's finding", "Paper", *CORPORA, "Reproduces"), _claims(svm, orientation)),
        effects=table(
            ("Step", *CORPORA),
            (
                [step[0]["title"].replace("with stem", "with Tashaphyne"), *map(_interval, step)]
                for step in steps
            ),
        ),
        svm=_beside(svm, 0),
        orientation=_beside(orientation, 1),
        bands=table(
            ("Uses, from", *CORPORA),
            (
                [
                    low,
                    *(
                        (own[low]["words"], len(own[low]["candidates"]) * own[low]["kept"])
                        if low in own
                        else None
                        for own in bands
                    ),
                ]
                for low in sorted({low for own in bands for low in own}, reverse=True)
            ),
        ),
        stop_words=[len(each["words"]) for each in lists],
        corpora=dict(zip(CORPORA, found, strict=True)),
    )
