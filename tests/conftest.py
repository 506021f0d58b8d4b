import os
from pathlib import Path

import pytest
from hypothesis import settings

import tonesift
from tonesift.lang.lists import shipped_path

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder that holds `corpora/`, `files/` and `linguistic/`."""
    if not os.environ.get("TONESIFT_DATA"):
        pytest.skip("TONESIFT_DATA does not name the folder of public data")
    return Path(os.environ["TONESIFT_DATA"])


@pytest.fixture(scope="session")
def samples():
    """The built-in sample of each language, as a corpus."""
    return {code: tonesift.read(shipped_path(code, "sample.csv")) for code in ("en", "tr", "ar")}


@pytest.fixture(scope="session")
def models(samples):
    """The default model of each sample."""
    return {code: tonesift.train(corpus.texts, corpus.labels) for code, corpus in samples.items()}
