"""Speed beside the peers, in one run. Each time is a median: wall time, and CPU time in brackets."""

import re
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import Stemmer
from common import TURKISH, Data, Time, arguments, corpus_path, header, load, race, row
from peers import fasttext_model, for_fasttext, sk_default, vader
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

import tonesift
from tonesift.analysis import trial
from tonesift.analysis.plan import make_plan
from tonesift.metrics import Metric
from tonesift.model.examples import Examples

EIGHT = {"punctuation": ["keep", "drop"], "stop_words": ["keep", "remove"], "stem": [False, True]}
COMMAND = str(Path(sys.executable).with_name("tonesift"))


def compare(work: str, peer: str, theirs: Time, ours: Time) -> None:
    ratio = theirs.wall / ours.wall
    row(work, peer, theirs, ours, f"{ratio:.1f}x as fast" if ratio >= 1 else f"{1 / ratio:.1f}x the time")


def labelling(folder: Path) -> None:
    jobs = {
        "en-imdb-test": (["en-imdb-train"], ["en-imdb-test"]),
        "the Egyptian pool": (["ar-nu-eg"], ["ar-egyptian-pool"]),
        "the Turkish corpora": (["tr-demirtas-products"], TURKISH),
    }
    for name, (training, labelled) in jobs.items():
        data, texts = load(folder, *training), load(folder, *labelled).texts
        model, peer, lowered = tonesift.train(*data), fasttext_model(data), for_fasttext(texts)
        model.predict(data.texts[:9])
        times = race(partial(peer.predict, lowered), partial(model.predict, texts), rounds=9)
        compare(f"label {name} ({len(texts):,} texts)", "fastText", *times)


def lexicon(folder: Path) -> None:
    texts, peer, model = load(folder, "en-rt-polarity").texts, vader(), tonesift.builtin("en")
    model.predict(["warm"])
    compare(
        "label en-rt-polarity, no training",
        "VADER",
        *race(lambda: peer(texts), lambda: model.predict(texts), rounds=9),
    )


class Analyser:
    """The same three steps, as a scikit-learn user would write them."""

    def __init__(self, punctuation: bool, stop_words: frozenset[str], stem: bool) -> None:
        self.pattern, self.stop_words, self.stem = (
            r"\w+|[^\w\s]+" if punctuation else r"\w+",
            stop_words,
            stem,
        )

    def __call__(self, text: str) -> list[str]:
        words = [word for word in re.findall(self.pattern, text.lower()) if word not in self.stop_words]
        return Stemmer.Stemmer("porter", 0).stemWords(words) if self.stem else words


def grid(folder: Path) -> None:
    stop_list = frozenset(TfidfVectorizer(stop_words="english").get_stop_words())
    analysers = [
        Analyser(marks, words, stem)
        for marks in (True, False)
        for words in (frozenset(), stop_list)
        for stem in (False, True)
    ]
    choices = {"words__analyzer": analysers, "classify": [LinearSVC(), MultinomialNB()]}
    search = GridSearchCV(
        Pipeline([("words", TfidfVectorizer()), ("classify", LinearSVC())]), choices, n_jobs=2, refit=False
    )
    warm = load(folder, "en-uci-sentences")
    tonesift.study(warm.texts[::10], warm.labels[::10])
    sixteen = {**EIGHT, "classifier": ["svm", "naive-bayes"]}

    def scores_only(data: Data) -> object:
        examples = Examples.of(*data)
        plan, metric = (
            make_plan(examples.language, {"ngrams": 1}, sixteen),
            Metric("macro-f1", examples.classes),
        )
        return trial.run(examples, plan, metric, trial.stratified(examples, 5)).winner

    works = {
        "8 recipes x 2 classifiers x 5 folds": scores_only,
        "the same as a study, with model and diagnostics": lambda data: tonesift.study(
            *data, vary=sixteen, ngrams=1
        ),
        "the default study, 129 recipes": lambda data: tonesift.study(*data),
    }
    for name in ("en-blitzer-kitchen", "en-pang-lee"):
        data = load(folder, name)
        theirs, *ours = race(
            partial(search.fit, *data), *(partial(work, data) for work in works.values()), rounds=1
        )
        for work, taken in zip(works, ours, strict=True):
            compare(f"{name}: {work}", "GridSearchCV, 16 recipes", theirs, taken)


def training(folder: Path) -> None:
    """Whole processes, so that their peak memory is their own."""
    start = f"import common; data = common.load(common.Path({str(folder.resolve())!r}), 'en-imdb-train')"
    peaks = []

    def process(code: str) -> None:
        done = subprocess.run(
            [sys.executable, "-c", f"{start}; {code}; print(common.peak_memory())"],
            cwd=Path(__file__).parent,
            check=True,
            capture_output=True,
        )
        peaks.append(float(done.stdout))

    works = ("import peers; peers.sk_expert(data)", "import tonesift; tonesift.train(*data)")
    compare(
        "train on en-imdb-train",
        "sk expert",
        *race(lambda: process(works[0]), lambda: process(works[1]), rounds=1),
    )
    row(
        "its peak memory",
        "sk expert",
        f"{peaks[0]:.2f} GB",
        f"{peaks[1]:.2f} GB",
        f"{peaks[1] / peaks[0]:.2f}x the memory",
    )


def one_text(folder: Path) -> None:
    data, texts = load(folder, "en-rt-polarity"), load(folder, "en-uci-sentences").texts[:1000]
    works = [
        lambda predict=predict: [predict([text]) for text in texts]
        for predict in (sk_default(data), tonesift.train(*data).predict)
    ]
    compare("one short text, model loaded", "sk default", *race(*works, rounds=5, each=len(texts)))


def start_up(folder: Path) -> None:
    def process(*command: str) -> object:
        return lambda: subprocess.run(command, input=b"not bad at all\n", check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as scratch:
        model = str(Path(scratch, "model.tonesift"))
        process(COMMAND, "train", str(corpus_path(folder, "en-blitzer-kitchen")), "-o", model)()
        commands = {
            "predict - --model MODEL": ("predict", "-", "--model", model),
            "predict -": ("predict", "-"),
            "--help": ("--help",),
        }
        works = [
            process(sys.executable, "-c", "import polars, numpy"),
            *(process(COMMAND, *each) for each in commands.values()),
        ]
        theirs, *ours = race(*works, rounds=11)
    for name, taken in zip(commands, ours, strict=True):
        compare(f"`tonesift {name}`, whole process", "`import polars, numpy`", theirs, taken)


PARTS = {
    part.__name__.replace("_", "-"): part for part in (labelling, lexicon, grid, training, one_text, start_up)
}

if __name__ == "__main__":
    args = arguments(__doc__, list(PARTS))
    warnings.simplefilter("ignore", tonesift.TonesiftWarning)
    header("Work", "Peer", "Its time", "tonesift", "Ratio")
    for part in args.only:
        PARTS[part](args.corpora)
