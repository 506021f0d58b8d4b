"""Measure which preprocessing helps, and train the best model."""

import os
import shlex
import subprocess
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tonesift.cli import console, options

if TYPE_CHECKING:
    from tonesift.api.results import Study

USAGE = "DATA [-o DIR]"
EXAMPLE = "tonesift study reviews.xlsx --map stars -o reviews-study"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file or folder of labelled texts")
    parser.add_argument(
        "-o", "--output", metavar="DIR", help="where to write (default: DATA's name + -study)"
    )
    options.add_recipe(parser, "pin a choice")
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=A,B",
        help="compare these instead of the usual steps",
    )
    parser.add_argument("--folds", type=int, metavar="N", help="default 5")
    parser.add_argument("--metric", metavar="NAME", help="macro-f1 (default), accuracy, weighted-f1 or f1-pn")
    parser.add_argument(
        "--test", metavar="FILE", help="also score every recipe on this file; it picks nothing"
    )
    options.add_scheduler(parser)
    options.add_learning(parser)
    options.add_file(parser)


def run(args: Namespace) -> None:
    from tonesift.api.results import check_folder
    from tonesift.api.studies import study

    pinned, vary = options.recipe(args), options.pairs("--vary", args.vary)
    corpus = options.read_corpus(args, args.data)
    test = options.read_corpus(args, args.test, corpus) if args.test else None
    name = "stdin" if args.data == "-" else Path(args.data).resolve().name.removesuffix(".gz")
    folder = Path(args.output or f"{Path(name).stem}-study")
    options.protect(
        (args.data, args.test, args.pool),
        (*folder.glob("*predictions.csv"), folder / "results.json", *folder.glob("tables/*")),
    )
    with console.progress_bars(), options.runner(args) as runner:
        pool = options.read_pool(args, corpus)
        check_folder(folder)
        result = study(
            corpus,
            vary=vary,
            folds=args.folds,
            metric=args.metric,
            test=test,
            seed=args.seed,
            pool=pool,
            recipe=pinned,
            runner=runner,
        )
    result.data["name"], result.data["command"] = name, _retrain_command(args, result, folder)
    finish(result, folder, args.json)


def finish(result: "Study", folder: Path, as_json: bool) -> None:
    from tonesift.report import terminal

    result.save(folder)
    console.notices([*result.data["notices"], *result.data["corpus"]["problems"]])
    if as_json:
        console.print_json(result.data)
    else:
        terminal.show_study(result.data)
        if result.data["command"]:
            terminal.say(f"Retrain it with: {result.data['command']}")
    console.notice(f"Wrote report.html, results.json, model.tonesift and the tables to {folder}")


def _retrain_command(args: Namespace, result: "Study", folder: Path) -> str:
    from tonesift.recipe import show

    parts = ["tonesift", "train", args.data, "-o", "model.tonesift", "--lang", result.data["lang"]]
    for name in ("text", "label", "map", "where", "encoding", "sheet", "format", "delimiter", "pool", "seed"):
        given = getattr(args, name) or []
        parts += [
            part
            for value in (given if isinstance(given, list) else [given])
            for part in (f"--{name}", str(value))
        ]
    parts += [
        f"--{'' if given else 'no-'}{name}"
        for name in ("header", "quotes")
        if (given := getattr(args, name)) is not None
    ]
    changes = result.best["changes"]
    if any(isinstance(changes.get(key), list) for key in ("stop_words", "lexicon")):
        parts += ["--recipe", str(folder / "recipe.json")]
    else:
        parts += [part for key, value in changes.items() for part in ("--set", f"{key}={show(value)}")]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)
