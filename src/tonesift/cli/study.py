"""Measure which preprocessing helps, and train the best model."""

import os
import shlex
import subprocess
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tonesift.cli import console, options
from tonesift.data.atomic import protect
from tonesift.errors import DataError

if TYPE_CHECKING:
    from tonesift.api.results import Study

USAGE = "DATA [-o DIR]"
EXAMPLE = "tonesift study reviews.xlsx --map stars -o reviews-study"
_LONGEST_CELL = 200  # in the terminal; the files have it all
_LEAK_KEYS = ("weighted_f1", "leaky_weighted_f1")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", nargs="+", help="a file or folder of labelled texts; parlar2019 takes several"
    )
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
    parser.add_argument("--preset", metavar="NAME", help="a paper's experiments: parlar2019 or shoukry2012")
    parser.add_argument(
        "--show-leak",
        action="store_true",
        help="also give the inflated score of selecting features on all rows",
    )
    parser.add_argument("--folds", type=int, metavar="N", help="default 5, or the preset's")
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
    sources = _named(args.data)
    corpora = {name: options.read_corpus(args, source) for name, source in sources.items()}
    corpus, name = next(iter(corpora.values())), _file_name(args.data[0])
    test = options.read_corpus(args, args.test, corpus) if args.test else None
    folder = Path(args.output or f"{Path(name).stem}-study")
    written = ("*predictions.csv", "results.json", "tables/*")
    protect(
        (*args.data, args.test, args.pool),
        (
            path
            for place in ("", "corpora/*/")
            for pattern in written
            for path in folder.glob(place + pattern)
        ),
    )
    with console.progress_bars(), options.runner(args) as runner:
        pool = options.read_pool(args, corpus)
        check_folder(folder)
        result = study(
            corpora,
            vary=vary,
            preset=args.preset,
            show_leak=args.show_leak,
            folds=args.folds,
            metric=args.metric,
            test=test,
            seed=args.seed,
            pool=pool,
            recipe=pinned,
            runner=runner,
        )
    result.data["name"], result.data["command"] = name, _retrain_command(args, result, folder)
    if len(corpora) > 1:
        result.data["notices"].append(
            f"The preset's tables cover every corpus. The steps, winner and model are those of {name}; "
            f"the others' are in {folder / 'corpora'}."
        )
    finish(result, folder, args.json)


def _file_name(source: str) -> str:
    return "stdin" if source == "-" else Path(source).resolve().name.removesuffix(".gz")


def _named(sources: Sequence[str]) -> dict[str, str]:
    """Each source by its short name, or by its path where two share one."""
    places = [Path(source).resolve() for source in sources]
    for source, place in zip(sources, places, strict=True):
        if places.count(place) > 1:
            raise DataError(f"{source!r} is given twice. Name each corpus once.")
    names = [Path(_file_name(source)).stem for source in sources]
    return dict(zip(names if len(set(names)) == len(names) else sources, sources, strict=True))


def finish(result: "Study", folder: Path, as_json: bool) -> None:
    from tonesift.report import terminal

    result.save(folder)
    console.notices([*result.data["notices"], *result.data["corpus"]["problems"]])
    if as_json:
        console.print_json(result.data)
    else:
        _show_extras(result.data)
        terminal.show_study(result.data)
        if result.data["command"]:
            terminal.say(f"Retrain it with: {result.data['command']}")
    console.notice(f"Wrote report.html, results.json, model.tonesift and the tables to {folder}")


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_CELL else textwrap.shorten(value, _LONGEST_CELL)
    return "" if value is None else f"{value:,}"


def _show_extras(data: Mapping[str, Any]) -> None:
    """A preset's tables, which hold its leaky scores; or else those alone."""
    from tonesift.report import terminal, words

    for table in data["preset"]["tables"] if data["preset"] else ():
        terminal.say(table["title"], "bold")
        if table["note"]:
            terminal.say(table["note"], "dim")
        columns = zip(*table["rows"], strict=True)
        left = [at for at, cells in enumerate(columns) if all(isinstance(cell, str) for cell in cells)]
        terminal.table(table["columns"], (list(map(_cell, row)) for row in table["rows"]), left=left)
    leaks = [each for each in data["recipes"] if "leaky_weighted_f1" in each]
    if leaks and not data["preset"]:
        terminal.table(
            ("Feature selection", "weighted F1", "Leaky (inflated)"),
            (
                (words.recipe_name(each["changes"]), *(words.points(each[key]) for key in _LEAK_KEYS))
                for each in leaks
            ),
        )


def _retrain_command(args: Namespace, result: "Study", folder: Path) -> str:
    from tonesift.recipe import show

    parts = ["tonesift", "train", args.data[0], "-o", "model.tonesift", "--lang", result.data["lang"]]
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
