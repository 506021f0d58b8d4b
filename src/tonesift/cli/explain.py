"""Show which words decided a text's label, and by how much."""

from argparse import ArgumentParser, Namespace

from tonesift.cli import console, options

USAGE = "TEXT [--model MODEL]"
EXAMPLE = 'tonesift explain "Not bad, but the lid broke in a week" --model reviews.tonesift'


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    options.add_model(parser)


def run(args: Namespace) -> None:
    from tonesift.report import terminal

    found = options.model(args).explain(args.text)
    if args.json:
        console.print_json(found.to_json())
    else:
        terminal.show_explanation(found)
