import numpy as np
import pytest
from scipy import sparse


def _counts(seed, rows, features, classes, fractional=False):
    random = np.random.default_rng(seed)
    targets = random.integers(classes, size=rows)
    rates = random.gamma(0.6, 1, features) * random.gamma(4, 0.25, (classes, features))
    values = random.poisson(rates[targets]).astype(np.float32)
    if fractional:
        values *= random.random(values.shape, np.float32)
    # Permuting the columns leaves each row's indices unsorted, as real matrices have them.
    return sparse.csr_array(values)[:, random.permutation(features)], targets


@pytest.fixture(scope="session")
def counts():
    """Make a seeded matrix of word counts that depend on the class, and its targets."""
    return _counts
