"""Fit one recipe, the default one unless told otherwise."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from tonesift import progress
from tonesift.cli import console, options
from tonesift.data.atomic import protect
from tonesift.data.printable import printable
from tonesift.errors import DataError

USAGE = "DATA -o MODEL"
EXAMPLE = "tonesift train reviews.csv -o reviews.tonesift --set stem=true"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file or folder of labelled texts")
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the model file to write")
    options.add_recipe(parser)
    options.add_learning(parser)
    options.add_file(parser)


def run(args: Namespace) -> None:
    from tonesift.analysis.audit import audit
    from tonesift.api.models import train
    from tonesift.data.writer import EXTENSIONS
    from tonesift.recipe import Recipe

    recipe = Recipe.of(options.recipe(args))
    lists = [value for value in (recipe.stop_words, recipe.lexicon) if isinstance(value, str)]
    protect((args.data, args.pool, args.recipe, *lists), [args.output])
    if Path(args.output).suffix.lower() in (*EXTENSIONS, ".txt", ".json", ".xls", ".gz"):
        raise DataError(
            f"-o names the model, and {args.output!r} looks like a data file. End it in .tonesift."
        )
    corpus = options.read_corpus(args, args.data)
    pool = options.read_pool(args, corpus)
    with console.progress_bars(), progress.task("Training", None):
        model = train(corpus.texts, corpus.labels, lang=corpus.lang, seed=args.seed, pool=pool, recipe=recipe)
    problems = audit(corpus.texts, corpus.labels, corpus.lang, corpus.row_numbers, with_statistics=False)[
        "problems"
    ]
    console.notices(problems)
    model.source = corpus.source
    model.save(args.output)
    rows, counts = (
        len(corpus.texts),
        {str(label): count for label, count in Counter(corpus.labels).most_common()},
    )
    if args.json:
        found = {
            "model": args.output,
            "rows": rows,
            "lang": model.lang,
            "classes": counts,
            "features": model.features,
        }
        console.print_json(
            {**found, "recipe": model.recipe.to_json(), **corpus.reading(), "problems": problems}
        )
    else:
        print(
            printable(
                f"Trained {model.recipe} on {rows:,} rows ({model.lang}; {', '.join(counts)}): {args.output}"
            )
        )
