"""Mine a stop list from the most frequent words."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from tonesift import progress
from tonesift.cli import console, options
from tonesift.data.atomic import protect, replacing

USAGE = "DATA [--pool FILE] [-o FILE]"
EXAMPLE = "tonesift stopwords tweets.csv --pool pool.csv -o stop-words.txt"
_BAR = 30  # characters


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file or folder of labelled texts")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the list, for --set stop_words=FILE")
    options.add_learning(parser)
    options.add_file(parser)


def run(args: Namespace) -> None:
    from tonesift.api.stop_lists import stopwords

    protect((args.data, args.pool), [args.output])
    corpus = options.read_corpus(args, args.data)
    pool = options.read_pool(args, corpus)
    with console.progress_bars(), progress.task("Mining stop words", None):
        found = stopwords(corpus.texts, corpus.labels, lang=corpus.lang, pool=pool, seed=args.seed)
    if args.output:
        with replacing(args.output) as temporary:
            lines = ["# Stop words mined by tonesift, most frequent first.", *found.words]
            temporary.write_text("\n".join(lines) + "\n", encoding="utf-8")
    if args.json:
        console.print_json(found)
    else:
        _show(found)
    if args.output:
        console.notice(
            f"Wrote {args.output}. Use it with --set stop_words={args.output}; to score it on these "
            "same rows, use stop_words=mined, which mines inside each fold."
        )


def _outcome(band: Mapping[str, Any]) -> str:
    return "" if band["accuracy"] is None else "removed" if band["kept"] else "left in: accuracy drops"


def _show(found: Mapping[str, Any]) -> None:
    from tonesift.report import terminal
    from tonesift.report.words import points

    terminal.table(
        ("Uses", "Words", "Candidates", "Accuracy without them", ""),
        (
            (
                f"{band['low']:,}" + f" to {band['high']:,}" * (band["high"] > band["low"]),
                f"{band['words']:,}",
                len(band["candidates"]) or "",
                "" if band["accuracy"] is None else points(band["accuracy"]),
                _outcome(band),
            )
            for band in found["bands"]
        ),
        left=(4,),
    )
    if found["words"]:
        most = max(found["uses"])
        rows = zip(found["uses"], found["words"], strict=True)
        terminal.table(
            ("Uses", "", "Stop word"),
            ((f"{uses:,}", "#" * max(1, round(_BAR * uses / most)), word) for uses, word in rows),
            left=(1, 2),
        )
    before = (
        "" if found["accuracy"] is None else f" With every word, accuracy is {points(found['accuracy'])}."
    )
    terminal.say(f"Stop words found: {len(found['words'])}.{before}", "bold")
