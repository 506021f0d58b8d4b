"""Label every row of a file, or every line of stdin."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from tonesift.cli import console, options
from tonesift.errors import DataError

USAGE = "INPUT [--model MODEL] [-o OUTPUT]"
EXAMPLE = "tonesift predict new.xlsx --model reviews-study -o labelled.xlsx"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a file of texts, or - for the lines of stdin")
    options.add_model(parser)
    parser.add_argument("-o", "--output", help=".csv, .tsv, .xlsx, .jsonl or .parquet (default: stdout)")
    parser.add_argument("--proba", action="store_true", help="add each class's probability")
    parser.add_argument(
        "--min-confidence", type=float, default=0.0, metavar="P", help="leave the label empty below this"
    )
    parser.add_argument("--prefix", default="", help="put this before the names of the new columns")
    parser.add_argument("--verbatim", action="store_true", help="do not guard cells that look like formulas")
    options.add_file(parser, labels=False)


def run(args: Namespace) -> None:
    from tonesift.api.labelling import Output, label_table, text_columns

    to_file = args.output not in (None, "-")
    if args.json and not to_file:
        raise DataError("With --json, stdout holds the summary. Name a file for the rows with -o.")
    options.protect([args.model], [args.output])
    output, model = Output(args.prefix, args.proba, args.min_confidence), options.model(args)
    table = options.open_table(args, args.input)
    names, notices = text_columns(table, model, args.text)
    console.notices(notices)
    with console.progress_bars(to_file):
        summary = label_table(table, model, names, args.output, output, verbatim=args.verbatim).summary(model)
    console.notices([*table.notices, *_sentences(summary)])
    if args.json:
        console.print_json({"output": args.output, **summary})


def _sentences(summary: Mapping[str, Any]) -> list[str]:
    shares = ", ".join(f"{label} {share:.0%}" for label, share in summary["shares"].items())
    counted = {
        "no_known_words": "Rows with no known word, which got the class prior: {:,}.",
        "below_min_confidence": "Rows left without a label by --min-confidence: {:,}.",
        "guarded_cells": "Cells given an apostrophe so that a spreadsheet will not run them: {:,} (--verbatim turns that off).",
    }
    return [
        f"Labelled {summary['rows']:,} row{'s' * (summary['rows'] != 1)}: {shares}.",
        *(sentence.format(summary[key]) for key, sentence in counted.items() if summary[key]),
        *(f"Warning: {warning}" for warning in summary["warnings"]),
    ]
