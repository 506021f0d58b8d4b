"""A sparse matrix that compiled loops can read, and that needs no SciPy at labelling time."""

from typing import Any, NamedTuple, Self

import numpy as np

from tonesift.kernels import Array, kernel, prefetch


class Sparse(NamedTuple):
    """Compressed rows. Columns are in order of first appearance within a row."""

    indptr: Array
    indices: Array
    values: Array

    @classmethod
    def of_presence(cls, offsets: Array, columns: Array) -> Self:
        """Ones in the given columns, leaving out the unknown ones (-1)."""
        indptr, indices = np.zeros(len(offsets), np.int64), np.empty(len(columns) + 1, np.int32)
        _drop_unknown(offsets, columns, indptr, indices)
        return cls(indptr, indices[: indptr[-1]], np.ones(indptr[-1], np.float32))

    @property
    def rows(self) -> int:
        return len(self.indptr) - 1

    def weighted(self, weighting: str | None) -> "Sparse":
        """Counts as that weighting sees them, before any column is scaled."""
        if weighting == "count":
            return self
        return self._replace(
            values=1 + np.log(self.values) if weighting == "tfidf" else np.ones_like(self.values)
        )

    def to_scipy(self, columns: int) -> Any:
        from scipy.sparse import csr_array

        indptr = self.indptr.astype(np.int32) if len(self.indices) < 2**31 else self.indptr
        return csr_array((self.values, self.indices, indptr), shape=(self.rows, columns))


@kernel
def _drop_unknown(offsets: Array, columns: Array, indptr: Array, indices: Array) -> None:
    count = np.uint64(0)
    for row in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            indices[count] = columns[at]
            count += np.uint64(columns[at] >= 0)
        indptr[row + 1] = count


@kernel
def _accumulate(matrix: Sparse, rows: Array, table: Array, sums: Array) -> None:
    indptr, indices, values = matrix
    for number, row in enumerate(rows):
        # Two columns at a time keep their sums in registers; the row's lines are then in the cache.
        for left in range(0, table.shape[1], 2):
            right = min(left + 1, table.shape[1] - 1)
            left_sum = left_norm = right_sum = right_norm = 0.0
            for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                prefetch(table, np.uint32(indices[min(at + np.uint64(24), np.uint64(len(indices) - 1))]))
                value, feature = np.float64(values[at]), np.uint32(indices[at])
                left_sum += value * table[feature, np.uint64(left), 0]
                left_norm += value * value * table[feature, np.uint64(left), 1]
                right_sum += value * table[feature, np.uint64(right), 0]
                right_norm += value * value * table[feature, np.uint64(right), 1]
            sums[number, left, 0], sums[number, left, 1] = left_sum, left_norm
            sums[number, right, 0], sums[number, right, 1] = right_sum, right_norm


def accumulate(matrix: Sparse, rows: Array, table: Array, dtype: type = np.float64) -> Array:
    """(rows, columns, 2): the sums of value x weight and of value² x scale², for a table of such pairs."""
    sums: Array = np.empty((len(rows), *table.shape[1:]), dtype)
    _accumulate(matrix, rows, table, sums)
    return sums


def fold(parts: Sparse | None, table: Array) -> Array:
    """A table over parts, as a table over the terms that they make up."""
    return table if parts is None else accumulate(parts, np.arange(parts.rows), table, np.float32)


@kernel
def _add_rows(matrix: Sparse, rows: Array, targets: Array, factors: Array, totals: Array) -> None:
    indptr, indices, values = matrix
    for number, row in enumerate(rows):
        target, factor = targets[number], factors[number]
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            totals[target, np.uint32(indices[at])] += factor * values[at]


def class_totals(
    matrix: Sparse, rows: Array, targets: Array, shape: tuple[int, int], factors: Array | None = None
) -> Array:
    """(classes, columns): each class's sum of its rows, each times its factor."""
    totals = np.zeros(shape)
    _add_rows(matrix, rows, targets, np.ones(len(rows)) if factors is None else factors, totals)
    return totals
