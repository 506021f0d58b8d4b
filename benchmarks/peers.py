"""The peers. Each is trained by a call, which returns a function from texts to labels."""

import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from common import Data
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

Predict = Callable[[list[str]], Sequence[str]]


def sk_default(data: Data) -> Predict:
    return make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0)).fit(*data).predict


def sk_expert(data: Data) -> Predict:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    svm = LinearSVC(C=0.5, class_weight="balanced", random_state=0)
    return make_pipeline(make_union(words, letters), svm).fit(*data).predict


def nbsvm(data: Data) -> Predict:
    """After Wang and Manning 2012, one class against the rest."""
    vectorizer = CountVectorizer(ngram_range=(1, 2), binary=True, token_pattern=r"\w+|[^\w\s]")
    matrix, labels = vectorizer.fit_transform(data.texts), np.array(data.labels)
    classes, machines = np.unique(labels), []
    for label in classes:
        inside, outside = (
            1 + np.asarray(matrix[rows].sum(axis=0)) for rows in (labels == label, labels != label)
        )
        ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
        svm = LinearSVC(class_weight="balanced", random_state=0)
        machines.append((ratios, svm.fit(normalize(matrix.multiply(ratios).tocsr()), labels == label)))

    def predict(texts: list[str]) -> Sequence[str]:
        new = vectorizer.transform(texts)
        scores = [svm.decision_function(normalize(new.multiply(ratios).tocsr())) for ratios, svm in machines]
        return list(classes[np.argmax(scores, axis=0)])

    return predict


def for_fasttext(texts: Sequence[str]) -> list[str]:
    """Lower-cased, with punctuation split off."""
    return [" ".join(re.findall(r"\w+|[^\w\s]", text.lower())) for text in texts]


def fasttext_model(data: Data) -> Any:
    import fasttext

    classes, order = sorted(set(data.labels)), np.random.default_rng(0).permutation(len(data.texts))
    lines = [
        f"__label__{classes.index(label)} {text}\n"
        for text, label in zip(for_fasttext(data.texts), data.labels, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(lines[row] for row in order), encoding="utf-8")
        return fasttext.train_supervised(
            str(path), epoch=25, lr=0.5, wordNgrams=2, dim=10, thread=2, verbose=0
        )


def fasttext_peer(data: Data) -> Predict:
    model, classes = fasttext_model(data), sorted(set(data.labels))
    return lambda texts: [
        classes[int(best[0].removeprefix("__label__"))] for best in model.predict(for_fasttext(texts))[0]
    ]


def microtc_peer(data: Data) -> Predict:
    from microtc.textmodel import TextModel

    model = TextModel(token_list=[-2, -1, 2, 3, 4]).fit(data.texts)
    svm = LinearSVC(class_weight="balanced", random_state=0).fit(model.transform(data.texts), data.labels)
    return lambda texts: svm.predict(model.transform(texts))


def vader() -> Predict:
    """Positive or negative; a tie is negative, which suits it better."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    scores = SentimentIntensityAnalyzer().polarity_scores
    return lambda texts: ["pos" if scores(text)["compound"] > 0 else "neg" for text in texts]


PEERS = {
    "sk default": sk_default,
    "sk expert": sk_expert,
    "NBSVM": nbsvm,
    "fastText": fasttext_peer,
    "microTC": microtc_peer,
}
