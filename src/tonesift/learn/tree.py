"""A decision tree as flat arrays, and the walk from its root to a leaf."""

from typing import NamedTuple

import numpy as np

from tonesift.errors import ModelError
from tonesift.kernels import Array, kernel

LEAF = -1
EPSILON = 1e-6  # Weka takes numbers that are closer than this to be equal.


class Step(NamedTuple):
    """One test on a row's way down, and the class shares of the training rows that went the same way."""

    column: int
    threshold: float
    value: float
    shares: Array

    @property
    def above(self) -> bool:
        return self.value - self.threshold >= EPSILON


class Tree(NamedTuple):
    """One entry per node. The root is node 0, and a child always comes after its parent."""

    feature: Array  # the column tested, or LEAF
    threshold: Array
    left: Array  # where a value at or below the threshold goes
    right: Array
    counts: Array  # (nodes, classes): the training rows that reach the node

    @property
    def size(self) -> int:
        """Tests and leaves together, as Weka counts them."""
        return len(self.feature)

    def shares(self, nodes: Array | int) -> Array:
        """The class shares of the training rows at these nodes."""
        counts = self.counts[nodes].astype(np.float64)
        shares: Array = counts / counts.sum(axis=-1, keepdims=True)
        return shares

    def proba(self, indptr: Array, indices: Array, data: Array) -> Array:
        """Class shares (rows, classes) at the leaf that each row of a CSR matrix reaches."""
        rows = np.arange(len(indptr) - 1)
        leaves = np.empty_like(rows)
        find_leaves(self, 0, rows, (indptr, indices, data), blank_row(self), leaves)
        return self.shares(leaves)

    def path(self, indices: Array, data: Array) -> list[Step]:
        """The tests that one sparse row passes, from the root down."""
        values = dict(zip(indices.tolist(), data.tolist(), strict=True))
        steps, node = [], 0
        while (column := int(self.feature[node])) != LEAF:
            step = Step(column, float(self.threshold[node]), float(values.get(column, 0)), self.shares(node))
            node = int(self.right[node] if step.above else self.left[node])
            steps.append(step._replace(shares=self.shares(node)))
        return steps

    def check(self, features: int, classes: int) -> None:
        """Raise unless every walk stays inside the arrays and ends at a leaf with valid shares."""
        if fault := self._layout_fault(classes) or self._value_fault(features):
            raise ModelError(f"The decision tree is damaged: {fault}. Train the model again.")

    def _layout_fault(self, classes: int) -> str | None:
        nodes = np.size(self.feature)
        for name, array in self._asdict().items():
            shape = (nodes, classes) if name == "counts" else (nodes,)
            dtypes = (np.float32, np.float64) if name == "threshold" else (np.int32, np.int64)
            if not isinstance(array, np.ndarray) or array.dtype not in dtypes:
                return f"{name} is not an array of {' or '.join(dtype.__name__ for dtype in dtypes)}"
            if array.shape != shape:
                return f"{name} has shape {array.shape}, not {shape}"
        return None if nodes else "it has no nodes"

    def _value_fault(self, features: int) -> str | None:
        nodes = np.arange(self.size)
        children = np.stack([self.left, self.right])
        lost = ((children <= nodes) | (children >= self.size)).any(axis=0)
        faults = {
            f"tests a column outside 0..{features - 1}": (self.feature < LEAF) | (self.feature >= features),
            "has a child that is not a later node": lost & (self.feature != LEAF),
            "has a threshold that is not finite": ~np.isfinite(self.threshold),
            "has negative counts, or none": (self.counts < 0).any(axis=1) | ~self.counts.any(axis=1),
        }
        return next((f"node {bad.argmax()} {fault}" for fault, bad in faults.items() if bad.any()), None)


def blank_row(tree: Tree) -> Array:
    """Zeros up to the last column that the tree tests."""
    return np.zeros(int(tree.feature.max()) + 1)


@kernel
def find_leaves(
    tree: Tree, start: int, rows: Array, csr: tuple[Array, Array, Array], blank: Array, leaves: Array
) -> None:
    """Put in `leaves` where each of `rows` ends when it walks down from `start`. `blank` stays blank."""
    indptr, indices, data = csr
    for place, row in enumerate(rows):
        for entry in range(indptr[row], indptr[row + 1]):
            if 0 <= indices[entry] < len(blank):
                blank[indices[entry]] = data[entry]
        node = start
        while tree.feature[node] != LEAF:
            above = blank[tree.feature[node]] - tree.threshold[node] >= EPSILON
            node = tree.right[node] if above else tree.left[node]
        leaves[place] = node
        for entry in range(indptr[row], indptr[row + 1]):
            if 0 <= indices[entry] < len(blank):
                blank[indices[entry]] = 0
