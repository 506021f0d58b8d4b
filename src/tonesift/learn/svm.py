"""The linear SVM with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

Columns are scaled and rows normalised on the fly, so that every fold and class shares one matrix. With
`parts`, a row is a set of terms and each term a row of `parts`; that product is never built.
"""

import numpy as np

from tonesift.features.sparse import Sparse, accumulate, fold
from tonesift.kernels import Array, inline, kernel

_MOST_PASSES = 200
# On the root mean square of the projected gradient. A pass over parts costs ten times as much.
_TOLERANCE, _TOLERANCE_OF_PARTS = 0.05, 0.15
_NO_PARTS = Sparse(np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0, np.float32))


@inline
def _dot(matrix: Sparse, row: int, column: Array) -> float:
    total = np.float32(0)
    for at in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
        total += matrix.values[at] * column[np.uint32(matrix.indices[at]), 0]
    return total  # type: ignore[return-value]


@inline
def _add(matrix: Sparse, row: int, step: float, column: Array) -> None:
    for at in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
        feature = np.uint32(matrix.indices[at])
        column[feature, 0] += np.float32(step) * matrix.values[at] * column[feature, 1]


@kernel
def _lengths_of_parts(matrix: Sparse, parts: Sparse, rows: Array, column: Array, lengths: Array) -> None:
    """Terms share parts, so a row's squared length is more than the sum of its terms'."""
    for number, row in enumerate(rows):
        terms = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
        for term in terms:
            _add(parts, term, 1.0, column)
        lengths[number] = 0
        for term in terms:
            for feature in parts.indices[parts.indptr[term] : parts.indptr[term + 1]]:
                lengths[number] += column[feature, 0] ** 2 / max(column[feature, 1], 1e-30)
                column[feature, 0] = 0


@kernel
def _descend(matrix: Sparse, parts: Sparse, rows: Array, traits: Array, column: Array) -> float:
    """A row's traits are its sign, its factor, the ridge that its cost implies, and its curvature."""
    alphas, order = np.zeros(len(rows)), np.arange(len(rows))
    bias, state = 0.0, 1
    for _ in range(_MOST_PASSES):
        squared_error = 0.0
        for place in range(len(rows)):
            state = state * 48271 % 2147483647  # A generator of our own repeats exactly, in any thread.
            other = place + state % (len(rows) - place)
            order[place], order[other] = order[other], order[place]
            number = order[place]
            row, sign, factor = rows[number], traits[number, 0], traits[number, 1]
            terms = range(matrix.indptr[row], matrix.indptr[row + 1] if len(parts.indptr) else 0)
            margin = 0.0 if len(parts.indptr) else _dot(matrix, row, column)
            for at in terms:
                margin += _dot(parts, matrix.indices[at], column)
            gradient = sign * (factor * margin + bias) - 1 + traits[number, 2] * alphas[number]
            if gradient >= 0 and alphas[number] == 0:
                continue
            squared_error += gradient * gradient
            change = max(-gradient / traits[number, 3], -alphas[number])
            alphas[number] += change
            bias += sign * change
            if len(parts.indptr) == 0:
                _add(matrix, row, sign * change * factor, column)
            for at in terms:
                _add(parts, matrix.indices[at], sign * change * factor, column)
        if squared_error < (_TOLERANCE_OF_PARTS if len(parts.indptr) else _TOLERANCE) ** 2 * len(rows):
            break
    return bias


def fit_svm(
    matrix: Sparse,
    rows: Array,
    positive: Array,
    costs: Array,
    squared_scales: Array,
    *,
    floor: float,
    parts: Sparse | None = None,
) -> tuple[Array, float]:
    """A table's column (features, 2) and its bias. Rows are divided by √(squared length + `floor`)."""
    column = np.zeros((len(squared_scales), 2), np.float32)
    column[:, 1] = squared_scales
    lengths = accumulate(matrix, rows, fold(parts, column[:, None]))[:, 0, 1].copy()
    factors = (lengths + floor) ** -0.5
    if parts is not None:
        _lengths_of_parts(matrix, parts, rows, column, lengths)
    ridges = 0.5 / costs
    traits = np.column_stack(
        [np.where(positive, 1.0, -1.0), factors, ridges, lengths * factors**2 + 1 + ridges]
    )
    bias = _descend(matrix, parts or _NO_PARTS, rows, traits, column)
    return column, bias
