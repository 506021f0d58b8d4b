"""Show which groups are worst, what changed, and the phrases behind it."""

from argparse import ArgumentParser, Namespace

from tonesift.cli import console, options
from tonesift.data.atomic import protect

USAGE = "DATA --by COL|--date COL [-o OUTPUT]"
EXAMPLE = "tonesift summary reviews.xlsx --by product --date date --map stars -o report.html"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file of texts, with or without labels")
    parser.add_argument(
        "--by", action="append", default=[], metavar="COL", help="compare its groups; repeat to combine"
    )
    parser.add_argument("--date", metavar="COL", help="look for changes over these dates")
    parser.add_argument("--period", metavar="UNIT", help="day, week, month (default), quarter or year")
    parser.add_argument("--date-order", metavar="ORDER", help="dmy, mdy or ymd, for dates such as 01/02/26")
    parser.add_argument(
        "--min-rows", type=int, default=30, metavar="N", help="pool smaller groups (default 30)"
    )
    parser.add_argument(
        "--negative", action="append", default=[], metavar="LABEL", help="this label is negative; repeatable"
    )
    parser.add_argument("-o", "--output", help="also write a page (.html) or a workbook (.xlsx)")
    options.add_model(parser)
    options.add_file(parser)


def run(args: Namespace) -> None:
    from tonesift.api.summaries import check_output, summary

    protect([args.model], [args.output])
    table = options.open_table(args, args.data)
    if args.output:
        check_output(args.output, args.data)
    names = (
        "by",
        "date",
        "period",
        "date_order",
        "min_rows",
        "text",
        "label",
        "map",
        "negative",
        "lang",
        "where",
    )
    model = options.saved_model(args) if args.model else None
    with console.progress_bars():
        result = summary(table, model=model, **{name: getattr(args, name) for name in names})
    console.notices(result.notices)
    if args.output:
        result.save(args.output)
        console.notice(f"Wrote {args.output}")
    if args.json:
        console.print_json(result.data)
    else:
        from tonesift.report.summary_terminal import show_summary

        show_summary(result.data)
