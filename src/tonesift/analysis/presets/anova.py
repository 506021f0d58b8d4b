"""Do some treatments differ? Analysis of variance, and Tukey's test of each pair."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array

_ROUNDING = 1e-20  # An error variance below this is really none, and then there is no test.


class Anova(NamedTuple):
    means: Array
    observations: int  # of each treatment
    error: float  # the mean square
    error_df: int

    @classmethod
    def of(cls, scores: Array, *, blocked: bool = False) -> "Anova":
        """From (treatments, observations). `blocked` makes the observation a second factor."""
        treatments, observations = scores.shape
        residuals = scores - scores.mean(axis=1, keepdims=True)
        if blocked:
            residuals -= residuals.mean(axis=0)
        error_df = (treatments - blocked) * (observations - 1)
        return cls(scores.mean(axis=1), observations, float((residuals**2).sum() / error_df), error_df)

    @property
    def df(self) -> int:
        return len(self.means) - 1

    @property
    def f(self) -> float | None:
        return (
            float(self.observations * self.means.var(ddof=1) / self.error) if self.error > _ROUNDING else None
        )

    @property
    def p(self) -> float | None:
        from scipy import stats

        return None if self.f is None else float(stats.f.sf(self.f, self.df, self.error_df))

    def tukey(self) -> list[tuple[float, float | None]]:
        """For each pair, in the order of `itertools.combinations`: second minus first, and its adjusted p."""
        from scipy import stats

        gaps = [float(second - first) for first, second in combinations(self.means, 2)]
        if self.f is None:
            return [(gap, None) for gap in gaps]
        ranges = np.abs(gaps) / np.sqrt(self.error / self.observations)
        chances = stats.studentized_range.sf(ranges, len(self.means), self.error_df)
        return list(zip(gaps, chances.tolist(), strict=True))
