"""Label every row of one or more files, or every line of stdin."""

import glob
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tonesift.cli import console, options
from tonesift.data.atomic import protect
from tonesift.errors import DataError

if TYPE_CHECKING:
    from tonesift.api.labelling import Spread

USAGE = "INPUT... [--model MODEL] [-o OUTPUT]"
EXAMPLE = "tonesift predict new.xlsx --model reviews-study -o labelled.xlsx"
_MOST_NAMED = 3  # files in one message


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="files of texts, or - for the lines of stdin"
    )
    options.add_model(parser)
    parser.add_argument(
        "-o",
        "--output",
        help=".csv, .tsv, .xlsx, .jsonl or .parquet (default: stdout); a folder for many inputs",
    )
    parser.add_argument(
        "--to",
        choices=("csv", "tsv", "xlsx", "jsonl", "parquet"),
        help="the format to write in a folder (default: each input's own)",
    )
    parser.add_argument("--proba", action="store_true", help="add each class's probability")
    parser.add_argument(
        "--min-confidence", type=float, default=0.0, metavar="P", help="leave the label empty below this"
    )
    parser.add_argument("--prefix", default="", help="put this before the names of the new columns")
    parser.add_argument("--verbatim", action="store_true", help="do not guard cells that look like formulas")
    options.add_scheduler(parser)
    options.add_file(parser, labels=False)


def run(args: Namespace) -> None:
    inputs = [path for given in args.inputs for path in _matches(given)]
    to_folder = args.output and (args.output.endswith(("/", os.sep)) or Path(args.output).is_dir())
    # A pattern fills a folder even on a day when only one file matches.
    if len(inputs) > 1 or (inputs != args.inputs and args.output) or to_folder or args.to or args.scheduler:
        _many(args, inputs, bool(to_folder))
    else:
        _one(args, inputs[0])


def _matches(given: str) -> list[str]:
    """Not every shell expands a pattern, and a long list may not fit on a command line."""
    return [given] if os.path.lexists(given) else sorted(glob.glob(given, recursive=True)) or [given]  # noqa: PTH207


def _one(args: Namespace, source: str) -> None:
    from tonesift.api.labelling import Output, label_table, text_columns

    to_file = args.output not in (None, "-")
    if args.json and not to_file:
        raise DataError("With --json, stdout holds the summary. Name a file for the rows with -o.")
    protect([args.model], [args.output])
    output, model = Output(args.prefix, args.proba, args.min_confidence), options.model(args)
    table = options.open_table(args, source)
    names, notices = text_columns(table, model, args.text)
    console.notices(notices)
    with console.progress_bars(to_file):
        summary = label_table(table, model, names, args.output, output, verbatim=args.verbatim).summary(model)
    console.notices([*table.notices, *_sentences(summary)])
    if args.json:
        console.print_json({"output": args.output, **summary})


def _places(args: Namespace, sources: Sequence[Path], to_folder: bool) -> tuple[Path, list[Path]]:
    """The output folder, and each input's name in it."""
    from tonesift.api.labelling import output_names
    from tonesift.data.writer import EXTENSIONS

    if args.output in (None, "-"):
        raise DataError("Each input gets an output of its own. Name a folder for them with -o.")
    output = Path(args.output)
    if to_folder or output.suffix.lower() not in EXTENSIONS:
        return output, output_names(sources, args.to and f".{args.to}")
    if len(sources) > 1 or args.to:
        raise DataError(f"Each input gets an output of its own, so -o needs a folder, not {args.output!r}.")
    return output.parent, [Path(output.name)]


def _cluster(args: Namespace) -> "AbstractContextManager[Spread | None]":
    if not args.scheduler:
        return nullcontext()
    from tonesift.integrations.dask import cluster

    return cluster(args.scheduler)


def _many(args: Namespace, inputs: list[str], to_folder: bool) -> None:
    from tonesift.api.labelling import Job, Output, Totals, label_files

    if "-" in inputs:
        raise DataError(
            "Standard input (-) cannot go with other inputs, a folder or --scheduler. Name files."
        )
    sources = list(map(Path, inputs))
    folder, names = _places(args, sources, to_folder)
    protect([args.model], [folder / name for name in names])
    output = Output(args.prefix, args.proba, args.min_confidence)
    job = Job(options.model(args), output, args.text, options.layout(args), args.verbatim)
    with _cluster(args) as spread, console.progress_bars():
        results = dict(zip(inputs, label_files(job, sources, folder, names, spread), strict=True))
    totals, files = Totals(), []
    for (source, result), name in zip(results.items(), names, strict=True):
        totals.merge(result.totals)
        if not result.error:
            files.append({"input": source, "output": str(folder / name), **result.summary})
    summary = totals.summary(job.model)
    # One odd file among many may not show in the totals.
    summary["warnings"] = summary["warnings"] or _by_file({file["input"]: file["warnings"] for file in files})
    failed = {source: result.error for source, result in results.items() if result.error}
    if files:
        console.notices(_by_file({file["input"]: results[file["input"]].notices for file in files}))
        console.notices(
            [*_sentences(summary), f"Wrote {len(files):,} file{'s' * (len(files) != 1)} to {folder}"]
        )
    if args.json:
        console.print_json({"output": args.output, **summary, "files": files, "failed": failed})
    if failed:
        console.notices(_by_file({source: [error] for source, error in failed.items()}, always_named=True))
        raise DataError(
            f"{len(failed):,} of {len(inputs):,} files could not be labelled, and got no new output."
        )


def _by_file(sentences: Mapping[str, Sequence[str]], *, always_named: bool = False) -> list[str]:
    """Each different sentence once, after the files that it is about unless that is all of them."""
    about: dict[str, list[str]] = {}
    for source, own in sentences.items():
        for sentence in dict.fromkeys(own):
            about.setdefault(sentence, []).append(source)

    def named(sources: list[str]) -> str:
        if len(sources) == len(sentences) and not always_named:
            return ""
        more = len(sources) - _MOST_NAMED
        return ", ".join(sources[:_MOST_NAMED]) + (f" and {more:,} more: " if more > 0 else ": ")

    return [named(sources) + sentence for sentence, sources in about.items()]


def _sentences(summary: Mapping[str, Any]) -> list[str]:
    shares = ", ".join(f"{label} {share:.0%}" for label, share in summary["shares"].items())
    counted = {
        "no_known_words": "Rows with no known word, which got the class prior: {:,}.",
        "below_min_confidence": "Rows left without a label by --min-confidence: {:,}.",
        "guarded_cells": "Cells given an apostrophe so that a spreadsheet will not run them: {:,} "
        "(--verbatim turns that off).",
    }
    return [
        f"Labelled {summary['rows']:,} row{'s' * (summary['rows'] != 1)}: {shares}.",
        *(sentence.format(summary[key]) for key, sentence in counted.items() if summary[key]),
        *(f"Warning: {warning}" for warning in summary["warnings"]),
    ]
