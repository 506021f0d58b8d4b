import pytest

import tonesift
from tonesift.lang.lists import shipped_path


@pytest.fixture(scope="session")
def polar():
    """The texts and labels of a language's sample, without the neutral rows."""

    def of(lang):
        corpus = tonesift.read(shipped_path(lang, "sample.csv"), lang=lang)
        rows = [row for row in zip(corpus.texts, corpus.labels, strict=True) if row[1] != "neutral"]
        return tuple(map(list, zip(*rows, strict=True)))

    return of


@pytest.fixture(scope="session")
def tables():
    return lambda result: {table["name"]: table for table in result.data["preset"]["tables"]}
