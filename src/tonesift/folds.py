"""Stratified folds that keep duplicates together."""

from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array


class Split(NamedTuple):
    train: Array
    test: Array


def assign(targets: Array, groups: Array, folds: int, seed: int) -> Array:
    """Each row's fold. Groups are dealt out class by class, largest first, each to the emptiest fold."""
    _, first, group_of_row, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    classes = targets[first]
    order = np.lexsort((np.random.default_rng(seed).permutation(len(sizes)), -sizes, classes))
    fold_of_group, totals = np.empty(len(sizes), np.int64), np.zeros(folds, np.int64)
    for dealt in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
        filled = np.zeros(folds, np.int64)
        repeated = int((sizes[dealt] > 1).sum())
        for group in dealt[:repeated].tolist():
            fold_of_group[group] = emptiest = np.lexsort((totals, filled))[0]
            filled[emptiest] += sizes[group]
        # The single rows then top the folds up, level by level.
        singles = dealt[repeated:]
        levels = filled[:, None] + np.arange(len(singles)) + totals[:, None] / (totals.max() + 1)
        fold_of_group[singles] = np.argsort(levels, axis=None, kind="stable")[: len(singles)] // max(
            len(singles), 1
        )
        totals += np.bincount(fold_of_group[dealt], sizes[dealt], folds).astype(np.int64)
    fold_of_row: Array = fold_of_group[group_of_row]
    return fold_of_row


def splits(fold_of_row: Array) -> list[Split]:
    folds = np.unique(fold_of_row)
    return [Split(np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in folds]
