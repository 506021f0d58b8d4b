"""How much each member of the blend counts, and what the lexicon's cues mean for each class.

A multinomial logistic regression on held-out scores. Each share is drawn towards a usual value, which is all
that decides it when there are few rows.
"""

import numpy as np

from tonesift.features.cues import CUES, POLARITY, STRENGTH
from tonesift.kernels import Array
from tonesift.learn.calibration import softmax
from tonesift.learn.table import side_mix

# Penalties on the squared distance from the usual value.
_ON_SHARE, _ON_CLASS_SHARE, _ON_BIAS = 1.0, 3.0, 0.2
_ON_CUE = np.full(CUES, 1.0)
_ON_CUE[[POLARITY, STRENGTH]] = 0.2, 0.5


def fit_mix(inputs: Array, targets: Array, weights: Array, usual: Array, classes: int) -> tuple[Array, Array]:
    """The mix (inputs, classes) and bias. `inputs` has a column for each member and side, then any cues."""
    from scipy.optimize import minimize

    spread = side_mix(classes)
    members, sides, rows = len(usual), len(spread), len(targets)
    split = members * sides
    by_member = inputs[:, :split].T.reshape(members, sides, rows)
    others = np.vstack([inputs[:, split:].T, np.ones(rows)])
    truth = np.eye(classes)[targets].T
    penalties = np.append(_ON_CUE[: len(others) - 1], _ON_BIAS)[:, None]
    # Steps of like size in every direction make the search several times shorter.
    sizes = np.append((by_member**2 * weights).sum(axis=2), (others**2 * weights).sum(axis=1).repeat(classes))
    steps = (sizes + 4) ** -0.5

    def unpack(point: Array) -> tuple[Array, Array]:
        values = point * steps
        return values[:split].reshape(members, sides), values[split:].reshape(-1, classes)

    def loss(point: Array) -> tuple[float, Array]:
        shares, effects = unpack(point)
        scores = np.einsum("sr,sc->cr", np.einsum("msr,ms->sr", by_member, shares), spread)
        proba = softmax((scores + np.einsum("ir,ic->cr", others, effects)).T).T
        errors = (proba - truth) * weights
        mean = shares.mean(axis=1, keepdims=True)
        off, apart = mean / usual[:, None] - 1, (shares - mean) / usual[:, None]
        value = -(weights * np.log(proba[targets, np.arange(rows)] + 1e-300)).sum()
        value += (
            _ON_SHARE * (off**2).sum() + _ON_CLASS_SHARE * (apart**2).sum() + (penalties * effects**2).sum()
        ) / 2
        by_share = np.einsum("msr,sr->ms", by_member, np.einsum("cr,sc->sr", errors, spread))
        by_share += (_ON_SHARE * off / sides + _ON_CLASS_SHARE * apart) / usual[:, None]
        by_effect = np.einsum("ir,cr->ic", others, errors) + penalties * effects
        return value, np.append(by_share, by_effect) * steps

    start = np.append(usual.repeat(sides), np.zeros(len(others) * classes)) / steps
    bounds = [(least, None) for least in 0.05 * start[:split]] + [(None, None)] * (len(start) - split)
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7, "maxiter": 200}
    )
    shares, effects = unpack(found.x)
    return np.vstack([(shares[:, :, None] * spread).reshape(split, classes), effects[:-1]]), effects[-1]
