"""A model file of any released format, in the terms of today's."""

from typing import Any

import numpy as np

from tonesift.kernels import Array


def migrated(document: dict[str, Any], arrays: dict[str, Array]) -> tuple[dict[str, Any], dict[str, Array]]:
    if document["format"] == 1 and document["encoder"]:
        return document, arrays | _linear_head(arrays)
    return document, arrays


def _linear_head(arrays: dict[str, Array]) -> dict[str, Array]:
    """Format 1 has a linear member on the encoder's unit vectors: a head with no axes."""
    weights = arrays["embedding"][:, :, 0]
    dimensions, sides = weights.shape
    return {
        "floors": np.append(arrays["floors"][:-sides], np.ones(sides)),
        "head_centre": np.zeros(dimensions, np.float32),
        "head_scales": np.ones(dimensions, np.float32),
        "head_weights": weights,
        "head_axes": np.empty((dimensions, 0), np.float32),
        "head_forms": np.empty((sides, 0, 0), np.float32),
    }
