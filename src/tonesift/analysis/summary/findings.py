"""From labelled rows to the tables and findings of a summary, as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from tonesift.analysis.summary.axes import UNDATED, Groups, Periods
from tonesift.analysis.summary.changes import Change, Series, find_changes, p_of
from tonesift.analysis.summary.phrases import Phrase, risen_phrases
from tonesift.analysis.summary.shares import clearly_higher, wilson
from tonesift.kernels import Array
from tonesift.model.detect import detect

# The chance of each kind of false alarm. Together they stay under one in ten.
_CHANGE_LEVEL, _GROUP_LEVEL, _NEW_PHRASE_LEVEL = 0.05, 0.02, 0.01
_PHRASE_LEVEL = 0.05  # for the phrases that explain a finding
_OVERALL_PART = 0.2  # of the level for changes; the groups share the rest
_STILL_CLEAR = 0.005
_MOST_DESCRIBED = 20  # findings of each kind that get phrases and examples
_FEWEST_TO_COMPARE = 100  # negative texts
_MOST_TEXTS, _MOST_CHARACTERS = 4000, 600_000  # on each side of a search for phrases
_EXAMPLES, _EXAMPLE_CHARACTERS, _EASY_LENGTH = 3, 240, 100


@dataclass(frozen=True)
class Labelled:
    texts: pl.Series
    negative: Array
    row_numbers: Array
    groups: Groups | None
    periods: Periods | None
    lang: str | None


def summarise(rows: Labelled) -> dict[str, Any]:
    quoter, everything = _Quoter(rows), np.zeros(len(rows.negative), np.int64)
    data: dict[str, Any] = {name: [] for name in ("groups", "periods", "cells", "worse_groups", "changes")}
    data["overall"] = {
        **_shares(*_count(everything, rows.negative)[1:])[0],
        "examples": quoter.any_examples(),
    }
    data["latest"] = None
    if rows.groups:
        data["groups"], data["worse_groups"] = _compare_groups(rows.groups, rows.negative, quoter)
    if periods := rows.periods:
        dated = periods.of_row != UNDATED
        overall = _count(periods.of_row[dated], rows.negative[dated])
        data["periods"] = [
            {"period": name, "start": start, **share}
            for name, start, share in zip(periods.names, periods.starts, _shares(*overall[1:]), strict=True)
        ]
        by_group: dict[int, Series] = {}
        if rows.groups:
            data["cells"], by_group = _cells(rows.groups, periods, rows.negative)
        changes = sorted(_changes(overall, by_group), key=lambda each: (not each[1].worse, -each[1].strength))
        data["changes"] = [
            _told(rows, periods, *found, quoter if place < _MOST_DESCRIBED else None)
            for place, found in enumerate(changes)
        ]
        last = len(periods.names) - 1
        data["latest"] = {
            **data["periods"][last],
            **quoter.quote(quoter.of(None, [last]), quoter.of(None, range(last)), level=_NEW_PHRASE_LEVEL),
        }
    return data


def _count(keys: Array, negative: Array) -> Series:
    distinct, places, rows = np.unique(keys, return_inverse=True, return_counts=True)
    return Series(distinct, np.bincount(places[negative], minlength=len(distinct)), rows)


def _shares(negative: Any, rows: Any) -> list[dict[str, Any]]:
    negative, rows = np.atleast_1d(negative, rows)
    values = (each.tolist() for each in (rows, negative, negative / rows, *wilson(negative, rows)))
    names = ("rows", "negative", "share", "low", "high")
    return [dict(zip(names, each, strict=True)) for each in zip(*values, strict=True)]


def _against(negative: int, rows: int) -> dict[str, Any]:
    return {"usual_rows": rows, "usual_share": negative / rows}


def _compare_groups(
    groups: Groups, is_negative: Array, quoter: "_Quoter"
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    _, negative, rows = _count(groups.of_row, is_negative)
    table = [
        {"group": name, **share} for name, share in zip(groups.names, _shares(negative, rows), strict=True)
    ]
    judged, rest = len(table) - bool(groups.pooled), (negative.sum() - negative, rows.sum() - rows)
    worse: dict[int, dict[str, Any]] = {}
    if len(table) > 1:
        found = clearly_higher(negative, rows, *rest, _GROUP_LEVEL / max(judged, 1))
        for group, p in zip(*found, strict=True):
            if group >= judged:  # The pool is no group to be blamed.
                continue
            own = quoter.of(group)
            quoted = quoter.quote(own, ~own, group) if len(worse) < _MOST_DESCRIBED else _nothing_quoted()
            usual = _against(int(rest[0][group]), int(rest[1][group]))
            worse[group] = {**table[group], **usual, "p": float(p * judged), **quoted}
    table = [{**each, "worse": place in worse, "pooled": place >= judged} for place, each in enumerate(table)]
    return sorted(table, key=lambda each: (each["pooled"], not each["worse"], -each["share"])), [
        *worse.values()
    ]


def _cells(
    groups: Groups, periods: Periods, negative: Array
) -> tuple[list[dict[str, Any]], dict[int, Series]]:
    dated, width = periods.of_row != UNDATED, len(periods.names)
    keys, *counts = _count((groups.of_row * width + periods.of_row)[dated], negative[dated])
    group, period = np.divmod(keys, width)
    cells = [
        {"group": groups.names[row], "period": periods.names[column], **share}
        for row, column, share in zip(group.tolist(), period.tolist(), _shares(*counts), strict=True)
    ]
    present, firsts = np.unique(group, return_index=True)
    parts = (np.split(values, firsts[1:]) for values in (period, *counts))
    return cells, dict(zip(present.tolist(), map(Series, *parts), strict=True))


def _changes(overall: Series, by_group: dict[int, Series]) -> Iterator[tuple[int | None, Change]]:
    """Each group's changes, and those of all rows together that no few groups account for."""
    overall_part = _OVERALL_PART if len(by_group) > 1 else 1.0
    judged = {group: series for group, series in by_group.items() if len(series.periods) > 1 < len(by_group)}
    part = (1 - overall_part) / max(len(judged), 1)
    found = [
        (group, change)
        for group, series in judged.items()
        for change in find_changes(series, _CHANGE_LEVEL * part)
    ]
    yield from ((group, change._replace(p=change.p / part)) for group, change in found)
    for change in find_changes(overall, _CHANGE_LEVEL * overall_part):
        involved = {
            group
            for group, own in found
            if own.worse == change.worse and np.isin(own.during.periods, change.during.periods).any()
        }
        rest = Series(overall.periods, overall.negative.copy(), overall.rows.copy())
        for periods, negative, rows in map(by_group.__getitem__, involved):
            rest.negative[periods] -= negative
            rest.rows[periods] -= rows
        during, usual = rest.take(change.during.periods), rest.take(change.usual.periods)
        if (
            len(involved) > len(by_group) / 2
            or not involved
            or p_of(during, usual, change.worse) < _STILL_CLEAR
        ):
            yield None, change._replace(p=change.p / overall_part)


def _told(
    rows: Labelled, periods: Periods, group: int | None, change: Change, quoter: "_Quoter | None"
) -> dict[str, Any]:
    during, usual = change.during.periods, change.usual.periods
    quoted = _nothing_quoted()
    if quoter and change.worse:
        quoted = quoter.quote(quoter.of(group, during), quoter.of(group, usual), group)
    return {
        "group": rows.groups.names[group] if rows.groups and group is not None else None,
        "period": periods.names[during[0]],
        "until": periods.names[during[-1]],
        "direction": "worse" if change.worse else "better",
        **_shares(*change.during.totals())[0],
        **_against(*change.usual.totals()),
        "usual_periods": len(usual),
        "p": change.p,
        **quoted,
    }


def _nothing_quoted() -> dict[str, Any]:
    return {"phrases": [], "examples": []}


class _Quoter:
    """Phrases and examples from the negative texts. A set of them is a mask over those texts."""

    def __init__(self, rows: Labelled) -> None:
        self._rows = rows
        self._places = np.flatnonzero(rows.negative & rows.texts.str.contains(r"\S").to_numpy())

    def of(self, group: int | None, periods: Sequence[int] | Array | None = None) -> Array:
        chosen = np.ones(len(self._places), np.bool_)
        if self._rows.groups and group is not None:
            chosen &= self._rows.groups.of_row[self._places] == group
        if self._rows.periods and periods is not None:
            chosen &= np.isin(self._rows.periods.of_row[self._places], periods)
        return chosen

    def quote(
        self, own: Array, usual: Array, group: int | None = None, level: float = _PHRASE_LEVEL
    ) -> dict[str, Any]:
        places, texts = self._sample(own)
        if not texts:
            return _nothing_quoted()
        # A small group has too few complaints of its own to say what is usual.
        borrow = group is not None and np.count_nonzero(usual) < _FEWEST_TO_COMPARE
        others = self._sample(~own if borrow else usual)[1]
        name = self._rows.groups.names[group] if self._rows.groups and group is not None else ""
        phrases = risen_phrases(texts, others, self._rows.lang or detect(texts), name, level)
        return {
            "phrases": [
                {"phrase": text, "share": len(rows) / len(texts), "usual_share": other_rows / len(others)}
                for text, rows, other_rows in phrases
            ],
            "examples": self._examples(places, texts, phrases),
        }

    def any_examples(self) -> list[dict[str, Any]]:
        return self._examples(*self._sample(self.of(None)), [])

    def _sample(self, chosen: Array) -> tuple[Array, list[str]]:
        places = np.random.default_rng(0).permutation(self._places[chosen])[:_MOST_TEXTS]
        texts = self._rows.texts.gather(places).str.head(_MOST_CHARACTERS // 100)
        count = int(texts.str.len_chars().cum_sum().search_sorted(_MOST_CHARACTERS))
        return places[:count], texts[:count].to_list()

    def _examples(self, places: Array, texts: list[str], phrases: list[Phrase]) -> list[dict[str, Any]]:
        """Different texts of a length that is easy to read, for each phrase in turn."""
        awkwardness = np.array([abs(len(text) - _EASY_LENGTH) for text in texts])
        pools = [(each.text, each.rows) for each in phrases] or [("", np.arange(len(texts)))]
        ranked = (
            [(row, phrase) for row in rows[awkwardness[rows].argsort(kind="stable")]]
            for phrase, rows in pools
        )
        chosen: dict[str, int] = {}
        for row, phrase in (each for turn in zip_longest(*ranked) for each in turn if each):
            chosen.setdefault(_excerpt(texts[row], phrase), int(self._rows.row_numbers[places[row]]))
            if len(chosen) == _EXAMPLES:
                break
        return [{"row": number, "text": text} for text, number in chosen.items()]


def _excerpt(text: str, phrase: str) -> str:
    text = " ".join(text.split())
    if len(text) <= _EXAMPLE_CHARACTERS:
        return text
    found = text.lower().find(phrase.lower())
    start = text.rfind(" ", 0, max(found - _EXAMPLE_CHARACTERS // 3, 0)) + 1
    start = start if found - start < _EXAMPLE_CHARACTERS // 2 else found
    end = start + _EXAMPLE_CHARACTERS
    return "…" * (start > 0) + (text[start:] if end >= len(text) else text[start:end].rsplit(" ", 1)[0] + "…")
