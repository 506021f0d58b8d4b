"""Study a built-in sample. It needs no file and no network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tonesift.cli import console
from tonesift.cli.study import finish

USAGE = "[--lang en|tr|ar] [-o DIR]"
EXAMPLE = "tonesift demo --lang tr"
_CAVEAT = (
    "This sample is model-written, as is the lexicon, so its scores are far too high. "
    "They show what a study looks like, and are evidence of nothing."
)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", choices=("en", "tr", "ar"), default="en", help="default en")
    parser.add_argument(
        "-o", "--output", metavar="DIR", default="tonesift-demo", help="default tonesift-demo"
    )


def run(args: Namespace) -> None:
    from tonesift.api.corpus import read
    from tonesift.api.studies import study
    from tonesift.lang.lists import shipped_path

    with console.progress_bars():
        result = study(read(shipped_path(args.lang, "sample.csv"), lang=args.lang))
    result.data["name"] = "a model-written sample"
    result.data["notices"].append(_CAVEAT)
    finish(result, Path(args.output), args.json)
