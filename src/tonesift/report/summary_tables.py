"""A summary's tables as data frames. They have their columns even when they have no rows."""

from typing import Any

import polars as pl

from tonesift.report.summary_words import Data, label_source, stories, verdict

_SHARE = {"rows": int, "negative": int, "share": float, "low": float, "high": float}
_USUAL = {"usual_rows": int, "usual_share": float, "p": float, "phrases": str}
_ABOUT = {"group": str, "period": str, "finding": str}
_SCHEMAS: dict[str, dict[str, Any]] = {
    "changes": {"group": str, "period": str, "until": str, "direction": str, **_SHARE, **_USUAL},
    "worse_groups": {"group": str, **_SHARE, **_USUAL},
    "groups": {"group": str, **_SHARE, "worse": bool, "pooled": bool},
    "periods": {"period": str, "start": str, **_SHARE},
    "cells": {"group": str, "period": str, **_SHARE},
    "phrases": {**_ABOUT, "phrase": str, "share": float, "usual_share": float},
    "examples": {**_ABOUT, "row": int, "text": str},
}


def frame(data: Data, name: str) -> pl.DataFrame:
    if name in ("phrases", "examples"):
        rows = [
            {"group": story.group, "period": story.period, "finding": story.claim, **each}
            for story in stories(data)
            for each in getattr(story, name)
        ]
    elif name in ("changes", "worse_groups"):
        rows = [
            {**row, "phrases": "; ".join(each["phrase"] for each in row["phrases"])} for row in data[name]
        ]
    else:
        rows = data[name]
    table = pl.DataFrame({key: [row[key] for row in rows] for key in _SCHEMAS[name]}, _SCHEMAS[name])
    return table.with_columns(pl.col("start").str.to_date("%F")) if name == "periods" else table


def sheets(data: Data) -> dict[str, pl.DataFrame]:
    """The sentences first, then each table that has rows."""
    found = [f"{story.subject}: {story.claim}. {story.detail}" for story in stories(data) if story.detail]
    lines = [*verdict(data), *found, label_source(data), *data["notices"]]
    frames = {name: frame(data, name) for name in _SCHEMAS}
    rounded = pl.selectors.by_name("share", "low", "high", "usual_share", require_all=False).round(4)
    filled = {name: each.with_columns(rounded) for name, each in frames.items() if each.height}
    return {"summary": pl.DataFrame({"summary": lines}), **filled}
