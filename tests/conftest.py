import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder that holds `corpora/`, `files/` and `linguistic/`."""
    if not os.environ.get("TONESIFT_DATA"):
        pytest.skip("TONESIFT_DATA does not name the folder of public data")
    return Path(os.environ["TONESIFT_DATA"])
