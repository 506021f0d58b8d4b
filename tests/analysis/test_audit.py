import pytest

import tonesift


def test_the_papers_statistics():
    found = tonesift.inspect(["One two. Three!", "Çok iyi... four"], lang="en").statistics
    assert found == pytest.approx(
        {
            "words": 6,
            "distinct_words": 6,
            "characters_per_word": 21 / 6,
            "words_per_sentence": 1.5,
            "words_per_document": 3,
        }
    )


def test_problems_are_counted(samples):
    texts = [*samples["en"].texts[:100], *samples["ar"].texts[:30], "Same one!", "same ONE", "http://x.co"]
    found = tonesift.inspect(texts, ["a"] * 131 + ["b", "b"], lang="en")
    assert (found.duplicates, found.conflicting_rows, found.wordless) == (1, [[130, 131]], 1)
    assert found.classes == {"a": 131, "b": 2}
    problems = " ".join(found.problems)
    assert all(part in problems for part in ("skewed", "in Arabic", "more than one label"))


@pytest.mark.parametrize(
    ("name", "lang"),
    [
        ("magaza.csv", "tr"),
        ("tr_polarity", "tr"),
        ("astd-tweets.txt", "ar"),
        ("imdb_labelled.txt", "en"),
        ("nu-eg.csv", "ar"),
        ("husst-dev.json", "hu"),
    ],
)
def test_the_language_of_published_files(public_data, name, lang):
    assert tonesift.read(public_data / "files" / name).lang == lang
