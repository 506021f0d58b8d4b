"""What the two papers' pages share: the published figures, and Markdown."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

HERE = Path(__file__).parent
VISIBLE = 0.0005  # A smaller change prints as 0.0 points, and supports no claim.
PUBLISHED = tomllib.loads((HERE / "papers.toml").read_text(encoding="utf-8"))


def tables_of(data: Mapping[str, Any]) -> dict[str, Any]:
    return {table["name"]: table for table in data["preset"]["tables"]}


def cell(value: Any) -> str:
    if isinstance(value, tuple):
        return " / ".join(map(cell, value))
    if isinstance(value, float):
        return f"{value:.3f}".removeprefix("0")
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    names = list(header)
    lines = [names, ["---"] * len(names), *(map(cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def points(differences: Any) -> str:
    """The lowest and highest of some differences, in points."""
    low, high = (f"{round(100 * float(each(differences)), 1) + 0:+.1f}" for each in (np.min, np.max))
    return low if low == high else f"{low} to {high}"


def verdict(holds: Any) -> str:
    """Of a claim, from whether it holds in each case."""
    held, cases = int(np.sum(holds)), np.size(holds)
    return "**Yes**" if held == cases else "**No**" if not held else f"In {held} of {cases}"


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(HERE), undefined=StrictUndefined, keep_trailing_newline=True
    )
    return environment.get_template(template).render(cell=cell, points=points, **values)
