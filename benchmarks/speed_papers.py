"""Time C4.5 against Weka's J48, the Parlar preset against Weka's SMO, and the Shoukry preset with its pool.

Weka's time is that of fitting and predicting alone. Ours starts from the texts, with the kernels compiled.
"""

import argparse
import platform
from pathlib import Path

import numpy as np
import weka
from common import Data, header, load, race, row

import tonesift
from tonesift.analysis.presets import parlar
from tonesift.analysis.trial import stratified
from tonesift.kernels import cores
from tonesift.model.examples import Examples
from tonesift.model.prepare import prepare
from tonesift.model.validation import validate
from tonesift.recipe import Recipe

PARTS = ("c45", "parlar", "shoukry")
_WARM_UP_ROWS = 100


def some(data: Data, rows: int | None) -> Data:
    return data if rows is None else data.take(np.random.default_rng(0).permutation(len(data.texts)) < rows)


def cell_of(examples: Examples, number: int, classifier: str) -> Recipe:
    design = parlar.design(examples.language, {}, {})
    places = next(places for heading, places in design.combinations.items() if heading[0] == str(number))
    return design.plan.recipes[places[classifier]]


def in_weka(data: Data, number: int, classifier: str) -> tuple[float, np.ndarray]:
    """The seconds and the answers of one combination's five folds, on our matrix."""
    examples = Examples.of(*data, "en")
    problem = prepare(examples, cell_of(examples, number, classifier), examples.rows).problem
    matrix = problem.features.weighted("count").to_scipy(problem.columns)
    outcomes = weka.run(
        [
            weka.Job(classifier, matrix[train], examples.targets[train], matrix[test], problem.classes)
            for train, test in stratified(examples, 5)
        ]
    )
    answers = np.concatenate([each.proba.argmax(axis=1) for each in outcomes])
    return sum(each.cpu_seconds for each in outcomes), answers


def our_trees(data: Data) -> np.ndarray:
    examples = Examples.of(*data, "en")
    return validate(examples, [cell_of(examples, 6, "c45")], stratified(examples, 5))[0].predicted


def c45(data: Data) -> None:
    answers = our_trees(data)
    (ours,) = race(lambda: our_trees(data), rounds=3)
    theirs, their_answers = in_weka(data, 6, "c45")
    ratio, equal = f"{theirs / ours.cpu:.1f}x", f"{np.mean(answers == their_answers):.1%}"
    row(f"C4.5, five folds of combination 6 ({equal} of answers equal)", ours, f"J48: {theirs:.3g} s", ratio)


def parlar_preset(data: Data) -> None:
    tonesift.study(*some(data, _WARM_UP_ROWS), lang="en", preset="parlar2019")
    (ours,) = race(lambda: tonesift.study(*data, lang="en", preset="parlar2019"), rounds=3)
    theirs = sum(in_weka(data, number, "smo")[0] for number in (5, 6))
    row(
        "The whole Parlar preset",
        ours,
        f"SMO, combinations 5 and 6: {theirs:.3g} s",
        f"{theirs / ours.cpu:.1f}x",
    )


def shoukry_preset(data: Data, pool: list[str]) -> None:
    tonesift.study(*some(data, _WARM_UP_ROWS), lang="ar", preset="shoukry2012", pool=pool[:_WARM_UP_ROWS])
    (ours,) = race(lambda: tonesift.study(*data, lang="ar", preset="shoukry2012", pool=pool), rounds=3)
    row(f"The whole Shoukry preset, with a pool of {len(pool):,}", ours, "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of text,label CSV files")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run only these parts")
    parser.add_argument("--rows", type=int, metavar="N", help="use only so many rows of each file")
    args = parser.parse_args()
    if set(args.only) != {"shoukry"} and not weka.available():
        parser.error("Weka is not installed. Install Debian's weka, set WEKA_JAR, or use --only shoukry.")
    kitchen, tweets = (
        some(load(args.corpora, name), args.rows) for name in ("en-blitzer-kitchen", "ar-nu-eg-binary")
    )
    print(f"Python {platform.python_version()}, {platform.machine()}, {cores()} cores")
    print(f"{len(kitchen.texts):,} rows of en-blitzer-kitchen, and {len(tweets.texts):,} of ar-nu-eg-binary")
    header("Job", "tonesift, wall (CPU)", "Weka, CPU", "Speed-up in CPU time")
    if "c45" in args.only:
        c45(kitchen)
    if "parlar" in args.only:
        parlar_preset(kitchen)
    if "shoukry" in args.only:
        shoukry_preset(tweets, load(args.corpora, "ar-egyptian-pool").texts[: args.rows])


if __name__ == "__main__":
    main()
