"""C4.5's pruning: collapse useless tests, then replace or raise subtrees by a pessimistic error estimate."""

from typing import NamedTuple

import numpy as np

from tonesift.kernels import Array, kernel
from tonesift.learn.tree import EPSILON, LEAF, Tree, blank_row, find_leaves

_CONFIDENCE = 0.25
_Z = 0.6744897501960817  # the normal quantile of 1 - _CONFIDENCE
_SLACK = 0.1 + EPSILON  # errors that a smaller tree may add and still be preferred
_NONE = -1


class _RowLists(NamedTuple):
    """The training rows at each leaf, as linked lists."""

    first: Array  # by node
    following: Array  # by row


def prune(tree: Tree, csr: tuple[Array, Array, Array], targets: Array) -> Tree:
    """Prune a tree that was grown on these rows. Its arrays are used up."""
    _collapse(tree)
    tests = np.flatnonzero(tree.feature != LEAF)
    parents = np.full(tree.size, _NONE)
    parents[tree.left[tests]] = parents[tree.right[tests]] = tests
    lists = _RowLists(np.full(tree.size, _NONE), np.full(len(targets), _NONE))
    rows, blank = np.arange(len(targets)), blank_row(tree)
    leaves = np.empty_like(rows)
    find_leaves(tree, 0, rows, csr, blank, leaves)
    _link(lists, rows, leaves)
    _prune(tree, parents, lists, csr, targets, blank)
    return _without_lost_nodes(tree)


def _collapse(tree: Tree) -> None:
    """Make a leaf of every subtree that mends no training error."""
    errors = tree.counts.sum(axis=1) - tree.counts.max(axis=1)
    for node in np.flatnonzero(tree.feature != LEAF)[::-1]:
        errors_below = errors[tree.left[node]] + errors[tree.right[node]]
        if errors_below >= errors[node]:
            tree.feature[node] = LEAF
        errors[node] = errors_below


def _without_lost_nodes(tree: Tree) -> Tree:
    kept = [0]
    for node in kept:
        if tree.feature[node] != LEAF:
            kept += [tree.left[node], tree.right[node]]
    feature = tree.feature[kept]
    is_test = feature != LEAF
    right = 2 * np.cumsum(
        is_test, dtype=np.int32
    )  # Breadth first, the nth test's children are 2n - 1 and 2n.
    return Tree(
        feature,
        np.where(is_test, tree.threshold[kept], 0).astype(np.float32),
        np.where(is_test, right - 1, LEAF),
        np.where(is_test, right, LEAF),
        tree.counts[kept],
    )


@kernel
def _prune(
    tree: Tree,
    parents: Array,
    lists: _RowLists,
    csr: tuple[Array, Array, Array],
    targets: Array,
    blank: Array,
) -> None:
    """Visit children first. Raising a subtree unsettles only the nodes that gain rows by it."""
    costs = np.zeros(len(parents))
    settled = np.zeros(len(parents), np.bool_)
    pending = np.zeros(len(parents), np.int64)
    row_space, leaves = np.zeros(len(targets), np.int64), np.zeros(len(targets), np.int64)
    node = 0
    while node != _NONE:
        left, right = tree.left[node], tree.right[node]
        is_test = tree.feature[node] != LEAF
        if is_test and not (settled[left] and settled[right]):
            node = right if settled[left] else left
            continue
        as_leaf = costs[node] = _estimated_errors(tree.counts[node])
        if is_test:
            as_it_is = costs[left] + costs[right]
            left_is_larger = tree.counts[left].sum() > tree.counts[right].sum()
            larger, smaller = (left, right) if left_is_larger else (right, left)
            rows = _rows_below(tree, smaller, lists, pending, row_space)
            find_leaves(tree, larger, rows, csr, blank, leaves)
            if_raised = costs[larger] + _cost_of_adding(tree.counts, rows, leaves, targets)
            if as_leaf < min(as_it_is, if_raised) + _SLACK:
                rows = _rows_below(tree, node, lists, pending, row_space)
                tree.feature[node], lists.first[node] = LEAF, _NONE
                leaves[: len(rows)] = node
                _link(lists, rows, leaves)
            elif if_raised < as_it_is + _SLACK:
                _link(lists, rows, leaves)
                for place, row in enumerate(rows):
                    visited = leaves[place]
                    while visited != larger:
                        tree.counts[visited, targets[row]] += 1
                        settled[visited] = False
                        visited = parents[visited]
                # `larger` is a test: raising a leaf costs what being a leaf does, which was refused above.
                tree.feature[node], tree.threshold[node] = tree.feature[larger], tree.threshold[larger]
                tree.left[node], tree.right[node] = tree.left[larger], tree.right[larger]
                parents[tree.left[node]] = parents[tree.right[node]] = node
                continue
            else:
                costs[node] = as_it_is
        settled[node] = True
        node = parents[node]


@kernel
def _estimated_errors(counts: Array) -> float:
    """A leaf's size times the upper confidence limit of its error rate."""
    size, largest = 0, 0
    for count in counts:
        size, largest = size + count, max(largest, count)
    if largest == size:
        return float(size * (1 - _CONFIDENCE ** (1 / size)))
    rate = (size - largest + 0.5) / size
    spread = _Z * np.sqrt(rate * (1 - rate) / size + _Z * _Z / (4 * size * size))
    return float(size * (rate + _Z * _Z / (2 * size) + spread) / (1 + _Z * _Z / size))


@kernel
def _cost_of_adding(counts: Array, rows: Array, leaves: Array, targets: Array) -> float:
    """How many more errors would be expected if each row joined its leaf."""
    cost = 0.0
    for place, row in enumerate(rows):
        cost -= _estimated_errors(counts[leaves[place]])
        counts[leaves[place], targets[row]] += 1
        cost += _estimated_errors(counts[leaves[place]])
    for place, row in enumerate(rows):
        counts[leaves[place], targets[row]] -= 1
    return cost


@kernel
def _link(lists: _RowLists, rows: Array, leaves: Array) -> None:
    for place, row in enumerate(rows):
        lists.following[row] = lists.first[leaves[place]]
        lists.first[leaves[place]] = row


@kernel
def _rows_below(tree: Tree, top: int, lists: _RowLists, pending: Array, row_space: Array) -> Array:
    pending[0], waiting, found = top, 1, 0
    while waiting:
        waiting -= 1
        node = pending[waiting]
        if tree.feature[node] != LEAF:
            pending[waiting], pending[waiting + 1] = tree.left[node], tree.right[node]
            waiting += 2
            continue
        row = lists.first[node]
        while row != _NONE:
            row_space[found] = row
            found += 1
            row = lists.following[row]
    return row_space[:found]
