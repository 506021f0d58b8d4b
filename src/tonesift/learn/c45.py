"""Grow a C4.5 tree on a sparse matrix, by the rules of Weka's J48 with its defaults (-C 0.25 -M 2).

The non-zero entries are sorted once, by column and then by value. Each node owns a slice of them, which a
split divides without disturbing that order, so a node costs its non-zeros and not its rows x columns.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tonesift.kernels import Array, inline, kernel
from tonesift.learn.pruning import prune
from tonesift.learn.tree import EPSILON, LEAF, Tree

_SMALLEST_LEAF = 2
_LARGEST_SIDE_DEMANDED = 25
_SMALLEST_GAP = 1e-5  # between two values that a cut may separate
_GAIN_SLACK = 1e-3  # how far below the average a column's gain may be


class _Entries(NamedTuple):
    columns: Array
    values: Array
    rows: Array


class _Cuts(NamedTuple):
    """The best cut of each usable column at one node."""

    gains: Array
    ratios: Array
    firsts_above: Array  # the first entry above the cut
    midpoints: Array


def grow(matrix: sparse.csr_array, targets: Array, classes: int) -> Tree:
    """The pruned tree for a matrix with no negative values."""
    rows, features = matrix.shape
    targets = targets.astype(np.int32)
    entries, column_starts = _sorted_entries(matrix)
    sorted_values = entries.values.copy()

    most_nodes = rows + 1
    feature, left, right = np.full((3, most_nodes), LEAF, np.int32)
    tree = Tree(feature, np.zeros(most_nodes), left, right, np.zeros((most_nodes, classes), np.int32))
    tree.counts[0] = np.bincount(targets, minlength=classes)
    sizes = np.arange(rows + 1)
    n_log_n = sizes * np.log2(np.maximum(sizes, 1))
    spare = _Entries(*map(np.empty_like, entries))
    cuts = _Cuts(np.empty(features), np.empty(features), np.empty(features, np.int64), np.empty(features))
    nodes = _split_nodes(tree, entries, spare, cuts, targets, n_log_n)
    tree = Tree(*(array[:nodes] for array in tree))

    # C4.5 moves each threshold down to a value that occurs somewhere in the training set.
    for node in np.flatnonzero(tree.feature != LEAF):
        column = tree.feature[node]
        values = sorted_values[column_starts[column] : column_starts[column + 1]]
        tree.threshold[node] = values[values - tree.threshold[node] < EPSILON].max(initial=0)
    return prune(tree, (matrix.indptr, matrix.indices, matrix.data), targets)


def _sorted_entries(matrix: sparse.csr_array) -> tuple[_Entries, Array]:
    by_column = matrix.tocsc().astype(np.float32, copy=False)
    by_column.eliminate_zeros()
    # Positive floats sort as their bits do, so with the bits as indices SciPy sorts each column in place.
    by_value = sparse.csc_array(
        (by_column.indices, by_column.data.view(np.int32), by_column.indptr),
        shape=(np.iinfo(np.int32).max, matrix.shape[1]),
    )
    by_value.sort_indices()
    columns = np.repeat(np.arange(matrix.shape[1], dtype=np.int32), np.diff(by_value.indptr))
    values = by_value.indices.astype(np.int32, copy=False).view(np.float32)
    return _Entries(columns, values, by_value.data.astype(np.uint32)), by_value.indptr


@kernel
def _split_nodes(
    tree: Tree, entries: _Entries, spare: _Entries, cuts: _Cuts, targets: Array, n_log_n: Array
) -> int:
    """Split every node that can be split, oldest first, and return how many nodes there are."""
    starts = np.zeros(len(tree.feature), np.int64)
    ends = np.zeros(len(tree.feature), np.int64)
    ends[0] = len(entries.rows)
    right_child_of_row = np.zeros(len(targets), np.int32)
    node, nodes = -1, 1
    while node + 1 < nodes:
        node += 1
        start, end, counts = starts[node], ends[node], tree.counts[node]
        best = _choose_cut(cuts, _find_cuts(entries, start, end, counts, targets, n_log_n, cuts))
        if best < 0:
            continue
        left, right = nodes, nodes + 1
        nodes += 2
        entry = cuts.firsts_above[best]
        tree.feature[node], tree.threshold[node] = entries.columns[entry], cuts.midpoints[best]
        tree.left[node], tree.right[node] = left, right
        while entry < end and entries.columns[entry] == tree.feature[node]:
            right_child_of_row[entries.rows[entry]] = right
            tree.counts[right, targets[entries.rows[entry]]] += 1
            entry += 1
        for label in range(len(counts)):
            tree.counts[left, label] = counts[label] - tree.counts[right, label]
        middle, end = _divide(entries, spare, start, end, right_child_of_row, right)
        starts[left], ends[left], starts[right], ends[right] = start, middle, middle, end
    return nodes


@kernel
def _find_cuts(
    entries: _Entries, start: int, end: int, counts: Array, targets: Array, n_log_n: Array, cuts: _Cuts
) -> int:
    """Fill `cuts` for the node that owns entries start..end, and return how many columns are usable."""
    columns, values, rows = entries
    classes = len(counts)
    size, largest, class_bits = 0, 0, 0.0
    for count in counts:
        size, largest, class_bits = size + count, max(largest, count), class_bits + n_log_n[count]
    if largest == size:
        return 0
    bits = n_log_n[size] - class_bits
    least = min(max(0.1 * size / classes, _SMALLEST_LEAF), _LARGEST_SIDE_DEMANDED) - EPSILON
    counts_above = np.zeros(classes, np.int64)
    usable = 0
    while start < end:
        first = start
        while start < end and columns[start] == columns[first]:
            start += 1
        if start - first < least:
            continue
        for label in range(classes):
            counts_above[label] = 0
        for entry in range(first, start):
            counts_above[targets[rows[entry]]] += 1

        candidates, best_gain, best_entry, best_midpoint, previous = 0, 0.0, 0, 0.0, 0.0
        for entry in range(first, start):
            above, value = start - entry, np.float64(values[entry])
            if above < least or previous == values[start - 1]:
                break
            if previous + _SMALLEST_GAP < value and size - above >= least:
                candidates += 1
                bits_after = n_log_n[above] + n_log_n[size - above]
                for label in range(classes):
                    bits_after -= n_log_n[counts_above[label]] + n_log_n[counts[label] - counts_above[label]]
                gain = (bits - bits_after) / size
                if gain - best_gain > EPSILON:
                    best_gain, best_entry, best_midpoint = gain, entry, (previous + value) / 2
            counts_above[targets[rows[entry]]] -= 1
            previous = value

        if candidates > 1:  # The price of having chosen among them (Quinlan 1996).
            best_gain -= n_log_n[candidates] / candidates / size
        if best_gain >= EPSILON:
            above = start - best_entry
            split_bits = n_log_n[size] - n_log_n[above] - n_log_n[size - above]
            cuts.gains[usable], cuts.ratios[usable] = best_gain, best_gain * size / split_bits
            cuts.firsts_above[usable], cuts.midpoints[usable] = best_entry, best_midpoint
            usable += 1
    return usable


@inline
def _choose_cut(cuts: _Cuts, usable: int) -> int:
    """The first cut with the best gain ratio among those of at least average gain, or -1."""
    total_gain = 0.0
    for cut in range(usable):
        total_gain += cuts.gains[cut]
    best, best_ratio = -1, 0.0
    for cut in range(usable):
        if cuts.gains[cut] >= total_gain / usable - _GAIN_SLACK and cuts.ratios[cut] - best_ratio > EPSILON:
            best, best_ratio = cut, cuts.ratios[cut]
    return best


@kernel
def _divide(
    entries: _Entries, spare: _Entries, start: int, end: int, right_child_of_row: Array, right: int
) -> tuple[int, int]:
    """Put the left child's entries before the right child's, and return where each child's end.

    A column with one entry in a child can never be cut there or below, so that entry is dropped.
    """
    columns, values, rows = entries
    left_end, spared = start, 0
    while start < end:
        column, left_first, spared_first = columns[start], left_end, spared
        while start < end and columns[start] == column:
            value, row = values[start], rows[start]
            if right_child_of_row[row] == right:
                spare.columns[spared], spare.values[spared], spare.rows[spared] = column, value, row
                spared += 1
            else:
                columns[left_end], values[left_end], rows[left_end] = column, value, row
                left_end += 1
            start += 1
        if left_end - left_first < _SMALLEST_LEAF:
            left_end = left_first
        if spared - spared_first < _SMALLEST_LEAF:
            spared = spared_first
    for entry in range(spared):
        place = left_end + entry
        columns[place], values[place], rows[place] = (
            spare.columns[entry],
            spare.values[entry],
            spare.rows[entry],
        )
    return left_end, left_end + spared
