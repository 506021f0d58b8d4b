import csv
from importlib.resources import files

import pytest

import tonesift


@pytest.fixture(scope="session")
def sample():
    """A language's built-in sample, as texts and labels."""

    def read(lang="en"):
        with (files("tonesift.lang") / lang / "sample.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return [row["text"] for row in rows], [row["label"] for row in rows]

    return read


@pytest.fixture(scope="session")
def model(sample):
    return tonesift.train(*sample(), lang="en")


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.tonesift"
    model.save(path)
    return str(path)
