"""Results for a terminal. Users' text passes through `printable`, and is never read as markup."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tonesift.data.printable import printable
from tonesift.model.explain import Explanation
from tonesift.report import words
from tonesift.report.words import points, signed

_COLOURS = {"helps": "green", "hurts": "red", "unclear": "dim", "no real difference": "dim"}
_TOP_RECIPES = 5


def _console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else 1000)


def say(sentence: str = "", style: str = "") -> None:
    _console().print(Text(printable(sentence), style), soft_wrap=True)


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]], *, left: Sequence[int] = (0,)) -> None:
    """Columns are right-aligned, but for those in `left`."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, name in enumerate(header):
        grid.add_column(
            Text(printable(str(name))), justify="left" if place in left else "right", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in row))
    _console().print(grid)
    say()


def _interval(entry: Mapping[str, Any], show: Any = points) -> str:
    return f"{show(entry['low'])} to {show(entry['high'])}"


def show_study(data: Mapping[str, Any]) -> None:
    key, title, recipes = data["metric"], words.metric_title(data), data["recipes"]
    say(
        f"{data['rows']:,} rows, language {data['lang']}, {len(recipes)} recipes, "
        f"{data['method']['folds']} folds",
        "dim",
    )
    say()
    if data["effects"]:
        rows = [
            (
                each["title"],
                signed(each["delta"]),
                _interval(each, signed),
                Text(each["verdict"], _COLOURS[each["verdict"]]),
            )
            for each in data["effects"]
        ]
        table(("Step", title, "95% interval", "Verdict"), rows, left=(0, 3))
    for effect in data["effects"]:
        if speeds := effect.get("texts_per_second"):
            say(
                f"{effect['title']} takes labelling from {speeds['from']:,.0f} to "
                f"{speeds['to']:,.0f} texts a second.\n"
            )
    best = sorted(recipes, key=lambda each: -each[key])[:_TOP_RECIPES]
    scores = [
        (
            words.recipe_name(each["changes"]),
            points(each[key]),
            *([points(each["test"][key])] if data["test"] else []),
        )
        for each in best
    ]
    table(
        ("Highest scores, before correction", title, *(["On the test rows"] if data["test"] else [])), scores
    )
    for sentence in words.verdict(data):
        say(sentence, "bold")
    if more := words.more_data(data):
        say(more)


def show_evaluation(found: Mapping[str, Any]) -> None:
    key, title = found["metric"], words.metric_title(found)
    rows = [
        (each["label"], *(points(each[name]) for name in ("precision", "recall", "f1")), f"{each['rows']:,}")
        for each in found["per_class"]
    ]
    table(("Class", "Precision", "Recall", "F1", "Rows"), rows)
    answers = [*found["classes"], "other"][: len(found["confusion"][0])]
    table(
        ("True \\ predicted", *answers),
        [(label, *row) for label, row in zip(found["classes"], found["confusion"], strict=True)],
    )
    say(
        f"{title} is {points(found[key])} (95% interval {_interval(found)}) on {found['rows']:,} rows; "
        f"always giving the commonest label gets {points(found['baseline'][key])}.",
        "bold",
    )
    say(
        f"Accuracy {points(found['accuracy'])}, calibration error {points(found['calibration_error'])}, "
        f"rows with no known word {found['no_known_words']:,}."
    )


def show_audit(found: Mapping[str, Any]) -> None:
    numbers = found["statistics"]
    table(
        ("Corpus", ""),
        [
            ("Usable rows", f"{found['rows']:,}"),
            *((f"Left out: {reason}", f"{count:,}") for reason, count in found["left_out"].items()),
            ("Language", found["lang"]),
            ("Words", f"{numbers['words']:,}"),
            ("Distinct words", f"{numbers['distinct_words']:,}"),
            ("Characters per word", f"{numbers['characters_per_word']:.2f}"),
            ("Words per sentence", f"{numbers['words_per_sentence']:.2f}"),
            ("Words per text", f"{numbers['words_per_document']:.2f}"),
        ],
    )
    if found["classes"]:
        shares = [
            (label, f"{count:,}", f"{count / found['rows']:.1%}") for label, count in found["classes"].items()
        ]
        table(("Class", "Rows", "Share"), shares)
    for problem in found["problems"] or ["No problems found."]:
        say(problem, "yellow" if found["problems"] else "")


def show_explanation(found: Explanation) -> None:
    scale = max((abs(word.value) for word in found.words), default=0) or 1
    rows = [
        (
            word,
            f"{value:+.3f}",
            Text("+-"[value < 0] * round(20 * abs(value) / scale), "red" if value < 0 else "green"),
        )
        for word, value, _, _ in found.words
    ]
    totals = [("(bias)", f"{found.bias:+.3f}", ""), ("(score)", f"{found.score:+.3f}", "")]
    table(("Word", f"For {found.label}", ""), [*rows, *totals], left=(0, 2))
    say(f"{found.label}, with confidence {found.confidence:.0%}", "bold")
    if not found.known_words:
        say("No word is known, so the answer is the class prior, whatever the score.")


def show_stages(stages: Sequence[Mapping[str, Any]]) -> None:
    table(("Step", "Tokens"), [(stage["step"], " ".join(stage["tokens"])) for stage in stages], left=(0, 1))
    if rules := stages[-1].get("rules"):
        table(
            ("Word", "Rules fired"), [(word, ", ".join(fired)) for word, fired in rules.items()], left=(0, 1)
        )
