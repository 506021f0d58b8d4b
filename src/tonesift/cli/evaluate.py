"""Score a model, or the built-in lexicon, on labelled data."""

from argparse import ArgumentParser, Namespace

from tonesift.cli import console, options

USAGE = "DATA [--model MODEL]"
EXAMPLE = "tonesift evaluate checked.csv --model reviews.tonesift"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file or folder of labelled texts")
    options.add_model(parser)
    parser.add_argument(
        "--metric",
        default="macro-f1",
        metavar="NAME",
        help="macro-f1 (default), accuracy, weighted-f1 or f1-pn",
    )
    options.add_file(parser)


def run(args: Namespace) -> None:
    from tonesift.api.models import evaluate
    from tonesift.report import terminal

    model = options.model(args)
    corpus = options.read_corpus(args, args.data, model)
    model.check(corpus.texts)
    with console.progress_bars():
        found = evaluate(model, corpus.texts, corpus.labels, metric=args.metric)
    console.notices(found["notices"])
    if args.json:
        console.print_json({**found, "label_column": corpus.label_column, "left_out": corpus.left_out})
    else:
        terminal.show_evaluation(found)
