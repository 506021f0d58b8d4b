"""The linear SVM that Weka's SMO fits: hinge loss, C = 1, columns scaled to 0..1, one machine per pair.

The problem and the stopping rule are SMO's (Keerthi et al. 2001), but the steps are those of dual coordinate
descent (Hsieh et al. 2008), which needs no kernel values. That method cannot keep sum(alpha * sign) at zero,
as an unregularised bias demands, so the bias is the multiplier of an augmented Lagrangian for that sum.
"""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from tonesift.kernels import Array, inline, kernel

if TYPE_CHECKING:
    from scipy import sparse

_C = 1.0
_TOLERANCE = 1e-3
_PENALTY_SHARE = 0.1  # of a row's mean squared length
_LEAST_PENALTY = 0.02
_PASSES_PER_ROUND = 10
_MOST_ROUNDS = 2000  # bounds the time; text usually needs tens
_RANDOM_MULTIPLIER = np.uint64(6364136223846793005)  # Knuth's, for the order of the rows


def fit_smo(matrix: "sparse.csr_array", targets: Array, classes: int) -> tuple[Array, Array]:
    """Weights (features, pairs) and bias (pairs,), which act on unscaled values.

    Pairs are in the order of `itertools.combinations`, and a positive score is a vote for the second class.
    """
    features = matrix.shape[1]
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)  # unsigned indexing is faster
    lows, scales = _column_ranges(columns, matrix.data, *matrix.shape)
    csr = matrix.indptr.astype(np.uint64), columns, _scaled(columns, matrix.data, lows, scales)
    pairs = list(combinations(range(classes), 2))
    weights, bias = np.zeros((features, len(pairs))), np.zeros(len(pairs))
    signs = np.empty(len(targets))
    for pair, (first, second) in enumerate(pairs):
        rows = np.flatnonzero((targets == first) | (targets == second))
        signs[rows] = np.where(targets[rows] == second, 1.0, -1.0)
        seconds = np.count_nonzero(signs[rows] > 0)
        if seconds in (0, len(rows)):  # A class with no rows loses every vote.
            bias[pair] = np.sign(signs[rows].sum())
            continue
        scaled_weights = np.zeros(features)
        ideal_bias = _solve(csr, rows, signs, scaled_weights)[rows]
        weights[:, pair] = scaled_weights * scales
        # Hinge loss is least anywhere between these two, and SMO takes the middle.
        middle = np.sort(ideal_bias)[seconds - 1 : seconds + 1].mean()
        bias[pair] = middle - (weights[:, pair] * lows).sum()
    return weights, bias


def vote_shares(scores: Array, classes: int) -> Array:
    """Each class's share (rows, classes) of the votes that `scores` (rows, pairs) cast."""
    votes = np.zeros((len(scores), classes))
    for pair, (first, second) in enumerate(combinations(range(classes), 2)):
        second_wins = scores[:, pair] > 0
        votes[:, second] += second_wins
        votes[:, first] += ~second_wins
    return votes / scores.shape[1] if classes > 1 else votes + 1


@kernel
def _column_ranges(columns: Array, values: Array, rows: int, features: int) -> tuple[Array, Array]:
    """Each column's minimum, and the factor that makes its range 1 (0 if it is constant)."""
    lows, highs, filled = np.zeros(features), np.zeros(features), np.zeros(features)
    for entry, column in enumerate(columns):
        lows[column] = min(lows[column], values[entry]) if filled[column] else values[entry]
        highs[column] = max(highs[column], values[entry])
        filled[column] += 1
    scales = np.zeros(features)
    for column in range(features):
        if filled[column] < rows:
            lows[column] = 0
        if highs[column] > lows[column]:
            scales[column] = 1 / (highs[column] - lows[column])
    return lows, scales


@kernel
def _scaled(columns: Array, values: Array, lows: Array, scales: Array) -> Array:
    """Only a column with no zeros has a minimum to subtract, so the matrix stays as sparse as it was."""
    scaled = np.empty(len(values), np.float32)
    for entry, column in enumerate(columns):
        scaled[entry] = (values[entry] - lows[column]) * scales[column]
    return scaled


@inline
def _dot(csr: tuple[Array, Array, Array], row: int, weights: Array) -> float:
    indptr, columns, values = csr
    total = 0.0
    for entry in range(indptr[row], indptr[row + 1]):
        total += weights[columns[entry]] * values[entry]
    return total


@kernel
def _solve(csr: tuple[Array, Array, Array], rows: Array, signs: Array, weights: Array) -> Array:
    """Fit `weights` to `rows`, and return for each row the bias that would put it on its margin.

    Each round checks every row, then descends on those that are not safely at a bound.
    """
    indptr, columns, values = csr
    alphas, squares, ideal_bias = np.zeros(len(signs)), np.zeros(len(signs)), np.zeros(len(signs))
    penalty = _LEAST_PENALTY
    for row in rows:
        for entry in range(indptr[row], indptr[row + 1]):
            squares[row] += values[entry] * values[entry]
        penalty += _PENALTY_SHARE * squares[row] / len(rows)
    active = np.zeros(len(rows), np.int64)
    bias, imbalance, random = 0.0, 0.0, np.uint64(1)

    for rounds in range(_MOST_ROUNDS + 1):
        for row in rows:
            ideal_bias[row] = signs[row] - _dot(csr, row, weights)
        violation = _violation(rows, signs, alphas, ideal_bias)
        if (violation <= 2 * _TOLERANCE and abs(imbalance) <= _TOLERANCE) or rounds == _MOST_ROUNDS:
            break

        size, reach = 0, max(violation, _TOLERANCE)
        for row in rows:
            slope = signs[row] * (bias - ideal_bias[row])
            if not ((alphas[row] == 0 and slope > reach) or (alphas[row] == _C and slope < -reach)):
                active[size] = row
                size += 1

        # Outside this range the rows that were set aside matter again, and without them the bias runs away.
        lowest, highest = bias - reach, bias + reach
        budget = _PASSES_PER_ROUND * len(rows)
        while budget > 0 and lowest <= bias <= highest:
            budget -= size + 1
            worst, place = 0.0, 0
            while place < size:
                random = random * _RANDOM_MULTIPLIER + np.uint64(1)
                drawn = place + (np.int64(random >> np.uint64(33)) * (size - place) >> 31)
                row = active[drawn]
                active[drawn], active[place] = active[place], row
                slope = signs[row] * (_dot(csr, row, weights) + bias + penalty * imbalance) - 1
                alpha = min(max(alphas[row] - slope / (squares[row] + penalty), 0.0), _C)
                if alpha != alphas[row]:
                    step = (alpha - alphas[row]) * signs[row]
                    for entry in range(indptr[row], indptr[row + 1]):
                        weights[columns[entry]] += step * values[entry]
                    alphas[row] = alpha
                    imbalance += step
                    worst = max(worst, abs(slope))
                elif abs(slope) > reach:
                    size -= 1
                    active[place] = active[size]
                    continue
                place += 1
            if worst <= abs(penalty * imbalance):  # Moving it before the alphas settle makes it oscillate.
                bias += penalty * imbalance
            if worst <= _TOLERANCE / 2 and abs(imbalance) <= _TOLERANCE:
                break
            reach = worst
    return ideal_bias


@inline
def _violation(rows: Array, signs: Array, alphas: Array, ideal_bias: Array) -> float:
    """Each row bounds the bias from below, above or both. This is how far those bounds cross."""
    floor, ceiling = -np.inf, np.inf
    for row in rows:
        can_grow, can_shrink = alphas[row] < _C, alphas[row] > 0
        if can_grow if signs[row] > 0 else can_shrink:
            floor = max(floor, ideal_bias[row])
        if can_shrink if signs[row] > 0 else can_grow:
            ceiling = min(ceiling, ideal_bias[row])
    return floor - ceiling
