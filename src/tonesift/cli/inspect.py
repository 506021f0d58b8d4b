"""Show a corpus's statistics and problems, with no training."""

from argparse import ArgumentParser, Namespace

from tonesift.cli import console, options

USAGE = "DATA"
EXAMPLE = "tonesift inspect reviews.xlsx --sheet 2"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file or folder of texts, labelled or not")
    options.add_lang(parser)
    options.add_file(parser)


def run(args: Namespace) -> None:
    from tonesift.api.corpus import inspect_table
    from tonesift.report import terminal

    table = options.open_table(args, args.data)
    found = inspect_table(
        table, text=args.text, label=args.label, map=args.map, where=args.where, lang=args.lang
    )
    console.notices(found["notices"])
    if args.json:
        console.print_json(found)
    else:
        terminal.show_audit(found)
