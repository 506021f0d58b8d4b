"""Keep the rows that --where asks for."""

import re
from collections.abc import Sequence

import polars as pl

from tonesift.data.columns import column, strings_of
from tonesift.data.labels import label_key
from tonesift.errors import DataError, nearest


def matching(frame: pl.DataFrame, where: str | Sequence[str]) -> pl.Series:
    """True for each row that meets the conditions, "COL=VALUE" or "COL!=VALUE".

    Several values for one column are alternatives. Values are compared as labels are.
    """
    conditions = [where] if isinstance(where, str) else list(where)
    groups: dict[tuple[str, bool], list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not equals or not name.strip(" !"):
            raise DataError(
                f"--where {condition!r} is not COL=VALUE or COL!=VALUE, as in --where split=train."
            )
        groups.setdefault((column(frame, name.removesuffix("!")), name.endswith("!")), []).append(value)
    kept = pl.repeat(True, frame.height, eager=True)
    for (name, negated), values in groups.items():
        cells = strings_of(frame[name]).fill_null("")
        distinct = cells.unique(maintain_order=True)
        spellings = _spellings(distinct.to_list(), values)
        if not spellings and not negated and frame.height:
            raise DataError(
                f"No row has {name}={values[0]!r}. {nearest(values[0], distinct.head(30).str.head(60))}"
            )
        kept &= cells.is_in(spellings) != negated
    if frame.height and not kept.any():
        raise DataError(f"No row meets all of {', '.join(map(repr, conditions))}. Leave out a --where.")
    return kept


def _spellings(cells: list[str], values: list[str]) -> list[str]:
    """The cells that say one of the values. Where both are written, version 1.10 is not version 1.1."""
    exact = {value.strip() for value in values if re.fullmatch(r"\d+\.\d*[1-9]\d*", value.strip())}
    exact.intersection_update(map(str.strip, cells))
    keys = {label_key(value) for value in values if value.strip() not in exact}
    return [cell for cell in cells if cell.strip() in exact or label_key(cell) in keys]
