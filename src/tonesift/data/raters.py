"""Several raters' labels: the majority, and how well they agree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tonesift.data.labels import BLANK, DROPPED

UNSETTLED = -3


@dataclass(frozen=True)
class Agreement:
    """Measured on the rows that at least two raters labelled."""

    raters: int
    rows: int
    agreement: float  # the share of pairs of raters that chose the same label, averaged over rows
    kappa: float | None  # None when only one label was ever used
    method: str  # "Cohen" for two raters, "Fleiss" for more


def vote(codes: NDArray[np.int32]) -> tuple[NDArray[np.int32], Agreement | None]:
    """Each row's label with more than half of the votes cast. `codes` is (raters, rows)."""
    cast = codes != BLANK
    votes = cast.sum(axis=0)
    support = np.stack(
        [((codes == rater) & cast).sum(axis=0) for rater in codes]
    )  # votes for each one's choice
    leader = np.take_along_axis(codes, support.argmax(axis=0)[None], axis=0)[0]
    winners = np.where(support.max(axis=0) * 2 > votes, leader, np.where(votes, UNSETTLED, BLANK))
    shared = votes > 1
    measured = _agreement(codes[:, shared], support[:, shared], votes[shared]) if shared.any() else None
    return winners.astype(np.int32), measured


def _agreement(codes: NDArray[np.int32], support: NDArray[np.int64], votes: NDArray[np.int64]) -> Agreement:
    observed = float(((support.sum(axis=0) - votes) / (votes * (votes - 1))).mean())
    size = max(int(codes.max()), 0) - DROPPED + 1
    used = np.stack([np.bincount(rater[rater != BLANK] - DROPPED, minlength=size) for rater in codes])
    if len(codes) == 2:  # Cohen 1960: each rater's own shares
        method, chance = "Cohen", float(used[0] @ used[1]) / len(votes) ** 2
    else:  # Fleiss 1971: the pooled shares
        method, chance = "Fleiss", float(((used.sum(axis=0) / used.sum()) ** 2).sum())
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return Agreement(len(codes), len(votes), observed, kappa, method)
