"""Measure the Arabic and Turkish stemmers beside their rivals, and print Markdown tables."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC
from tashaphyne.stemming import ArabicLightStemmer

from tonesift.lang.ar.egyptian import Egyptian
from tonesift.lang.ar.light import Light
from tonesift.lang.ar.plurals import RULES
from tonesift.lang.ar.spelling import fold as fold_arabic
from tonesift.lang.registry import language
from tonesift.lang.stemmer import FunctionStemmer, Snowball, Stemmer
from tonesift.lang.tr.roots import PolarRoots, Roots
from tonesift.lang.tr.spelling import fold as fold_turkish
from tonesift.text.tokens import encode, tokenize

ARABIC_CORPORA = ("ar-nu-eg-binary", "ar-astd-binary")
TURKISH_CORPORA = ("tr-demirtas-products", "tr-magaza")
# The stem is the segment whose tag comes first here.
STEM_TAGS = ("V", "NOUN", "ADJ", "ADV", "NUM", "PART", "PREP", "PRON")
UNCHANGED = FunctionStemmer(str)


class Entrant(NamedTuple):
    stemmer: Stemmer
    pool: Mapping[str, int] = {}

    def fitted(self, counts: Mapping[str, int]) -> Stemmer:
        return self.stemmer.fitted(Counter(self.pool) + Counter(counts))


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def tokens_of(texts: Sequence[str], code: str, normalize: bool = True) -> list[list[str]]:
    return tokenize(encode(texts), language(code).rules.spelling, clean=True, normalize=normalize).tolist()


@cache
def read(path: Path, normalize: bool = True) -> tuple[list[list[str]], pl.DataFrame]:
    table = pl.read_csv(path, infer_schema=False).drop_nulls()
    return tokens_of(table["text"].to_list(), path.name[:2], normalize), table


def counted(rows: Iterable[Sequence[str]]) -> Counter[str]:
    return Counter(word for row in rows for word in row)


def share(hits: Iterable[bool]) -> float:
    return float(np.mean(list(hits)))


def accuracy(entrant: Entrant, path: Path, seeds: int, normalize: bool = True) -> float:
    """Ten folds of unigram presence and a linear SVM, averaged over fold seeds."""
    rows, table = read(path, normalize)
    labels, words = table["label"].to_numpy(), list(counted(rows))
    ids = {word: place for place, word in enumerate(words)}
    columns = np.array([ids[word] for row in rows for word in row])
    row_of = np.arange(len(rows)).repeat([len(row) for row in rows])

    def presence(stemmer: Stemmer) -> sparse.csr_matrix:
        stems = np.unique(np.array(stemmer.stem(words), object), return_inverse=True)[1]
        shape = len(rows), len(words)
        return sparse.csr_matrix((np.ones(len(columns)), (row_of, stems[columns])), shape).sign()

    matrix, right = presence(entrant.stemmer), 0
    for seed in range(seeds):
        for train, test in StratifiedKFold(10, shuffle=True, random_state=seed).split(labels, labels):
            if entrant.stemmer.learns:
                matrix = presence(entrant.fitted(counted(rows[row] for row in train)))
            svm = LinearSVC(random_state=0, max_iter=5000).fit(matrix[train], labels[train])
            right += int((svm.predict(matrix[test]) == labels[test]).sum())
    return right / (seeds * len(rows))


def segmented_words(path: Path) -> tuple[list[str], list[str], list[bool]]:
    """Each Arabic token, its stem, and whether it is a verb."""
    words, stems, verbs = [], [], []
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        word, segmentation, tagging = line.split("\t")[4:7]
        word, segments, tags = fold_arabic(word), fold_arabic(segmentation).split("+"), tagging.split("+")
        tag = next((tag for tag in STEM_TAGS if tag in tags), None)
        if tag == "PART" and "NEG_PART" in tags and "PREP" in tags:
            tag = "PREP"
        if tag and len(segments) == len(tags) and word.isalpha() and "ء" <= word[0] <= "ي":
            words.append(word)
            stems.append(segments[tags.index(tag)])
            verbs.append(tag == "V")
    return words, stems, verbs


def near(stem: str, gold: str, verb: bool) -> bool:
    """The file leaves the person prefix on a verb, which every stemmer here removes."""
    return stem == gold or (verb and gold[:1] in "ايتن" and stem == gold[1:])


def segmentation(path: Path, stemmers: Mapping[str, Stemmer], ours: Stemmer) -> None:
    words, golds, verbs = segmented_words(path)
    rows = []
    for name, stemmer in stemmers.items():
        stems = [fold_arabic(stem) for stem in stemmer.stem(words)]
        rows.append((name, share(map(str.__eq__, stems, golds)), share(map(near, stems, golds, verbs))))
    show(
        f"Stem accuracy on {len(words):,} Egyptian tokens",
        ("Stemmer", "Exact", "Person prefix ignored"),
        rows,
    )

    outcomes, fired = defaultdict(list), cache(ours.rules_fired)
    for word, stem, gold, verb in zip(words, ours.stem(words), golds, verbs, strict=True):
        bare = stem[2:-1] if "negation" in fired(word) else stem
        # The file does not undo plurals, so those rules are judged on the list of plurals.
        if not any(rule[0] == "R" or rule == "irregular plural" for rule in fired(word)):
            for rule in fired(word):
                outcomes[rule].append(near(bare, gold, verb))
    ranked = sorted(outcomes.items(), key=lambda item: -len(item[1]))
    rules = [(f"`{rule}`", len(hits), share(hits)) for rule, hits in ranked]
    show("Affix rules on those tokens, with the pool", ("Rule", "Fired", "Stem right"), rules)


def broken_plurals(
    path: Path, stemmers: Mapping[str, Stemmer], ours: Stemmer, pool: Mapping[str, int]
) -> None:
    plurals, singulars = ([fold_arabic(word) for word in column] for column in pl.read_csv(path))
    in_pool = np.array(
        [plural in pool and singular in pool for plural, singular in zip(plurals, singulars, strict=True)]
    )
    rows = []
    for name, stemmer in stemmers.items():
        merged = np.array(stemmer.stem(plurals)) == np.array(stemmer.stem(singulars))
        rows.append((name, share(merged), share(merged[in_pool])))
    header = "Stemmer", f"All {len(plurals):,} pairs", f"The {in_pool.sum():,} with both words in the pool"
    show("Broken plurals given their singular's stem", header, rows)

    right = defaultdict(set)
    for plural, stem in zip(plurals, ours.stem(singulars), strict=True):
        right[plural].add(stem)
    fired = cache(ours.rules_fired)
    outcomes = defaultdict(list)
    for plural, stem in zip(right, ours.stem(list(right)), strict=True):
        for rule in fired(plural):
            outcomes[rule].append(stem in right[plural])
    mistaken = counted(fired(singular) for singular in set(singulars) - set(plurals))
    uses: Counter[str] = Counter()
    for word, count in pool.items():
        uses.update(dict.fromkeys(fired(word), count))
    names = [*sorted({rule.name for rule in RULES}, key=lambda name: int(name[1:])), "irregular plural"]
    show(
        "Plural rules, with the pool",
        (
            "Rule",
            "Fired on pool tokens",
            "Fired on listed plurals",
            "Of those, right",
            "Fired on listed singulars",
        ),
        ((name, uses[name], len(outcomes[name]), sum(outcomes[name]), mistaken[name]) for name in names),
    )


def lemmas(path: Path, stemmers: Mapping[str, Stemmer]) -> None:
    """A token that the treebank splits (çıkmış + tım) is stemmed whole, and has its first part's lemma."""
    words, golds, whole, last_part = [], [], None, 0
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line[:1].isdigit():
            last_part = 0
            continue
        number, form, lemma = line.replace("I", "ı").replace("İ", "i").lower().split("\t")[:3]
        if "-" in number:
            whole, last_part = form, int(number.split("-")[1])
        elif whole or int(number) > last_part:
            if (whole or form)[0].isalpha():
                words.append((whole or form).replace("’", "'"))
                golds.append(lemma)
            whole = None
    folded, folded_golds = ([fold_turkish(word) for word in column] for column in (words, golds))
    rows = []
    for name, stemmer in stemmers.items():
        typed = stemmer.stem(words)
        rows.append(
            (
                name,
                share(map(str.__eq__, typed, golds)),
                share(map(str.__eq__, stemmer.stem(folded), folded_golds)),
            )
        )
    show(f"Lemma accuracy on {len(words):,} Turkish words", ("Stemmer", "As typed", "Folded to ASCII"), rows)


def speed(arabic: Mapping[str, int], turkish: Sequence[str]) -> None:
    words, fitted = list(arabic), Egyptian().fitted(arabic)
    jobs = (
        ("egyptian, fitting", words, lambda: Egyptian().fitted(arabic)),
        ("egyptian", words, lambda: fitted.stem(words)),
        ("light", words, lambda: Light().stem(words)),
        ("polar-roots", turkish, lambda: PolarRoots().stem(turkish)),
        ("roots", turkish, lambda: Roots().stem(turkish)),
    )
    rows = []
    for name, given, job in jobs:
        start = time.process_time()
        job()
        rows.append((name, f"{len(given):,}", time.process_time() - start))
    show("Speed, once loaded", ("Stemmer", "Distinct words", "CPU seconds"), rows)


def main() -> None:
    import simplemma

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the gold data is in ../linguistic")
    parser.add_argument("--seeds", type=int, default=20, help="how many sets of ten folds to average")
    options = parser.parse_args()
    corpora, seeds, gold = options.corpora, options.seeds, options.corpora / ".." / "linguistic"

    pool = counted(read(corpora / "ar-egyptian-pool.csv")[0])
    rivals = {
        "none": UNCHANGED,
        "Tashaphyne": FunctionStemmer(ArabicLightStemmer().light_stem),
        "Snowball": Snowball("arabic"),
        "light": Light(),
    }
    entrants = {name: Entrant(stemmer) for name, stemmer in rivals.items()}
    entrants |= {"egyptian": Entrant(Egyptian()), "egyptian, with the pool": Entrant(Egyptian(), pool)}
    paths = [corpora / f"{name}.csv" for name in ARABIC_CORPORA]
    rows = [("none, not normalised", *(accuracy(Entrant(UNCHANGED), path, seeds, False) for path in paths))]
    rows += [
        (name, *(accuracy(entrant, path, seeds) for path in paths)) for name, entrant in entrants.items()
    ]
    show(f"Arabic sentiment accuracy, {seeds} x 10 folds", ("Stemmer", *ARABIC_CORPORA), rows)

    ours = Egyptian().fitted(pool)
    stemmers = {**rivals, "egyptian, lists only": Egyptian(), "egyptian, with the pool": ours}
    segmentation(gold / "egyptian-segmentation.tsv", stemmers, ours)
    broken_plurals(gold / "broken-plurals.csv", stemmers, ours, pool)

    turkish = {
        "none": UNCHANGED,
        "Snowball": Snowball("turkish"),
        "simplemma itself": FunctionStemmer(lambda word: simplemma.lemmatize(word, "tr").lower()),
        "roots": Roots(),
        "polar-roots": PolarRoots(),
    }
    lemmas(gold / "tr_boun-ud-dev.conllu", turkish)
    paths = [corpora / f"{name}.csv" for name in TURKISH_CORPORA]
    rows = [(name, *(accuracy(Entrant(each), path, 1) for path in paths)) for name, each in turkish.items()]
    show("Turkish sentiment accuracy, 10 folds", ("Stemmer", *TURKISH_CORPORA), rows)
    speed(pool, list(counted(row for path in paths for row in read(path)[0])))


if __name__ == "__main__":
    main()
