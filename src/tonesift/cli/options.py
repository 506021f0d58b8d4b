"""Options that several verbs share, and what they mean. Heavy modules are imported only when a verb runs."""

import json
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from tonesift.cli import console
from tonesift.errors import DataError, RecipeError

if TYPE_CHECKING:
    from tonesift.api.corpus import Corpus
    from tonesift.data.table import Table
    from tonesift.model.labeller import Labeller
    from tonesift.model.model import Model
    from tonesift.model.validation import Runner


def add_file(parser: ArgumentParser, *, labels: bool = True) -> None:
    group = parser.add_argument_group("reading the file (worked out when not given)")
    group.add_argument(
        "--text",
        action="append",
        default=[],
        metavar="COL",
        help="text column, by name or number; repeat to join",
    )
    if labels:
        group.add_argument("--label", metavar="COL", help="label column; a,b,c for several raters")
        group.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="A=B",
            help="rename or merge a label; A= drops it; stars reads ratings",
        )
        group.add_argument(
            "--where", action="append", default=[], metavar="COL=VALUE", help="use only these rows"
        )
    group.add_argument("--encoding", metavar="ENC", help="such as utf-8, cp1254 or cp1256")
    group.add_argument("--sheet", help="a workbook's sheet, by name or number")
    group.add_argument("--format", help="csv, tsv, xlsx, json, jsonl, parquet, fasttext or lines")
    group.add_argument("--delimiter", metavar="CHAR", help="the character between columns")
    group.add_argument("--header", action=BooleanOptionalAction, help="the first row names the columns")
    group.add_argument("--quotes", action=BooleanOptionalAction, help="double quotes enclose cells")


def add_lang(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lang", metavar="CODE", help="en, tr, ar or another code; worked out when not given"
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a model file, or a study's folder; without it, the built-in lexicon")
    add_lang(parser)


def add_recipe(parser: ArgumentParser, purpose: str = "change the recipe") -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help=f"{purpose}, as in stem=true"
    )
    parser.add_argument("--recipe", metavar="FILE", help="a JSON recipe, such as a study's recipe.json")


def add_learning(parser: ArgumentParser) -> None:
    add_lang(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="decides the folds (default 0)")
    parser.add_argument(
        "--pool", metavar="FILE", help="unlabelled text, for stems, stop words and pool-frequency"
    )


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def runner(args: Namespace) -> "AbstractContextManager[Runner | None]":
    if not args.scheduler:
        return nullcontext()
    from tonesift.integrations.dask import study_runner

    return study_runner(args.scheduler)


def pairs(option: str, given: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in given:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not value:
            raise RecipeError(f"{option} takes KEY=VALUE, not {pair!r}.")
        if found.setdefault(key := key.replace("-", "_"), value) != value:
            raise RecipeError(f"{option} gives {key} twice: {found[key]!r} and {value!r}.")
    return found


def recipe(args: Namespace) -> dict[str, Any]:
    saved = {}
    if args.recipe:
        from tonesift.data.decoding import read_text

        try:
            saved = json.loads(read_text(args.recipe))
            saved = saved["best"]["recipe"] if "best" in saved else dict(saved)
        except (json.JSONDecodeError, RecursionError, TypeError, KeyError) as error:
            raise RecipeError(
                f'{args.recipe!r} is not a recipe ({error}). Write JSON such as {{"stem": true}}.'
            ) from None
    return {**saved, **pairs("--set", args.set)}


def layout(args: Namespace) -> dict[str, Any]:
    return {
        name: getattr(args, name) for name in ("encoding", "sheet", "format", "delimiter", "header", "quotes")
    }


def open_table(args: Namespace, source: str) -> "Table":
    from tonesift.data import table

    chosen = layout(args)
    if source == "-" and hasattr(args, "label"):
        chosen["format"] = chosen["format"] or "csv"
    return table.open_table(source, **chosen)


def read_corpus(args: Namespace, source: str, like: "Labeller | Corpus | None" = None) -> "Corpus":
    """What is not given follows `like`, a model or a training corpus, as far as this file allows."""
    from tonesift.api.corpus import read
    from tonesift.data.columns import LabelSearch
    from tonesift.model.labeller import Source

    table, earlier = open_table(args, source), like.source if like else Source()
    text = args.text or earlier.texts_among(table.columns)
    if args.map and earlier.label_map and "model" in args:
        renames = " ".join(f"{old}={new}" for old, new in earlier.label_map.items())
        console.notice(f"--map replaces the model's own map, which was: {renames}")
    label = earlier.label_column
    label = (
        label if label and (label in table.columns or set(label.split(",")) <= set(table.columns)) else None
    )
    corpus = read(
        table,
        text=text,
        label=args.label or label,
        map=args.map or earlier.label_map,
        where=args.where,
        lang=args.lang,
    )
    if label and not args.label and len(table.columns) > len(corpus.text_columns) + 1:
        rivals = LabelSearch(corpus.frame, corpus.text_columns).rival_notices(label.split(","))
        console.notices([f"Label column: {label!r}, as in training.", *rivals])
    console.notices(corpus.notices)
    return corpus


def read_pool(args: Namespace, corpus: "Corpus") -> list[str] | None:
    from tonesift.api.corpus import read_texts

    return read_texts(args.pool, like=corpus.text_columns) if args.pool else None


def model(args: Namespace) -> "Labeller":
    if args.model:
        return saved_model(args)
    from tonesift.model.builtin import builtin

    return builtin(args.lang)


def saved_model(args: Namespace) -> "Model":
    from tonesift.lang.registry import language
    from tonesift.model.file import load

    loaded = load(args.model)
    if args.lang and language(args.lang).rules.code != loaded.lang:
        raise DataError(
            f"The model is for {language(loaded.lang).name}, and --lang cannot change that. Leave it out."
        )
    return loaded
