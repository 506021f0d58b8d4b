"""The blend's member on an encoder's vectors: ridge regression with the kernel 1 + z·z' + (u·u')².

z is a vector, standardised and of length 1, and u its part along the main axes of the training rows. The fit
is folded into a quadratic form, so it holds no training row and its size does not grow with their number.
"""

from typing import NamedTuple

import numpy as np

from tonesift.errors import ModelError
from tonesift.kernels import Array

_AXES = 128
_RIDGE = 3.0
_TOLERANCE = 1e-2  # of the residual, relative to the targets
_SCORED_AT_ONCE = 4096  # rows


class Head(NamedTuple):
    """A side's score is z·weights + u·form·u, where u = z·axes."""

    centre: Array  # (dimensions,)
    scales: Array  # (dimensions,)
    weights: Array  # (dimensions, sides)
    axes: Array  # (dimensions, axes)
    forms: Array  # (sides, axes, axes)

    def is_sound(self) -> bool:
        (dimensions, axes), sides = self.axes.shape, len(self.forms)
        shapes = [(dimensions,), (dimensions,), (dimensions, sides), (dimensions, axes), (sides, axes, axes)]
        return [part.shape for part in self] == shapes

    def scores(self, vectors: Array, rows: Array) -> Array:
        """(rows, sides)"""
        scores = np.empty((len(rows), len(self.forms)))
        if len(rows) and vectors.shape[1] != len(self.centre):
            raise ModelError("The encoder's vectors do not fit this model. Train it again.")
        for start in range(0, len(rows), _SCORED_AT_ONCE):
            part = slice(start, start + _SCORED_AT_ONCE)
            z = _standardised(vectors[rows[part]], self.centre, self.scales)
            u = z @ self.axes
            scores[part] = z @ self.weights + np.column_stack([_curve(u, form) for form in self.forms])
        return scores


def _standardised(vectors: Array, centre: Array, scales: Array) -> Array:
    """In place."""
    vectors -= centre
    vectors *= scales
    vectors /= np.sqrt(np.einsum("rd,rd->r", vectors, vectors)).clip(min=1e-12)[:, None]
    return vectors


def _curve(u: Array, form: Array) -> Array:
    values: Array = np.einsum("ra,ra->r", u @ form, u)
    return values


def _form(u: Array, duals: Array) -> Array:
    form: Array = (u.T * duals) @ u
    return form


def _main_axes(z: Array) -> Array:
    """An orthonormal basis of the top principal axes, by subspace iteration (Halko et al. 2011)."""
    axes = np.random.default_rng(0).standard_normal((z.shape[1], min(_AXES, *z.shape)), np.float32)
    for _ in range(2):
        axes = np.linalg.qr(z.T @ (z @ axes)).Q
    return axes


def fit_head(vectors: Array, rows: Array, positive: Array, costs: Array) -> tuple[Head, Array]:
    """The head and each side's offset. `positive` is (sides, rows)."""
    from scipy.sparse.linalg import LinearOperator, cg

    z = vectors[rows]
    centre, spread = z.mean(axis=0), z.std(axis=0)
    scales = 1 / (spread + np.median(spread) / len(rows) + np.float32(1e-6))  # Few rows understate a spread.
    z = _standardised(z, centre, scales)
    axes = _main_axes(z)
    u, ridges = z @ axes, (_RIDGE / costs).astype(np.float32)

    def times_kernel(duals: Array) -> Array:
        """The kernel matrix is never built, so time and memory are linear in the rows."""
        product: Array = duals.sum() + z @ (duals @ z) + _curve(u, _form(u, duals)) + ridges * duals
        return product

    system = LinearOperator((len(rows), len(rows)), times_kernel, dtype=np.float32)
    duals = np.array([cg(system, signs, rtol=_TOLERANCE)[0] for signs in positive * np.float32(2) - 1])
    forms = np.array([_form(u, side) for side in duals])
    return Head(centre, scales, z.T @ duals.T, axes, forms), duals.sum(axis=1)
