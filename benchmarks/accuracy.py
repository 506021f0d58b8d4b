"""Macro-F1 beside five peers on the same folds, IMDB's test set, few rows, and the untrained lexicons."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from common import CORPORA, Data, arguments, header, load, macro_f1, out_of_fold, row
from peers import PEERS, sk_expert, vader

import tonesift
from tonesift.metrics import reliability

ENGLISH = ("en-uci-sentences", "en-rt-polarity", "en-blitzer-kitchen")


def scored(data: Data, **recipe: Any) -> tuple[float, float]:
    """Macro-F1 and the expected calibration error."""

    def answer(training: Data, texts: list[str]) -> list[tuple[str, float]]:
        model = tonesift.train(*training, **recipe)
        found = model.label(texts)
        return list(zip(model.names(found.predicted), found.confidence, strict=True))

    predicted, confidence = map(np.array, zip(*out_of_fold(data, answer), strict=True))
    return macro_f1(data.labels, predicted), reliability(confidence, predicted == np.array(data.labels))[
        "error"
    ]


def _peer_answers(peer: Any, training: Data, texts: list[str]) -> Any:
    return peer(training)(texts)


def table(folder: Path, peers: dict[str, Any]) -> None:
    header(
        "Corpus", *peers, *["Best peer"] * bool(peers), "tonesift", "Without the lexicon", "Calibration error"
    )
    rows = []
    for name in CORPORA:
        data = load(folder, name)
        theirs = [
            macro_f1(data.labels, out_of_fold(data, partial(_peer_answers, peer))) for peer in peers.values()
        ]
        ours, error = scored(data)
        rows.append(
            [*theirs, *([max(theirs)] if peers else []), ours, scored(data, lexicon="none")[0], error]
        )
        row(name, *rows[-1][:-1], f"{error:.3f}")
    *means, error = np.mean(rows, axis=0).tolist()
    row("mean", *means, f"{error:.3f}")


def imdb(folder: Path) -> None:
    model = tonesift.train(*load(folder, "en-imdb-train"))
    with tempfile.TemporaryDirectory() as scratch:
        model.save(path := Path(scratch, "imdb.tonesift"))
        found = tonesift.evaluate(tonesift.load(path), *load(folder, "en-imdb-test"))
        header("IMDB test accuracy", "Calibration error", "Model file")
        row(
            f"{100 * found.accuracy:.2f}",
            f"{found.calibration_error:.3f}",
            f"{path.stat().st_size / 1e6:.1f} MB",
        )


def few_rows(folder: Path) -> None:
    """Trained on 100 rows and tested on the rest: the mean over three draws and every corpus."""
    rng, found = np.random.default_rng(0), []
    for name in CORPORA:
        data = load(folder, name)
        for _ in range(3):
            place = rng.permutation(len(data.texts))
            training, test = data.take(place < 100), data.take((place >= 100) & (place < 1100))
            ours = tonesift.evaluate(tonesift.train(*training), *test)
            found.append(
                [
                    macro_f1(test.labels, sk_expert(training)(test.texts)),
                    100 * ours.macro_f1,
                    ours.calibration_error,
                ]
            )
    theirs, mine, error = np.mean(found, axis=0).tolist()
    header("Training rows", "sk expert", "tonesift", "Calibration error")
    row(100, theirs, mine, f"{error:.3f}")


def lexicons(folder: Path) -> None:
    header("No training", "VADER", "tonesift")
    english = []
    for name in (*ENGLISH, "tr-demirtas-products", "tr-demirtas-movie", "ar-nu-eg-binary", "ar-astd-binary"):
        data = load(folder, name)
        named = [{"pos": "positive", "neg": "negative"}[label] for label in data.labels]
        ours = 100 * tonesift.evaluate(tonesift.builtin(), data.texts, named).macro_f1
        if name in ENGLISH:
            english.append([macro_f1(data.labels, vader()(data.texts)), ours])
        row(name, english[-1][0] if name in ENGLISH else "", ours)
    row("mean of the English three", *np.mean(english, axis=0).tolist())


PARTS = {
    "peers": partial(table, peers=PEERS),
    "alone": partial(table, peers={}),
    "imdb": imdb,
    "few-rows": few_rows,
    "lexicons": lexicons,
}

if __name__ == "__main__":
    args = arguments(__doc__, list(PARTS))
    for part in args.only:
        if part != "alone" or "peers" not in args.only:
            PARTS[part](args.corpora)
