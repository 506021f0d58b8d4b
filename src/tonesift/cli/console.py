"""Results go to stdout; notices and progress go to stderr."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tonesift import progress
from tonesift.data.printable import printable


def notice(sentence: object) -> None:
    print(printable(str(sentence)), file=sys.stderr)


def notices(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        notice(sentence)


def print_json(result: Any) -> None:
    print(json.dumps(result, default=str))


@contextmanager
def progress_bars(wanted: bool = True) -> Iterator[None]:
    if not (wanted and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    share = TaskProgressColumn(text_format_no_percentage="{task.fields[count]}")
    columns = TextColumn("{task.description}"), BarColumn(), share, TimeElapsedColumn()
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    @contextmanager
    def display(title: str, total: float | None) -> Iterator[progress.Advance]:
        task, done = bars.add_task(title, total=total, count=""), 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            bars.update(task, advance=amount, count=f"{done:,.0f}")

        try:
            yield advance
        finally:
            bars.remove_task(task)

    with bars, progress.shown(display):
        yield
