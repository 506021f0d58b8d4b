"""What is worst and what changed, from a file or a data frame."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from tonesift.analysis.summary.axes import read_groups, read_periods
from tonesift.analysis.summary.findings import Labelled, summarise
from tonesift.analysis.summary.rows import Labelling, Reviews
from tonesift.data.atomic import protect, replacing
from tonesift.data.columns import Column, column
from tonesift.data.labels import LabelMap
from tonesift.data.table import Layout, Source, Table, open_table
from tonesift.data.writer import write_workbook
from tonesift.errors import DataError, nearest
from tonesift.lang.registry import language
from tonesift.model.columns import as_texts
from tonesift.model.file import load
from tonesift.model.labeller import Labeller
from tonesift.report import summary_tables, summary_words

_EXTENSIONS = (".html", ".htm", ".xlsx")


def _table(name: str) -> "cached_property[pl.DataFrame]":
    return cached_property(lambda self: summary_tables.frame(self.data, name))


class Summary:
    """Each table is a Polars frame, which `.to_pandas()` converts. `data` is what `--json` prints."""

    changes, worse_groups = _table("changes"), _table("worse_groups")
    groups, periods, cells = _table("groups"), _table("periods"), _table("cells")
    phrases, examples = _table("phrases"), _table("examples")

    def __init__(self, data: dict[str, Any], source: Path | None) -> None:
        self.data, self._source = data, source and source.resolve()
        self.notices: list[str] = data["notices"]

    def __repr__(self) -> str:
        stories = (story for story in summary_words.stories(self.data, 5) if story.detail)
        found = (f"{story.subject}: {story.claim}. {story.detail}" for story in stories)
        return "\n".join([summary_words.label_source(self.data), *summary_words.verdict(self.data), *found])

    def _repr_html_(self) -> str:
        from tonesift.report.summary_page import page  # matplotlib is slow to import

        return page(self.data, notebook=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a page with charts (.html) or a workbook with every table (.xlsx)."""
        check_output(path, self._source)
        if Path(path).suffix.lower() == ".xlsx":
            write_workbook(path, summary_tables.sheets(self.data))
            return
        from tonesift.report.summary_page import page

        with replacing(path) as temporary:
            temporary.write_text(page(self.data), encoding="utf-8")


def check_output(path: str | os.PathLike[str], source: str | Path | None) -> None:
    target = Path(path)
    protect([source], [path])
    if target.suffix.lower() not in _EXTENSIONS:
        raise DataError(
            f"A summary cannot be written as {str(path)!r}. {nearest(target.suffix, ('.html', '.xlsx'))}"
        )


def summary(
    source: Source | Table | Any,
    *,
    by: Column | Sequence[Column] = (),
    date: Column | None = None,
    period: str | None = None,
    date_order: str | None = None,
    min_rows: int = 30,
    text: Column | Sequence[Column] = (),
    label: Column | Sequence[Column] | None = None,
    map: LabelMap | None = None,
    negative: Any = (),
    model: Labeller | Source | None = None,
    lang: str | None = None,
    where: str | Sequence[str] = (),
    encoding: str | None = None,
    sheet: str | int | None = None,
    **layout: Unpack[Layout],
) -> Summary:
    """The negative share of each group and period, what stands out from chance, and the phrases behind it.

    `source` is a path, or a Polars or pandas frame. The labels are those of `label` or `model`; or else a
    `predicted` column, a column of sentiment names, or the built-in lexicon's. The result says which.
    """
    if unknown := [name for name in layout if name not in Layout.__annotations__]:
        raise TypeError(f"summary() got an unexpected keyword argument {unknown[0]!r}")
    if isinstance(source, str | os.PathLike):
        source = open_table(source, encoding=encoding, sheet=sheet, **layout)
    table = _as_table(source)
    by_names = list(dict.fromkeys(column(table, each) for each in _several(by)))
    date_name = None if date is None else column(table, date)
    if not by_names and date_name is None:
        raise DataError(
            f"Name what to compare with --by COL, --date COL or both: {', '.join(table.columns)}."
        )
    if date_name is None and (period or date_order):
        raise DataError("--period and --date-order need a column of dates. Name it with --date.")
    if min_rows < 1:
        raise DataError(f"--min-rows must be 1 or more, not {min_rows}.")
    if isinstance(model, str | os.PathLike):
        model = load(model)
    lang = lang and language(lang).rules.code
    axes = by_names if date_name is None else [*by_names, date_name]
    reviews = Reviews(table, axes, text, where, Labelling(label, map, _several(negative), model, lang))
    is_negative, labels = reviews.label()
    periods = None if date_name is None else read_periods(reviews.column(date_name), period, date_order)
    groups = read_groups([reviews.column(name) for name in by_names], min_rows) if by_names else None
    data = {
        "name": table.path.name if table.path else table.name,
        "rows": len(is_negative),
        "by": by_names,
        "date": date_name,
        "period": periods and periods.unit,
        "text_columns": reviews.text_columns,
        "labels": labels,
        **summarise(Labelled(reviews.texts, is_negative, reviews.row_numbers, groups, periods, lang)),
        "left_out": reviews.sieve.left_out,
        "undated": periods.undated if periods else {},
        "notices": [*reviews.notices, *(each for axis in (groups, periods) if axis for each in axis.notices)],
    }
    return Summary(data, table.path)


def _several(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple | set) else [given]


class _FrameTable(Table):
    @property
    def name(self) -> str:
        return "a data frame"


def _as_table(source: Any) -> Table:
    """A frame's rows are numbered from 0."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        frame = source.lazy().collect()
    elif hasattr(source, "reset_index") and hasattr(source, "columns"):
        source = source.reset_index(drop=not set(source.index.names) - {None, *source.columns})
        frame = pl.DataFrame({str(name): _from_pandas(cells) for name, cells in source.items()})
    else:
        raise DataError(
            f"A summary needs a path, or a Polars or pandas frame, not a {type(source).__name__}."
        )
    return _FrameTable(None, "frame", lambda: iter([frame]), first_row=0)


def _from_pandas(cells: Any) -> pl.Series:
    """Polars' own conversion needs PyArrow, and refuses a column of mixed types."""
    if cells.dtype.kind == "M":
        local = cells if str(cells.dtype).startswith(("date32", "date64")) else cells.dt.tz_localize(None)
        return pl.Series(local.astype("datetime64[us]").to_numpy())
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iufb":
        return pl.Series(cells.to_numpy(), nan_to_null=True)
    return pl.Series(as_texts(cells.astype(str).where(cells.notna(), "")), dtype=pl.String)
