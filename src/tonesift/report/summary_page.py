"""A summary as one HTML page, or as a notebook's output."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from tonesift.report import summary_words as words
from tonesift.report.charts import Series, line_chart
from tonesift.report.page import render
from tonesift.report.quotes import direction
from tonesift.report.summary_words import Data, Story, percent
from tonesift.report.table import Column, Table, count

_MOST_FINDINGS, _MOST_CHARTS, _MOST_ROWS = 20, 8, 1000
_GRID_GROUPS, _GRID_PERIODS = 40, 13
_NOTEBOOK_FINDINGS, _NOTEBOOK_ROWS = 5, 24


def page(data: Data, *, notebook: bool = False) -> str:
    findings, rows = (_NOTEBOOK_FINDINGS, _NOTEBOOK_ROWS) if notebook else (_MOST_FINDINGS, _MOST_ROWS)
    stories = words.stories(data, findings)
    has_trend = len(data["periods"]) > 1 and not notebook
    tables = [
        _shares(" / ".join(data["by"]), "group", data["groups"][:rows], len(data["groups"])),
        _shares(data["period"], "period", data["periods"][-rows:], len(data["periods"])),
    ]
    return render(
        "summary.html",
        notebook=notebook,
        data=data,
        words=words,
        direction=direction,
        stories=stories,
        untold=words.untold(data, findings),
        trend=_chart(data, None) if has_trend else None,
        charts=_group_charts(data, stories) if has_trend else {},
        heat=_heat(data) if has_trend and data["cells"] else None,
        tables=[table for table in tables if table.rows],
    )


def _shares(title: str, key: str, rows: Sequence[Data], total: int) -> Table:
    return Table(
        f"By {title}",
        [
            Column(key, key.title(), [row[key] for row in rows]),
            Column("rows", "Rows", [row["rows"] for row in rows], count, numeric=True),
            Column("share", "Negative", [row["share"] for row in rows], percent, numeric=True),
            Column("interval", "95% interval", [words.interval(row) for row in rows], numeric=True),
        ],
        f"These are {len(rows):,} of {total:,}; a workbook holds them all." if total > len(rows) else None,
    )


def _chart(data: Data, group: str | None) -> Markup:
    """The share of one group beside that of all rows, or of all rows alone."""
    periods = [each["period"] for each in data["periods"]]

    def values(rows: Sequence[Data], key: str) -> list[float | None]:
        by_period = {row["period"]: row[key] for row in rows}
        return list(map(by_period.get, periods))

    own = [cell for cell in data["cells"] if cell["group"] == group] if group else data["periods"]
    name = group or "All rows"
    lines = [Series(name, periods, values(own, "share"), values(own, "low"), values(own, "high"))]
    if group:
        lines.append(Series("All rows", periods, values(data["periods"], "share"), guide=True))
    title = f"{name}: the share of negative rows in each {data['period']}"
    return line_chart(
        lines, title=title, y_label="Negative", y_format="{x:.0%}", y_limits=(0, None), wide=not group
    )


def _group_charts(data: Data, stories: Sequence[Story]) -> dict[int, Markup]:
    """By the place of each group's first story."""
    first: dict[str, int] = {}
    for place, story in enumerate(stories):
        if story.group:
            first.setdefault(story.group, place)
    return {place: _chart(data, group) for group, place in list(first.items())[:_MOST_CHARTS]}


def _heat(data: Data) -> dict[str, Any]:
    """The latest periods of the groups that changed, and of the largest others."""
    periods = [each["period"] for each in data["periods"][-_GRID_PERIODS:]]
    marks = {
        (change["group"], period): change["direction"]
        for change in data["changes"]
        for period in periods
        if change["period"] <= period <= change["until"]
    }
    changed = {group for group, _ in marks}
    ranked = sorted(
        data["groups"], key=lambda each: (each["group"] not in changed, each["pooled"], -each["rows"])
    )
    groups = [each["group"] for each in ranked[:_GRID_GROUPS]]
    cells = {(cell["group"], cell["period"]): cell for cell in data["cells"]}
    whole = len(groups) == len(data["groups"]) and len(periods) == len(data["periods"])
    return {"periods": periods, "groups": groups, "cells": cells, "marks": marks, "whole": whole}
