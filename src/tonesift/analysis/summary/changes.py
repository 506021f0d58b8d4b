"""Finding the periods in which a share changed: one period, a run of them, or all since one."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tonesift.analysis.summary.shares import could_reach, evidence, log_likelihood, p_higher
from tonesift.kernels import Array

_SINGLE, _SINCE, _RUN = range(3)
_BUDGETS = np.array([0.6, 0.25, 0.15])  # each kind's part of the level
_RUN_LENGTHS = np.unique(np.r_[2:20, np.geomspace(20, 100_000, 90).astype(np.int64)])
_CLEARLY_USUAL = 5.0  # a log-likelihood ratio


class Series(NamedTuple):
    """One entry for each period that has rows."""

    periods: Array
    negative: Array
    rows: Array

    def take(self, which: Array) -> "Series":
        return Series(*(values[which] for values in self))

    def totals(self) -> tuple[int, int]:
        return int(self.negative.sum()), int(self.rows.sum())


class Change(NamedTuple):
    during: Series
    usual: Series  # what it was compared with
    worse: bool
    p: float  # two-sided, and multiplied up for the spans that were tried
    strength: float


def find_changes(series: Series, level: float) -> Iterator[Change]:
    """The clearest change, then those outside and inside it. With no real one, any has chance `level`."""
    waiting = [series]
    while waiting:
        if change := _clearest(waiting.pop(), level):
            yield change
            waiting += [change.during, change.usual]


def p_of(during: Series, usual: Series, worse: bool) -> float:
    higher, lower = (during, usual) if worse else (usual, during)
    return float(p_higher(*higher.totals(), *lower.totals()))


@lru_cache(maxsize=64)
def _spans(count: int) -> tuple[Array, Array, Array]:
    """Where each span starts and ends, and its part of the level. The parts add up to one."""
    singles, since = np.arange(count == 2, count), np.arange(1, count - 1)
    spans = [(singles, singles + 1, _SINGLE), (since, np.full_like(since, count), _SINCE)]
    for length in _RUN_LENGTHS[count - 1 > _RUN_LENGTHS]:
        starts = np.arange(1, count - length)
        spans.append((starts, starts + length, _RUN))
    kinds = np.concatenate([np.full(len(starts), kind) for starts, _, kind in spans])
    parts = _BUDGETS[kinds] / np.bincount(kinds)[kinds]
    starts, ends = (np.concatenate([span[side] for span in spans]) for side in (0, 1))
    return starts, ends, parts / parts.sum()


def _clearest(series: Series, level: float) -> Change | None:
    count, (all_negative, all_rows) = len(series.periods), series.totals()
    if count < 2:
        return None
    starts, ends, parts = _spans(count)
    negative, rows = (
        (sums := np.concatenate([[0], values.cumsum()]))[ends] - sums[starts]
        for values in (series.negative, series.rows)
    )
    strength = evidence(negative, rows, all_negative - negative, all_rows - rows) + np.log(parts)
    found = None
    while could_reach(strength[best := strength.argmax()], level / 2):
        inside = (np.arange(count) >= starts[best]) & (np.arange(count) < ends[best])
        worse = bool(negative[best] * all_rows > all_negative * rows[best])
        if inside[0] and not worse:  # A good first period is better told as worse ever since.
            inside, worse = ~inside, True
        during, usual = series.take(inside), series.take(~inside)
        if (p := 2 * p_of(during, usual, worse) / parts[best]) > level:
            break
        found = Change(during, usual, worse, float(p), float(strength[best]))
        # Two bad periods with an ordinary one between them are two changes, not one run.
        own, other = (log_likelihood(*during[1:], np.divide(*each.totals())) for each in (during, usual))
        if (other - own).max() < _CLEARLY_USUAL:
            break
        ordinary = np.flatnonzero(inside)[(other - own).argmax()]
        strength[(starts <= ordinary) & (ordinary < ends)] = strength[best] = -np.inf
    return found
